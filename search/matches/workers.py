"""Spreads jobs over processes, and hands the results back in order."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

CHUNK_SECONDS = 0.05  # long enough to hide the cost of sending a chunk
AHEAD = 8  # chunks in flight per worker, so that one long game does not leave the rest idle

_work: Callable[[Any], Any]


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    work: Callable[[Job], Result], jobs: Iterator[Job], workers: int
) -> Generator[Result, None, None]:
    """As map(). Each worker gets one copy of `work`. Closing the generator ends them at once."""
    if workers == 1:
        yield from map(work, jobs)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start, (work, lifeline))
    pending: deque[Future[tuple[list[Result], float]]] = deque()
    size = 1
    try:
        while True:
            while len(pending) < AHEAD * workers and (chunk := list(islice(jobs, size))):
                pending.append(pool.submit(_run, chunk))
            if not pending:
                pool.shutdown()
                return
            results, seconds = pending.popleft().result()
            size = max(1, min(2 * size, int(CHUNK_SECONDS * len(results) / (seconds + 1e-6))))
            yield from results
    except BrokenProcessPool as error:
        raise ChildProcessError(
            "a worker process died: out of memory, a crash in a game's native code, or a script "
            'without `if __name__ == "__main__"`'
        ) from error
    finally:
        held.close()
        pool.shutdown()
        lifeline.close()


def _start(work: Callable[[Any], Any], lifeline: Connection) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ["OMP_NUM_THREADS"] = "1"  # the workers already fill the cores
    threading.Thread(target=_follow, args=(lifeline,), daemon=True).start()


def _follow(lifeline: Connection) -> None:
    """End this process when the parent closes the pipe, or dies."""
    wait([lifeline])
    os._exit(0)


def _run(chunk: list[Any]) -> tuple[list[Any], float]:
    began = time.perf_counter()
    return [_work(job) for job in chunk], time.perf_counter() - began
