"""Several threads on one tree."""

import copy

import pytest

from search.evaluator import RandomPlayout, Uniform
from search.games.gomoku import Gomoku
from search.games.pig import Pig
from search.mcts import Search
from search.python_game import GameError, PythonGame
from search.results import value_of
from search.settings import Settings
from tests.search.small_games import Ambush, Race, expectimax

LONG = 600  # seconds: a time limit, which brings the threads in, and which is never reached


def team(game, threads=4, only=None, **settings):
    search = Search(Uniform(), Settings(**settings), 1, [Uniform() for _ in range(threads - 1)])
    search.set_root(game, only=only)
    return search


def test_threads_share_the_budget_and_converge():
    search = team(PythonGame(Race), explore=4, focus=30)
    assert search.run(9001, LONG) == sum(branch.visits for branch in search.branches()) == 9001
    assert value_of(search.chances()) == pytest.approx(expectimax(Race()), abs=0.01)


def test_threads_repeat_none_of_each_others_work():
    search = team(Gomoku(), transpositions=False)
    search.run(30_000, LONG)  # enough to outgrow the room that is set aside, several times
    assert search.nodes == search.evaluations == 30_001


def test_threads_keep_to_a_limited_root_and_hidden_cards():
    search = team(PythonGame(lambda: Ambush((0.7, 0.0, 0.3))), only=[Ambush.GO_ON])
    search.run(12_000, LONG)
    assert [branch.action for branch in search.branches()] == [Ambush.GO_ON]
    assert value_of(search.chances()) == pytest.approx(-0.7 + 0.3, abs=0.03)


def test_threads_stay_under_the_memory_cap():
    search = team(Gomoku(), memory_mb=2)
    assert search.run(30_000, LONG) == 30_000
    assert search.tree_bytes < 2 * 2**20


def test_a_count_with_no_time_limit_repeats_exactly():
    def searched(helpers):
        search = Search(RandomPlayout(1), seed=1, helpers=helpers)
        search.set_root(Pig(30))
        search.run(2000)
        return search.branches()

    assert searched([RandomPlayout(2), RandomPlayout(3)]) == searched([])


def test_a_fault_on_one_thread_reaches_the_caller_and_leaves_the_search_usable():
    fuse = [500]

    class Fragile(Race):
        def copy(self):
            return copy.deepcopy(self)

        def actions(self):
            fuse[0] -= 1
            return [99] if fuse[0] == 0 else super().actions()

    search = team(PythonGame(lambda: Fragile(9, 9)), transpositions=False)
    with pytest.raises(GameError, match="actions"):
        search.run(5000, LONG)
    assert search.run(500, LONG) == 500


def test_each_thread_needs_its_own_evaluator():
    one = Uniform()
    with pytest.raises(ValueError, match="separate evaluator"):
        Search(one, helpers=[one])
