import statistics

import pytest

from search.evaluator import Uniform
from search.games.pig import Pig
from search.games.pig_optimal import Optimal
from search.rollouts import Rollouts


def test_with_true_values_all_the_luck_is_taken_out():
    game, optimal = Pig(20), Optimal(20)
    results = [Rollouts(optimal).play(game, 0, seed) for seed in range(20)]
    assert results == pytest.approx([optimal.value(game, 0)] * 20, abs=1e-3)


def test_with_no_values_the_results_are_wins_and_losses():
    rollouts = Rollouts(Uniform())
    results = [rollouts.play(Pig(6), 0, seed) for seed in range(200)]
    assert statistics.stdev(results) > 0.3
    assert results == [rollouts.play(Pig(6), 0, seed) for seed in range(200)]


def test_a_horizon_ends_with_the_evaluators_value():
    game, optimal = Pig(20), Optimal(20)
    assert Rollouts(Uniform()).play(Pig(100), 0, 1, horizon=3) == 0
    assert Rollouts(optimal).play(game, 0, 1, horizon=0) == pytest.approx(optimal.value(game, 0))
    with pytest.raises(ValueError, match="negative"):
        Rollouts(optimal).play(game, 0, 1, horizon=-1)
