import numpy as np
import pytest

from search.conformance import check
from search.game import GAME_OVER
from search.games.pig import Pig
from search.games.pig_optimal import Optimal

ROLL, HOLD = 0, 1


def solve(target):
    """[own, other, total]: the mover's chance of winning, by plain value iteration."""
    own, other, total = np.ogrid[:target, :target, :target]
    wins = np.ones((target, target, target + 6))
    while True:
        start = wins[:, :, 0]
        roll = (1 - start.T[:, :, None] + sum(wins[:, :, n : n + target] for n in range(2, 7))) / 6
        hold = 1 - start[other, np.minimum(own + total, target - 1)]
        best = np.where(own + total >= target, 1, np.maximum(roll, hold))
        if np.abs(best - wins[:, :, :target]).max() < 1e-7:
            return best
        wins[:, :, :target] = best


def test_a_turn_banks_or_loses_its_total():
    game = Pig(10)
    assert game.actions() == [ROLL]
    for step in (ROLL, 5, HOLD, ROLL, 3, ROLL, 0):
        game.play(step)
    assert (game.scores, game.total, game.turn()) == ((6, 0), 0, 0)
    game.play(ROLL)
    game.play(3)
    assert (game.turn(), game.value()) == (GAME_OVER, 1)


def test_the_first_player_wins_53_06_percent_of_games_to_100():
    assert (Optimal(100).value(Pig(100), 0) + 1) / 2 == pytest.approx(0.5306, abs=5e-5)


def test_the_optimal_player_agrees_with_a_plain_solution():
    wins, optimal, game = solve(40), Optimal(40), Pig(40)
    holds = 0
    for seed in range(3000):
        if (seat := game.turn()) == GAME_OVER:
            game.reset(0)
        elif game.outcomes():
            game.play(game.sample_outcome(seed))
        else:
            exact = wins[game.scores[seat], game.scores[1 - seat], game.total]
            action = int(np.argmax(optimal.logits(game, seat, game.actions())))
            game.play(action)
            holds += action
            assert optimal.value(game, 0) * (1 - 2 * seat) == pytest.approx(2 * exact - 1, abs=1e-4)
    assert holds > 10


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_pig_conforms(seats):
    found = check(Pig(20, seats), games=3)
    assert found.faults == {}
    assert min(found.positions[name] for name in ("moves", "keys", "encoder", "result")) > 20
