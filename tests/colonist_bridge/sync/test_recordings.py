"""The bridge against real games."""

import base64
import contextlib
import json
from collections import Counter
from dataclasses import replace

import msgpack
import pytest

from catan.analysis.records.record import Reason, Resync, actor
from catan.analysis.records.record_format import format_record
from catan.engine import Kind, Move, Phase
from colonist_bridge import load_record
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.files.captures import capture_messages
from colonist_bridge.files.replays import find_replay, follow_replay
from colonist_bridge.site.actions import OPENINGS, next_step, remark_step
from colonist_bridge.site.fields import fold
from colonist_bridge.site.offers import Remark, open_offers, page_allows
from colonist_bridge.site.protocol import TurnState
from colonist_bridge.site.stream import Stream
from colonist_bridge.site.wire import Envelope, Message, unpack
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded

RESULTS = {
    "replays/ranked-1": (95, [15, 12], 0, Reason.WIN),
    "replays/ranked-2": (68, [8, 15], 1, Reason.WIN),
    "replays/ranked-3": (91, [15, 14], 0, Reason.WIN),
    "replays/private-trades-forfeit": (106, [9, 5], 1, Reason.FORFEIT),
    "four-seats/ranked-replay": (48, [5, 6, 5, 10], 3, Reason.WIN),
}
VIEWS = [(name, seat) for name, result in RESULTS.items() for seat in range(len(result[1]))]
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
    """Of a record that has no jump, and that is the same once saved and opened."""
    assert not any(isinstance(event, Resync) for event in record.events)
    assert load_record(format_record(record).encode()) == record
    points = map(record.states()[-1].points, range(len(record.names)))
    return record.rolls, list(points), record.winner, record.ending.reason


def replay_of(recordings, name):
    whole = json.loads((recordings / f"{name}.json").read_bytes())
    return whole.get("data", whole)


@pytest.fixture
def replay(recordings):
    return replay_of(recordings, "four-seats/ranked-replay")


@pytest.fixture
def against_bots(recordings):
    return recorded.lines(recordings, "capture-against-bots", "four-seats")


def messages(lines):
    return [message for _, message in capture_messages(("", line) for line in lines) if message]


def sites(replay):
    site = replay["eventHistory"]["initialState"]
    yield site
    for event in replay["eventHistory"]["events"]:
        yield (site := recorded.merged(site, event["stateChange"]))


def true_hand(site, colour):
    return tuple(
        map(site["playerStates"][str(colour)]["resourceCards"]["cards"].count, range(1, 6))
    )


@pytest.mark.parametrize("name", RESULTS)
def test_a_replay_equals_the_site_after_every_event(recordings, name):
    replay = replay_of(recordings, name)
    for mirror, site in zip(follow_replay(find_replay(replay)), sites(replay), strict=True):
        recorded.assert_same_game(mirror.state, site, replay["playOrder"])
    assert summary(load_record((recordings / f"{name}.json").read_bytes())) == RESULTS[name]


@pytest.mark.parametrize(("name", "seat"), VIEWS)
def test_one_seats_view_of_a_replay_counts_the_cards_as_the_whole_does(recordings, name, seat):
    replay = replay_of(recordings, name)
    view, seats = recorded.masked(replay, seat), len(replay["playOrder"])
    mirrors = (follow_replay(find_replay(value)) for value in (replay, view))
    doubts = 0
    for whole, part, site in zip(*mirrors, sites(view), strict=True):
        recorded.assert_same_game(part.state, site, replay["playOrder"])
        known = whole.state.view(seat)
        for other in range(seats):
            assert part.state.hand_odds(other) == pytest.approx(known.hand_odds(other))
            doubts += len(known.hand_odds(other)) > 1
    assert bool(doubts) == (seats > 2)
    assert summary(load_record(json.dumps(view).encode())) == RESULTS[name]


@pytest.mark.parametrize("name", [name for name in RESULTS if "ranked" in name])
def test_a_replay_needs_no_closing_event(recordings, name):
    replay = replay_of(recordings, name)
    events = replay["eventHistory"]["events"]
    for event in events:
        if event["stateChange"].get("currentState", {}).get("turnState") == TurnState.OVER:
            del events[events.index(event) :]
    assert summary(load_record(json.dumps(replay).encode())) == RESULTS[name]


def test_each_offer_that_names_its_cards_is_in_the_record_once(replay):
    record = load_record(json.dumps(replay).encode())
    moves = list(zip(record.states(), record.events, strict=False))
    kinds = Counter((move.kind, actor(state, move) == state.turn) for state, move in moves)
    assert kinds[Kind.OFFER, True] == 41 - 9  # nine ask for any card
    # Of seven counter-offers, one asks for any card and one answers an offer that does.
    assert kinds[Kind.OFFER, False] == 7 - 2
    assert kinds[Kind.PLAYER_TRADE, True] == 8
    assert kinds[Kind.WITHDRAW, True] == 41 - 9 - 7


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


def test_joining_at_any_event_leaves_the_true_hands_possible_and_few_cards_in_doubt(replay):
    view, doubts = recorded.masked(replay, 2), []
    header = {key: view[key] for key in ("playOrder", "gameSettings")} | {"playerColor": 2}
    for site, truth in list(zip(sites(view), sites(replay), strict=True))[::7]:
        follower = Follower()
        follower.read(Message(False, 4, header | {"gameState": site}, 1))
        assert follower.problem is None
        state = follower.mirror.state
        recorded.assert_same_game(state, site, view["playOrder"])
        for seat, colour in enumerate(view["playOrder"]):
            assert true_hand(truth, colour) in state.hand_odds(seat)
        doubts.append(sum(state.position().unseen_resources))
    assert 0 < max(doubts) <= 8


@pytest.mark.parametrize(
    ("folder", "name", "diffs", "turns", "result"),
    [
        ("four-seats", "capture-against-bots", 404, 66, (59, [4, 9, 10, 7], 2, "win")),
        ("captures", "four-player-raw-frames", 47, 14, None),
    ],
)
def test_a_capture_equals_the_site_after_every_diff(recordings, folder, name, diffs, turns, result):
    lines, follower, site, checked = recorded.lines(recordings, name, folder), Follower(), {}, 0
    for message in messages(lines):
        for due in [] if message.outbound else follower.stream.accept(message):
            follower.read(due)
            assert follower.problem is None
            if due.type in (4, 91):
                site = recorded.merged(site, due.payload["gameState" if due.type == 4 else "diff"])
                recorded.assert_same_game(follower.mirror.state, site, follower.mirror.site.colours)
                checked += due.type == 91
    assert (checked, follower.mirror.state.turns_done) == (diffs, turns)
    found = summary(load_record(recorded.as_file(lines)))
    assert found == result if result else found[-1] is Reason.INTERRUPTION


def test_the_settings_the_snapshot_and_the_diffs_alone_are_enough(against_bots):
    kept = [line for line in against_bots if recorded.inbound([line], 4, 44, 91)]
    assert load_record(recorded.as_file(kept)) == load_record(recorded.as_file(against_bots))


def test_a_capture_keeps_settings_that_come_apart_but_not_the_rooms_code(against_bots, tmp_path):
    with contextlib.closing(CaptureWriter(tmp_path / "capture.jsonl")) as capture:
        for message in messages(against_bots):
            capture.write(message)
    saved = (tmp_path / "capture.jsonl").read_bytes()
    assert load_record(saved).events == load_record(recorded.as_file(against_bots)).events
    assert not any(word in saved for word in (b"Player1", b"room1"))


def test_each_offer_answer_deal_and_victim_yields_the_recorded_actions(against_bots):
    follower, ours, sent = Follower(), [], []
    for message in messages(against_bots):
        action, payload = message.type, message.payload
        if not message.outbound:
            for due in follower.stream.accept(message):
                follower.read(due)
        elif action in (5, 50, 51) or (action == 49 and not payload["isBankTrade"]):
            sent.append((action, payload))
            ours += [
                request for request in step_for(follower.mirror, *sent[-1]) if request[0] != 47
            ]
    assert len(sent) == 35
    assert ours == sent


def step_for(mirror, action, payload):
    """What the bridge sends for the move that a recorded action stands for."""
    colours, offers = mirror.site.colours, open_offers(mirror.site)
    if action == 5:
        return next_step(Move(Kind.VICTIM, colours.index(payload)), Phase.VICTIM, 27, colours, 2)
    if action == 49:
        sides = (payload[side] for side in ("offeredResources", "wantedResources"))
        move = Move(Kind.OFFER, None, *(tuple(map(s.count, range(1, 6))) for s in sides), 2)
        assert page_allows(mirror.site, move)
        remark = Remark(move, offers.get(payload["counterOfferInResponseToTradeId"]))
    elif action == 51:
        offer, partner = offers[payload["tradeId"]], payload["playerToExecuteTradeWith"]
        remark = Remark(
            Move(Kind.PLAYER_TRADE, colours.index(partner), offer.give, offer.take), offer
        )
    elif payload["response"] < 2:
        remark = Remark(
            Move((Kind.ACCEPT, Kind.DECLINE)[payload["response"]], seat=2), offers[payload["id"]]
        )
    else:  # the editor, which goes with the counter-offer
        return ()
    assert not remark.is_settled(mirror.site)
    return remark_step(remark, colours, 2)
