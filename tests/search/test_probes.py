"""The planner, and the probes that play with it."""

import pytest

from search.evaluator import Uniform
from search.games.gomoku import Gomoku
from search.games.pig import Pig
from search.games.pig_optimal import Optimal
from search.lookahead import Lookahead
from search.planner import Planner
from search.probes import Probes
from search.settings import Settings
from tests.nn.helpers import positions


def test_with_true_values_a_plan_makes_the_best_move():
    optimal, checked = Optimal(20), 0
    for game in positions("pig,target=20", 300):
        values = Lookahead(optimal).values(game)
        if len(values) > 1 and max(values.values()) - min(values.values()) > 0.1:
            best = (min if game.turn() else max)(values, key=values.get)
            assert Planner(optimal, Settings()).plan(game, 64) == best
            checked += 1
    assert checked > 20


def test_a_plan_looks_no_further_than_chance():
    planner = Planner(Uniform(), Settings())
    game = next(game for game in positions("pig", 50) if len(game.actions()) == 2)
    planner.plan(game, 500)
    assert planner.evaluations == 3  # the root, and the roll that each move leads to


def test_a_plan_takes_a_win():
    game = Gomoku()
    for column in range(4):
        game.play(column), game.play(game.num_actions - 1 - 2 * column)
    assert Planner(Uniform(), Settings()).plan(game, 2 * game.num_actions) == 4


def test_what_cannot_be_planned_is_refused():
    planner, rolling = Planner(Uniform(), Settings()), Pig(20)
    rolling.play(rolling.actions()[0])
    with pytest.raises(ValueError, match="needs a decision"):
        planner.plan(rolling, 8)
    with pytest.raises(ValueError, match="one or two seats"):
        planner.plan(Pig(20, seats=3), 8)
    with pytest.raises(ValueError, match="at least 1"):
        Probes(Uniform()).run(Pig(20), 0, 0, 0)


@pytest.mark.parametrize("viewer", [0, 1])
def test_with_true_values_a_probe_has_no_luck_in_it(viewer):
    game, optimal = Pig(20), Optimal(20)
    true = optimal.value(game, 0) * (1 - 2 * viewer)
    for number in range(10):
        assert Probes(optimal).run(game, viewer, number, 2) == pytest.approx([true] * 2, abs=1e-4)
