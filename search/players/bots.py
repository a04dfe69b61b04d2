"""A user's own class as a player. docs/api.md shows one."""

import contextlib
import operator
import os
import traceback
from collections.abc import Iterator
from typing import Any

from search.game import Game
from search.players.base import Player
from search.players.spec import PlayerSpec
from search.support.classes import NoSuchModule, find_class


class PlayerError(ValueError):
    """A user's player raised an exception or chose an illegal move."""


class Bot(Player):
    """Runs the class that `spec` names, and says who was at fault when it fails.

    The class has a method `choose(view, moves)` that returns one of `moves`. If it also has
    `start(seed)`, that is called before each game. A game whose moves are more than numbers
    overrides `offer`, `action_of` and `position`.
    """

    def __init__(self, spec: PlayerSpec) -> None:
        super().__init__()
        self.name = spec.name
        kind = self._find()
        # Checked first, so that no class is ever built that is not meant to be a player.
        if not callable(getattr(kind, "choose", None)):
            raise PlayerError(f"player {self.name!r} needs a method choose(self, view, moves)")
        with self._blamed("when it was created"):
            self.bot = kind(**spec.options)

    def start(self, seed: int) -> None:
        super().start(seed)
        if hasattr(self.bot, "start"):
            with self._blamed("at the start of a game"):
                self.bot.start(self.rng.getrandbits(32))

    def choose(self, game: Game) -> int:
        if not game.actions():
            raise ValueError("nobody has a move to choose here")
        with self.exclusive():  # asked even when one move is listed, since others may be legal
            return self.decide(self.view_of(game), game.actions())

    def decide(self, view: Game, actions: list[int]) -> int:
        if isinstance(self.bot, Player):
            with self._blamed(view):
                chosen = self.bot.choose(view.copy())
            return self._checked(view, chosen, Bot.action_of(self, view, chosen))
        shown, moves = self.offer(view)
        if len(moves) == 1 and not self.may_offer(view):
            return actions[0]
        with self._blamed(view):
            chosen = self.bot.choose(shown, moves)
        return self._checked(view, chosen, self.action_of(view, chosen))

    def offer(self, view: Game) -> tuple[Any, list[Any]]:
        """The two arguments of the class's `choose`. It may change them as it likes."""
        return view.copy(), view.actions()

    def may_offer(self, view: Game) -> bool:
        """Whether the mover has legal moves beside the listed ones, such as offers."""
        return False

    def action_of(self, view: Game, chosen: Any) -> int | None:
        """The action for what the class returned, or None if that is not a legal move."""
        try:
            action = operator.index(chosen)
        except TypeError:
            return None
        return action if action in view.actions() else None

    def position(self, view: Game) -> str:
        """The position in an error message."""
        text = view.describe(view.turn())
        return text and f"\n{text}"

    def _find(self) -> type:
        try:
            return find_class(self.name)
        except NoSuchModule as error:
            word = self.name.rpartition(":")[2]
            raise PlayerError(
                f"player {self.name!r}: there is {error}, and {word!r} is not a budget such as "
                "800, 50ms, 2s or lookahead"
            ) from None
        except Exception as error:
            raise self._failure(error, "when it was imported") from error

    def _checked(self, view: Game, chosen: Any, action: int | None) -> int:
        if action is None:
            words = f"{chosen!r}" if isinstance(chosen, str) else f"{chosen}"
            raise PlayerError(
                f"player {self.name!r} chose {words:.200}, which is not one of its legal moves, "
                + self._where(view)
            )
        return action

    def _where(self, view: Game) -> str:
        text = self.position(view)
        return f"as seat {view.turn()}" + (text and f" in this position:{text}")

    @contextlib.contextmanager
    def _blamed(self, when: str | Game) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            words = when if isinstance(when, str) else self._where(when)
            raise self._failure(error, words) from error

    def _failure(self, error: BaseException, when: str) -> PlayerError:
        module = os.path.basename(self.name.rpartition(":")[0])
        stem = module.removesuffix(".py").rpartition(".")[2]
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if os.path.basename(frame.filename) == f"{stem}.py"]
        line = f" on line {own[-1].lineno} of {stem}.py" if own else ""
        return PlayerError(
            f"player {self.name!r} raised {type(error).__name__} ({error}){line} {when}"
        )
