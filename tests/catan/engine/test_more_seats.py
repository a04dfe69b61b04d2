"""The rules that only three and four seats have."""

import pytest

from catan.engine import IllegalMove, Kind, Move, Phase, Resource, Rules, State
from catan.engine.geometry import CORNER_HEXES, NUM_HEXES
from catan.engine.state import dice_after, perft
from catan.engine.terms import NOTHING, count_up
from tests.catan.engine.setups import (
    BOARD,
    FOUR,
    RICH,
    THREE,
    chain,
    hand_sizes,
    hands,
    places,
    position,
    rolled,
)
from tests.catan.engine.test_roads import COAST, FAR_SIDE
from tests.catan.engine.test_state import slow_perft

LUMBER, BRICK, WOOL, GRAIN, ORE = (count_up(kind) for kind in Resource)
FRIENDLY = Rules(seats=4, friendly_robber=True)
END_TURN, WITHDRAW = Move(Kind.END_TURN), Move(Kind.WITHDRAW)


def four(*seats, rules=FOUR, **rest):
    return position(*seats, rules=rules, **rest)


def played(state, *moves):
    for move in moves:
        state = state.after(move)
    return state


def test_more_seats_have_defaults_of_their_own():
    assert Rules(seats=3) == Rules(
        seats=3, points=10, discard_limit=7, friendly_robber=False, balanced_dice=False
    )
    assert Rules(seats=4, points=12).discard_limit == 7
    for seats in (1, 5, 6):
        with pytest.raises(ValueError, match="seats must be a whole number from 2 to 4"):
            Rules(seats=seats)


@pytest.mark.parametrize(
    ("rules", "expected"), [(THREE, [0, 1, 2, 2, 1, 0]), (FOUR, [0, 1, 2, 3, 3, 2, 1, 0])]
)
def test_the_setup_goes_there_and_back_and_pays_the_second_settlement(rules, expected):
    state, order, last = State(BOARD, rules), [], {}
    while state.phase is Phase.SETUP_SETTLEMENT:
        order.append(state.to_move)
        state.apply(settlement := state.legal_moves()[len(order)])
        state.apply(state.legal_moves()[0])
        last[order[-1]] = [BOARD.terrain[h] for h in CORNER_HEXES[settlement.value]]
    assert (order, state.to_move, state.phase) == (expected, 0, Phase.ROLL)
    for seat, kinds in last.items():
        assert state.hand(seat) == count_up(*(kind for kind in kinds if kind is not None))


def test_perft():
    start = State(BOARD, FOUR)
    assert perft(start, 3) == perft(State(BOARD), 3)
    middle = four(
        {"settlements": (0,), "hand": (1, 1, 0, 4, 0), "cards": (1, 0, 1, 0, 0), "roads": (0,)},
        *({"settlements": (corner,), "hand": (2, 0, 1, 0, 1)} for corner in (48, 50, 52)),
    )
    assert perft(middle, 4) == slow_perft(middle, 4)


# Longest Road

INLAND = (49, 48, 53, 52, 51, 50, 14)


def cut(holder, second, third, **fields):
    """Seat 3 settles on corner 8, which cuts the road of seat 0."""
    state = four(
        {"roads": chain(*holder)},
        {"roads": chain(*second), "hand": (1, 1, 0, 0, 0), **fields},
        {"roads": chain(*third)},
        {"roads": chain(7, 8), "hand": RICH},
        turn=3,
        longest_road=0,
    )
    return state.after(Move(Kind.SETTLEMENT, 8))


def whole_turn(state):
    return rolled(state, 12).after(END_TURN)


def test_nobody_holds_the_longest_road_until_one_of_those_who_tie_leads_alone():
    state = cut(COAST[:8], FAR_SIDE[:6], INLAND[:6])
    assert ([state.road_length(seat) for seat in range(3)], state.longest_road) == ([4, 5, 5], None)
    state = rolled(whole_turn(state.after(END_TURN)), 12)
    assert state.longest_road is None
    state.apply(Move(Kind.ROAD, *chain(*FAR_SIDE[5:7])))
    assert (state.longest_road, state.points(0), state.points(1)) == (1, 0, 2)


def test_the_holder_keeps_it_when_a_cut_leaves_a_tie():
    state = cut(COAST[1:10], FAR_SIDE, INLAND[:2])
    assert (state.road_length(0), state.road_length(1), state.longest_road) == (6, 6, 0)


def test_a_cut_that_ends_a_tie_gives_it_to_the_seat_that_is_left():
    state = four(
        {"roads": chain(*COAST[:6])},
        {"roads": chain(*FAR_SIDE[:6])},
        {"roads": chain(7, 8), "hand": RICH},
        turn=2,
    )
    assert state.after(Move(Kind.SETTLEMENT, 8)).longest_road == 1


def test_a_win_that_comes_out_of_turn_waits_for_the_seats_own_turn():
    state = cut(COAST[:8], FAR_SIDE[:6], INLAND[:2], cities=(24, 27, 30, 35))
    assert (state.longest_road, state.points(1), state.winner) == (1, 10, None)
    state.apply(END_TURN)
    assert (state.turn, state.winner) == (0, None)
    assert whole_turn(state).winner == 1


def test_and_is_lost_if_the_points_no_longer_stand():
    state = four(
        {"roads": chain(*COAST[:6]), "hand": RICH},
        {"roads": chain(*FAR_SIDE[:6]), "cities": (24, 27, 30, 35)},
        longest_road=1,
    )
    assert state.after(END_TURN).winner == 1
    state = played(state, Move(Kind.ROAD, *chain(*COAST[5:7])), END_TURN)
    assert (state.turn, state.points(1), state.winner) == (1, 8, None)


def test_the_largest_army_must_beat_every_other_seat():
    def holder(knights):
        own = {"cards": (1, 0, 0, 0, 0), "played": (knights - 1, 0, 0, 0, 0)}
        state = four(own, {"played": (3, 0, 0, 0, 0)}, {"played": (4, 0, 0, 0, 0)}, largest_army=2)
        return state.after(Move(Kind.KNIGHT)).largest_army

    assert [holder(knights) for knights in (3, 4, 5)] == [2, 2, 0]


# The bank and the robber. A 6 pays ore at corners 7, 11 and 13, and wool at corner 30.


def test_a_scarce_resource_is_paid_only_if_one_seat_alone_is_owed_it():
    def after_a_six(a, b):
        hoard = {"hand": (0, 0, 0, 0, 17), "settlements": (30,)}
        return hands(rolled(four(a, b, {}, hoard, phase=Phase.ROLL), 6))

    hoard = (0, 0, 1, 0, 17)
    assert after_a_six({"cities": (7,)}, {"settlements": (11,)}) == [*[NOTHING] * 3, hoard]
    alone = after_a_six({}, {"cities": (7,), "settlements": (11,)})
    assert alone == [NOTHING, (0, 0, 0, 0, 2), NOTHING, hoard]
    assert after_a_six({"settlements": (7,)}, {"settlements": (11,)})[:2] == [ORE, ORE]


@pytest.mark.parametrize("order", [(0, 2, 3), (3, 0, 2), (2, 3, 0)])
def test_all_who_are_over_the_limit_discard_in_any_order_before_the_robber_moves(order):
    held = [(8, 0, 0, 0, 0), (0, 7, 0, 0, 0), (0, 0, 9, 0, 0), (0, 0, 0, 12, 0)]
    state = rolled(four(*({"hand": hand} for hand in held), phase=Phase.ROLL, turn=1), 7)
    for seat in order:
        with pytest.raises(IllegalMove, match="discarded first"):
            state.apply(Move(Kind.ROBBER, 0))
        state.apply(Move(Kind.DISCARD, give=tuple(n // 2 for n in held[seat]), seat=seat))
    assert (hand_sizes(state), state.phase, state.to_move) == ([4, 7, 5, 6], Phase.ROBBER, 1)


def around_the_middle(*cards, **rest):
    """Seats 1 to 3 stand at hex 18, and seat 0 must move the robber."""
    seats = ({"settlements": (48 + 2 * i,), "hand": hand} for i, hand in enumerate(cards))
    return four({}, *seats, phase=Phase.ROBBER, rolled=True, **rest)


def test_the_mover_chooses_a_victim_among_those_who_have_cards():
    state = around_the_middle(NOTHING, WOOL, ORE).after(Move(Kind.ROBBER, 18))
    assert (state.phase, state.to_move, places(state, Kind.VICTIM)) == (Phase.VICTIM, 0, {2, 3})
    for seat in (0, 1):
        with pytest.raises(IllegalMove, match="another player, with cards"):
            state.apply(Move(Kind.VICTIM, seat))
    state.apply(Move(Kind.VICTIM, 3))
    assert state.outcomes() == [(Move(Kind.STEAL, Resource.ORE), 1)]
    assert hands(state.after(Move(Kind.STEAL, Resource.ORE))) == [ORE, NOTHING, WOOL, NOTHING]


def test_one_victim_or_none_needs_no_choice():
    state = around_the_middle(NOTHING, WOOL, NOTHING).after(Move(Kind.ROBBER, 18))
    assert (state.phase, state.position().victim) == (Phase.STEAL, 2)
    assert around_the_middle(*[NOTHING] * 3).after(Move(Kind.ROBBER, 18)).phase is Phase.MAIN


def test_the_friendly_robber_spares_a_hex_that_a_protected_seat_shares():
    protected, other = {"settlements": (48,)}, {"cities": (50, 26), "hand": ORE}
    state = four({}, protected, other, rules=FRIENDLY, phase=Phase.ROBBER, robber=0)
    assert set(range(NUM_HEXES)) - places(state, Kind.ROBBER) == {0, *CORNER_HEXES[48]}


@pytest.mark.parametrize("robber", [BOARD.desert, 0])
def test_a_friendly_robber_with_nowhere_to_go_is_put_on_the_desert_and_robs_nobody(robber):
    corners = [(3, 10), (18, 26), (37, 44), (49, 52)]
    seats = ({"settlements": pair, "hand": ORE} for pair in corners)
    state = four(*seats, rules=FRIENDLY, phase=Phase.ROBBER, rolled=True, robber=robber)
    assert state.legal_moves() == [Move(Kind.ROBBER, BOARD.desert)]
    with pytest.raises(IllegalMove, match="friendly robber"):
        state.apply(Move(Kind.ROBBER, 1))
    assert state.after(Move(Kind.ROBBER, BOARD.desert)).phase is Phase.MAIN


def test_a_monopoly_takes_from_every_other_seat():
    own = {"cards": (0, 0, 1, 0, 0), "hand": ORE}
    state = four(own, {"hand": (0, 0, 1, 0, 2)}, {}, {"hand": (0, 0, 0, 0, 3)})
    expected = [(0, 0, 0, 0, 6), WOOL, NOTHING, NOTHING]
    for held in (NOTHING, (1, 2, 0, 3, 0), (0, 2, 0, 3, 0)):
        assert hands(state.after(Move(Kind.MONOPOLY, Resource.ORE, take=held))) == expected
    for held in ((0, 3, 0, 2, 0), (0, 1, 0, 3, 0), (2, 2, 0, 3, 0), (0, 2, 0, 2, 1)):
        with pytest.raises(IllegalMove, match="these numbers of cards"):
            state.apply(Move(Kind.MONOPOLY, Resource.ORE, take=held))


def test_balanced_dice_even_out_the_sevens_of_all_seats():
    rules = Rules(seats=4, balanced_dice=True)
    rolls = [(0, 7), (1, 7), (2, 7), (2, 7), *((3, total) for total in (4, 5, 6, 8, 9))]
    odds = [four(rules=rules, dice=dice_after(rolls, 4)).dice_odds(seat)[7] for seat in range(4)]
    assert odds[3] > odds[0] == odds[1] > odds[2] == 0
    state = rolled(four(rules=rules, phase=Phase.ROLL, turn=2), 7)
    assert state.position().dice == dice_after([(2, 7)], 4)


# Trades between seats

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
