"""Small files that would take minutes or gigabytes are stopped by a limit, whatever their shape."""

import base64
import gzip
import json

import msgpack
import pytest

from colonist_bridge import load_record
from colonist_bridge.files import patience
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped, har

LISTS = b"[" + b"[]," * 1_000_000 + b"[]]"


def frame(value):
    return json.dumps({"dir": "in", "b64": base64.b64encode(msgpack.packb(value)).decode()})


def replay_of(events):
    replay = Taped.played(1, points=3).replay()
    replay["data"]["eventHistory"]["events"] = events
    return json.dumps(replay)


SHAPES = {
    "100 times its size": lambda: gzip.compress(b"[" + b"[]," * 16_000_000 + b"[]]", 6),
    "mostly headers": lambda: gzip.compress(b"{}") + bytes(1 << 20),
    "only a capture or a HAR export may": lambda: LISTS * 6,
    "entry 1: this is not a game record": lambda: LISTS,
    "1,000,000 parts": lambda: b'{"log": {"entries": %s}}' % LISTS,
    "200,000 items": lambda: frame([[[]] * 1000] * 1000).encode(),
    "50,000 entries": lambda: replay_of(
        [{"stateChange": {"gameLogState": dict.fromkeys(range(60_000), 0)}}]
    ).encode(),
}


@pytest.mark.parametrize("message", SHAPES)
def test_each_shape_meets_its_limit(message):
    with pytest.raises(ValueError, match=message):
        load_record(SHAPES[message]())


def test_work_that_brings_no_move_is_given_up(monkeypatch):
    monkeypatch.setattr(patience, "RESERVE", 0.01)
    start = Taped.played(1, points=3).capture(0)[:2]
    idle = {"dir": "in", "body": {"id": "130", "data": {"type": 91, "payload": {"diff": {}}}}}
    files = [replay_of([{}] * 19_000).encode(), recorded.as_file(start + [idle] * 20_000)]
    for data in (*files, json.dumps(har(*[{}] * 100_000)).encode()):
        with pytest.raises(ValueError, match="without a move"):
            load_record(data)
