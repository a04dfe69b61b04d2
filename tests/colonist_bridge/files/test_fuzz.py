"""Damaged input gives a ValueError or a game that replays, and nothing else."""

import contextlib
import json
import random

import msgpack
import pytest

from catan.analysis.records.record_format import format_record
from catan.engine import Rules, State
from colonist_bridge import load_record
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.site.fields import SiteError
from colonist_bridge.site.offers import open_offers
from colonist_bridge.site.wire import Envelope, Message
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped, har, socket_entry
from tests.colonist_bridge.rig import rich_game
from tests.fuzzing import SCALE

ROUNDS = 60 * SCALE
JUNK = [None, True, -1, 0, 1, 2, 3, 4, 7, 11, 13, 20, 24, 28, 30, 33, 45, 55, 2**63, 0.5, 1e300]
JUNK += [
    "",
    "4",
    "\ud800",
    [],
    [0],
    [1] * 25,
    [[]],
    ["x"],
    [10] * 30,
    {},
    {"9" * 5000: {}},
    {"²": 1},
]

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module", params=[2, 4], ids="{} seats".format)
def taped(request):
    game, _ = rich_game()
    if request.param == 2:
        return Taped(game.state, game.chance, bots=(True, False)).play_on(0, turns=11)
    start = State(game.state.board, Rules(seats=4, discard_limit=1))
    return Taped(start, game.chance, (True, False) * 2, (None, 0, 1)).play_on(0, turns=14)


def damage(value, rng):
    """Change one thing, as likely near the top as deep down."""
    trail, place = [], value
    while isinstance(place, dict | list) and place:
        key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
        trail.append((place, key))
        place = place[key]
    parent, key = trail[-1] if rng.random() < 0.6 else rng.choice(trail)
    if rng.random() < 0.15:
        del parent[key]
    else:
        parent[key] = json.loads(json.dumps(rng.choice(JUNK)))


def opens(data):
    try:
        record = load_record(data)
    except ValueError as error:
        assert 0 < len(str(error)) < 1000
        return False
    assert load_record(format_record(record).encode()).events == record.events
    return True


@pytest.mark.parametrize("kind", ["replay", "capture", "har"])
def test_damaged_files(taped, kind):
    rng, opened = random.Random(kind), 0
    lines = taped.capture(1)
    rejoin = {"type": 4, "payload": recorded.snapshots(lines[:30])[-1], "sequence": 30}
    lines.insert(30, {"dir": "in", "body": {"id": "130", "data": rejoin}})
    text = json.dumps({"replay": taped.replay(), "capture": lines, "har": taped.bodies(0)}[kind])
    for _ in range(ROUNDS):
        value = json.loads(text)
        history = value["data"]["eventHistory"] if kind == "replay" else value
        part = history[{"replay": "events", "capture": 30, "har": 1}[kind]]
        if kind == "har" and rng.random() < 0.3:  # the export itself, or else a message inside it
            damage(value := har(socket_entry(value)), rng)
        else:
            damage(rng.choice((value, history, part)), rng)
            with contextlib.suppress(UnicodeError):  # MessagePack has no lone surrogates
                value = har(socket_entry(value)) if kind == "har" else value
        data = json.dumps(value).encode()
        opened += opens(data[: rng.randrange(len(data))] if rng.random() < 0.05 else data)
    assert 0 < opened < ROUNDS


def test_damaged_snapshots_leave_a_problem_or_a_playable_game(taped, tmp_path):
    rng, problems = random.Random(0), 0
    texts = [json.dumps(snapshot) for snapshot in recorded.snapshots(taped.capture(1))]
    with contextlib.closing(CaptureWriter(tmp_path / "capture.jsonl")) as capture:
        for _ in range(4 * ROUNDS):
            snapshot, follower = json.loads(rng.choice(texts)), Follower()
            damage(rng.choice((snapshot, snapshot["gameState"])), rng)
            message = Message(False, 4, snapshot, 1)
            capture.write(message)
            follower.read(message)
            problems += follower.problem is not None
            if mirror := follower.mirror:
                assert all(
                    offer.seat in taped.game.seats for offer in open_offers(mirror.site).values()
                )
                assert mirror.state.legal_moves() or mirror.state.to_move is None
    assert 0 < problems < 4 * ROUNDS


def test_damaged_frames(taped):
    rng, refused = random.Random(0), 0
    frames = [(msgpack.packb(body), False) for body in taped.bodies(0)[2:]]
    frames += [
        (Envelope({"action": 7, "payload": [1, 2], "sequence": 9}, "0B9832").encode(), True)
    ] * 30
    for _ in range(50 * ROUNDS):
        frame, outbound = rng.choice(frames)
        at = rng.randrange(len(frame))
        frame = frame[:at] + rng.randbytes(rng.randrange(3)) + frame[at + rng.choice((1, 1, 999)) :]
        try:
            message = Message.from_frame(frame, outbound)
        except SiteError:
            refused += 1
        else:
            json.dumps(message and message.body(), allow_nan=False)
    assert 0 < refused < 50 * ROUNDS
