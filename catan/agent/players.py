"""Catan's players by name: nexus, the heuristic, a checkpoint, and the generic ones."""

import os
import random
from pathlib import Path

from catan.agent.finisher import Finisher
from catan.agent.game import CatanGame
from catan.agent.heuristic import Heuristic
from catan.engine import Move, State
from nn.inference.evaluators import load_evaluator
from search.evaluator import Evaluator
from search.game import Game
from search.players import AnyEvaluator, Roster
from search.settings import Settings

# See docs/methods.md.
SETTINGS = Settings(c_puct=2.0, c_visit=500, explore=0.3, focus=25, sharpen=0.9)


def default_checkpoint() -> Path:
    """The file behind the player `nexus`."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "checkpoints"
    return (
        installed if installed.is_dir() else package.parent / "checkpoints"
    ) / "nexus.safetensors"


def load(name: str, game: Game) -> AnyEvaluator:
    if name == "heuristic":
        return Heuristic()
    path = str(default_checkpoint()) if name == "nexus" else os.path.expanduser(name)
    if name != "nexus" and not os.path.exists(path):
        raise ValueError(
            f"unknown player {name!r}: it is not nexus, heuristic, rollout or random, "
            "and not a checkpoint file"
        )
    net = load_evaluator(path, game)
    return Finisher(net) if isinstance(net, Evaluator) else net


def load_native(checkpoint: str | os.PathLike[str] | None = None) -> Evaluator:
    """An evaluator that a search can run by itself; by default nexus."""
    name = "nexus" if checkpoint is None else os.fspath(checkpoint)
    if name not in ("nexus", "heuristic"):
        os.stat(os.path.expanduser(name))  # so that a missing one is called a file, not a player
    evaluator = load(name, CatanGame())
    if not isinstance(evaluator, Evaluator):
        raise ValueError(f"{name} is not a checkpoint that runs natively")
    return evaluator


ROSTER = Roster(load, simulations=2000, settings=SETTINGS)


class Player:
    """Plays from a State, by a spec such as "random", "nexus:800" or "nexus:50ms,threads=2"."""

    def __init__(self, spec: str, seed: int | None = None) -> None:
        seed = random.getrandbits(64) if seed is None else seed
        self._player = ROSTER.player(spec, CatanGame(), seed)

    def choose(self, state: State) -> Move:
        """A move for `state.to_move`, chosen from that seat's view."""
        if state.to_move is None:
            raise ValueError("nobody has a move to choose here")
        game = CatanGame(state.view(state.to_move))
        return game.move(self._player.choose(game))
