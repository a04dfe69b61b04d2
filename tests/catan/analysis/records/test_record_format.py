import gzip
import json
from dataclasses import replace

import pytest

from catan.analysis import Ending, Reason, RecordWarning, Resync, format_record, read_record
from catan.analysis.records.record_format import MAX_BYTES, MAX_EVENTS
from catan.engine import IllegalMove, Kind, Move
from tests.catan.analysis.games import SAMPLES, middle, random_game

TEXT = (SAMPLES / "record-v1.jsonl").read_text(encoding="utf-8")
ENTRIES = [json.loads(line) for line in TEXT.splitlines()]


def lines(entries, **options):
    return "".join(json.dumps(entry, **options) + "\n" for entry in entries).encode()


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
    assert format_record(record) == TEXT


@pytest.mark.parametrize("seed", range(4))
def test_a_game_survives_being_written_and_read(seed):
    assert read_record(format_record(random_game(seed)).encode()) == random_game(seed)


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
        (lines([*ENTRIES[:-1], *ENTRIES]), "a second game starts here"),
        (lines([*ENTRIES, ENTRIES[1]]), "goes on after its ending"),
        (TEXT.replace('"edge": 46}', '"edge" 46}').encode(), "line 3, column"),
        (lines([ENTRIES[0], *[{"resync": ""}] * 2001]), "at most 2,000"),
        (b"[" * 100_000 + b"]" * 100_000, "nested more than"),
        (b"{}\n" * (MAX_EVENTS + 1), "more than 100,000"),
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
