import pytest

from catan.engine import IllegalMove, Kind, Move, Phase
from catan.engine.geometry import CORNER_EDGES, EDGE_CORNERS, HEX_EDGES
from tests.catan.engine.setups import (
    RICH,
    chain,
    four,
    places,
    played,
    position,
    random_game,
    rolled,
)

COAST = (5, 4, 9, 8, 13, 12, 11, 17, 16, 21, 20, 19)  # a path along the western shore
FAR_SIDE = (46, 45, 42, 43, 38, 39, 34)
INLAND = (49, 48, 53, 52, 51, 50, 14)
END_TURN = Move(Kind.END_TURN)
BUILDER = (0, 0, 0, 1, 0)


def road(a, b):
    return Move(Kind.ROAD, chain(a, b)[0])


def test_a_chain_that_ends_at_a_rival_settlement_grows_at_its_free_end():
    state = position({"roads": chain(*COAST[:7]), "hand": RICH}, {"settlements": (COAST[0],)})
    assert state.after(road(*COAST[6:8])).road_length(0) == 7


def test_rival_settlements_at_both_ends_take_nothing_off():
    state = position({"roads": chain(*COAST[:10])}, {"settlements": (COAST[0], COAST[9])})
    assert state.road_length(0) == 9


def test_a_road_into_a_rival_settlement_counts_but_leads_nowhere():
    state = position({"roads": chain(*COAST[:3]), "hand": RICH}, {"settlements": (COAST[3],)})
    state.apply(road(*COAST[2:4]))
    assert state.road_length(0) == 3
    with pytest.raises(IllegalMove, match="cannot pass"):
        state.apply(road(*COAST[3:5]))


def cut(holder_path, rival_path):
    """Seat 1 reaches corner 8 from inland and settles there."""
    state = position(
        {"roads": chain(*holder_path)},
        {"roads": chain(*rival_path), "hand": RICH},
        turn=1,
        longest_road=0,
    )
    return state.after(Move(Kind.SETTLEMENT, 8))


def test_a_cut_hands_the_award_over_at_once():
    state = cut(COAST[:8], (8, 7, 6, 49, 48, 53))
    assert (state.road_length(0), state.longest_road, state.points(1)) == (4, 1, 3)
    assert state.points(0) == 0


def test_a_cut_may_leave_nobody_with_the_award():
    assert cut(COAST[:8], (8, 7, 6, 49, 48)).longest_road is None


def test_the_holder_keeps_the_award_on_a_tie_after_a_cut():
    state = cut(COAST[:9], (8, 7, 6, 49, 48, 53))
    assert (state.road_length(0), state.road_length(1), state.longest_road) == (5, 5, 0)


def test_a_ring_survives_a_settlement_on_it():
    state = position(
        {"roads": HEX_EDGES[18]}, {"roads": chain(47, 48), "hand": RICH}, turn=1, longest_road=0
    )
    state.apply(Move(Kind.SETTLEMENT, 48))
    assert (state.road_length(0), state.longest_road) == (6, 0)


def test_a_separate_chain_adds_nothing_to_a_ring():
    assert position({"roads": HEX_EDGES[18] + chain(*COAST[:3])}).road_length(0) == 6


def test_a_free_road_that_joins_two_chains_takes_the_award_at_once():
    state = position({"roads": chain(*COAST[:3]) + chain(*COAST[3:6]), "cards": BUILDER})
    state.apply(Move(Kind.ROAD_BUILDING))
    state.apply(road(*COAST[2:4]))
    assert (state.longest_road, state.phase) == (0, Phase.FREE_ROAD)


def test_road_building_needs_no_cards_and_the_second_road_extends_the_first():
    state = position({"roads": chain(*COAST[:2]), "cards": BUILDER})
    for move in (Move(Kind.ROAD_BUILDING), road(*COAST[1:3]), road(*COAST[2:4])):
        state.apply(move)
    assert (state.road_length(0), state.phase) == (3, Phase.MAIN)


@pytest.mark.parametrize("phase", [Phase.ROLL, Phase.MAIN])
def test_road_building_with_one_piece_left(phase):
    roads = chain(*COAST[:9]) + chain(*FAR_SIDE)
    state = position({"roads": roads, "cards": BUILDER}, phase=phase)
    state.apply(Move(Kind.ROAD_BUILDING))
    state.apply(road(*COAST[8:10]))
    assert state.phase is phase


def test_road_building_with_room_for_one_road():
    state = position(
        {"settlements": (0,), "roads": chain(0, 1), "cards": BUILDER},
        {"roads": chain(2, 1, 46) + chain(5, 4)},
    )
    state.apply(Move(Kind.ROAD_BUILDING))
    assert places(state, Kind.ROAD) == set(chain(0, 5))
    assert state.after(road(0, 5)).phase is Phase.MAIN


def brute_force(roads, barred):
    def walk(corner, left):
        return max(
            (
                1 + (0 if end in barred else walk(end, left - {edge}))
                for edge in left.intersection(CORNER_EDGES[corner])
                for end in [sum(EDGE_CORNERS[edge]) - corner]
            ),
            default=0,
        )

    return max((walk(c, frozenset(roads)) for e in roads for c in EDGE_CORNERS[e]), default=0)


@pytest.mark.parametrize("seed", range(40))
def test_road_lengths_and_the_award_match_a_brute_force_count(seed):
    holder, pieces = None, None
    for state in random_game(seed):
        seats = state.holdings(0), state.holdings(1)
        now = [(held.roads, {*held.settlements, *held.cities}) for held in seats]
        if now == pieces:
            continue
        pieces = now
        lengths = [brute_force(now[seat][0], now[1 - seat][1]) for seat in range(2)]
        if max(lengths) < 5:
            holder = None
        elif lengths[0] != lengths[1]:
            holder = lengths.index(max(lengths))
        assert [state.road_length(0), state.road_length(1)] == lengths
        assert state.longest_road == holder


def cut_among_four(holder, second, third, **fields):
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
    state = cut_among_four(COAST[:8], FAR_SIDE[:6], INLAND[:6])
    assert ([state.road_length(seat) for seat in range(3)], state.longest_road) == ([4, 5, 5], None)
    state = rolled(whole_turn(state.after(END_TURN)), 12)
    assert state.longest_road is None
    state.apply(Move(Kind.ROAD, *chain(*FAR_SIDE[5:7])))
    assert (state.longest_road, state.points(0), state.points(1)) == (1, 0, 2)


def test_the_holder_keeps_it_when_a_cut_leaves_a_tie():
    state = cut_among_four(COAST[1:10], FAR_SIDE, INLAND[:2])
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
    state = cut_among_four(COAST[:8], FAR_SIDE[:6], INLAND[:2], cities=(24, 27, 30, 35))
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
