import copy
import random

import pytest

from search import games
from search.conformance import check
from search.python_game import PythonGame
from tests.search.bluff import Bluff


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
