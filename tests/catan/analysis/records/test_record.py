import pytest

from catan.analysis import Ending, Reason, Record, format_record, parse_position, read_record
from catan.analysis.records.words import result_words
from catan.engine import IllegalMove, Kind, Move
from tests.catan.analysis.games import middle
from tests.catan.engine.setups import DEAD

TURN = Move(Kind.ROLL), Move(Kind.DICE, 8), Move(Kind.END_TURN)


@pytest.mark.parametrize(
    ("ending", "result"),
    [
        (None, "A draw"),
        (Ending(Reason.DRAW), "A draw"),
        (Ending(Reason.INTERRUPTION), "A draw"),
        (Ending(Reason.FORFEIT, 1), "Second beat"),
    ],
)
def test_a_game_that_played_on_past_a_draw_opens_whole(ending, result):
    stored = Record(parse_position(DEAD.read_text()), events=TURN * 6, ending=ending)
    record = read_record(format_record(stored).encode())
    assert (record.events, record.ending) == (stored.events, ending or Ending(Reason.DRAW))
    assert result_words(record).startswith(result) and record.is_drawn == (result == "A draw")


def test_a_draw_that_the_position_does_not_bear_out_is_refused():
    text = format_record(Record(middle(), ending=Ending(Reason.DRAW)))
    with pytest.raises(IllegalMove, match="a seat can still win"):
        read_record(text.encode())
