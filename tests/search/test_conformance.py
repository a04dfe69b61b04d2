import copy
import random

import pytest

from search import games
from search.conformance import check
from search.game import GAME_OVER
from search.python_game import PythonGame
from tests.search.bluff import Bluff
from tests.search.small_games import Race


@pytest.mark.parametrize("name", games.NAMES)
def test_the_reference_games_conform(name):
    found = check(games.load(name), games=3)
    assert found.faults == {}
    assert min(found.positions[name] for name in ("moves", "copying", "keys", "encoder")) > 20


def test_catan_conforms():
    found = check(games.load("catan.agent:CatanGame"), games=1)
    assert found.faults == {}
    assert found.positions["determinization"] > 20


def test_a_game_needs_no_encoder_and_no_keys():
    names = set(vars(Bluff)) - {"observation", "position_key", "__dict__", "__weakref__"}
    found = check(PythonGame(type("Bare", (), {name: vars(Bluff)[name] for name in names})))
    assert (found.faults, found.positions["encoder"], found.positions["keys"]) == ({}, 0, 0)


def shift_card(game, viewer, seed):
    if viewer == 1 and game.card is not None:
        game.card = (game.card + 1) % 3


def deal_for_both(game, viewer, seed):
    Bluff.redeal(game, 1, seed)


@pytest.mark.parametrize(
    ("changes", "name", "message"),
    [
        ({"copy": lambda game: copy.copy(game)}, "copying", "after its copy moved"),
        ({"actions": lambda game: [0, 7]}, "moves", "actions() gave"),
        ({"play": lambda game, action: 1 / 0}, "moves", "ZeroDivisionError"),
        ({"outcomes": lambda game: [(0, 0.5), (1, 0.4)]}, "reset", "sum to 1"),
        ({"sample_outcome": lambda game, seed: seed % 2}, "odds", "not sampled as often"),
        ({"sample_outcome": lambda game, seed: random.randrange(3)}, "odds", "ignores its seed"),
        ({"position_key": lambda game, viewer: game.card is None}, "keys", "one key differ"),
        ({"position_key": lambda game, viewer: (game.card, game.moves)}, "keys", "gives away"),
        ({"observation": lambda game, *_: [game.card or 0]}, "determinization", "observation"),
        ({"redeal": shift_card}, "determinization", "deals from one seed"),
        ({"redeal": deal_for_both}, "determinization", "what seat 0 knows"),
        ({"observation": lambda game, *_: [0, *game.moves]}, "copying", "shape"),
    ],
)
def test_each_fault_is_found_with_the_way_to_it(changes, name, message):
    faults = check(PythonGame(type("Faulty", (Bluff,), changes)), games=30).faults
    found = faults.get(name, "")
    assert message in found, faults
    assert "after reset(" in found


class Row:
    """The seats take squares of a row in turn, and the first to hold two neighbours wins."""

    num_actions = 7

    def __init__(self):
        self.board, self.mover, self.winner = [None] * 7, 0, None

    def turn(self):
        return self.mover if self.winner is None and self.actions() else GAME_OVER

    def actions(self):
        return [square for square, owner in enumerate(self.board) if owner is None]

    def play(self, action):
        if self.mover in self.board[max(0, action - 1) : action + 2]:
            self.winner = self.mover
        self.board[action], self.mover = self.mover, 1 - self.mover

    def value(self):
        return {0: 1, 1: -1, None: 0}[self.winner]

    def observation(self, seat):
        return [[owner == side for owner in self.board] for side in (seat, 1 - seat)]

    def symmetries(self):
        return [(range(14), range(7)), (BOARD_MIRRORED, MIRRORED)]


class Heaps:
    """The seats take 1 to 3 of 40 counters, each for a random score. The higher total wins."""

    num_actions = 3

    def reset(self, seed):
        rng = random.Random(seed)
        self.left, self.mover, self.lead = 40, 0, 0
        self.worth = [rng.randrange(left + 1) for left in range(41)]

    def turn(self):
        return self.mover if self.left else GAME_OVER

    def actions(self):
        return range(min(3, self.left))

    def play(self, action):
        self.left -= action + 1
        self.lead += self.worth[self.left] * (1 - 2 * self.mover)
        self.mover = 1 - self.mover

    def value(self):
        return (self.lead > 0) - (self.lead < 0)


MIRRORED = list(range(6, -1, -1))
BOARD_MIRRORED = [*MIRRORED, *(7 + square for square in MIRRORED)]


def faults_of(kind, seed=0, **changes):
    changes["copy"] = lambda game: copy.deepcopy(game)
    return check(PythonGame(type("Changed", (kind,), changes)), games=3, seed=seed).faults


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [Row, Heaps, Bluff, Race])
def test_sound_symmetries_and_results_pass(kind, seed):
    assert faults_of(kind, seed) == {}


@pytest.mark.parametrize(
    "name", ["gomoku,size=7", "2048", "onitama,cards=tiger crab boar crane monkey"]
)
def test_the_symmetries_of_the_reference_games_are_played_through(name):
    found = check(games.load(name), games=2)
    assert (found.faults, found.positions["symmetries"] > 5) == ({}, True)


@pytest.mark.parametrize(
    ("features", "actions", "message"),
    [
        (BOARD_MIRRORED, range(7), "moves the board and the actions differently"),
        (range(14), MIRRORED, "moves the board and the actions differently"),
        ([*range(7, 14), *range(7)], range(7), "is not one of this game"),
    ],
)
def test_a_false_symmetry_is_found(features, actions, message):
    faults = faults_of(Row, symmetries=lambda game: [(range(14), range(7)), (features, actions)])
    assert list(faults) == ["symmetries"]
    assert f"symmetry 1 {message}" in faults["symmetries"]


@pytest.mark.parametrize("side", [1, -1], ids=["to move", "that moved"])
@pytest.mark.parametrize("kind", [Row, Heaps, Race])
def test_a_result_for_the_mover_is_found(kind, side):
    faults = faults_of(kind, value=lambda game: kind.value(game) * side * (1 - 2 * game.mover))
    assert list(faults) == ["result"]
    assert "must be seat 0's result" in faults["result"]
