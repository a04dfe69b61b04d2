"""Wins and losses are proven where there is no chance and nothing hidden."""

import functools

import pytest

from search.evaluator import Uniform
from search.game import GAME_OVER
from search.games.gomoku import Gomoku
from search.mcts import Search
from search.python_game import PythonGame
from search.results import value_of
from tests.search.small_games import Ambush, Race


def searched(game, simulations):
    search = Search(Uniform())
    search.set_root(game)
    search.run(simulations)
    return search


class Nim:
    """Take one to three sticks. Whoever takes the last wins, so multiples of four are lost."""

    num_seats, num_actions = 2, 3

    def __init__(self, sticks):
        self.sticks, self.mover = sticks, 0

    def turn(self):
        return self.mover if self.sticks else GAME_OVER

    def actions(self):
        return list(range(min(3, self.sticks)))

    def play(self, action):
        self.sticks, self.mover = self.sticks - action - 1, 1 - self.mover

    def value(self):
        return 1 if self.mover else -1


@pytest.mark.parametrize("sticks", range(1, 13))
def test_nim_is_solved(sticks):
    search = searched(PythonGame(functools.partial(Nim, sticks)), 3000)
    assert (search.proven, value_of(search.chances())) == (True, 1 if sticks % 4 else -1)
    if sticks % 4:
        assert search.best_action() == sticks % 4 - 1


def gomoku(*squares):
    game = Gomoku()
    for row, column in squares:
        game.play(15 * row + column)
    return game


def test_a_proven_win_comes_first_whatever_its_visits():
    game = gomoku((14, 10), (0, 0), (14, 11), (0, 2), (14, 12), (14, 9), (14, 13), (0, 4))
    search = searched(game, len(game.actions()))  # one visit each, and the win is listed last
    assert (search.best_action(), value_of(search.chances()), search.proven) == (224, 1, True)


def test_a_four_is_blocked_once_every_other_move_is_refuted():
    game = gomoku((0, 1), (0, 0), (0, 2), (9, 9), (0, 3), (9, 12), (0, 4))
    first, *rest = searched(game, 5000).branches()
    assert (first.action, {value_of(branch.chances) for branch in rest}) == (5, {1})


def test_a_timed_search_may_stop_at_a_proof():
    search = searched(PythonGame(functools.partial(Nim, 5)), 0)
    assert search.run(seconds=600, until_proven=True) < 100_000
    assert search.proven


@pytest.mark.parametrize("rules", [Race, lambda: Ambush((0.0, 0.0, 1.0))])
def test_nothing_is_proven_through_chance_or_hidden_cards(rules):
    assert not searched(PythonGame(rules), 2000).proven
