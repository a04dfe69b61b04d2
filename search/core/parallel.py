"""One search on several cores: independent trees, merged at the root."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from search.evaluator import Evaluator
from search.game import Game
from search.mcts import Search
from search.results import Branch
from search.settings import Settings


class ParallelSearch:
    """Has the face of a Search that is driven by run(). Each evaluator gets a thread."""

    def __init__(
        self, evaluators: Sequence[Evaluator], settings: Settings | None = None, seed: int = 0
    ) -> None:
        if not evaluators or len(set(map(id, evaluators))) < len(evaluators):
            raise ValueError("a parallel search needs a separate evaluator for each thread")
        self._searches = [Search(e, settings, seed + (i << 40)) for i, e in enumerate(evaluators)]
        self._pool = ThreadPoolExecutor(len(evaluators), thread_name_prefix="search")

    def set_root(
        self, game: Game, viewer: int | None = None, only: Collection[int] | None = None
    ) -> None:
        for search in self._searches:
            search.set_root(game, viewer, only)

    def advance(self, action: int) -> None:
        for search in self._searches:
            search.advance(action)

    def clear(self) -> None:
        for search in self._searches:
            search.clear()

    def run(self, simulations: int | None = None, seconds: float | None = None) -> int:
        """The simulations are shared out between the trees."""
        count = len(self._searches)
        shares = [None if simulations is None else (simulations + i) // count for i in range(count)]
        others = [
            self._pool.submit(search.run, share, seconds)
            for search, share in zip(self._searches[1:], shares, strict=False)
        ]
        try:
            made = self._searches[0].run(shares[-1], seconds)
            if made == shares[-1]:
                wait(others)
        finally:
            # A thread that had not started when it was told to stop must be told again.
            while not all(other.done() for other in others):
                self.stop()
                wait(others, timeout=0.001)
        return made + sum(other.result() for other in others)

    def stop(self) -> None:
        for search in self._searches:
            search.stop()

    def branches(self, path: Sequence[int] = ()) -> list[Branch]:
        by_action: dict[int, list[Branch]] = defaultdict(list)
        for search in self._searches:
            for branch in search.branches(path):
                by_action[branch.action].append(branch)
        return sorted(map(_merged, by_action.values()), key=lambda branch: -branch.visits)

    def best_action(self) -> int:
        self._searches[0].best_action()  # raises if there is nothing to choose
        return self.branches()[0].action

    def line(self, path: Sequence[int] = (), limit: int = 12) -> list[int]:
        actions: list[int] = []
        while len(actions) < limit:
            branches = self.branches([*path, *actions])
            if not branches or not branches[0].visits:
                break
            actions.append(branches[0].action)
        return actions

    @property
    def value(self) -> float:
        return sum(search.value for search in self._searches) / len(self._searches)

    @property
    def simulations(self) -> int:
        return sum(search.simulations for search in self._searches)

    @property
    def evaluations(self) -> int:
        return sum(search.evaluations for search in self._searches)


def _merged(copies: list[Branch]) -> Branch:
    visits = sum(copy.visits for copy in copies)
    value = sum(copy.visits * copy.value for copy in copies) / visits if visits else copies[0].value
    policy = sum(copy.policy for copy in copies) / len(copies)
    return copies[0]._replace(visits=visits, value=value, policy=policy)
