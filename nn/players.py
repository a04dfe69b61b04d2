"""Players that think with a checkpoint or an exported net."""

import os

from nn.inference.evaluators import load_evaluator
from search.game import Game
from search.games.pig import Pig
from search.games.pig_optimal import Optimal
from search.players import AnyEvaluator, Roster

__all__ = ["ROSTER"]


def load(name: str, game: Game) -> AnyEvaluator:
    if name == "optimal" and isinstance(game, Pig):
        return Optimal(game.target)
    if not os.path.exists(path := os.path.expanduser(name)):
        raise ValueError(
            f"unknown player {name!r}: it is not random, uniform or rollout, and not a file"
        )
    return load_evaluator(path, game)


ROSTER = Roster(load)
