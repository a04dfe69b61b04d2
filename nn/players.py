"""The players of the small games: their shipped nets, reference opponents, and any checkpoint."""

import dataclasses
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from nn.inference.evaluators import evaluator_of, load_evaluator
from nn.model.checkpoint import SHIPPED, Checkpoint
from search.game import Game
from search.games.gomoku import Gomoku
from search.games.onitama import Onitama
from search.games.pig import Pig
from search.games.pig_optimal import Optimal
from search.games.reference import alpha_beta_scores, threat_scores
from search.players import AnyEvaluator, Player, Roster

__all__ = ["ROSTER"]

REFERENCES: dict[type[Game], Callable[[Any], Mapping[int, int]]] = {
    Gomoku: threat_scores,
    Onitama: alpha_beta_scores,
}


class Reference(Player):
    """The plain opponent against which a shipped net is measured."""

    def __init__(self, roster: Roster, game: Game) -> None:
        super().__init__()
        if type(game) not in REFERENCES:
            raise ValueError("only the built-in gomoku and onitama have a reference opponent")
        self.scores = REFERENCES[type(game)]

    def decide(self, view: Game, actions: list[int]) -> int:
        scores = self.scores(view)
        return self.best(scores, scores.values())


def shipped(game: Game) -> Path | None:
    """The file behind the player `nexus`. A user's game of the same name has none."""
    path = SHIPPED / f"{game.name}.safetensors"
    return path if type(game) in REFERENCES and path.is_file() else None


def default_evaluator(game: Game) -> str:
    """`nexus` where a net is shipped, and otherwise `rollout`."""
    try:
        ROSTER.checkpoint("nexus", game)
    except ValueError:
        return "rollout"
    return "nexus"


def load(name: str, game: Game) -> AnyEvaluator:
    if name == "optimal" and isinstance(game, Pig):
        return Optimal(game.target)
    if Path(name) == shipped(game):
        # Gomoku's net names no square, so it plays on a board of any size.
        net = Checkpoint.load(name)
        architecture = dataclasses.replace(net.architecture, actions=game.num_actions)
        return evaluator_of(dataclasses.replace(net, architecture=architecture), game)
    if not os.path.exists(path := os.path.expanduser(name)):
        if name == "nexus":
            raise ValueError(f"no net is shipped for {game.name}: train one, or play rollout")
        raise ValueError(
            f"unknown player {name!r}: it is not nexus, reference, random, uniform or rollout, "
            "and not a file"
        )
    return load_evaluator(path, game)


ROSTER = Roster(load, shipped=shipped, named={"reference": Reference})
