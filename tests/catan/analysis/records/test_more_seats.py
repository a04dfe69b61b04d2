"""Records and position texts of three and four seats."""

import json
import shlex
from dataclasses import replace

import pytest

from catan.analysis import (
    Ending,
    Reason,
    Record,
    Recorder,
    format_position,
    format_record,
    parse_position,
    read_record,
)
from catan.analysis.records.record import Resync
from catan.engine import IllegalMove, Kind, Move, Phase, Rules, State
from tests.catan.analysis.games import SAMPLES
from tests.catan.analysis.records.test_variations import read
from tests.catan.engine.setups import FOUR, MORE_SEATS, all_odds, random_game, random_steps, seen_by

TEXT = (SAMPLES / "record-v2-four-seats.jsonl").read_text(encoding="utf-8")
POSITION = (SAMPLES / "position-v2.txt").read_text(encoding="utf-8").strip()
LINES = [json.loads(line) for line in TEXT.splitlines()]
HEADER, GAME = LINES[0], LINES[1:25]
RECORD = read_record(TEXT.encode())


def test_the_sample_record_opens():
    states = RECORD.states()
    assert (RECORD.names, RECORD.own_seat) == (("Ann", "Bob", "Zoë", "Dev"), 0)
    assert RECORD.events[5:7] == (Move(Kind.VICTIM, 3), Move(Kind.STEAL))
    assert states[7].hand_odds(3) == {(0, 0, 1, 0, 2): 0.75, (0, 0, 0, 0, 3): 0.25}
    hands = [(2, 1, 3, 0, 0), (1, 0, 0, 1, 1), (0, 1, 0, 4, 1), (0, 0, 0, 0, 2)]
    assert [states[-1].hand(seat) for seat in range(4)] == hands
    assert RECORD.variations[0][-1].value == 0
    assert format_record(RECORD) == TEXT


@pytest.mark.parametrize("first_line", ["```json", "# my game"])
def test_a_record_among_other_text_is_not_taken_for_the_position_in_its_header(first_line):
    with pytest.raises(ValueError, match="line 1"):
        read_record(f"{first_line}\n{TEXT}".encode())


def test_the_sample_position_opens():
    state = State.from_position(parse_position(POSITION))
    assert (state.phase, state.turn, state.to_move, state.rules) == (Phase.ANSWER, 1, 3, FOUR)
    assert set(state.hand_odds(3)) == {(0, 0, 1, 0, 2), (0, 0, 0, 0, 3)}
    assert state == RECORD.states()[10]
    assert format_position(state.position()) == POSITION
    pasted = f"Would you take it?\n> {POSITION[:90].upper()}\n> {POSITION[90:]}. Thanks"
    assert read_record(pasted.encode()).start == state.position()


@pytest.mark.parametrize("rules", MORE_SEATS)
def test_every_position_of_a_game_and_of_its_views_comes_back_the_same(rules):
    for index, state in enumerate(random_game(2, rules, limit=700, offers=True)):
        state = state.view(index % rules.seats) if index % 5 and state.winner is None else state
        text = format_position(state.position())
        assert parse_position(text) == state.position()
        assert shlex.quote(text) == text and text.startswith("catan2/")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("catan2", "catan1", "unknown or repeated 'seats=4'"),
        ("seats=4", "seats=3", "has 9 fields divided by /, not 10"),
        ("seats=4", "seats=6", "seats must be a whole number from 2 to 4"),
        ("unseen=1W1O", "unseen=1W", "as many as the seats' unknown ones"),
        ("give=1B,take=1L", "give=1O,take=1L", "seat 1 offers cards it lacks"),
        ("give=1B,take=1L", "give=1B", "cards on both sides"),
        ("phase=answer", "phase=main", "open in the answer phase"),
        ("rolled", "victim=3,rolled", "victim in the steal phase"),
    ],
)
def test_a_fault_in_a_position_is_named(old, new, message):
    with pytest.raises(ValueError, match=message):
        parse_position(POSITION.replace(old, new))


def test_a_position_that_lost_its_end_is_never_another():
    for size in range(len(POSITION)):
        with pytest.raises(ValueError, match="position"):
            parse_position(POSITION[:size])


@pytest.mark.parametrize("rules", [Rules(seats=3, points=6), Rules(seats=4, points=6)])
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


@pytest.mark.parametrize("seat", range(4))
def test_a_record_from_one_seat_holds_the_steals_that_it_did_not_see(seat):
    steps = list(random_steps(3, FOUR, limit=900))
    seen = tuple(seen_by(seat, state, move) for state, move in steps)
    record = Record(steps[0][0].position(), events=seen)
    assert Move(Kind.STEAL) in seen
    again = read_record(format_record(record).encode())
    for (state, _), read_state in list(zip(steps, again.states(), strict=False))[::10]:
        assert all_odds(read_state) == all_odds(state.view(seat))


def test_a_monopoly_keeps_its_counts_when_the_hands_were_known_too():
    start = replace(RECORD.start, turn=0)
    record = Record(start, events=(Move(Kind.MONOPOLY, 2, take=(1, 1, 0, 4, 0)),))
    assert read_record(format_record(record).encode()) == record


def test_a_resync_keeps_unknown_cards_and_cannot_change_the_seats():
    record = replace(RECORD, events=(Resync(parse_position(POSITION)),), variations=())
    assert read_record(format_record(record).encode()).states()[-1] == RECORD.states()[10]
    with pytest.raises(IllegalMove, match="4 seats cannot jump to one of 2"):
        read(HEADER, {"resync": (SAMPLES / "position-v1.txt").read_text(encoding="utf-8")})


def test_the_choice_of_a_victim_and_the_end_of_an_offer_go_without_saying():
    kept = [line for line in GAME if line["move"] not in ("victim", "withdraw")]
    assert read(HEADER, *kept).events == RECORD.events
    bare = [line for line in kept if line["move"] not in ("offer", "answer")]
    assert read(HEADER, *bare).states()[-1] == RECORD.states()[-1]


def test_a_yes_to_a_counter_offer_joins_in_it_and_a_no_changes_nothing():
    replies = [
        {"seat": 3, "move": "answer", "to": 0, "accept": False},
        {"seat": 1, "move": "answer", "to": 0, "accept": True},
        {"seat": 2, "move": "answer", "to": 0, "accept": True},
    ]
    events = read(HEADER, *GAME[:10], *replies).events
    assert events[10:] == (replace(events[9], seat=2),)


@pytest.mark.parametrize(
    ("number", "changes", "message"),
    [
        (0, {"version": 1}, "version 1 holds only two"),
        (0, {"seats": 3, "players": None}, "3 seats, but its position 4"),
        (6, {"victim": 0}, "line 7: .* another player, with cards"),
        (7, {"victim": 2}, "line 8: it is seat 3 that is robbed"),
        (7, {"resource": "brick"}, "line 8: .* has no such card"),
        (9, {"seat": 3}, "line 10: .* seat 3 is short of 1 lumber"),
        (9, {"to": 3}, "line 10: seat 3 has no open offer"),
        (9, {"seat": 4}, "line 10: the seat must be"),
        (12, {"partner": None}, 'line 13: "partner" is missing'),
        (12, {"partner": 1}, 'line 13: "partner" must be a seat other than 1'),
        (24, {"from": None}, 'line 25: .* needs "from"'),
        (24, {"from": [0, 1, 0]}, "line 25: .* a count for each seat"),
        (24, {"from": [0, 0, 2, 0]}, "line 25: .* these numbers of cards"),
    ],
)
def test_a_fault_in_a_record_is_named(number, changes, message):
    lines = [HEADER, *GAME]
    changed = lines[number] | changes
    lines[number] = {key: value for key, value in changed.items() if value is not None}
    with pytest.raises(ValueError, match=message):
        read(*lines)
