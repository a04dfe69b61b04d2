"""Slow work that helpers share out, here in one process."""

import asyncio
from functools import reduce

import pytest

from catan.analysis.review.coach import Coach
from catan.engine import Board, Phase, Rules, State
from catan.web import fair
from search.web.site.helpers import Helpers
from tests.catan.web.positions import SEATS, random_game
from tests.search.web.test_site import LocalHelper


@pytest.mark.parametrize("seats", SEATS)
def test_the_review_is_the_one_that_threads_give(seats):
    started, coach = [], Coach(simulations=16)
    game = random_game(70, ("Ann", "Bo", "Cy", "Di")[:seats])
    helpers = Helpers(lambda: started.append(LocalHelper()) or started[-1], 3)
    assert asyncio.run(helpers.run(lambda: coach.review(game))) == coach.review(game)
    assert len(started) == 3


@pytest.mark.parametrize("seats", SEATS)
def test_a_board_s_rating_is_the_same_on_threads_and_on_helpers(seats, monkeypatch):
    monkeypatch.setattr(fair, "_ROUNDS", ((1, range(32)), (1, range(32, 96))))
    start, coach = State(Board.generate(2), Rules(seats=seats)), Coach(simulations=16)
    rating = fair.rate(coach, start)
    assert reduce(State.after, rating.opening, start).phase is Phase.ROLL
    assert (sum(rating.chances), rating.rollouts) == (pytest.approx(1, abs=0.01), 64)
    assert asyncio.run(Helpers(LocalHelper, 2).run(lambda: fair.rate(coach, start))) == rating
