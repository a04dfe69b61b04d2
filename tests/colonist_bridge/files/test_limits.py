"""Small files that would take minutes or gigabytes are stopped by a limit, whatever their shape."""

import base64
import gzip
import json
import time
import tracemalloc

import msgpack
import pytest

from catan.analysis.records.record import RecordWarning
from colonist_bridge import load_record
from search.support import json_text, reading
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped, b64, har, socket_entry

LISTS = b"[" + b"[]," * 1_000_000 + b"[]]"


def frame(value):
    return json.dumps({"dir": "in", "b64": base64.b64encode(msgpack.packb(value)).decode()})


def replay_of(events):
    replay = Taped.played(1, points=3).replay()
    replay["data"]["eventHistory"]["events"] = events
    return json.dumps(replay)


def diffs(count, diff="{}"):
    return b'{"diff": %s}\n' % diff.encode() * count


SHAPES = {
    "limit of 256 MB": lambda: gzip.compress(b" " * (1 << 20)) * 257,
    "1,000,000 lists and objects; only a capture": lambda: b'{"a": {"b": {"c": %s}}}' % LISTS,
    "60,000 parts": lambda: gzip.compress(b"") * 300_000,
    "16 MB for one value; only a": lambda: b'{"a": "%s", "b": "%s"}' % ((b"x" * (9 << 20),) * 2),
    "string is longer": lambda: b'{"log": {"entries": ["%s"]}}' % (b"x" * (35 << 20)),
    "500,000 entries": lambda: b'{"log": {"entries": %s}}' % LISTS,
    "6,000,000 brackets": lambda: b'{"log": {"entries": [{"a": [%s]}]}}' % b",".join([LISTS] * 4),
    "an entry has more": lambda: b'{"log": {"entries": [{"_webSocketMessages": [%s]}]}}' % LISTS,
    "400,000 lines": lambda: diffs(500_000),
    "16,000,000 brackets and commas": lambda: diffs(17, "[%s0]" % ("0," * 1_000_000)),
    "100,000 game messages": lambda: diffs(100_001),
    "at most 32 MB": lambda: diffs(33, '"%s"' % ("x" * (1 << 20))),
    "at most 200 games": lambda: b'{"eventHistory": {}}\n' * 201,
    "200,000 items": lambda: frame([[[]] * 1000] * 1000).encode(),
    "50,000 entries": lambda: replay_of(
        [{"stateChange": {"gameLogState": dict.fromkeys(range(60_000), 0)}}]
    ).encode(),
}


@pytest.mark.parametrize("message", SHAPES)
def test_each_shape_meets_its_limit(message):
    with pytest.raises(ValueError, match=message):
        load_record(SHAPES[message]())


def test_a_game_after_hours_of_lobby_traffic_opens_whatever_the_clocks_say(monkeypatch):
    taped = Taped.played(1, points=3)
    rooms = [{"room": number, "players": [{"colour": 1}, {"colour": 2}]} for number in range(3)]
    lobby = [{"id": "137", "data": {"type": 4, "payload": rooms}}] * 20_000
    expected = load_record(recorded.as_file(taped.capture(0)))
    files = [
        recorded.as_file([*({"dir": "in", "body": body} for body in lobby), *taped.capture(0)]),
        recorded.as_file([{"dir": "in", "b64": b64(body)} for body in lobby + taped.bodies(0)]),
        json.dumps(har(socket_entry(lobby + taped.bodies(0)))).encode(),
    ]
    for clock in ("thread_time", "process_time"):
        monkeypatch.delattr(time, clock)
    for data in files:
        assert load_record(gzip.compress(data, 1)) == expected


@pytest.mark.parametrize("layout", ["har", "lines", "under a key"])
def test_a_long_file_is_never_in_memory_as_a_whole(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(reading, "SMALL_BYTES", 1 << 20)
    monkeypatch.setattr(json_text, "MAX_LENGTH", 3 << 20)
    taped, path = Taped.played(1, points=3), tmp_path / "long"
    filler = [{"dir": "in", "text": "x" * 40_000}] * 1000
    lines = [*filler, *taped.capture(0)]
    if layout == "lines":
        path.write_bytes(recorded.as_file(lines))
    else:
        whole = har(*filler, socket_entry(taped.bodies(0))) if layout == "har" else {"all": lines}
        path.write_text(json.dumps(whole), encoding="utf-8")
    expected = load_record(recorded.as_file(taped.capture(0)))
    tracemalloc.start()
    try:
        with path.open("rb") as file:
            assert load_record(file) == expected
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


def test_a_har_export_that_is_cut_opens_up_to_there_and_says_so():
    data = json.dumps(har(socket_entry(Taped.played(1, points=3).bodies(0)))).encode()
    for size in range(1, 300):
        with pytest.raises(ValueError, match="cut off"):
            load_record(data[:size])
    whole = load_record(data).events
    for size in (len(data) * 3 // 4, len(data) - 2, len(data) - 1):
        with pytest.warns(RecordWarning, match="cut off"):
            events = load_record(data[:size]).events
        assert events and events == whole[: len(events)]
