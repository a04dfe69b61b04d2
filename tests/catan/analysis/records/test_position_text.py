import shlex
from urllib.parse import quote

import pytest

from catan.analysis import format_position, parse_position, read_record
from catan.engine import Phase, State
from catan.engine.position_text import is_position_text
from tests.catan.analysis.games import SAMPLES, random_game

TEXT = (SAMPLES / "position-v1.txt").read_text(encoding="utf-8").strip()


def test_the_sample_of_version_1_opens():
    state = State.from_position(parse_position(TEXT))
    assert (state.phase, state.to_move, state.rules.points) == (Phase.ROLL, 0, 8)
    assert (state.holdings(0).cities, state.hand(1)) == ((45,), (1, 1, 2, 1, 0))
    assert format_position(state.position()) == TEXT
    assert read_record(TEXT.encode("utf-16")).start == state.position()


@pytest.mark.parametrize("seed", range(3))
def test_every_position_of_a_game_comes_back_the_same(seed):
    for index, state in enumerate(random_game(seed).states()):
        state = state.view(index % 2) if state.winner is None else state
        text = format_position(state.position())
        assert State.from_position(parse_position(text)) == state
        assert shlex.quote(text) == text and len(text) < 500


@pytest.mark.parametrize(
    "paste",
    [
        ' "{head}\r\n{tail}"\n',
        "\u201c{text}\u201d",
        "\u00ab\u00a0{text}\u00a0\u00bb",
        "What would you do? {text}. Thanks, Zoë",
        "see ({text}), played badly",
        "On Monday, Ann wrote:\n> {head}\n> {tail}\n\nRoll first.",
        "```\n{text}\n```",
        "[quote]{text}[/quote] again: {text}",
        "\u200e{head}\u200b\u00ad{tail}\u2026",
        "{capital}",
        "{lower}",
        "{wide}",
        "{dashed}",
        "{fraction}",
        "https://example.org/?p={link}&x=1",
    ],
)
def test_a_paste_may_be_changed_on_its_way_and_stand_among_words(paste):
    before_rolling = format_position(random_game(0).states()[0].position())
    for text in (TEXT, before_rolling):
        pasted = paste.format(
            text=text,
            head=text[:70],
            tail=text[70:],
            capital="C" + text[1:],
            lower=text.lower(),
            wide=text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)}),
            dashed=text.replace("-", "\u2013"),
            fraction=text.replace("1/3", "\u2153"),
            link=quote(text, safe=""),
        )
        assert format_position(read_record(pasted.encode()).start) == text


def test_two_positions_in_one_text_are_not_guessed_between():
    with pytest.raises(ValueError, match="holds 2 positions"):
        parse_position(f"{TEXT} or {TEXT.replace('h=2O', 'h=1O')}")


def test_a_path_or_a_record_is_not_taken_for_a_position():
    assert not is_position_text("games/catan1/old.json")
    assert not is_position_text(f'{{"position": "{TEXT}"}}')


def test_a_text_that_lost_its_end_is_never_another_position():
    for size in range(len(TEXT)):
        with pytest.raises(ValueError, match="position"):
            parse_position(TEXT[:size])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("catan1", "catan3", "version 3"),
        ("W12", "X12", "hexes"),
        ("W12", "W7", "numbers"),
        ("h=2O", "h=2Q", "first seat has a bad h"),
        ("c=45", "z=45", "unknown or repeated 'z=45'"),
        ("c=45", "c=39", "corner"),
        ("win=8,", "", "need win="),
    ],
)
def test_a_fault_is_named(old, new, message):
    with pytest.raises(ValueError, match=message):
        parse_position(TEXT.replace(old, new))
