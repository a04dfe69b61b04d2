"""Small files that would take minutes or gigabytes are stopped by a limit, whatever their shape."""

import base64
import gzip
import json
import tracemalloc

import msgpack
import pytest

from colonist_bridge import load_record
from colonist_bridge.files import patience
from search.support import json_text, reading
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped, har, socket_entry

LISTS = b"[" + b"[]," * 1_000_000 + b"[]]"


def frame(value):
    return json.dumps({"dir": "in", "b64": base64.b64encode(msgpack.packb(value)).decode()})


def replay_of(events):
    replay = Taped.played(1, points=3).replay()
    replay["data"]["eventHistory"]["events"] = events
    return json.dumps(replay)


SHAPES = {
    "100 times its size": lambda: gzip.compress(b"[" + b"[]," * 16_000_000 + b"[]]", 6),
    "entry 1: this is not a game record": lambda: LISTS,
    "200,000 parts": lambda: gzip.compress(b"") * 300_000,
    "16 MB; only a capture or": lambda: b'{"a": "%s", "b": "%s"}' % ((b"x" * (9 << 20),) * 2),
    "value is larger than the limit": lambda: b'{"log": {"entries": ["%s"]}}' % (b"x" * (17 << 20)),
    "1,000,000 parts": lambda: b'{"log": {"entries": [%s]}}' % LISTS,
    "200,000 items": lambda: frame([[[]] * 1000] * 1000).encode(),
    "50,000 entries": lambda: replay_of(
        [{"stateChange": {"gameLogState": dict.fromkeys(range(60_000), 0)}}]
    ).encode(),
}


@pytest.mark.parametrize("message", SHAPES)
def test_each_shape_meets_its_limit(message, monkeypatch):
    monkeypatch.setattr(patience, "RESERVE", 1000)  # or a slow machine would give up first
    with pytest.raises(ValueError, match=message):
        load_record(SHAPES[message]())


def test_work_that_brings_no_move_is_given_up(monkeypatch):
    monkeypatch.setattr(patience, "RESERVE", 0.01)
    start = Taped.played(1, points=3).capture(0)[:2]
    idle = {"dir": "in", "body": {"id": "130", "data": {"type": 91, "payload": {"diff": {}}}}}
    files = [replay_of([{}] * 19_000).encode(), recorded.as_file(start + [idle] * 20_000)]
    files += [b'{"log": {"pages": %s}}' % LISTS, b'{"log": {%s}}' % (b'"a": {},' * 100_000)]
    for data in (*files, json.dumps(har(*[{}] * 100_000)).encode()):
        with pytest.raises(ValueError, match="without a move"):
            load_record(data)


@pytest.mark.parametrize("layout", ["har", "lines", "under a key"])
def test_a_long_file_is_never_in_memory_as_a_whole(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(patience, "RESERVE", 1000)  # tracing is slow
    monkeypatch.setattr(reading, "SMALL_BYTES", 1 << 20)
    monkeypatch.setattr(json_text, "WINDOWS", json_text.WINDOWS[:1])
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


def test_a_har_export_that_is_cut_or_doubled_says_so():
    data = json.dumps(har(socket_entry(Taped.played(1, points=3).bodies(0)))).encode()
    for size in (*range(1, 60), len(data) // 2, len(data) - 2, len(data) - 1):
        with pytest.raises(ValueError, match="cut off"):
            load_record(data[:size])
    with pytest.raises(ValueError, match="line 2: more follows the game"):
        load_record(data + b"\n" + data)
