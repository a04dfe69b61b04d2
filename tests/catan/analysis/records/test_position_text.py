import shlex

import pytest

from catan.analysis import format_position, parse_position, read_record
from catan.engine import Phase, State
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


def test_a_paste_may_be_quoted_and_wrapped():
    assert parse_position(f' "{TEXT[:70]}\r\n{TEXT[70:]}"\n') == parse_position(TEXT)


def test_a_text_that_lost_its_end_is_never_another_position():
    for size in range(len(TEXT)):
        with pytest.raises(ValueError, match="position"):
            parse_position(TEXT[:size])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("catan1", "catan2", "version 2"),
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
