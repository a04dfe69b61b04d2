import statistics

import pytest

from search.decide.rollouts import Rollouts
from search.evaluator import Uniform
from search.game import CHANCE_TURN
from search.games.pig import Pig
from search.games.pig_optimal import Optimal
from search.settings import Settings


def rollouts(evaluator):
    return Rollouts(evaluator, Settings(), 24)


@pytest.mark.parametrize("viewer", [0, 1])
def test_with_true_values_no_luck_is_left(viewer):
    game, optimal = Pig(20), Optimal(20)
    true = pytest.approx(optimal.chances(game, 0), abs=1e-4)
    assert rollouts(optimal).run(game, viewer, range(10), 2) == [[true] * 2] * 10


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_with_no_values_the_results_are_wins_and_losses_that_repeat(seats):
    ends = [rolls[-1] for rolls in rollouts(Uniform()).run(Pig(8, seats), 0, range(200), 99)]
    assert statistics.stdev(chances[0] for chances in ends) > 0.15
    assert [sum(chances) for chances in ends] == pytest.approx([1] * 200, abs=1e-4)
    assert ends == [r[-1] for r in rollouts(Uniform()).run(Pig(8, seats), 0, range(200), 99)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_horizon_ends_with_the_evaluators_value(seats):
    (rolls,) = rollouts(Uniform()).run(Pig(100, seats), 0, [1], 3)
    assert rolls == [pytest.approx([1 / seats] * seats)] * 3
    with pytest.raises(ValueError, match="at least 1"):
        rollouts(Uniform()).run(Pig(100, seats), 0, [1], 0)


def test_a_trace_has_the_position_before_each_roll():
    game, player = Pig(20), rollouts(Optimal(20))
    positions, rolls = player.trace(game, 0, 7, 4)
    assert [rolls] == player.run(game, 0, [7], 4)
    assert [position.turn() for position in positions] == [CHANCE_TURN] * 4
    assert len({position.position_key(0) for position in positions}) > 1
    assert player.correction(game, 0) == (0, 0)
