"""A game that no seat can win. The audit checks, on random games, that no bound is ever passed."""

from dataclasses import replace

import pytest

from catan.engine import Board, Kind, Move, Rules, State
from catan.engine.position_text import parse_position
from tests.catan.engine.setups import DEAD, chain, position, rolled
from tests.catan.engine.test_roads import COAST, FAR_SIDE

NO_POINTS_OR_ARMY = {"played": (14, 0, 2, 2, 2)}  # it leaves the five point cards
SHORT_ROADS = (*chain(*FAR_SIDE[:5]), *chain(24, 29, 28, 27, 26), *chain(48, 53, 52, 51, 50))


def most_points(state):
    """The highest target at which the game is not drawn."""
    start = state.position()
    targets = (replace(start, rules=replace(start.rules, points=n)) for n in range(22, 2, -1))
    return next(each.rules.points for each in targets if not State.from_position(each).is_drawn)


def test_a_full_island_and_an_empty_deck_draw_the_game_and_the_rules_go_on():
    state = State.from_position(parse_position(DEAD.read_text()))
    assert (state.is_drawn, state.is_over, state.winner) == (True, True, None)
    assert rolled(state, 8).after(Move(Kind.END_TURN)).is_drawn


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_new_game_is_open_whatever_the_target(seats):
    assert not State(Board.generate(0), Rules(seats=seats, points=22)).is_over


def test_a_game_that_is_won_is_not_drawn():
    state = position({"settlements": (0, 2), "hand": (0, 0, 0, 2, 3)}, rules=Rules(points=3))
    state.apply(Move(Kind.CITY, 0))
    assert (state.winner, state.is_over, state.is_drawn) == (0, True, False)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_cards_count_for_whoever_may_still_get_them(seats):
    def most(a, b=None, **rest):  # with no piece on the island, only cards give points
        return most_points(position(a, b, rules=Rules(seats=seats), **rest))

    assert most({}) == 5 + 2
    assert most({"played": (7, 0, 0, 0, 0)}, {"cards": (1, 5, 0, 0, 0)}, largest_army=0) == 5
    assert most({"played": (6, 0, 0, 0, 0)}, {"cards": (1, 5, 0, 0, 0)}, largest_army=0) == 7
    shared = {"cards": (0, 3, 0, 0, 0)}
    assert (
        most({**NO_POINTS_OR_ARMY, "cards": (0, 2, 0, 0, 0)}, shared, largest_army=0, turn=1) == 4
    )
    assert (
        most({**NO_POINTS_OR_ARMY, "unknown_cards": 3}, {"unknown_cards": 2}, largest_army=0) == 5
    )


def test_a_seat_that_cannot_see_the_point_cards_calls_no_draw_too_soon():
    a = {"played": (11, 0, 2, 2, 2), "cards": (3, 1, 0, 0, 0)}
    state = position(a, {"cards": (0, 2, 0, 0, 0)}, {"cards": (0, 2, 0, 0, 0)}, largest_army=0,
                     rules=Rules(seats=3, points=4))  # fmt: skip
    assert state.is_drawn and not state.view(1).is_drawn


def test_the_longest_road_is_within_reach_if_its_holder_can_be_cut():
    def most(holder):
        cards = {**NO_POINTS_OR_ARMY, "cards": (0, 5, 0, 0, 0)}
        roads = (*chain(*FAR_SIDE[:6]), *SHORT_ROADS[4:], *chain(7, 8), *chain(0, 1))
        rival = {"roads": roads, **cards}
        return most_points(position(rival, holder, longest_road=1, largest_army=0))

    open_at_8 = {"roads": chain(*COAST[:7])}
    assert most(open_at_8) == most({**open_at_8, "settlements": (9,)}) + 2


def test_the_last_roads_cannot_serve_both_for_sites_and_for_the_longest_road():
    text = (
        "catan2/O8L4G11W12B9W10W8G3B6G2W5G10O3L6L5L4O9DB11/G3L3W3B3O/seats=4,win=15,limit=7/s=43."
        "45,c=30.36.41,r=36.40.43.44.50.51.52.53.54.55,h=3B3W5G2O,d=1K1V,p=3K1M1R1Y/c=0.2.34.52,r"
        "=0.1.41.42.45.48.49.69.70.71,h=4L3B7G2O,d=1K,p=7K/s=20,c=4.7.16.18,r=4.5.8.9.10.11.16.17"
        ".18.21.22.23.29,h=5B5W2O,d=2V,p=1R/s=28.32,c=24.26.48.50,r=26.27.31.32.33.34.35.38.57.60"
        ".61.63.65.66,h=3B3W5G2O,d=2V,p=2K1M1Y/-/done=450,seat=2,robber=8,road=3,army=1,phase=rol"
        "l"
    )
    assert State.from_position(parse_position(text)).is_drawn
