"""Players for any game, and the roster that makes them from their specs."""

import dataclasses
import math
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from search.batch import BatchEvaluator, run_batched
from search.core.parallel import ParallelSearch
from search.evaluator import Evaluator, Rollout, Uniform
from search.game import Game
from search.lookahead import Lookahead
from search.mcts import Search
from search.player_spec import PlayerSpec
from search.results import Leaf
from search.settings import Settings

__all__ = ["Player", "Roster"]

AnyEvaluator = Evaluator | BatchEvaluator


class Player(ABC):
    """Plays one game at a time. The same seed and positions give the same moves."""

    def __init__(self) -> None:
        self.rng = random.Random(0)

    def start(self, seed: int) -> None:
        """Begin a new game, and forget the last."""
        self.rng.seed(seed)

    def choose(self, game: Game) -> int:
        """The mover's action. What the mover cannot see is dealt again before any thinking."""
        actions = game.actions()
        if len(actions) == 1:
            return actions[0]
        if not actions:
            raise ValueError("nobody has a move to choose here")
        view = game.copy()
        view.redeal(game.turn(), self.rng.getrandbits(64))
        return self.decide(view, actions)

    @abstractmethod
    def decide(self, view: Game, actions: list[int]) -> int:
        """One of two or more actions."""

    def best(self, actions: Iterable[int], scores: Iterable[float]) -> int:
        """The action with the top score; ties are broken at random."""
        scored = list(zip(actions, scores, strict=True))
        if any(math.isnan(score) for _, score in scored):
            raise ValueError("the evaluator gave a move a score that is not a number")
        top = max(score for _, score in scored)
        return self.rng.choice([action for action, score in scored if score == top])


class RandomPlayer(Player):
    def decide(self, view: Game, actions: list[int]) -> int:
        return self.rng.choice(actions)


class Thinking(Player):
    """A player with an evaluator for each of its threads."""

    def __init__(self, evaluators: Sequence[AnyEvaluator]) -> None:
        super().__init__()
        self.evaluators = list(evaluators)

    def start(self, seed: int) -> None:
        super().start(seed)
        self.evaluators = [
            Rollout(self.rng.getrandbits(64)) if type(evaluator) is Rollout else evaluator
            for evaluator in self.evaluators
        ]


class PolicyPlayer(Thinking):
    """Makes the policy's favourite move."""

    def decide(self, view: Game, actions: list[int]) -> int:
        evaluator = self.evaluators[0]
        if isinstance(evaluator, Evaluator):
            return self.best(actions, evaluator.logits(view, view.turn(), actions))
        _, (logits,), _ = evaluator.evaluate_batch([Leaf(view, view.turn(), actions)])
        return self.best(actions, logits)


class LookaheadPlayer(Thinking):
    """Makes the move after which the position is valued most."""

    def start(self, seed: int) -> None:
        super().start(seed)
        assert isinstance(self.evaluators[0], Evaluator)
        self.lookahead = Lookahead(self.evaluators[0], self.rng.getrandbits(64))

    def decide(self, view: Game, actions: list[int]) -> int:
        values, sign = self.lookahead.values(view), 1 - 2 * view.turn()
        return self.best(values, [sign * value for value in values.values()])


class SearchPlayer(Thinking):
    """Searches, and keeps its tree from move to move if the game has keys."""

    def __init__(
        self, evaluators: Sequence[AnyEvaluator], spec: PlayerSpec, settings: Settings
    ) -> None:
        super().__init__(evaluators)
        self.spec, self.settings = spec, settings

    def start(self, seed: int) -> None:
        super().start(seed)
        native = [evaluator for evaluator in self.evaluators if isinstance(evaluator, Evaluator)]
        seed = self.rng.getrandbits(64)
        self.search: Search | ParallelSearch = (
            ParallelSearch(native, self.settings, seed)
            if len(native) > 1
            else Search(native[0] if native else None, self.settings, seed)
        )

    def decide(self, view: Game, actions: list[int]) -> int:
        self.search.set_root(view)
        if isinstance(evaluator := self.evaluators[0], Evaluator):
            self.search.run(self.spec.simulations, self.spec.seconds)
        else:
            self.run_batches(evaluator)
        # Without a policy many moves tie, and always taking the first would be a strategy.
        branches = self.search.branches()
        first = branches[0]._replace(action=0)
        return self.rng.choice([b.action for b in branches if b._replace(action=0) == first])

    def run_batches(self, evaluator: BatchEvaluator) -> None:
        assert isinstance(self.search, Search)
        spec, left = self.spec, self.spec.simulations or math.inf
        deadline = math.inf if spec.seconds is None else time.perf_counter() + spec.seconds
        while left:
            step = int(left if spec.seconds is None else min(left, spec.leaves))
            run_batched([self.search], evaluator, step, spec.leaves)
            left = left - step if time.perf_counter() < deadline else 0


@dataclass(frozen=True)
class Roster:
    """The players on offer: `random`, `uniform`, `rollout`, and whatever `load` finds.

    `load(name, game)` gives a new evaluator or raises ValueError. To reach worker processes it
    must be a module's function. A game's `search_settings`, if any, amend `settings`.
    """

    load: Callable[[str, Game], AnyEvaluator] | None = None
    simulations: int = 200  # for a spec without a budget
    settings: Settings = dataclasses.field(default_factory=Settings)

    def evaluator(self, name: str, game: Game) -> AnyEvaluator:
        if name in ("uniform", "rollout"):
            return Uniform() if name == "uniform" else Rollout()
        if self.load is None:
            raise ValueError(f"unknown player {name!r}: use random, uniform or rollout")
        return self.load(name, game)

    def player(self, text: str, game: Game, seed: int = 0) -> Player:
        """The player that a spec describes, ready for its first game."""
        spec = PlayerSpec.parse(text)
        if spec.name == "random" and spec != PlayerSpec("random"):
            raise ValueError(f"player {text!r}: random takes no budget and no settings")
        player = RandomPlayer() if spec.name == "random" else self._thinking(spec, game)
        player.start(seed)
        return player

    def _thinking(self, spec: PlayerSpec, game: Game) -> Player:
        evaluators = [self.evaluator(spec.name, game) for _ in range(spec.threads)]
        if not isinstance(evaluators[0], Evaluator) and (spec.lookahead or spec.threads > 1):
            raise ValueError(f"{spec.name} runs in batches, so it has no lookahead and no threads")
        if spec.lookahead:
            return LookaheadPlayer(evaluators)
        if spec.simulations == 0:
            return PolicyPlayer(evaluators)
        if spec.simulations is None and spec.seconds is None:
            spec = dataclasses.replace(spec, simulations=self.simulations)
        changes = {**getattr(game, "search_settings", {}), **spec.settings}
        return SearchPlayer(evaluators, spec, dataclasses.replace(self.settings, **changes))
