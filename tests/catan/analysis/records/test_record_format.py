import gzip
import json
from dataclasses import replace

import pytest

from catan.analysis import (
    Ending,
    Reason,
    Record,
    RecordWarning,
    Resync,
    format_record,
    parse_position,
    read_record,
)
from catan.analysis.records.record_format import MAX_BYTES, MAX_EVENTS
from catan.engine import IllegalMove, Kind, Move
from tests.catan.analysis.games import SAMPLES, bazaar, middle, random_game
from tests.catan.engine.setups import FOUR, all_odds, random_steps, seen_by

TEXT = (SAMPLES / "record-v1.jsonl").read_text(encoding="utf-8")
ENTRIES = [json.loads(line) for line in TEXT.splitlines()]
FOUR_TEXT = (SAMPLES / "record-v2-four-seats.jsonl").read_text(encoding="utf-8")
FOUR_RECORD = read_record(FOUR_TEXT.encode())
HEADER, *MOVES = map(json.loads, FOUR_TEXT.splitlines()[:25])
POSITION = (SAMPLES / "position-v2.txt").read_text(encoding="utf-8").strip()


def lines(entries, **options):
    return "".join(json.dumps(entry, **options) + "\n" for entry in entries).encode()


def read(*entries):
    return read_record(lines(entries))


def edited(line, **changes):
    return lines(e | changes if n == line else e for n, e in enumerate(ENTRIES, 1))


def test_the_sample_of_version_1_opens():
    record = read_record(TEXT.encode())
    end = record.states()[-1]
    assert (record.names, record.rolls, record.own_seat) == (("First", "Zoë"), 6, 0)
    assert (end.hand(0), end.hand(1)) == ((2, 0, 0, 2, 1), (0, 1, 2, 2, 0))
    assert record.ending == Ending(Reason.FORFEIT, 0)
    for_more_seats = {Kind.VICTIM, Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW}
    assert (
        set(Kind) - {e.kind for e in record.events if not isinstance(e, Resync)} == for_more_seats
    )
    assert format_record(record) == TEXT.replace('"version": 1', '"version": 2, "seats": 2')


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_game_survives_being_written_and_read(seed, seats):
    game = random_game(seed) if seats == 2 else bazaar(seed, seats)
    assert read_record(format_record(game).encode()) == game


def test_a_record_may_start_from_a_position_and_hold_unknown_cards_and_bundles():
    moves = (
        Move(Kind.TRADE, give=(4, 4, 0, 0, 0), take=(0, 0, 1, 0, 1)),
        Move(Kind.BUY_CARD),
        Move(Kind.DRAW, None),
    )
    start = middle({"hand": (4, 4, 0, 1, 0)})
    record = replace(random_game(0), start=start, events=moves, ending=Ending(Reason.INTERRUPTION))
    again = read_record(format_record(record).encode())
    assert again == record
    assert again.states()[-1].holdings(0).unknown_cards == 1


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n\r\n").encode(),
        gzip.compress(TEXT.encode()),
        lines(ENTRIES, indent=2),
        lines(ENTRIES, sort_keys=True),
        lines(entry | {"comment": "new"} for entry in ENTRIES),
        edited(1, rules=ENTRIES[0]["rules"] | {"clock": 30}),
        json.dumps(ENTRIES).encode(),
        lines(json.loads(json.dumps(ENTRIES), parse_int=float)),
    ],
    ids="bom utf-16 no-bom crlf gzip pretty sorted extra extra-rule array 2.0".split(),  # noqa: SIM905
)
def test_files_as_people_have_them(data):
    assert read_record(data) == read_record(TEXT.encode())


def test_a_record_that_is_cut_off_anywhere_opens_up_to_its_last_whole_move():
    data, whole = TEXT.encode(), read_record(TEXT.encode())
    for size in range(data.index(b"\n") + 2, len(data) - 1, 13):
        part = data[:size].rstrip()
        if part.count(b"{") == part.count(b"}"):
            continue
        with pytest.warns(RecordWarning, match="cut off in line"):
            assert read_record(part).events == whole.events[: part.count(b"\n") - 1]


@pytest.mark.parametrize("tail", ["", ",", ',\n{"seat": 0, "mo', ',\n{"give": {"ore": 1}'])
def test_a_record_gathered_into_an_array_and_cut_off_opens_too(tail):
    text = json.dumps(ENTRIES[:6]).removesuffix("]") + tail
    with pytest.warns(RecordWarning, match="opened its first 5 moves"):
        assert read_record(text.encode()).events == read_record(TEXT.encode()).events[:5]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (TEXT[:50].encode(), "stops inside its header"),
        (edited(1, version=3), "line 1: .* version 3, .* upgrade"),
        (edited(1, players=list("abcd")), "line 1: this game has 4 players"),
        (edited(1, rules={}), 'line 1: the rules lack "points"'),
        (edited(2, corner=54), "line 2: the corner must be .* 0 to 53"),
        (edited(2, corner="39"), 'line 2: "corner" must be a whole number'),
        (edited(3, move="ship"), "line 3: 'ship' is not a move"),
        (edited(13, give={"gold": 1}), "line 13: 'gold' is not a resource"),
        (lines([*ENTRIES[:-1], *ENTRIES]), "holds 2 games"),
        (lines([*ENTRIES, ENTRIES[1]]), "goes on after its ending"),
        (TEXT.replace('"edge": 46}', '"edge" 46}').encode(), "line 3, column"),
        (lines([ENTRIES[0], *[{"resync": ""}] * 2001]), "at most 2,000"),
        (lines([ENTRIES[0], *[{"resource": "unknown"}] * 2001]), "2,000 steals"),
        (b"[" * 100_000 + b"]" * 100_000, "nested more than"),
        (b"{}\n" * (MAX_EVENTS + 1), "at most 100,000"),
        (gzip.compress(b" " * (MAX_BYTES + 1), 1), "limit of 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_place(data, message):
    with pytest.raises(ValueError, match=message) as caught:
        read_record(data)
    assert not isinstance(caught.value, IllegalMove)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (edited(4, corner=39), r"line 4: illegal move \(settlement on "),
        (edited(2, seat=1), "line 2: .* seat 0's turn"),
        (edited(len(ENTRIES), end="win"), "cannot have won with 3 points"),
    ],
    ids=["occupied", "out of turn", "false win"],
)
def test_a_breach_of_the_rules_is_told_apart_from_a_bad_file(data, message):
    with pytest.raises(IllegalMove, match=message):
        read_record(data)


def test_any_name_can_be_stored():
    record = replace(random_game(0), names=("\ud800\n\u2028", '"'))
    assert read_record(format_record(record).encode()).names == record.names


def test_the_sample_of_four_seats_opens():
    states = FOUR_RECORD.states()
    assert (FOUR_RECORD.names, FOUR_RECORD.own_seat) == (("Ann", "Bob", "Zoë", "Dev"), 0)
    assert FOUR_RECORD.events[5:7] == (Move(Kind.VICTIM, 3), Move(Kind.STEAL))
    assert states[7].hand_odds(3) == {(0, 0, 1, 0, 2): 0.75, (0, 0, 0, 0, 3): 0.25}
    hands = [(2, 1, 3, 0, 0), (1, 0, 0, 1, 1), (0, 1, 0, 4, 1), (0, 0, 0, 0, 2)]
    assert [states[-1].hand(seat) for seat in range(4)] == hands
    assert FOUR_RECORD.variations[0][-1].value == 0
    assert format_record(FOUR_RECORD) == FOUR_TEXT


@pytest.mark.parametrize("first_line", ["```json", "# my game"])
def test_a_record_among_other_text_is_not_taken_for_the_position_in_its_header(first_line):
    with pytest.raises(ValueError, match="line 1"):
        read_record(f"{first_line}\n{FOUR_TEXT}".encode())


@pytest.mark.parametrize(("seats", "seat"), [(3, 0), (4, 0), (4, 1), (4, 2), (4, 3)])
def test_a_record_from_one_seat_holds_the_steals_that_it_did_not_see(seats, seat):
    steps = list(random_steps(3, replace(FOUR, seats=seats), limit=900))
    seen = tuple(seen_by(seat, state, move) for state, move in steps)
    record = Record(steps[0][0].position(), events=seen)
    assert Move(Kind.STEAL) in seen
    again = read_record(format_record(record).encode())
    for (state, _), read_state in list(zip(steps, again.states(), strict=False))[::10]:
        assert all_odds(read_state) == all_odds(state.view(seat))


def test_a_monopoly_keeps_its_counts_when_the_hands_were_known_too():
    start = replace(FOUR_RECORD.start, turn=0)
    record = Record(start, events=(Move(Kind.MONOPOLY, 2, take=(1, 1, 0, 4, 0)),))
    assert read_record(format_record(record).encode()) == record


def test_a_resync_keeps_unknown_cards_and_cannot_change_the_seats():
    record = replace(FOUR_RECORD, events=(Resync(parse_position(POSITION)),), variations=())
    assert read_record(format_record(record).encode()).states()[-1] == FOUR_RECORD.states()[10]
    with pytest.raises(IllegalMove, match="4 seats cannot jump to one of 2"):
        read(HEADER, {"resync": (SAMPLES / "position-v1.txt").read_text(encoding="utf-8")})


def test_the_choice_of_a_victim_and_the_end_of_an_offer_go_without_saying():
    kept = [line for line in MOVES if line["move"] not in ("victim", "withdraw")]
    assert read(HEADER, *kept).events == FOUR_RECORD.events
    bare = [line for line in kept if line["move"] not in ("offer", "answer")]
    assert read(HEADER, *bare).states()[-1] == FOUR_RECORD.states()[-1]


def test_a_yes_to_a_counter_offer_joins_in_it_and_a_no_changes_nothing():
    replies = [
        {"seat": 3, "move": "answer", "to": 0, "accept": False},
        {"seat": 1, "move": "answer", "to": 0, "accept": True},
        {"seat": 2, "move": "answer", "to": 0, "accept": True},
    ]
    events = read(HEADER, *MOVES[:10], *replies).events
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
def test_a_fault_about_the_other_seats_is_named(number, changes, message):
    entries = [HEADER, *MOVES]
    changed = entries[number] | changes
    entries[number] = {key: value for key, value in changed.items() if value is not None}
    with pytest.raises(ValueError, match=message):
        read(*entries)
