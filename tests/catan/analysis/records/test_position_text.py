import re
import shlex
from itertools import product
from urllib.parse import quote

import pytest

from catan.agent import Thinker
from catan.analysis import format_position, parse_position, read_record
from catan.engine import Phase, Rules, State
from catan.engine.position_text import is_position_text
from colonist_bridge import load_record
from tests.catan.analysis.games import SAMPLES, random_game
from tests.catan.engine import setups

WITHOUT_ODDS = re.compile("odds=[^,/]*")
FOUR_TEXT = (SAMPLES / "position-v2.txt").read_text(encoding="utf-8").strip()
TEXT = (SAMPLES / "position-v1.txt").read_text(encoding="utf-8").strip()


def test_the_sample_of_version_1_opens():
    state = State.from_position(parse_position(TEXT))
    assert (state.phase, state.to_move, state.rules.points) == (Phase.ROLL, 0, 8)
    assert (state.holdings(0).cities, state.hand(1)) == ((45,), (1, 1, 2, 1, 0))
    assert format_position(state.position()) == TEXT
    assert read_record(TEXT.encode("utf-16")).start == state.position()


def test_the_sample_of_version_2_opens():
    state = State.from_position(parse_position(FOUR_TEXT))
    assert (state.phase, state.turn, state.to_move, state.rules) == (
        Phase.ANSWER,
        1,
        3,
        setups.FOUR,
    )
    assert set(state.hand_odds(3)) == {(0, 0, 1, 0, 2), (0, 0, 0, 0, 3)}
    assert state == read_record((SAMPLES / "record-v2-four-seats.jsonl").read_bytes()).states()[10]
    assert format_position(state.position()) == FOUR_TEXT
    pasted = f"Would you take it?\n> {FOUR_TEXT[:90].upper()}\n> {FOUR_TEXT[90:]}. Thanks"
    assert read_record(pasted.encode()).start == state.position()


@pytest.mark.parametrize("rules", [Rules(), Rules(points=8), *setups.MORE_SEATS])
def test_every_position_of_a_game_and_of_its_views_comes_back_the_same(rules):
    for index, state in enumerate(setups.random_game(2, rules, limit=700, offers=rules.seats > 2)):
        state = state.view(index % rules.seats) if index % 5 and state.winner is None else state
        text = format_position(state.position())
        assert parse_position(text) == state.position()
        assert shlex.quote(text) == text and len(WITHOUT_ODDS.sub("", text)) < 260 * rules.seats
        opened = State.from_position(parse_position(text))
        for viewer, seat in product(range(rules.seats), repeat=2):
            ours, theirs = (each.view(viewer) for each in (opened, state))
            assert ours.holdings(seat).card_ages == theirs.holdings(seat).card_ages
            if len(text) < 1500:  # longer odds may be cut
                assert ours.hand_odds(seat) == pytest.approx(theirs.hand_odds(seat), abs=0.01)


def test_the_sample_of_version_3_keeps_ages_and_odds():
    text = (SAMPLES / "position-v3.txt").read_text(encoding="utf-8").strip()
    state = State.from_position(parse_position(text))
    assert format_position(state.position()) == text and state.holdings(1).card_ages == (6,)
    assert state.view(0).hand_odds(1) == {(0, 0, 1, 0, 2): 0.75, (0, 0, 0, 0, 3): 0.25}
    assert state.view(2).hand_odds(1) == {(0, 0, 0, 0, 3): 1}
    seen = parse_position(format_position(state.view(0).position()).upper())
    assert State.from_position(seen).hand_odds(1) == state.view(0).hand_odds(1)


@pytest.mark.parametrize("odds", ["1-W-", "0--W--", "1--X--", "1--" + "W" * 30 + "--", "1-W-W-W"])
def test_malformed_odds_are_refused(odds):
    with pytest.raises(ValueError, match="odds"):
        parse_position(FOUR_TEXT.replace(",rolled", f",odds={odds},rolled"))


def test_odds_that_do_not_fit_the_hands_are_ignored():
    unfit = parse_position(FOUR_TEXT.replace(",rolled", ",odds=5--LL--.1--B--O,rolled"))
    assert format_position(unfit) == FOUR_TEXT


def test_a_pasted_position_has_the_win_chance_that_it_had_in_the_game(recordings):
    states = load_record((recordings / "replays" / "ranked-1.json").read_bytes()).states()
    thinker = Thinker()
    for state in states[::20]:
        pasted = State.from_position(parse_position(format_position(state.view(1).position())))
        assert thinker.chances(pasted, 1) == thinker.chances(state.view(1), 1)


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


@pytest.mark.parametrize("text", [TEXT, FOUR_TEXT], ids=["2 seats", "4 seats"])
def test_a_text_that_lost_its_end_is_never_another_position(text):
    for size in range(len(text)):
        with pytest.raises(ValueError, match="position"):
            parse_position(text[:size])


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (TEXT, "catan1", "catan4", "version 4"),
        (TEXT, "W12", "X12", "hexes"),
        (TEXT, "W12", "W7", "numbers"),
        (TEXT, "h=2O", "h=2Q", "first seat has a bad h"),
        (TEXT, "c=45", "z=45", "unknown or repeated 'z=45'"),
        (TEXT, "c=45", "c=39", "corner"),
        (TEXT, "win=8,", "", "need win="),
        (FOUR_TEXT, "catan2", "catan1", "unknown or repeated 'seats=4'"),
        (FOUR_TEXT, "seats=4", "seats=3", "has 9 fields divided by /, not 10"),
        (FOUR_TEXT, "seats=4", "seats=6", "seats must be a whole number from 2 to 4"),
        (FOUR_TEXT, "unseen=1W1O", "unseen=1W", "as many as the seats' unknown ones"),
        (FOUR_TEXT, "give=1B,take=1L", "give=1O,take=1L", "seat 1 offers cards it lacks"),
        (FOUR_TEXT, "give=1B,take=1L", "give=1B", "cards on both sides"),
        (FOUR_TEXT, "phase=answer", "phase=main", "open in the answer phase"),
        (FOUR_TEXT, "rolled", "victim=3,rolled", "victim in the steal phase"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named(text, old, new, message):
    with pytest.raises(ValueError, match=message):
        parse_position(text.replace(old, new))
