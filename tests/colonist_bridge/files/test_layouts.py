"""The layouts in which other tools save the site's messages."""

import json
import warnings

import pytest

from catan.analysis.records.record import Reason, RecordWarning
from catan.engine import Card, Phase
from colonist_bridge import load_record
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def lines():
    return Taped.played(1, points=4).capture(0)


def load(value):
    return load_record(json.dumps(value).encode())


def only(lines, *types):
    return [line for line in lines if line["dir"] == "in" and data(line)["type"] in types]


def data(line):
    return line["body"]["data"]


LAYOUTS = {
    "under a key": lambda lines: {"version": 1, "tags": ["x"], "messages": lines},
    "under two keys": lambda lines: {"capture": {"frames": lines}},
    "bodies": lambda lines: [line["body"] for line in lines],
    "data": lambda lines: [data(line) for line in lines],
    "payloads": lambda lines: [data(line)["payload"] for line in only(lines, 4, 91)],
    "snapshot and diffs": lambda lines: only(lines, 4, 91),
    "and the result": lambda lines: only(lines, 1, 4, 45, 91),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_game(lines, layout):
    assert load(LAYOUTS[layout](lines)) == load(lines)


def test_a_lone_snapshot_is_its_position(lines):
    snapshot = recorded.snapshots(lines[:40])[-1]
    message = {"type": 4, "payload": snapshot, "sequence": 3}
    for value in (snapshot, message, {"id": "130", "data": message}):
        assert load(value).states() == load(lines[:40]).states()[-1:]


def test_a_stale_snapshot_is_skipped_whatever_its_number(lines):
    stale = recorded.snapshots(lines)[2]
    for number in (None, 3):
        late = {"type": 4, "payload": stale, "sequence": number}
        line = {"dir": "in", "body": {"id": "130", "data": late}}
        assert load([*lines[:30], line, *lines[30:]]) == load(lines)


@pytest.mark.parametrize("seat", [0, 1])
def test_among_real_diffs_alone_any_missing_move_is_noticed(recordings, seat):
    lines = recorded.seat_lines(recordings, seat)
    diffs, whole = only(lines, 4, 45, 91), load(lines)
    assert load(diffs) == whole
    for at in range(1, 75):  # past the first two steals, whose entries only one seat is sent
        with warnings.catch_warnings(record=True, action="always") as caught:
            record = load(diffs[:at] + diffs[at + 1 : 90])
        if "gameLogState" in data(diffs[at])["payload"]["diff"]:
            assert [warning.category for warning in caught] == [RecordWarning]
            assert "is missing; opened up to there" in str(caught[0].message)
        assert record.events == whole.events[: len(record.events)]


def test_without_numbers_the_log_shows_a_missing_diff(lines):
    payloads = LAYOUTS["payloads"](lines)
    with pytest.warns(RecordWarning, match="entry 2: .* may be missing"), pytest.raises(ValueError):
        load(payloads[:1] + payloads[2:])


def test_the_shared_files_have_their_right_values(recordings):
    def shared(name):
        return load_record((recordings.parent / "faults" / name).read_bytes())

    for name in ("older-snapshot.jsonl", "messages-in-an-object.json", "diffs-only.jsonl"):
        record = shared(name)
        assert (record.rolls, len(record.events), record.winner) == (1, 11, 0)
        assert record.ending.reason is Reason.FORFEIT
    (start,) = shared("bare-snapshot.json").states()
    assert (start.phase, start.to_move, start.points(0)) == (Phase.SETUP_SETTLEMENT, 0, 0)
    record = shared("monopoly-never-named.jsonl")
    last = record.states()[-1]
    assert (record.rolls, last.points(0), last.points(1), record.winner) == (5, 2, 2, None)
    assert (last.hand(0), last.hand(1)) == ((1, 2, 1, 1, 1), (0, 0, 0, 1, 1))
    assert last.holdings(1).played[Card.MONOPOLY] == 1
    with pytest.warns(RecordWarning, match="cut off"):
        assert len(shared("record-array-cut.json").events) == 37
    with pytest.warns(RecordWarning, match="stops before the end"):
        record = shared("replay-2024-knight.json")
    points = list(map(record.states()[-1].points, range(4)))
    assert (record.rolls, points, record.winner) == (6, [2, 2, 2, 2], None)
