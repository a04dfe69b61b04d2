import random

import pytest

from catan.engine import Board, Card, IllegalMove, Kind, Move, Phase, Resource, Rules, State
from catan.engine.board import SPIRAL
from catan.engine.geometry import CORNER_EDGES, CORNER_HEXES, HEX_CORNERS, NUM_HEXES, PORT_CORNERS
from catan.engine.terms import NOTHING, count_up
from tests.catan.engine.setups import (
    BOARD,
    RICH,
    chain,
    four,
    hand_sizes,
    hands,
    places,
    position,
    rolled,
)

LUMBER, BRICK, WOOL, GRAIN, ORE = Resource
FRIENDLY = Rules(balanced_dice=False)
FRIENDLY_FOUR = Rules(seats=4, friendly_robber=True)
ONE_WOOL, ONE_ORE = count_up(WOOL), count_up(ORE)
KNIGHT = Move(Kind.KNIGHT)
APART = (0, 2, 4, 6, 8, 10, 12, 15, 17)  # no two are neighbours
CENTRE = 18
ORE_BOARD = Board(  # the centre is ore 11, and the other 11 is lumber on hex 8
    (None, *[LUMBER] * 17, ORE), (0, *SPIRAL), BOARD.ports
)


def refused(state, move, reason):
    before = state.position()
    with pytest.raises(IllegalMove, match=reason):
        state.apply(move)
    assert state.position() == before
    assert move not in state.legal_moves()


def port(kind):
    return PORT_CORNERS[BOARD.ports.index(kind)][0]


def test_the_pieces_run_out():
    fifteen = chain(5, 4, 9, 8, 13, 12, 11, 17, 16, 21, 20, 19, 25, 24, 29, 28)
    refused(position({"roads": fifteen, "hand": RICH}), Move(Kind.ROAD, *chain(28, 27)), "all 15")
    full = {"settlements": APART[:5], "cities": APART[5:], "roads": chain(52, 53), "hand": RICH}
    refused(position(full), Move(Kind.SETTLEMENT, 53), "all 5")
    refused(position(full), Move(Kind.CITY, 0), "all 4")


def test_a_city_returns_its_settlement_piece():
    state = position({"settlements": APART[:5], "roads": chain(52, 53), "hand": RICH})
    assert 53 in places(state.after(Move(Kind.CITY, 0)), Kind.SETTLEMENT)


def test_a_new_card_waits_but_an_older_copy_is_playable():
    def buy_knight(cards):
        state = position({"hand": RICH, "cards": cards}).after(Move(Kind.BUY_CARD))
        return state.after(Move(Kind.DRAW, Card.KNIGHT))

    refused(buy_knight(NOTHING), KNIGHT, "in which it was bought")
    assert buy_knight(count_up(Card.KNIGHT)).after(KNIGHT).phase is Phase.ROBBER


def test_one_card_a_turn():
    state = position({"cards": (1, 0, 1, 0, 0)}).after(Move(Kind.MONOPOLY, ORE))
    refused(state, KNIGHT, "only one")


@pytest.mark.parametrize(
    "move", [Move(Kind.MONOPOLY, ORE), Move.year_of_plenty(ORE, WOOL), Move(Kind.ROAD_BUILDING)]
)
def test_any_card_may_precede_the_roll(move):
    state = position({"cards": (0, 0, 1, 1, 1), "settlements": (0,)}, phase=Phase.ROLL).after(move)
    while state.phase is Phase.FREE_ROAD:
        state.apply(state.legal_moves()[0])
    assert state.legal_moves() == [Move(Kind.ROLL)]


def test_monopoly_takes_all_of_one_resource():
    state = position({"cards": count_up(Card.MONOPOLY)}, {"hand": (1, 0, 0, 0, 4)})
    state.apply(Move(Kind.MONOPOLY, ORE))
    assert (state.hand(0), state.hand(1)) == ((0, 0, 0, 0, 4), (1, 0, 0, 0, 0))


@pytest.mark.parametrize(
    ("turn", "played", "holder"), [(0, (3, 0), 0), (1, (3, 2), 0), (1, (3, 3), 1)]
)
def test_largest_army_moves_only_when_outdone(turn, played, holder):
    a, b = ({"cards": (1, 0, 0, 0, 0), "played": (n, 0, 0, 0, 0)} for n in played)
    state = position(a, b, turn=turn, largest_army=0).after(KNIGHT)
    assert (state.largest_army, state.points(holder), state.points(1 - holder)) == (holder, 2, 0)


def test_a_seat_that_alone_is_owed_a_scarce_resource_gets_what_is_left():
    state = position(
        {"cities": (48,)}, {"hand": (0, 0, 0, 0, 18)}, board=ORE_BOARD, phase=Phase.ROLL
    )
    assert rolled(state, 11).hand(0)[ORE] == 1


def test_two_seats_owed_a_scarce_resource_get_none_but_get_the_rest():
    other_eleven = HEX_CORNERS[ORE_BOARD.numbers.index(11)][1]
    state = position(
        {"settlements": (48, other_eleven)},
        {"settlements": (52,), "hand": (0, 0, 0, 0, 18)},
        board=ORE_BOARD,
        phase=Phase.ROLL,
    )
    state = rolled(state, 11)
    assert (state.hand(0), state.hand(1)) == ((1, 0, 0, 0, 0), (0, 0, 0, 0, 18))


def test_the_bank_gives_only_what_it_has_and_never_like_for_like():
    state = position(
        {"hand": (5, 0, 0, 0, 0), "cards": (0, 0, 0, 0, 1)}, {"hand": (0, 0, 0, 18, 19)}
    )
    refused(state, Move.trade(LUMBER, 4, ORE), "bank is short of 1 ore")
    refused(state, Move.year_of_plenty(GRAIN, GRAIN), "bank is short of 1 grain")
    refused(state, Move.trade(LUMBER, 4, LUMBER), "both sides")
    refused(state, Move.trade(LUMBER, 3, WOOL), "no such trade rate")
    refused(state, Move.trade(LUMBER, 5, WOOL), "no such trade rate")


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_each_seat_discards_half_once_in_either_order(order):
    state = rolled(position({"hand": (4,) * 5}, {"hand": (2,) * 5}, phase=Phase.ROLL), 7)
    refused(state, Move(Kind.DISCARD, give=(2,) * 5, seat=1), "owes 5")
    for seat in order:
        state.apply(Move(Kind.DISCARD, give=(2 - seat,) * 5, seat=seat))
    assert (sum(state.hand(0)), sum(state.hand(1))) == (10, 5)
    assert (state.phase, state.to_move) == (Phase.ROBBER, 0)


def test_a_hand_at_the_limit_is_safe():
    assert rolled(position({"hand": (9, 0, 0, 0, 0)}, phase=Phase.ROLL), 7).phase is Phase.ROBBER


def test_a_knight_before_the_roll_wins_at_once():
    held = {"settlements": APART[:5], "cities": APART[5:], "played": (2, 0, 0, 0, 0)}
    state = position(held | {"cards": count_up(Card.KNIGHT)}, phase=Phase.ROLL).after(KNIGHT)
    assert (state.winner, state.legal_moves()) == (0, [])
    refused(state, Move(Kind.ROLL), "over")


def test_a_point_card_just_bought_wins_at_once():
    held = {"settlements": APART[:4], "cities": APART[5:], "hand": RICH}
    state = position(held, longest_road=0).after(Move(Kind.BUY_CARD))
    assert state.after(Move(Kind.DRAW, Card.POINT)).winner == 0
    unseen = state.after(Move(Kind.DRAW))
    assert unseen.winner is None
    assert unseen.after(Move(Kind.REVEAL, take=count_up(Card.POINT), seat=0)).winner == 0


def test_the_robber_blocks_one_hex_only():
    state = position({"settlements": (48,)}, board=ORE_BOARD, phase=Phase.ROLL, robber=CENTRE)
    assert rolled(state, 11).hand(0) == NOTHING
    assert rolled(state, ORE_BOARD.numbers[12]).hand(0) == count_up(LUMBER)


def test_nothing_is_stolen_from_an_empty_hand():
    def robbed(hand):
        state = position({}, {"settlements": (48,), "hand": hand}, phase=Phase.ROBBER, rolled=True)
        return state.after(Move(Kind.ROBBER, CENTRE))

    assert (robbed(NOTHING).phase, robbed(NOTHING).robber) == (Phase.MAIN, CENTRE)
    assert dict(robbed((3, 0, 0, 0, 1)).outcomes()) == {
        Move(Kind.STEAL, LUMBER): 0.75,
        Move(Kind.STEAL, ORE): 0.25,
    }


@pytest.mark.parametrize(
    ("mover", "other", "award", "allowed"),
    [
        (
            {"settlements": APART[:3]},
            {"settlements": (48, 28), "cards": (0, 1, 0, 0, 0)},
            None,
            False,
        ),
        ({"settlements": APART[:3]}, {"settlements": (48, 28)}, 1, True),
        ({"settlements": (48, 28)}, {"settlements": APART[:3]}, None, False),
    ],
)
def test_the_friendly_robber_goes_by_visible_points(mover, other, award, allowed):
    state = position(mover, other, rules=FRIENDLY, phase=Phase.ROBBER, largest_army=award)
    assert (CENTRE in places(state, Kind.ROBBER)) == allowed
    refused(state, Move(Kind.ROBBER, state.robber), "must move")


def test_the_setup():
    state, movers = State(BOARD), []
    for corner in (0, 48, 28, 20):
        movers.append(state.to_move)
        before = state.hand(state.turn)
        state.apply(Move(Kind.SETTLEMENT, corner))
        paid = [BOARD.terrain[h] for h in CORNER_HEXES[corner] if h != BOARD.desert]
        assert before == NOTHING
        assert state.hand(state.turn) == (count_up(*paid) if len(movers) > 2 else NOTHING)
        assert places(state, Kind.ROAD) == set(CORNER_EDGES[corner])
        if corner == 20:
            refused(state, Move(Kind.ROAD, CORNER_EDGES[0][1]), "just placed")
        state.apply(Move(Kind.ROAD, CORNER_EDGES[corner][0]))
    assert (movers, state.to_move, state.phase) == ([0, 1, 1, 0], 0, Phase.ROLL)


def test_generated_boards_follow_the_spiral_and_keep_red_numbers_apart():
    starts = set()
    for seed in range(300):
        board = Board.generate(seed)
        assert all(sum(board.numbers[h] in (6, 8) for h in hexes) < 2 for hexes in CORNER_HEXES)
        spirals = [
            (start, way)
            for start in range(6)
            for way in (1, -1)
            for outer in [[(2 * start + way * i) % 12 for i in range(12)]]
            for order in [[*outer, *(12 + (start + way * i) % 6 for i in range(6)), 18]]
            if tuple(board.numbers[h] for h in order if h != board.desert) == SPIRAL
        ]
        assert spirals
        starts.update(spirals)
    assert len(starts) == 12


def test_poor_rates_bundles_and_player_trades_replay():
    state = position(
        {"settlements": (port(ORE),), "hand": (4, 0, 0, 0, 12)}, {"hand": count_up(BRICK)}
    )
    assert Move.trade(ORE, 2, WOOL) in state.legal_moves()
    state.apply(Move.trade(ORE, 4, WOOL))
    state.apply(Move(Kind.TRADE, give=(4, 0, 0, 0, 4), take=(0, 0, 1, 2, 0)))
    refused(state, Move.trade(ORE, 3, WOOL), "no such trade rate")
    state.apply(Move(Kind.PLAYER_TRADE, give=count_up(ORE, ORE), take=count_up(BRICK)))
    assert (state.hand(0), state.hand(1)) == ((0, 1, 2, 2, 2), count_up(ORE, ORE))
    refused(state, Move(Kind.PLAYER_TRADE, give=count_up(ORE), take=count_up(WOOL)), "seat 1 is")


def test_a_generic_port_trades_anything_three_for_one():
    assert position({"settlements": (port(None),)}).trade_rates(0) == (3,) * 5


def test_a_view_hides_the_other_seats_cards_and_still_follows_the_game():
    state = position({"cards": (1, 1, 0, 0, 0)}, {"cards": count_up(Card.MONOPOLY)})
    view = state.view(1)
    assert (view.holdings(0).cards, view.holdings(0).unknown_cards) == (NOTHING, 2)
    assert (view.points(0), view.deck_size, view.unseen_cards) == (0, 22, (14, 5, 1, 2, 2))
    assert view.after(KNIGHT) == state.after(KNIGHT).view(1)


def test_chance_is_sampled_only_at_chance_nodes():
    with pytest.raises(ValueError, match="nothing to decide"):
        State(BOARD).sample_outcome(random.Random(0))


def test_more_seats_have_defaults_of_their_own():
    assert Rules(seats=3) == Rules(
        seats=3, points=10, discard_limit=7, friendly_robber=False, balanced_dice=False
    )
    assert Rules(seats=4, points=12).discard_limit == 7
    for seats in (1, 5, 6):
        with pytest.raises(ValueError, match="seats must be a whole number from 2 to 4"):
            Rules(seats=seats)


@pytest.mark.parametrize(
    ("seats", "expected"),
    [(2, [0, 1, 1, 0]), (3, [0, 1, 2, 2, 1, 0]), (4, [0, 1, 2, 3, 3, 2, 1, 0])],
)
def test_the_setup_goes_there_and_back_and_pays_the_second_settlement(seats, expected):
    state, order, last = State(BOARD, Rules(seats=seats)), [], {}
    while state.phase is Phase.SETUP_SETTLEMENT:
        order.append(state.to_move)
        state.apply(settlement := state.legal_moves()[len(order)])
        state.apply(state.legal_moves()[0])
        last[order[-1]] = [BOARD.terrain[h] for h in CORNER_HEXES[settlement.value]]
    assert (order, state.to_move, state.phase) == (expected, 0, Phase.ROLL)
    for seat, kinds in last.items():
        assert state.hand(seat) == count_up(*(kind for kind in kinds if kind is not None))


def test_the_largest_army_must_beat_every_other_seat():
    def holder(knights):
        own = {"cards": (1, 0, 0, 0, 0), "played": (knights - 1, 0, 0, 0, 0)}
        state = four(own, {"played": (3, 0, 0, 0, 0)}, {"played": (4, 0, 0, 0, 0)}, largest_army=2)
        return state.after(Move(Kind.KNIGHT)).largest_army

    assert [holder(knights) for knights in (3, 4, 5)] == [2, 2, 0]


# On BOARD a 6 pays ore at corners 7, 11 and 13, and wool at corner 30.


def test_a_scarce_resource_is_paid_only_if_one_seat_alone_is_owed_it():
    def after_a_six(a, b):
        hoard = {"hand": (0, 0, 0, 0, 17), "settlements": (30,)}
        return hands(rolled(four(a, b, {}, hoard, phase=Phase.ROLL), 6))

    hoard = (0, 0, 1, 0, 17)
    assert after_a_six({"cities": (7,)}, {"settlements": (11,)}) == [*[NOTHING] * 3, hoard]
    alone = after_a_six({}, {"cities": (7,), "settlements": (11,)})
    assert alone == [NOTHING, (0, 0, 0, 0, 2), NOTHING, hoard]
    assert after_a_six({"settlements": (7,)}, {"settlements": (11,)})[:2] == [ONE_ORE, ONE_ORE]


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
    state = around_the_middle(NOTHING, ONE_WOOL, ONE_ORE).after(Move(Kind.ROBBER, 18))
    assert (state.phase, state.to_move, places(state, Kind.VICTIM)) == (Phase.VICTIM, 0, {2, 3})
    for seat in (0, 1):
        with pytest.raises(IllegalMove, match="another player, with cards"):
            state.apply(Move(Kind.VICTIM, seat))
    state.apply(Move(Kind.VICTIM, 3))
    assert state.outcomes() == [(Move(Kind.STEAL, ORE), 1)]
    assert hands(state.after(Move(Kind.STEAL, ORE))) == [ONE_ORE, NOTHING, ONE_WOOL, NOTHING]


def test_one_victim_or_none_needs_no_choice():
    state = around_the_middle(NOTHING, ONE_WOOL, NOTHING).after(Move(Kind.ROBBER, 18))
    assert (state.phase, state.position().victim) == (Phase.STEAL, 2)
    assert around_the_middle(*[NOTHING] * 3).after(Move(Kind.ROBBER, 18)).phase is Phase.MAIN


def test_the_friendly_robber_spares_a_hex_that_a_protected_seat_shares():
    protected, other = {"settlements": (48,)}, {"cities": (50, 26), "hand": ONE_ORE}
    state = four({}, protected, other, rules=FRIENDLY_FOUR, phase=Phase.ROBBER, robber=0)
    assert set(range(NUM_HEXES)) - places(state, Kind.ROBBER) == {0, *CORNER_HEXES[48]}


@pytest.mark.parametrize("robber", [BOARD.desert, 0])
def test_a_friendly_robber_with_nowhere_to_go_is_put_on_the_desert_and_robs_nobody(robber):
    corners = [(3, 10), (18, 26), (37, 44), (49, 52)]
    seats = ({"settlements": pair, "hand": ONE_ORE} for pair in corners)
    state = four(*seats, rules=FRIENDLY_FOUR, phase=Phase.ROBBER, rolled=True, robber=robber)
    assert state.legal_moves() == [Move(Kind.ROBBER, BOARD.desert)]
    with pytest.raises(IllegalMove, match="friendly robber"):
        state.apply(Move(Kind.ROBBER, 1))
    assert state.after(Move(Kind.ROBBER, BOARD.desert)).phase is Phase.MAIN


def test_a_monopoly_takes_from_every_other_seat():
    own = {"cards": (0, 0, 1, 0, 0), "hand": ONE_ORE}
    state = four(own, {"hand": (0, 0, 1, 0, 2)}, {}, {"hand": (0, 0, 0, 0, 3)})
    expected = [(0, 0, 0, 0, 6), ONE_WOOL, NOTHING, NOTHING]
    for held in (NOTHING, (1, 2, 0, 3, 0), (0, 2, 0, 3, 0)):
        assert hands(state.after(Move(Kind.MONOPOLY, ORE, take=held))) == expected
    for held in ((0, 3, 0, 2, 0), (0, 1, 0, 3, 0), (2, 2, 0, 3, 0), (0, 2, 0, 2, 1)):
        with pytest.raises(IllegalMove, match="these numbers of cards"):
            state.apply(Move(Kind.MONOPOLY, ORE, take=held))
