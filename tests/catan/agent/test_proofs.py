"""A win within the turn is exact, although Catan has chance and hidden cards."""

import pytest

from catan.agent import ROSTER, CatanGame
from catan.agent.profile import SETTINGS
from catan.engine import Rules
from search.matches import play_game
from search.mcts import Search
from search.results import value_of


def winning_run(seed):
    """The positions of the winner's last moves, back to the last roll, draw or steal."""
    game, seen = CatanGame(rules=Rules(points=8)), []
    seats = [ROSTER.player("nexus:16", game) for _ in range(2)]
    played = play_game(game, seats, seed, watch=lambda *_: seen.append(game.copy()))
    run = []
    while seen[-1].turn() == int(played.shares[1]):
        run.append(seen.pop())
    return run, value_of(played.shares)


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_win_by_so_many_moves_of_this_turn_is_proven(length):
    run, value = next(
        found for seed in range(200) if len((found := winning_run(seed))[0]) >= length
    )
    search = Search(ROSTER.evaluator("nexus", run[0]), SETTINGS, 1)
    search.set_root(run[length - 1])
    search.run(5000, until_proven=True)
    assert (search.proven, value_of(search.chances())) == (True, value)
