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
