"""Catan's players by name: nexus, the levels, the heuristic, a checkpoint, and a user's class."""

import contextlib
import dataclasses
import functools
import os
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from catan.agent.correction import Corrected
from catan.agent.finisher import Finisher
from catan.agent.game import CatanGame
from catan.agent.heuristic import Heuristic
from catan.agent.levels import LEVEL_PLAYERS
from catan.agent.profile import PROFILE
from catan.engine import IllegalMove, Move, Phase, State
from catan.engine.position_text import format_position
from nn.inference.evaluators import load_evaluator
from nn.inference.native import NativeEvaluator
from nn.model.checkpoint import EVERY_ROLL
from search import players
from search.evaluator import Evaluator, as_evaluator
from search.game import Game
from search.players import AnyEvaluator, Bot, Roster

T = TypeVar("T")


def default_checkpoint(seats: int = 2) -> Path:
    """The file behind the player `nexus` in a game of so many `seats`."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "checkpoints"
    folder = installed if installed.is_dir() else package.parent / "checkpoints"
    return folder / ("nexus.safetensors" if seats == 2 else "nexus-3-4.safetensors")


def load(name: str, game: Game) -> AnyEvaluator:
    if name == "heuristic":
        return Heuristic()
    path = str(_shipped(game)) if name == "nexus" else os.path.expanduser(name)
    if name != "nexus" and not os.path.exists(path):
        raise ValueError(
            f"unknown player {name!r}: use nexus, heuristic, rollout, random, a level "
            f"({', '.join(LEVEL_PLAYERS)}), a checkpoint, a run's folder or module:Class"
        )
    net = load_evaluator(path, game)
    if isinstance(net, NativeEvaluator) and game.num_seats == 2:
        return Finisher(corrected(net))
    return net


def corrected(net: NativeEvaluator) -> Evaluator:
    """A net of two seats, with its checkpoint's corrector if there is one."""
    if (weights := net.weights.corrector) is None:
        return net
    corrector = NativeEvaluator(weights, weights.architecture.encoder(CatanGame()))
    return Corrected(net, corrector, weights.training.get(EVERY_ROLL) is True)


def load_native(checkpoint: str | os.PathLike[str] | None = None, seats: int = 2) -> Evaluator:
    """An evaluator that a search can run by itself; by default nexus."""
    name = "nexus" if checkpoint is None else os.fspath(checkpoint)
    if name not in ("nexus", "heuristic"):
        os.stat(os.path.expanduser(name))  # so that a missing one is called a file, not a player
    return as_evaluator(load(name, CatanGame(seats=seats)))


class CatanBot(Bot):
    """Shows a user's class a State with the hidden cards left out, and every legal Move."""

    def offer(self, view: Game) -> tuple[State, list[Move]]:
        state = _seen(view)
        return state, state.legal_moves()

    def may_offer(self, view: Game) -> bool:
        return view.num_seats > 2 and _seen(view).phase in (Phase.MAIN, Phase.ANSWER)

    def action_of(self, view: Game, chosen: Any) -> int | None:
        assert isinstance(view, CatanGame)
        if not isinstance(chosen, Move) or chosen.is_chance:
            return None
        try:
            return view.action(chosen)
        except IllegalMove:
            return None

    def position(self, view: Game) -> str:
        return f" {format_position(_seen(view).position())}"


def _seen(game: Game) -> State:
    assert isinstance(game, CatanGame)
    return game.state.view(game.turn())


def _shipped(game: Game) -> Path:
    return default_checkpoint(game.num_seats)


ROSTER = Roster(
    load,
    simulations=2000,
    profile=PROFILE,
    shipped=_shipped,
    named=LEVEL_PLAYERS,
    bot=CatanBot,
)


def _new_player(roster: Roster, spec: str, seed: int, seats: int) -> players.Player:
    return roster.player(spec, CatanGame(seats=seats), seed)


def for_any_seats(make: Callable[[int], T], seats: int | None = None) -> tuple[int, T]:
    """`make(seats)`, by default for two seats or, if that is refused, for four."""
    if seats is not None:
        return seats, make(seats)
    try:
        return 2, make(2)
    except ValueError:
        with contextlib.suppress(ValueError):
            return 4, make(4)
        raise


class Player:
    """Chooses moves in a State. It serves one game, on one thread.

    Args:
        spec: Any player, such as "random", "casual", "nexus:800" or "mybot:MyBot".
        seed: Makes its choices repeatable. By default they differ from run to run.
        checkpoint: The net that `nexus` and the levels think with, in place of the shipped one.
        seats: If given, a net that cannot play so many seats is refused at once.
    """

    def __init__(
        self,
        spec: str,
        seed: int | None = None,
        *,
        checkpoint: str | os.PathLike[str] | None = None,
        seats: int | None = None,
    ) -> None:
        seed = random.getrandbits(64) if seed is None else seed
        roster = ROSTER
        if checkpoint is not None:
            roster = dataclasses.replace(ROSTER, shipped=lambda _: Path(checkpoint))
        self._make = functools.partial(_new_player, roster, spec, seed)
        self._players = dict([for_any_seats(self._make, seats)])

    def choose(self, state: State, seat: int | None = None) -> Move:
        """A move for `seat`, by default `state.to_move`, chosen from its view. It may be an offer.

        Any seat that owes a discard or an answer may be asked. Raises RuntimeError if this player
        is already choosing on another thread.
        """
        state = state if seat is None else state.with_mover(seat)
        if state.to_move is None:
            raise ValueError("nobody has a move to choose here")
        view, seats = state.view(state.to_move), state.rules.seats
        if len(view.hand_odds(state.to_move)) > 1:
            raise ValueError(f"seat {state.to_move} is to move, and this state lacks its hand")
        if seats not in self._players:
            self._players.setdefault(seats, self._make(seats))
        game = CatanGame(view)
        return game.move(self._players[seats].choose(game))
