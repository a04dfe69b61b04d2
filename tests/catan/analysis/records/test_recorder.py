import pytest

from catan.analysis import Ending, Reason, Recorder, read_record
from catan.analysis.records.folders import games_folder
from catan.engine import IllegalMove, Kind, Move
from tests.catan.analysis.games import random_game

GAME = random_game(1)


def on_disk(recorder):
    return read_record(recorder.path.read_bytes())


def test_each_move_is_on_disk_at_once_and_the_win_at_the_end():
    with Recorder(GAME.start, GAME.names) as recorder:
        for count, event in enumerate(GAME.events, 1):
            recorder.add(event)
            if count < 20:
                assert on_disk(recorder).events == GAME.events[:count]
    assert recorder.path.parent == games_folder()
    assert on_disk(recorder) == recorder.record
    assert recorder.record.ending == GAME.ending


def test_an_illegal_move_is_not_written_and_an_error_ends_in_an_interruption():
    with pytest.raises(IllegalMove), Recorder(GAME.start) as recorder:
        recorder.add(GAME.events[0])
        recorder.add(Move(Kind.END_TURN))
    assert on_disk(recorder).events == GAME.events[:1]
    assert on_disk(recorder).ending == Ending(Reason.INTERRUPTION)


def test_moves_taken_back_leave_the_file():
    with Recorder(GAME.start) as recorder:
        for event in GAME.events[:6]:
            recorder.add(event)
        recorder.rewind(2)
        recorder.add(GAME.events[2])
        assert on_disk(recorder).events == GAME.events[:3]


def test_no_game_is_overwritten(tmp_path):
    with Recorder(GAME.start) as first, Recorder(GAME.start) as second:
        assert first.path != second.path
    with pytest.raises(FileExistsError):
        Recorder(GAME.start, path=first.path)
    with Recorder(GAME.start, path=tmp_path / "mes jeux" / "été.jsonl") as third:
        assert on_disk(third).start == GAME.start
