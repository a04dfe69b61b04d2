import itertools
import math

import numpy as np
import pytest

from search.evaluator import RandomPlayout
from search.game import CHANCE_TURN, GAME_OVER
from search.games import load
from search.python_game import GameError, PythonGame
from tests.search.small_games import Sleeper


class Coin:
    """Seat 0 calls a coin, which is then tossed."""

    num_actions = 2
    num_outcomes = 3

    def __init__(self):
        self.steps = []

    def turn(self):
        return [0, CHANCE_TURN, GAME_OVER][len(self.steps)]

    def actions(self):
        return range(2)

    def outcomes(self):
        return [(2, 0), (0, 0.25), (1, 0.75)]

    def play(self, action):
        self.steps.append(action)

    def value(self):
        return 1 if self.steps[0] == self.steps[1] else -1

    def position_key(self, viewer):
        return self.steps

    def observation(self, seat):
        return [[seat, len(self.steps)]]


def exercise(game):
    encoder = game.encoder()
    RandomPlayout().value(game, 0)
    encoder.symmetries()
    game.possible_actions(0)
    game.play(0)
    game.position_key(0)
    game.observed(0, 0)
    return encoder.observation(game, 0)


def test_a_plain_class_is_a_game():
    game = PythonGame(Coin)
    features, seat = exercise(game)
    assert (features.tolist(), seat, game.name) == ([[0, 1]], 0, "coin")
    assert game.outcomes() == [(0, 0.25), (1, 0.75)]
    twin = game.copy()
    twin.play(0)
    assert (game.value(), twin.value()) == (0, 1)
    game.reset(1)
    assert game.actions() == [0, 1]


def test_keys_tell_apart_what_hash_confuses():
    keys = [-1, -2, 0, 2**64, "0", b"0", (), (0,), ((0,), 1), (0, (1,)), (0, 1), (1, 0), 0.5]
    kinds = [type("Keyed", (Coin,), {"position_key": lambda *_, key=key: key}) for key in keys]
    assert len({PythonGame(kind).position_key(0) for kind in kinds} - {0}) == len(keys)


WRONG = {
    "turn": [2, GAME_OVER + 1, -1, None, "0", 0.5, 2**70],
    "actions": [[], [2], [-1], [0, 0], [0, 1, 0], itertools.count(), None, ["a"], [2**70], [0.0]],
    "outcomes": [[], [(3, 1)], [(0, 0.5)], [(0, math.nan)], [(0, 0.5)] * 2, [0], [(0, 2), (1, -1)]],
    "sample_outcome": [3, -1, None],
    "value": [2, math.nan, -math.inf, None, "1", 10**400],
    "copy": [None, 3],
    "position_key": [object(), {1}],
    "possible_actions": [[], [5]],
    "observed": [3, None],
    "observation": [[], [math.nan], "text", None, [[1], [1, 2]]],
    "symmetries": [[([0, 5], [0, 1])], [([0, 1], [0])]],
}


@pytest.mark.parametrize("method", WRONG)
def test_a_wrong_answer_is_an_error_that_names_the_method(method):
    for answer in WRONG[method]:
        kind = type("Broken", (Coin,), {method: lambda *_, answer=answer: answer})
        with pytest.raises(GameError, match=rf"broken: {method}\(\) gave"):
            exercise(PythonGame(kind))


@pytest.mark.parametrize("method", [*WRONG, "play"])
def test_an_exception_in_a_game_reaches_the_caller(method):
    with pytest.raises(ZeroDivisionError):
        exercise(PythonGame(type("Broken", (Coin,), {method: lambda *_: 1 / 0})))


def test_an_observation_must_keep_its_shape():
    class Growing(Coin):
        def observation(self, seat):
            return np.zeros(1 + 1000 * len(self.steps))

    with pytest.raises(GameError, match=r"\(1001,\), not the shape \(1,\)"):
        exercise(PythonGame(Growing))


def test_games_load_by_name_with_options():
    assert load("Pig, target=20").target == 20
    assert load(f"{__name__}:Coin").num_outcomes == 3


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("chess", "unknown game 'chess': use pig, 2048"),
        ("absent.module:Game", "no module 'absent.module'"),
        ("json:Game", "no class Game"),
        ("json:JSONDecoder", "is not a game: no num_actions, turn"),
        ("pig,goal=3", "goal"),
        ("pig,target=many", "cannot set up"),
        ("pig,target=0", "from 2 to"),
        ("pig,20", "name=value"),
    ],
)
def test_a_bad_name_says_why(spec, message):
    with pytest.raises(ValueError, match=message):
        load(spec)


@pytest.mark.parametrize("shares", [[1, 0], [1, 1, 0], [2, -1, 0], [0, 0, 0, 1], None, "100"])
def test_wrong_shares_are_an_error_that_names_the_method(shares):
    kind = type("Broken", (Sleeper,), {"shares": lambda _: shares})
    with pytest.raises(GameError, match=r"broken: shares\(\) gave"):
        RandomPlayout().chances(PythonGame(kind), 0)


@pytest.mark.parametrize(("seats", "message"), [(3, "no shares"), (5, "num_seats")])
def test_a_class_is_told_what_more_seats_need(seats, message):
    names = ("num_actions", "turn", "actions", "play")
    kind = type("Bare", (), {name: getattr(Sleeper, name) for name in names} | {"num_seats": seats})
    with pytest.raises(GameError, match=message):
        PythonGame(kind)
