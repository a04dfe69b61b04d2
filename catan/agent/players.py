"""Catan's players by name: nexus, the levels, the heuristic, a checkpoint, and a user's class."""

import dataclasses
import os
import random
from pathlib import Path
from typing import Any

from catan.agent.finisher import Finisher
from catan.agent.game import CatanGame
from catan.agent.heuristic import Heuristic
from catan.agent.levels import LEVEL_PLAYERS
from catan.engine import Move, State
from catan.engine.position_text import format_position
from nn.inference.evaluators import load_evaluator
from search.evaluator import Evaluator
from search.game import Game
from search.players import AnyEvaluator, Bot, Roster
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
            f"unknown player {name!r}: use nexus, heuristic, rollout, random, a level "
            f"({', '.join(LEVEL_PLAYERS)}), a checkpoint, a run's folder or module:Class"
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


class CatanBot(Bot):
    """Shows a user's class a State with the hidden cards left out, and every legal Move."""

    def offer(self, view: Game) -> tuple[State, list[Move]]:
        state = _seen(view)
        return state, state.legal_moves()

    def action_of(self, view: Game, chosen: Any) -> int | None:
        assert isinstance(view, CatanGame)
        legal = isinstance(chosen, Move) and chosen in view.state.legal_moves()
        return view.action(chosen) if legal else None

    def position(self, view: Game) -> str:
        return f" {format_position(_seen(view).position())}"


def _seen(game: Game) -> State:
    assert isinstance(game, CatanGame)
    return game.state.view(game.turn())


def _shipped(game: Game) -> Path:
    return default_checkpoint()


ROSTER = Roster(
    load, simulations=2000, settings=SETTINGS, shipped=_shipped, named=LEVEL_PLAYERS, bot=CatanBot
)


class Player:
    """Chooses moves in a State. It serves one game, on one thread.

    Args:
        spec: Any player, such as "random", "casual", "nexus:800" or "mybot:MyBot".
        seed: Makes its choices repeatable. By default they differ from run to run.
        checkpoint: The net that `nexus` and the levels think with, in place of the shipped one.
    """

    def __init__(
        self,
        spec: str,
        seed: int | None = None,
        *,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> None:
        seed = random.getrandbits(64) if seed is None else seed
        roster = ROSTER
        if checkpoint is not None:
            roster = dataclasses.replace(ROSTER, shipped=lambda _: Path(checkpoint))
        self._player = roster.player(spec, CatanGame(), seed)

    def choose(self, state: State) -> Move:
        """A move for `state.to_move`, chosen from that seat's view.

        Raises RuntimeError if this player is already choosing on another thread.
        """
        if state.to_move is None:
            raise ValueError("nobody has a move to choose here")
        game = CatanGame(state.view(state.to_move))
        return game.move(self._player.choose(game))
