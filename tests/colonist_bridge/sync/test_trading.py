"""Offers and answers on the site that no recording shows."""

import pytest

from catan.engine import IllegalMove, Kind, Move
from colonist_bridge.site.offers import page_allows
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped
from tests.colonist_bridge.sync.scenes import (
    BRICK,
    GRAIN,
    LUMBER,
    ORE,
    WOOL,
    assert_every_view_opens,
    load,
    robbing,
    table,
)
from tests.standin.game import Chance
from tests.standin.soak import is_true

WITHDRAW = Move(Kind.WITHDRAW)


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


def test_an_offer_that_outlasts_a_purchase_no_longer_shows_a_card():
    game = (taped := robbing(1, chance=Chance(steals=[1]))).game
    key = offer(game, 0, [5], [2])
    game.play(Move(Kind.BUY_CARD))  # with its only ore
    answer(game, 2, key, False)
    game.play(Move(Kind.END_TURN))
    assert_every_view_opens(taped)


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
