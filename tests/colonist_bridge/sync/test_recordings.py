"""The bridge against real games."""

import base64
import contextlib
import json
from dataclasses import replace

import msgpack
import pytest

from catan.analysis.records.record import Reason, Resync
from catan.analysis.records.record_format import format_record
from catan.engine import Kind, Move, Phase
from colonist_bridge import load_record
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.files.replays import find_replay, follow_replay
from colonist_bridge.site.actions import OPENINGS, next_step, remark_step
from colonist_bridge.site.offers import Remark, open_offers
from colonist_bridge.site.stream import Stream, fold
from colonist_bridge.site.wire import Envelope, Message, unpack
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded

RESULTS = {
    "ranked-1": (95, [15, 12], 0, Reason.WIN),
    "ranked-2": (68, [8, 15], 1, Reason.WIN),
    "ranked-3": (91, [15, 14], 0, Reason.WIN),
    "private-trades-forfeit": (106, [9, 5], 1, Reason.FORFEIT),
}
CHATTER = (47, 53, 62, 64, 66)
either_seat = pytest.mark.parametrize("seat", [0, 1])


def followed(lines):
    """Each message from the server, with the follower that has just read it."""
    follower = Follower()
    for line in lines:
        message = Message.from_body(line["body"], line["dir"] == "out")
        for due in [] if message.outbound else follower.stream.accept(message):
            follower.read(due)
            assert follower.problem is None
            yield due, follower


def states_at_diffs(lines):
    return [
        follower.mirror.state for message, follower in followed(lines) if message.type in (4, 91)
    ]


def summary(record):
    last = record.states()[-1]
    return record.rolls, [last.points(0), last.points(1)], record.winner, record.ending.reason


@pytest.mark.parametrize("name", RESULTS)
def test_a_replay_equals_the_site_after_every_event(recordings, name):
    data = (recordings / "replays" / f"{name}.json").read_bytes()
    replay = json.loads(data)["data"]
    site = replay["eventHistory"]["initialState"]
    diffs = [{}, *(event["stateChange"] for event in replay["eventHistory"]["events"])]
    for mirror, diff in zip(follow_replay(find_replay(replay)), diffs, strict=True):
        site = recorded.merged(site, diff)
        recorded.assert_same_game(mirror.state, site, replay["playOrder"])
    record = load_record(data)
    assert summary(record) == RESULTS[name]
    assert not any(isinstance(event, Resync) for event in record.events)
    assert load_record(format_record(record).encode()) == record


@pytest.mark.parametrize("name", RESULTS)
@either_seat
def test_a_replay_with_the_opponent_masked_has_the_same_result(recordings, name, seat):
    replay = json.loads((recordings / "replays" / f"{name}.json").read_bytes())["data"]
    replay = recorded.masked(replay, seat)
    assert summary(load_record(json.dumps(replay).encode())) == RESULTS[name]


@either_seat
def test_a_seat_equals_the_server_and_infers_the_other_hand(recordings, seat):
    mine, theirs = (recorded.seat_lines(recordings, s) for s in (seat, 1 - seat))
    views = zip(
        states_at_diffs(mine), recorded.snapshots(mine), recorded.snapshots(theirs), strict=True
    )
    for state, own, other in views:
        recorded.assert_same_game(state, own["gameState"], own["playOrder"])
        cards = other["gameState"]["playerStates"][str(other["playerColor"])]["resourceCards"][
            "cards"
        ]
        assert state.hand(1 - seat) == tuple(cards.count(card) for card in range(1, 6))
    record = load_record(recorded.as_file(mine))
    assert summary(record) == (47, [10, 3], 0, Reason.WIN)
    assert sum(event.kind is Kind.PLAYER_TRADE for event in record.events) == 7


@pytest.mark.parametrize(("seat", "count"), [(0, 25), (1, 14)])
def test_the_legal_places_equal_every_list_that_the_server_offered(recordings, seat, count):
    offered, checked = [], 0
    for message, follower in followed(recorded.seat_lines(recordings, seat)):
        if message.type in (30, 31, 33) and message.payload:
            offered.append(message)
        mirror = follower.mirror
        # Lists come before their diff, but for the game's first.
        while offered and (message.type == 91 or (message.type == 30 and not mirror.events)):
            places = offered.pop()
            corner = Kind.CITY if mirror.site.action_state == 7 else Kind.SETTLEMENT
            kind = {30: corner, 31: Kind.ROAD, 33: Kind.ROBBER}[places.type]
            legal = [move.value for move in mirror.state.legal_moves() if move.kind is kind]
            assert sorted(legal) == sorted(places.payload)
            checked += 1
    lists = recorded.inbound(recorded.seat_lines(recordings, seat), 30, 31, 33)
    assert checked == sum(bool(message["payload"]) for message in lists) == count


@either_seat
def test_each_move_yields_the_recorded_actions(recordings, seat):
    lines = recorded.seat_lines(recordings, seat)
    sent = []
    for body in (line["body"] for line in lines if line["dir"] == "out"):
        action, payload = body["action"], body.get("payload")
        if action == 47 and sent[-1][0] in (10, 14, 17):  # the player thought better of it
            sent.pop()
        elif action not in (*CHATTER, 50, 51) and (action != 49 or payload["isBankTrade"]):
            sent += [(47, True)] * (action == 49)  # the stand-in's test holds the recording to this
            sent.append((action, recorded.comparable(payload)))
    record, ours = load_record(recorded.as_file(lines)), []
    for state, move in zip(record.states(), record.events, strict=False):
        mover = state.turn if move.seat is None else move.seat
        if mover == seat and not move.is_chance and move.kind is not Kind.PLAYER_TRADE:
            ours += next_step(move, state.phase, 0, (1, 2), seat)
            if state.phase is Phase.MAIN and move.kind in OPENINGS:
                ours += next_step(move, state.phase, OPENINGS[move.kind][1], (1, 2), seat)
    ours = [(action, recorded.comparable(payload)) for action, payload in ours]
    # The order in which a player picks the cards of a discard is their own.
    assert [(a, len(p) if a == 8 else p) for a, p in ours] == [
        (a, len(p) if a == 8 else p) for a, p in sent
    ]


def test_a_capture_of_real_traffic_keeps_the_game_and_drops_the_people(recordings, tmp_path):
    lines, path = recorded.seat_lines(recordings, 0), tmp_path / "capture.jsonl"
    with contextlib.closing(CaptureWriter(path)) as capture:
        for line in lines:
            capture.write(Message.from_body(line["body"], line["dir"] == "out"))
    saved = path.read_bytes()
    assert load_record(saved).events == load_record(recorded.as_file(lines)).events
    assert not any(word in saved for word in (b"Player1", b"userId", b"room1", b'"US"', b"GameId"))


def test_monopoly_and_a_refusal_equal_the_single_messages(recordings):
    samples = json.loads((recordings / "captures" / "single-messages.json").read_bytes())
    prompt = samples["in_type18"]["data"]["payload"]["selectCardFormat"]
    grain = Move(Kind.MONOPOLY, 3)
    ours = {
        "out_action48_monopoly": next_step(grain, Phase.MAIN, 0, (1, 2), 0)[0],
        "out_action7_monopoly": next_step(
            grain, Phase.MAIN, prompt["allowableActionState"], (1, 2), 0
        )[-1],
    }
    for name, request in ours.items():
        assert request == (samples[name]["action"], samples[name]["payload"])
    _, follower = next(
        pair for pair in followed(recorded.seat_lines(recordings, 1)) if pair[1].mirror
    )
    follower.read(Message.from_body(samples["in_type91_enemy_trade_offer"], outbound=False))
    offer = open_offers(follower.mirror.site)["4fz7"]
    assert [offer.awaits(seat) for seat in (0, 1)] == [False, True]
    refusal = Remark(Move(Kind.DECLINE, seat=1), replace(offer, id="PUVt"))
    sample = samples["out_action50_decline_enemy_trade"]
    assert remark_step(refusal, (1, 2), 1) == ((sample["action"], sample["payload"]),)


@either_seat
def test_joining_at_any_diff_gives_the_state_of_following_from_the_start(recordings, seat):
    lines = recorded.seat_lines(recordings, seat)
    states = states_at_diffs(lines)
    diffs = [*recorded.inbound(lines, 91), {"payload": {"diff": {}}}]
    for at, snapshot in enumerate(recorded.snapshots(lines)):
        follower = Follower()
        follower.read(Message(False, 4, snapshot, 1))
        assert follower.problem is None
        assert follower.mirror.state == states[at]
        follower.read(Message(False, 91, diffs[at]["payload"], 2))
        assert follower.mirror.state == states[min(at + 1, len(states) - 1)]


@pytest.mark.parametrize("stride", [1, 2, 7])
def test_snapshots_alone_keep_the_game_and_recover_the_moves_that_are_certain(recordings, stride):
    lines = recorded.seat_lines(recordings, 1)
    follower = Follower()
    for snapshot, state in list(
        zip(recorded.snapshots(lines), states_at_diffs(lines), strict=True)
    )[::stride]:
        follower.read(Message(False, 4, snapshot, 1))
        assert follower.mirror.state == state
    record, whole = follower.mirror.record, load_record(recorded.as_file(lines))
    assert record.states()[-1] == state
    rest = iter(whole.events)
    assert all(event in rest for event in record.events if not isinstance(event, Resync))
    assert stride > 1 or record.events == whole.events


def test_raw_frames_decode_and_outbound_ones_encode_byte_for_byte(recordings):
    lines = [line for line in recorded.lines(recordings, "four-player-raw-frames") if "b64" in line]
    stream, state, delivered = Stream(), {}, 0
    for line in lines:
        frame = base64.b64decode(line["b64"])
        if line["dir"] == "out":
            assert Envelope.decode(frame).encode() == frame
            continue
        assert unpack(frame) == msgpack.unpackb(frame)
        message = Message.from_frame(frame, outbound=False)
        for due in stream.accept(message) if message else []:
            if due.type in (4, 91):
                fold(state, due.payload["gameState" if due.type == 4 else "diff"])
                delivered += 1
    assert (len(lines), delivered, state["currentState"]["completedTurns"]) == (418, 48, 14)


def test_folded_diffs_equal_the_snapshot_of_each_reconnect(recordings):
    stream, state, compared = Stream(), {}, 0
    for line in recorded.lines(recordings, "solo-three-reconnects"):
        message = Message.from_body(line["body"], line["dir"] == "out")
        for due in [] if message.outbound else stream.accept(message):
            if due.type == 91:
                fold(state, due.payload["diff"])
            elif due.type == 4:
                skip = ("gameLogState", "isConnected")  # both changed while the socket was down
                fresh = recorded.comparable(due.payload["gameState"], skip)
                assert not state or recorded.comparable(state, skip) == fresh
                compared += bool(state)
                state = recorded.merged({}, due.payload["gameState"])
    assert compared == 3
    assert not stream.has_gap
