"""What the site may send in games of three and four that no recording shows."""

import json
from dataclasses import replace

import pytest

from catan.analysis.records.record import Reason, Resync
from catan.analysis.records.record_format import format_record
from catan.engine import Board, Holdings, IllegalMove, Kind, Move, Phase, Position, Rules, State
from catan.engine.geometry import HEX_CORNERS
from colonist_bridge import load_record
from colonist_bridge.site.offers import page_allows
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped
from tests.standin.game import Chance
from tests.standin.soak import is_true

BOARD = Board.generate(3)
HEX = next(hex for hex in range(19) if BOARD.numbers[hex] == 2)  # the only hex with its number
LUMBER, BRICK, WOOL, GRAIN, ORE = (tuple(int(n == kind) for n in range(5)) for kind in range(5))
WITHDRAW = Move(Kind.WITHDRAW)


def table(*changes, bots=(False,) * 4, chance=None, **position):
    """Seats 1 to 3 are on HEX, and each seat has two of everything."""
    far = next(
        c for c in range(54) if all(c not in h for h in HEX_CORNERS if {*h} & {*HEX_CORNERS[HEX]})
    )
    seats = [Holdings(settlements=(c,), hand=(2,) * 5) for c in (far, *HEX_CORNERS[HEX][::2])]
    for seat, change in enumerate(changes):
        seats[seat] = replace(seats[seat], **change)
    start = {"rules": Rules(seats=4), "phase": Phase.MAIN, "turns_done": 8, **position}
    state = State.from_position(Position(board=BOARD, seats=tuple(seats), **start))
    return Taped(state, chance, bots, (None, 0, 1, 2, 3))


def load(value):
    return load_record(json.dumps(value).encode())


def offer(game, seat, give, take, to=None):
    terms = {"offeredResources": give, "wantedResources": take, "isBankTrade": False}
    whose = {"creator": game.colours[seat], "counterOfferInResponseToTradeId": to}
    assert game.act(seat, 49, terms | whose)
    return [*game.trades.open][-1]


def answer(game, seat, key, yes):
    assert game.act(seat, 50, {"id": key, "response": int(not yes)})


def deal(game, key, seat):
    assert game.act(0, 51, {"tradeId": key, "playerToExecuteTradeWith": game.colours[seat]})


def said(kind, seat, give=(0,) * 5, take=(0,) * 5):
    return Move(kind, None, give, take, seat)


def assert_every_view_opens(taped, jumps=0):
    """As a replay, and as each seat's masked replay and capture. Returns the first one's record."""
    game = taped.game
    if game.winner is None:
        game.concede(0)
    seats = [viewer for viewer in taped.first if viewer is not None]
    files = [*map(taped.replay, taped.first), *map(taped.capture, seats)]
    records = [load(value) for value in files]
    assert records[0].states()[-1] == game.state
    for record in records:
        last = record.states()[-1]
        assert sum(isinstance(event, Resync) for event in record.events) == jumps
        assert record.winner == game.winner
        assert record.ending.reason is (Reason.FORFEIT if game.state.winner is None else Reason.WIN)
        assert all(last.points(seat) == game.state.points(seat) for seat in game.seats)
        assert is_true(last.view(record.own_seat), game.state, record.own_seat)
        assert load_record(format_record(record).encode()) == record
    return records[0]


@pytest.mark.parametrize("bots", [(True, False, True), (False, True, False, True)])
def test_a_whole_game_with_every_kind_of_trading(bots):
    taped = Taped.played(1, points=5, bots=bots, viewers=(None, 1))
    kinds = {event.kind for event in assert_every_view_opens(taped).events}
    assert kinds >= {Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW, Kind.PLAYER_TRADE}
    for stride in (9, 40):  # as after so many lost diffs
        follower = Follower()
        for snapshot in recorded.snapshots(taped.capture(1))[::stride]:
            follower.read(Message(False, 4, snapshot, None))
            assert follower.problem is None
            assert any(is_true(follower.mirror.state, truth, 1) for truth in taped.game.history)
        assert follower.mirror.record.states()[-1] == follower.mirror.state


def test_offers_that_stand_together_are_told_one_by_one_and_the_deal_comes_last():
    game = (taped := table()).game
    first, second = offer(game, 0, [1], [2]), offer(game, 0, [3], [4])
    answer(game, 3, second, False)
    answer(game, 2, first, True)
    answer(game, 1, second, True)
    answer(game, 1, first, False)
    answer(game, 3, first, True)
    answer(game, 3, first, True)  # which takes it back
    deal(game, first, 2)
    assert assert_every_view_opens(taped).events == (
        *(said(Kind.OFFER, 0, WOOL, GRAIN), said(Kind.DECLINE, 3), said(Kind.ACCEPT, 1), WITHDRAW),
        *(said(Kind.OFFER, 0, LUMBER, BRICK), said(Kind.ACCEPT, 2), said(Kind.DECLINE, 1)),
        Move(Kind.PLAYER_TRADE, 2, LUMBER, BRICK),
    )


def test_a_counter_offer_outlives_the_offer_and_is_taken_from_a_seat_that_joined_in():
    game = (taped := table()).game
    first = offer(game, 0, [1], [2])
    counter = offer(game, 1, [2], [5], first)
    answer(game, 1, first, False)
    answer(game, 0, first, False)
    answer(game, 2, counter, False)
    answer(game, 3, counter, True)
    deal(game, counter, 3)
    assert assert_every_view_opens(taped).events == (
        said(Kind.OFFER, 0, LUMBER, BRICK),
        *(said(Kind.OFFER, seat, BRICK, ORE) for seat in (1, 3)),
        Move(Kind.PLAYER_TRADE, 3, ORE, BRICK),
    )


def test_an_open_ended_offer_leaves_only_its_deal():
    game = (taped := table()).game
    deal(game, offer(game, 2, [4], [1], offer(game, 0, [1], [9])), 2)
    assert assert_every_view_opens(taped).events == (Move(Kind.PLAYER_TRADE, 2, LUMBER, GRAIN),)


def robbing(victim, **options):
    taped = table({"cards": (1, 0, 1, 0, 0), "hand": (0, 0, 1, 1, 1)}, **options)
    for move in (Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX), Move(Kind.VICTIM, victim)):
        taped.game.play(move)
    return taped


def test_an_offer_that_outlasts_a_purchase_no_longer_shows_a_card():
    game = (taped := robbing(1, chance=Chance(steals=[1]))).game
    key = offer(game, 0, [5], [2])
    game.play(Move(Kind.BUY_CARD))  # with its only ore
    answer(game, 2, key, False)
    game.play(Move(Kind.END_TURN))
    assert_every_view_opens(taped)


@pytest.mark.parametrize("bot", [False, True], ids=["person", "bot in two diffs"])
def test_a_monopoly_after_an_unseen_steal_shows_who_had_what(bot):
    game = (taped := robbing(1, chance=Chance(steals=[1], dice=[(1, 2)] * 4), bots=[bot] * 4)).game
    for kind in [Kind.END_TURN, Kind.ROLL] * 4:
        game.play(Move(kind))
    game.play(Move(Kind.MONOPOLY, 0))
    assert_every_view_opens(taped)
    before, after = load(taped.capture(3)).states()[-2:]
    assert len(before.hand_odds(1)) > 1
    assert after.hand_odds(1) == {game.state.hand(1): 1}


@pytest.mark.parametrize("viewer", [0, 2, 3], ids=["thief", "victim", "bystander"])
@pytest.mark.parametrize("entry", [{}, {"text": {"type": 15, "playerColor": 4}}])
def test_a_steal_is_read_off_the_hands_if_the_log_does_not_say_enough(viewer, entry):
    lines = robbing(2).capture(viewer)
    whole, log = load(lines), lines[-1]["body"]["data"]["payload"]["diff"]["gameLogState"]
    log[max(log)] = entry
    assert load(lines).events == whole.events


@pytest.mark.parametrize("next_move", [Move(Kind.END_TURN), Move(Kind.PLAYER_TRADE, 1, ORE, WOOL)])
def test_a_victim_that_is_never_chosen_is_one_jump(next_move):
    game = (taped := table({"cards": (1, 0, 0, 0, 0)})).game
    for move in (Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX)):
        game.play(move)
    game.skip_choice()
    game.play(next_move)
    assert_every_view_opens(taped, jumps=1)


def test_three_seats_discard_in_any_order_and_one_of_them_has_left():
    game = (taped := table({"hand": ORE}, chance=Chance(dice=[(3, 4)]), phase=Phase.ROLL)).game
    game.play(Move(Kind.ROLL))
    game.resign(3)
    for seat in (3, 1, 2):
        game.time_out(seat, Move.discard(seat, 0, 0, 1, 1, seat + 1))
    assert assert_every_view_opens(taped).states()[-1].phase is Phase.ROBBER


def test_a_bank_that_cannot_pay_three_seats_pays_none():
    kind = BOARD.terrain[HEX]
    hoard = {"hand": tuple(11 * (n == kind) for n in range(5))}
    taped = table(hoard, chance=Chance(dice=[(1, 1)]), phase=Phase.ROLL)
    taped.game.log.append({"text": {"type": 146, "cardEnum": kind + 1, "bankCount": 2}})
    taped.game.play(Move(Kind.ROLL))
    assert assert_every_view_opens(taped).states()[-1].bank[kind] == 2


@pytest.mark.parametrize("with_result", [True, False])
def test_a_win_by_hidden_points_as_a_turn_begins(with_result):
    taped = table({}, {"cards": (1, 2, 0, 0, 0)}, rules=Rules(seats=4, points=3))
    taped.game.play(Move(Kind.END_TURN))
    record = load(taped.capture(3)[: None if with_result else -1])
    assert (record.ending.reason, record.winner) == (Reason.WIN, 1)


def test_a_game_opens_from_its_start_even_if_a_hidden_bank_gives_no_counts():
    taped = Taped(State(BOARD, Rules(seats=3)), Chance(1), [False] * 3, [1]).play_on(1, turns=15)
    lines = taped.capture(1)
    whole = load(lines)
    for message in recorded.inbound(lines, 4, 91):
        payload = message["payload"]
        (payload.get("gameState") or payload["diff"])["bankState"] = {"hideBankCards": True}
    assert load(lines) == whole


def test_a_trade_between_two_seats_that_are_not_on_turn_is_named():
    taped = table()
    taped.game.play(Move(Kind.PLAYER_TRADE, 1, LUMBER, BRICK))
    lines = taped.capture(0)
    (entry,) = lines[-1]["body"]["data"]["payload"]["diff"]["gameLogState"].values()
    entry["text"]["playerColor"] = taped.game.colours[2]
    with pytest.raises(IllegalMove, match="seats 2 and 1 trade out of turn"):
        load(lines)


@pytest.mark.parametrize(
    "damage",
    [
        {"creator": 99},
        {"wantedResources": [7]},
        {"offeredResources": [1] * 40},
        {"playerResponses": 3},
    ],
)
def test_a_malformed_offer_is_passed_over(damage):
    game = (taped := table()).game
    key = offer(game, 0, [1], [2])
    game.play(Move(Kind.END_TURN))
    lines = taped.capture(1)
    lines[2]["body"]["data"]["payload"]["diff"]["tradeState"]["activeOffers"][key] |= damage
    assert load(lines).events == (Move(Kind.END_TURN),)


def test_the_pages_limits_on_offers():
    game = table().game

    def allows(seat, give, take):
        follower = Follower()
        follower.read(Message(False, 4, game.snapshot(seat), None))
        return page_allows(follower.mirror.site, said(Kind.OFFER, seat, give, take))

    assert allows(0, ORE, (2, 2, 1, 0, 0))
    assert not allows(0, ORE, (2, 2, 2, 0, 0))
    for times in range(3):  # the same terms: not while they stand, and not too often
        assert (allows(0, ORE, WOOL), allows(1, WOOL, ORE)) == (True, times < 2)
        key = offer(game, 0, [5], [3])
        assert (allows(0, ORE, WOOL), allows(1, WOOL, ORE)) == (False, False)
        answer(game, 0, key, False)
    assert not allows(0, ORE, WOOL)
    for count, (give, take) in enumerate([(1, 2), (1, 3), (1, 4), (1, 5), (2, 1)]):
        assert allows(0, GRAIN, ORE)
        key = offer(game, 0, [give], [take])
        assert allows(1, ORE, GRAIN) == (count < 3)
        if count < 3:
            offer(game, 1, [give] * 2, [take], key)
    assert not allows(0, GRAIN, ORE)
    game.play(Move(Kind.PLAYER_TRADE, 1, LUMBER, BRICK))
    for seat in (1, 2, 3):
        assert allows(0, GRAIN, ORE)
        assert allows(seat, ORE, GRAIN)
        game.act(seat, 52, game.colours[0])
        assert not allows(seat, ORE, GRAIN)
    assert not allows(0, GRAIN, ORE)
