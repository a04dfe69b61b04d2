import pytest

from search.decide.lookahead import Lookahead
from search.decide.turn_search import TurnSearch
from search.evaluator import Uniform
from search.games.gomoku import Gomoku
from search.games.pig import Pig
from search.games.pig_optimal import Optimal
from search.settings import Settings
from tests.nn.helpers import positions
from tests.search.small_games import council


def test_with_true_values_it_makes_the_best_move():
    optimal, checked = Optimal(20), 0
    for game in positions("pig,target=20", 300):
        own = {a: chances[game.turn()] for a, chances in Lookahead(optimal).chances(game).items()}
        if len(own) > 1 and max(own.values()) - min(own.values()) > 0.05:
            assert TurnSearch(optimal, Settings()).best_action(game, 64) == max(own, key=own.get)
            checked += 1
    assert checked > 20


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_looks_no_further_than_chance(seats):
    search = TurnSearch(Uniform(), Settings())
    game = next(game for game in positions(f"pig,seats={seats}", 50) if len(game.actions()) == 2)
    search.best_action(game, 500)
    assert search.evaluations == 3  # the root, and the roll that each move leads to


def test_it_takes_a_win():
    game = Gomoku()
    for column in range(4):
        game.play(column), game.play(game.num_actions - 1 - 2 * column)
    assert TurnSearch(Uniform(), Settings()).best_action(game, 2 * game.num_actions) == 4


@pytest.mark.parametrize("seed", range(5))
def test_a_third_seat_follows_its_own_chance(seed):
    best = max(range(3), key=lambda step: council(3, seed, 1, 2, 0, step).shares()[2])
    assert TurnSearch(Uniform(), Settings()).best_action(council(3, seed, 1, 2, 0), 900) == best


def test_it_needs_a_decision():
    rolling = Pig(20)
    rolling.play(rolling.actions()[0])
    with pytest.raises(ValueError, match="needs a decision"):
        TurnSearch(Uniform(), Settings()).best_action(rolling, 8)
