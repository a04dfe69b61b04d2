from pathlib import Path

import pytest

from catan.analysis import Ending, Reason, Record, Recorder, format_record, read_record
from catan.analysis.records.folders import games_folder, logged_games
from catan.analysis.records.game_file import GameFile
from catan.engine import IllegalMove, Kind, Move, Rules
from tests.catan.analysis.full_disk import room_for
from tests.catan.analysis.games import random_game
from tests.catan.engine.setups import all_odds, random_steps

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


def test_two_recorders_of_one_game_both_keep_their_moves():
    with Recorder(GAME.start) as first:
        first.add(GAME.events[0])
        path = first.path
        Recorder.resume(on_disk(first), GameFile(path)).close()
        first.add(GAME.events[1])
        assert (logged_games(), on_disk(first).events) == ([path], GAME.events[:2])

        with Recorder.resume(on_disk(first), GameFile(path)) as second:
            second.rewind(1)
        first.add(GAME.events[2])
    assert (second.path, on_disk(second).events) == (path, GAME.events[:1])
    assert first.path != path and on_disk(first).events == GAME.events[:3]


def test_variations_outlast_play_and_undo():
    tried = (*GAME.events[:2], GAME.states()[2].legal_moves()[-1])
    with Recorder.resume(Record(GAME.start, events=GAME.events[:4], variations=(tried,))) as going:
        going.add(GAME.events[4])
        assert on_disk(going).events == GAME.events[:5]
        going.rewind(1)
    assert (on_disk(going).events, on_disk(going).variations) == (GAME.events[:1], (tried,))


@pytest.mark.parametrize("room", [0, 100, len(format_record(Record(GAME.start))) + 50])
def test_a_full_disk_is_named_and_leaves_no_empty_record(room):
    with (
        pytest.raises(OSError) as caught,
        room_for(room),
        Recorder(GAME.start) as recorder,
    ):
        recorder.add(GAME.events[0])
    assert Path(caught.value.filename).parent == games_folder()
    assert list(games_folder().iterdir()) == []


def test_a_disk_that_fills_up_keeps_the_whole_moves():
    with pytest.raises(OSError, match="jsonl"), room_for(2000), Recorder(GAME.start) as recorder:
        for event in GAME.events:
            recorder.add(event)
    assert on_disk(recorder).events == recorder.record.events != ()

    before = recorder.path.read_bytes()
    for file in (GameFile(recorder.path), None):
        past = on_disk(recorder)
        with pytest.raises(OSError), room_for(1000), Recorder.resume(past, file) as again:
            again.add(GAME.events[len(past.events)])
        assert [path.read_bytes() for path in games_folder().iterdir()] == [before]


@pytest.mark.parametrize("rules", [Rules(seats=seats, points=6) for seats in (2, 3, 4)])
def test_a_whole_game_is_recorded_and_each_seat_still_knows_what_it_knew(rules, tmp_path):
    steps = list(random_steps(1, rules, limit=5000))
    with Recorder(steps[0][0].position(), path=tmp_path / "game.jsonl") as recorder:
        for _, move in steps[:-1]:
            recorder.add(move)
    record = read_record(recorder.path.read_bytes())
    assert record == recorder.record
    assert record.ending == Ending(Reason.WIN, steps[-1][0].winner)
    for (state, _), again in list(zip(steps, record.states(), strict=True))[::10]:
        assert all_odds(again.view(0)) == all_odds(state.view(0))
