"""The slow work behind one open page: the opponent's moves, the search and the review."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Generic, TypeVar

from search.support.cli import explain
from search.web import messages, protocol
from search.web.view import Analyst, Json, M, Progress, S, View
from search.web.workspace import Workspace

T = TypeVar("T")
log = logging.getLogger(__name__)

FIRST_SLICE, LONGEST_SLICE = 0.04, 0.3  # seconds of search between two reports
SMALLEST_STEP = 0.005  # of a progress bar; thousands of quick steps would flood the page
SETTLE = 0.06  # a held arrow key passes positions faster than this, and none is searched
PACE = 0.5  # seconds that the engine waits after a move that is worth a look


class Worker(Generic[S, M]):
    """Every call to the analyst goes through one thread, so none overlaps another."""

    def __init__(
        self, view: View[S, M], seed: int, send: protocol.Send, show: Callable[[], None]
    ) -> None:
        self.view = view
        self.seed = seed
        self.send = send
        self.show = show  # stores the table and sends it to the page
        self.opened: set[tuple[M, ...]] = set()  # paths that the tree explorer shows
        self.deadline = 0.0
        self._teller = view
        self._analyst: tuple[View[S, M], Analyst[S, M]] | None = None  # with the view that made it
        self._thread = ThreadPoolExecutor(1, "board-search")
        self._thinking: asyncio.Task[None] | None = None
        self._reviewing: asyncio.Task[None] | None = None
        self._answering: dict[int, asyncio.Task[None]] = {}

    @property
    def analyst(self) -> Analyst[S, M]:
        """Its reasons name the players, so a game with other names may need another."""
        teller = self._teller
        if self._analyst is None or self._analyst[0] is not teller:
            self._analyst = teller, teller.analyst(self.seed)
        return self._analyst[1]

    def think(self, table: Workspace[S, M], seconds: float) -> None:
        """Drop what was being searched and attend to the table as it is now."""
        self._stop_thinking()
        self._teller = table.teller
        self._thinking = self._start(self._think(table, seconds))

    def refresh(self, table: Workspace[S, M]) -> None:
        """Report again; a search that is still running will do so by itself."""
        if self._thinking is None or self._thinking.done():
            self.think(table, 0)

    def review(self, table: Workspace[S, M]) -> None:
        self.stop_review()
        self._reviewing = self._start(self._review(table))

    def stop_review(self) -> None:
        if self._reviewing is not None and self._reviewing.cancel():
            self.send({"type": "review", "progress": None})

    def answer(self, number: int, work: Callable[[Progress], Json]) -> None:
        """Reply to the page's question of this number."""
        self.cancel(number)
        self._answering[number] = self._start(self._answer(number, work))

    def cancel(self, number: int) -> None:
        if task := self._answering.pop(number, None):
            task.cancel()

    def close(self) -> None:
        for number in list(self._answering):
            self.cancel(number)
        self._stop_thinking()
        self.stop_review()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _stop_thinking(self) -> None:
        if self._thinking is not None and self._thinking.cancel() and self._analyst is not None:
            self._analyst[1].stop()

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        task.add_done_callback(self._report_failure)
        return task

    def _report_failure(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()) is not None:
            if not isinstance(error, ValueError):
                log.error("the analysis failed", exc_info=error)
            self.send({"type": "error", "message": f"The analysis stopped: {error}"})

    async def _call(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def _think(self, table: Workspace[S, M], seconds: float) -> None:
        while table.must_advance():
            await self._advance(table)
        node, line = table.cursor, table.timeline.line()
        over = self.view.result(node.state) is not None
        table.moving = False
        if table.hints or over or table.verdicts:
            self.send(await self._call(lambda: messages.graph(table, line, self.analyst)))
        if over or not table.hints:
            return
        await asyncio.sleep(SETTLE)
        viewer = table.viewer(node)
        await self._call(lambda: self.analyst.set_position(node.state, viewer))
        self.deadline = time.monotonic() + seconds

        def search(length: float, opened: frozenset[tuple[M, ...]]) -> protocol.Analysis:
            self.analyst.run(length)
            return messages.analysis(table.teller, node, viewer, self.analyst, opened)

        length, running = min(FIRST_SLICE, seconds), True
        loop = asyncio.get_running_loop()
        while running:
            opened = frozenset(self.opened)
            began = time.monotonic()
            report = await loop.run_in_executor(self._thread, search, length, opened)
            if time.monotonic() - began < length / 2:  # it has nothing left to find out
                self.deadline = began
            left = self.deadline - time.monotonic()
            running = left > 0 or opened != self.opened
            node.estimates[viewer] = report["chances"]
            report["running"] = running
            self.send(report)
            length = max(0, min(max(2 * length, FIRST_SLICE), LONGEST_SLICE, left))

    async def _advance(self, table: Workspace[S, M]) -> None:
        node, level = table.cursor, table.level
        if not self.view.is_chance(node.state):
            due = time.monotonic() + self._pause(table) * table.paced
            if (move := table.reflex(node)) is None:
                move = await self._call(lambda: self.analyst.choose(node.state, level))
            await asyncio.sleep(due - time.monotonic())
            table.play([move])
            table.settle()
        if self._pause(table) or not table.must_advance():
            self.show()

    def _pause(self, table: Workspace[S, M]) -> float:
        last = table.cursor.move
        return 0 if last is None or self.view.is_routine(last) else PACE

    async def _review(self, table: Workspace[S, M]) -> None:
        """Always of the real game, whichever line the page is on."""
        if (review := self.view.review) is None:
            raise ValueError(f"{self.view.title} has no review")
        game, transcript = table.timeline.game, table.transcript()
        try:
            found = await self._follow(
                lambda progress: review(transcript, progress),
                lambda share: {"type": "review", "progress": share},
            )
            table.annotate(game, found)
        except Exception:
            self.send({"type": "review", "progress": None})
            raise
        self.send({"type": "review", "progress": None})
        self.show()
        line = table.timeline.line()
        self.send(await self._call(lambda: messages.graph(table, line, self.analyst)))

    async def _answer(self, number: int, work: Callable[[Progress], Json]) -> None:
        reply: protocol.Answer = {"type": "answer", "id": number}
        try:
            reply["value"] = await self._follow(
                work, lambda share: {"type": "progress", "id": number, "progress": share}
            )
        except Exception as error:
            if (problem := explain(error)) is None:
                log.error("a service failed", exc_info=error)
            reply["problem"] = problem or repr(error)
        del self._answering[number]
        self.send(reply)

    async def _follow(
        self, work: Callable[[Progress], T], word: Callable[[float], protocol.Message]
    ) -> T:
        """Run `work` in a thread, and tell the page how far it is. Cancelling this stops it."""
        loop, cancelled, told = asyncio.get_running_loop(), threading.Event(), 0.0
        task = asyncio.current_task()

        def tell(share: float) -> None:
            if not (cancelled.is_set() or (task and task.cancelling())):
                self.send(word(share))

        def progress(done: int, total: int) -> None:
            nonlocal told
            if cancelled.is_set():
                raise CancelledError
            if abs((share := done / max(total, 1)) - told) >= SMALLEST_STEP:
                told = share
                loop.call_soon_threadsafe(tell, share)

        tell(0)
        try:
            return await asyncio.to_thread(work, progress)
        finally:
            cancelled.set()
