"""The bridge against real games of four."""

import contextlib
import json
from collections import Counter

import pytest

from catan.analysis.records.record import Reason, Resync, actor, hand_size
from catan.analysis.records.record_format import format_record
from catan.engine import Kind, Move, Phase
from colonist_bridge import load_record
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.files.captures import capture_messages
from colonist_bridge.files.replays import find_replay, follow_replay
from colonist_bridge.site.actions import next_step, remark_step
from colonist_bridge.site.offers import Remark, open_offers, page_allows
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded

RANKED = (48, [5, 6, 5, 10], [6, 4, 6, 5], Reason.WIN)
SEATS = range(4)


@pytest.fixture
def replay(recordings):
    whole = json.loads((recordings / "four-seats" / "ranked-replay.json").read_bytes())
    return whole.get("data", whole)


@pytest.fixture
def against_bots(recordings):
    return recorded.lines(recordings, "capture-against-bots", "four-seats")


def messages(lines):
    return [message for _, message in capture_messages(("", line) for line in lines) if message]


def summary(record):
    """Of a record that has no jump, and that is the same once saved and opened."""
    assert not any(isinstance(event, Resync) for event in record.events)
    assert load_record(format_record(record).encode()) == record
    last = record.states()[-1]
    sizes = [hand_size(last, seat) for seat in SEATS]
    return record.rolls, [last.points(seat) for seat in SEATS], sizes, record.ending.reason


def sites(replay):
    site = replay["eventHistory"]["initialState"]
    yield site
    for event in replay["eventHistory"]["events"]:
        yield (site := recorded.merged(site, event["stateChange"]))


def true_hand(site, colour):
    return tuple(
        map(site["playerStates"][str(colour)]["resourceCards"]["cards"].count, range(1, 6))
    )


def test_the_replay_equals_the_site_after_every_event(replay):
    for mirror, site in zip(follow_replay(find_replay(replay)), sites(replay), strict=True):
        recorded.assert_same_game(mirror.state, site, replay["playOrder"])
    assert summary(load_record(json.dumps(replay).encode())) == RANKED


def test_each_offer_that_names_its_cards_is_in_the_record_once(replay):
    record = load_record(json.dumps(replay).encode())
    moves = list(zip(record.states(), record.events, strict=False))
    kinds = Counter((move.kind, actor(state, move) == state.turn) for state, move in moves)
    assert kinds[Kind.OFFER, True] == 41 - 9  # nine ask for any card
    # Of seven counter-offers, one asks for any card and one answers an offer that does.
    assert kinds[Kind.OFFER, False] == 7 - 2
    assert kinds[Kind.PLAYER_TRADE, True] == 8
    assert kinds[Kind.WITHDRAW, True] == 41 - 9 - 7


@pytest.mark.parametrize("seat", SEATS)
def test_one_seats_view_of_the_replay_counts_the_cards_as_the_whole_does(replay, seat):
    view = recorded.masked(replay, seat)
    mirrors = (follow_replay(find_replay(value)) for value in (replay, view))
    doubts = 0
    for whole, part, site in zip(*mirrors, sites(view), strict=True):
        recorded.assert_same_game(part.state, site, replay["playOrder"])
        known = whole.state.view(seat)
        for other in SEATS:
            assert part.state.hand_odds(other) == pytest.approx(known.hand_odds(other))
            doubts += len(known.hand_odds(other)) > 1
    assert doubts
    assert summary(load_record(json.dumps(view).encode())) == RANKED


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
        ("four-seats", "capture-against-bots", 404, 66, (59, [4, 9, 10, 7], [7, 6, 11, 8], "win")),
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
