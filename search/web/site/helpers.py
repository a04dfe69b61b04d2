"""Errands on several Web Workers, which share no memory and cannot wait for each other.

Nothing can pause a call there. So a call that needs a result from elsewhere is broken off, and is
made again from its start once that result is known.
"""

import asyncio
import pickle
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from search.support import errands
from search.support.errands import Dispatcher, Errand, Progress

T = TypeVar("T")


class Helper(Protocol):
    def ask(self, request: bytes, progress: Progress) -> Awaitable[bytes]:
        """What answer() gives in another process."""

    def close(self) -> None:
        """End that process, even in mid-work."""


class _Needed(BaseException):
    """Breaks a call off. No handler of errors may catch it."""


@contextmanager
def _dispatching(dispatcher: Dispatcher) -> Iterator[None]:
    errands.dispatcher = dispatcher
    try:
        yield
    finally:
        errands.dispatcher = None


@dataclass
class _Share:
    """Does every `step`th task from `first` on, of the first list that is not among `known`.

    Every helper does a lone task itself and goes on, which is cheaper than to start again.
    """

    first: int = 0
    step: int = 1
    # By list and by helper, the results by index. They stay pickled until a helper needs them.
    known: list[Sequence[bytes]] = field(default_factory=list)
    new: list[bytes] = field(default_factory=list)  # this helper's, for the lists after those

    def call(self, errand: Errand, progress: Progress | None) -> Any:
        return errand.run(progress)

    def map(self, tasks: Sequence[Callable[[], T]], progress: Progress | None) -> list[T]:
        found: dict[int, T] = {}
        if self.known:
            for share in self.known.pop(0):
                found |= pickle.loads(share)
            return [found[index] for index in range(len(tasks))]
        is_shared = self.step > 1 and len(tasks) > 1
        for index in range(self.first, len(tasks), self.step) if is_shared else range(len(tasks)):
            if progress:
                progress(index, len(tasks))
            found[index] = tasks[index]()
        if self.step > 1:
            self.new.append(pickle.dumps(found))
        if is_shared:
            raise _Needed
        return list(found.values())


def answer(request: bytes, progress: Progress) -> bytes:
    """A helper's part: the errand's result, its error, or this helper's share of some tasks."""
    errand, share = pickle.loads(request)
    try:
        with _dispatching(share):
            return pickle.dumps(("result", errand.run(progress)))
    except _Needed:
        return pickle.dumps(("share", share.new))
    except Exception as error:
        return pickle.dumps(("error", error))


@dataclass
class _Caller(_Share):
    """Knows the errands that were done for one call."""

    done: list[tuple[Errand, Any]] = field(default_factory=list)

    def call(self, errand: Errand, progress: Progress | None) -> Any:
        for known, result in self.done:
            if known == errand:
                return result
        raise _Needed(errand, progress)


class Helpers:
    """Starts `count` helpers when an errand needs them. With none, errands are run on the spot."""

    IDLE = 120.0  # seconds after which their memory is given back

    def __init__(self, start: Callable[[], Helper], count: int) -> None:
        self._start, self._count = start, count
        self._running: list[Helper] = []
        self._turn = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], T]) -> T:
        """`work()`, which is called once more for each of its errands. Cancelling this stops it."""
        caller = _Caller()
        while True:
            try:
                with _dispatching(caller if self._count else _Share()):
                    return work()
            except _Needed as needed:
                errand, progress = needed.args
            caller.done.append((errand, await self._send(errand, progress)))

    async def _send(self, errand: Errand, progress: Progress | None) -> Any:
        async with self._turn:
            if self._timer:
                self._timer.cancel()
            self._running = self._running or [self._start() for _ in range(self._count)]
            try:
                result = await self._share_out(errand, progress)
            except BaseException:
                self._close()
                raise
            self._timer = asyncio.get_running_loop().call_later(self.IDLE, self._close)
            return result

    async def _share_out(self, errand: Errand, progress: Progress | None) -> Any:
        known: list[Sequence[bytes]] = []
        shares = [0.0] * self._count

        async def ask(number: int, helper: Helper) -> tuple[str, Any]:
            def report(done: int, total: int) -> None:
                shares[number] = max(shares[number], done / max(total, 1))
                if progress and helper in self._running:
                    progress(round(1000 * sum(shares)), 1000 * len(shares))

            request = pickle.dumps((errand, _Share(number, self._count, known)))
            kind, value = pickle.loads(await helper.ask(request, report))
            if kind == "error":
                raise value
            return kind, value

        while True:
            replies = await asyncio.gather(*(ask(*each) for each in enumerate(self._running)))
            if replies[0][0] == "result":
                return replies[0][1]
            known += zip(*(new for _, new in replies), strict=True)

    def _close(self) -> None:
        while self._running:
            self._running.pop().close()
