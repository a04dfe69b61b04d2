"""Offers, answers and trades between seats."""

import pytest

from catan.engine import IllegalMove, Kind, Move, Phase, Resource
from catan.engine.terms import NOTHING, count_up
from tests.catan.engine.setups import THREE, four, hands, played, position

LUMBER, BRICK, WOOL, GRAIN, ORE = (count_up(kind) for kind in Resource)
END_TURN, WITHDRAW = Move(Kind.END_TURN), Move(Kind.WITHDRAW)
MARKET = four({"hand": (2, 0, 0, 0, 0)}, {"hand": ORE}, {"hand": (0, 0, 1, 0, 1)}, {"hand": WOOL})
OFFER = Move(Kind.OFFER, None, LUMBER, ORE, 0)


def accept(seat):
    return Move(Kind.ACCEPT, seat=seat)


def decline(seat):
    return Move(Kind.DECLINE, seat=seat)


def trade(partner, give=LUMBER, take=ORE):
    return Move(Kind.PLAYER_TRADE, partner, give, take)


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ([], Move(Kind.OFFER, None, ORE, WOOL, 1), "only the seat on turn"),
        ([], Move(Kind.OFFER, None, LUMBER, NOTHING, 0), "cards on both sides"),
        ([], Move(Kind.OFFER, None, NOTHING, ORE, 0), "cards on both sides"),
        ([], Move(Kind.OFFER, None, LUMBER, (1, 0, 0, 0, 1), 0), "same resource"),
        ([], Move(Kind.OFFER, None, BRICK, ORE, 0), "seat 0 is short of 1 brick"),
        ([], trade(1, take=NOTHING), "cards on both sides"),
        ([], trade(1, give=NOTHING), "cards on both sides"),
        ([], trade(0), "seat on turn and a partner"),
        ([], trade(None), "seat on turn and a partner"),
        ([], trade(3), "seat 3 is short of 1 ore"),
        ([], accept(1), "no offer is open"),
        ([], WITHDRAW, "no offer is open"),
        ([END_TURN], Move(Kind.OFFER, None, ORE, WOOL, 1), "not been rolled"),
        ([END_TURN], trade(3, ORE, WOOL), "not been rolled"),
        ([OFFER], accept(3), "seat 3 is short of 1 ore"),
        ([OFFER], accept(0), "must end in a trade or be withdrawn"),
        ([OFFER], OFFER, "must end in a trade or be withdrawn"),
        ([OFFER], END_TURN, "must end in a trade or be withdrawn"),
        ([OFFER], trade(1), "seat 1 has not agreed"),
        ([OFFER, accept(1), decline(1)], trade(1), "seat 1 has not agreed"),
        ([OFFER, accept(1)], trade(1, give=(2, 0, 0, 0, 0)), "seat 1 has not agreed"),
    ],
)
def test_a_trade_against_the_rules_is_refused_with_its_reason(before, move, reason):
    with pytest.raises(IllegalMove, match=reason):
        played(MARKET, *before).apply(move)


def test_no_cards_move_until_the_seat_on_turn_chooses_a_partner():
    state = MARKET.after(OFFER)
    assert (state.to_move, set(state.legal_moves())) == (1, {accept(1), decline(1)})
    state = played(state, accept(1), accept(2))
    assert state.legal_moves() == [decline(3)]
    state.apply(decline(3))
    assert (state.phase, state.to_move, hands(state)) == (Phase.PARTNER, 0, hands(MARKET))
    assert set(state.legal_moves()) == {WITHDRAW, trade(1), trade(2)}
    assert state.after(WITHDRAW) == MARKET
    assert hands(state.after(trade(2))) == [(1, 0, 0, 0, 1), ORE, (1, 0, 1, 0, 0), WOOL]


def test_answers_come_in_any_order_and_the_seat_on_turn_need_not_wait():
    state = played(MARKET, OFFER, decline(2), accept(2))
    assert state.to_move == 1
    assert state.after(trade(2)) == MARKET.after(trade(2))
    assert state.after(WITHDRAW) == MARKET


def test_a_counter_offer_is_taken_on_its_own_terms_by_a_seat_that_can_pay():
    two = (2, 0, 0, 0, 0)
    counters = Move(Kind.OFFER, None, ORE, two, 1), Move(Kind.OFFER, None, WOOL, BRICK, 3)
    state = played(MARKET, OFFER, *counters, decline(2))
    assert set(state.legal_moves()) == {WITHDRAW, trade(1, give=two)}
    assert hands(state.after(trade(1, give=two)))[:2] == [ORE, two]


def test_a_game_has_only_its_own_seats_and_two_make_no_offers():
    with pytest.raises(IllegalMove, match="no seat 3"):
        position({"hand": LUMBER}, rules=THREE).apply(trade(3))
    with pytest.raises(IllegalMove, match="without an offer"):
        position({"hand": LUMBER}).apply(OFFER)
