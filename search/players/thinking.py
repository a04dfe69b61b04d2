"""Players that think with an evaluator: by its policy, by one move of lookahead, or by search."""

import math
import time
from collections.abc import Sequence

from search.batch import BatchEvaluator, run_batched
from search.evaluator import Evaluator, Rollout
from search.game import Game
from search.hopeless import last_stand
from search.lookahead import Lookahead
from search.mcts import Search
from search.negotiator import Negotiator
from search.players.base import Player
from search.players.spec import PlayerSpec
from search.results import Leaf
from search.settings import Settings

AnyEvaluator = Evaluator | BatchEvaluator


def negotiator_for(game: Game, evaluator: AnyEvaluator | None) -> Negotiator | None:
    """Deals hang on small differences, so with a noisy or batched evaluator none is made."""
    return game.negotiator(
        evaluator if isinstance(evaluator, Evaluator) and not evaluator.noisy else None
    )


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
        if view.num_seats > 2:
            chances = self.lookahead.own_chances(view)
            return self.best(chances, chances.values())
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
        self.search = Search(native[0] if native else None, self.settings, seed, native[1:])

    def decide(self, view: Game, actions: list[int]) -> int:
        self.search.set_root(view)
        if isinstance(evaluator := self.evaluators[0], Evaluator):
            seconds = self.spec.seconds
            self.search.run(self.spec.simulations, seconds, until_proven=seconds is not None)
        else:
            self.run_batches(evaluator)
        if (action := last_stand(self.search, view, evaluator, self.settings)) is not None:
            return action
        # Without a policy many moves tie, and always taking the first would be a strategy.
        branches = self.search.branches()
        first = branches[0]._replace(action=0)
        return self.rng.choice([b.action for b in branches if b._replace(action=0) == first])

    def run_batches(self, evaluator: BatchEvaluator) -> None:
        spec, left = self.spec, self.spec.simulations or math.inf
        deadline = math.inf if spec.seconds is None else time.perf_counter() + spec.seconds
        while left:
            step = int(left if spec.seconds is None else min(left, spec.leaves))
            run_batched([self.search], evaluator, step, spec.leaves)
            left = left - step if time.perf_counter() < deadline else 0
