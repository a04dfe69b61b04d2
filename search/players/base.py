"""What every player does: it is shown its seat's view, and chooses one action."""

import contextlib
import math
import operator
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from search.game import Game
from search.trader import Trader


class Player(ABC):
    """Plays one game at a time, on one thread. The same seed and positions give the same moves."""

    trader: Trader | None = None  # makes its offers and answers, in a game that has them

    def __init__(self) -> None:
        self.rng = random.Random(0)

    def start(self, seed: int) -> None:
        """Begin a new game and forget the last. `seed` decides every random choice in it."""
        self.rng.seed(operator.index(seed))
        if self.trader:
            self.trader.restart()

    def choose(self, game: Game) -> int:
        """The action of the seat that is to move in `game`.

        What that seat cannot see is dealt again before any thinking. Raises RuntimeError if
        another thread is in this method.
        """
        if self.trader:
            with self.exclusive():
                if (trade := self.trader.choose(game)) is not None:
                    return trade
        actions = game.actions()
        if len(actions) == 1:
            return actions[0]
        if not actions:
            raise ValueError("nobody has a move to choose here")
        with self.exclusive():
            return self.decide(self.view_of(game), actions)

    @abstractmethod
    def decide(self, view: Game, actions: list[int]) -> int:
        """One of two or more `actions`, given a copy of the game as the mover may know it."""

    def view_of(self, game: Game) -> Game:
        """A copy of `game` in which all that the mover cannot see is dealt again."""
        view = game.copy()
        view.redeal(game.turn(), self.rng.getrandbits(64))
        return view

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """Refuse a second thread, which would move the search's root under the first."""
        claim = object()
        # setdefault is atomic and, unlike a lock, leaves the player fit to copy and pickle.
        if vars(self).setdefault("_claim", claim) is not claim:
            raise RuntimeError(
                "this player is choosing a move on another thread: give each thread its own player"
            )
        try:
            yield
        finally:
            del vars(self)["_claim"]

    def best(self, actions: Iterable[int], scores: Iterable[float]) -> int:
        """The action with the top score; ties are broken at random."""
        scored = list(zip(actions, scores, strict=True))
        if any(math.isnan(score) for _, score in scored):
            raise ValueError("the evaluator gave a move a score that is not a number")
        top = max(score for _, score in scored)
        return self.rng.choice([action for action, score in scored if score == top])


class RandomPlayer(Player):
    """Makes any of the listed moves, each as often as the next."""

    def decide(self, view: Game, actions: list[int]) -> int:
        return self.rng.choice(actions)
