"""Several judges at work at once. The search releases the GIL, so threads use all the cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Self, TypeVar

from catan.analysis.review.judge import Judge
from search.support import errands
from search.support.pool import result_of, usable_cores

T = TypeVar("T")
Progress = Callable[[int, int], object]  # told (done, total); may raise to cancel the work

WHOLE = 1000  # the total that work in several parts reports
_MOST_THREADS = 16  # by default: more would only wait for a game's longest piece of work


def part_of(progress: Progress | None, begin: float, end: float) -> Progress | None:
    """For the work between two shares of the whole. It never tells that the whole is done."""

    def tell(done: int, total: int) -> None:
        if progress:
            share = begin + (end - begin) * done / max(total, 1)
            progress(min(round(share * WHOLE), WHOLE - 1), WHOLE)

    return tell if progress else None


class Panel:
    """The judges are alike and keep nothing between tasks, so their number changes no result."""

    def __init__(
        self, checkpoint: Path | None, simulations: int, seed: int, threads: int | None = None
    ) -> None:
        if simulations < 1:
            raise ValueError(f"a review needs at least 1 simulation, not {simulations}")
        if threads is None:
            threads = min(usable_cores(), _MOST_THREADS)
        if threads < 1:
            raise ValueError(f"a review needs at least 1 thread, not {threads}")
        self.simulations = simulations
        self._judges = [Judge(checkpoint, simulations, seed) for _ in range(threads)]
        self._idle: SimpleQueue[Judge] = SimpleQueue()
        for judge in self._judges:
            self._idle.put(judge)
        self._pool = ThreadPoolExecutor(threads, "review")

    def run(
        self, tasks: Sequence[Callable[[Judge], T]], progress: Progress | None = None
    ) -> list[T]:
        """The tasks' results, in order. `progress` is called on the caller's thread."""
        if errands.dispatcher:
            return errands.dispatcher.map([partial(self._do, task) for task in tasks], progress)
        futures = [self._pool.submit(self._do, task) for task in tasks]
        results: list[T] = []
        for future in futures:
            if progress:
                progress(len(results), len(futures))
            results.append(result_of(future))
        if progress:
            progress(len(futures), len(futures))
        return results

    def _do(self, task: Callable[[Judge], T]) -> T:
        judge = self._idle.get()
        try:
            return task(judge)
        finally:
            self._idle.put(judge)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for judge in self._judges:
            judge.stop()
        self._pool.shutdown(cancel_futures=True)
