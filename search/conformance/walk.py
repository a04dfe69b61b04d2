"""What all the checks share: random steps through a game, and the way to report a fault."""

import random

from search.game import CHANCE_TURN, Game


class Fault(Exception):
    """A game has broken the contract."""


def random_step(game: Game, rng: random.Random) -> int:
    """A legal action, or an outcome drawn by its odds."""
    if game.turn() == CHANCE_TURN:
        return game.sample_outcome(rng.getrandbits(64))
    return rng.choice(game.actions())


def after(game: Game, step: int) -> Game:
    child = game.copy()
    child.play(step)
    return child
