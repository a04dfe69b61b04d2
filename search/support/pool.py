"""The one pool of worker processes, for matches and for self-play."""

import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from multiprocessing import connection as connections
from typing import Any, Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_ON_WINDOWS = 61  # it waits on at most 63 handles at once, and Python needs two itself
CHUNK_SECONDS = 0.05  # long enough to hide the cost of sending a chunk
AHEAD = 8  # chunks in flight per worker, so that one long job does not leave the rest idle


class WorkerLost(ChildProcessError):
    """A worker died with its job. The pool goes on, with another in its place."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def allowed_workers(count: int) -> int:
    """`count`, or as many workers as this platform can have if that is fewer."""
    return min(count, MOST_ON_WINDOWS) if sys.platform == "win32" else count


def result_of(future: Future[Result]) -> Result:
    """As future.result(). On Windows, Ctrl-C cannot break a wait that has no timeout."""
    while not wait([future], timeout=0.2).done and not future.cancelled():
        pass
    return future.result()


class Pool(Generic[Job, Result]):
    """Runs `work(job)` in up to `count` processes, each with its own copy of `work`.

    Every worker has a pipe of its own. ProcessPoolExecutor's share one, so a worker that is
    killed there breaks the pool, or hangs it if it was writing. Workers end with their parent.
    """

    def __init__(self, work: Callable[[Job], Result], count: int) -> None:
        self.count = allowed_workers(count)
        self._work = pickle.dumps(work)
        self._children: list[_Child | None] = [_Child() for _ in range(self.count)]
        self._idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        for index in range(self.count):
            self._idle.put(index)
        self._threads = ThreadPoolExecutor(self.count)
        self._closed, self._lock = False, threading.Lock()

    def submit(self, job: Job) -> Future[Result]:
        """Queue a job. Its future raises what `work` raised, or WorkerLost."""
        return self._threads.submit(self._relay, job)

    def close(self) -> None:
        """End the workers at once, whatever they are doing."""
        with self._lock:
            self._closed = True
            for child in filter(None, self._children):
                child.end()
        self._threads.shutdown(cancel_futures=True)

    def _relay(self, job: Job) -> Result:
        index = self._idle.get()
        try:
            with self._lock:
                if self._closed:
                    raise WorkerLost("the pool is closed")
                child = self._children[index] = self._children[index] or _Child()
            try:
                result: Result = child.ask(self._work, job)
            except _Died:
                with self._lock:
                    child.end()
                    self._children[index] = None
                raise WorkerLost(f"exit code {child.process.exitcode}") from None
            return result
        finally:
            self._idle.put(index)


def in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    """As map(), on a pool unless `workers` is 1. Closing the generator ends the workers."""
    if workers == 1:
        yield from map(work, jobs)
        return
    pool = Pool(partial(_timed_chunk, work), workers)
    pending: deque[Future[tuple[list[Result], float]]] = deque()
    size, jobs = 1, iter(jobs)
    try:
        while True:
            while len(pending) < AHEAD * pool.count and (chunk := list(islice(jobs, size))):
                pending.append(pool.submit(chunk))
            if not pending:
                return
            results, seconds = result_of(pending.popleft())
            size = max(1, min(2 * size, int(CHUNK_SECONDS * len(results) / (seconds + 1e-6))))
            yield from results
    except WorkerLost as error:
        raise WorkerLost(
            f"a worker process died ({error}): out of memory, a crash in a game's native code, "
            'or a script without `if __name__ == "__main__"`'
        ) from error
    finally:
        pool.close()


def portable(error: BaseException) -> Exception:
    """A copy of `error` that can be sent to another process, with its traceback as a note."""
    try:
        copy: object = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = None
    if not isinstance(copy, Exception):
        # A ValueError stays one, since that marks an error that the user can mend.
        is_value = isinstance(error, ValueError)
        copy = ValueError(str(error)) if is_value else RuntimeError(repr(error))
    copy.add_note("In a worker:\n" + "".join(traceback.format_exception(error)))
    return copy


def _timed_chunk(work: Callable[[Job], Result], chunk: list[Job]) -> tuple[list[Result], float]:
    began = time.perf_counter()
    return [work(job) for job in chunk], time.perf_counter() - began


class _Died(Exception):
    pass


class _Child:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()  # so that its death reads as the end of the pipe
        self.has_work = False

    def ask(self, work: bytes, job: object) -> Any:
        try:
            if not self.has_work:
                self._await_greeting()
            self.connection.send((None if self.has_work else work, job))
            self.has_work = True
            result, error = self.connection.recv()
        except (EOFError, OSError):
            raise _Died from None
        if error is not None:
            raise error
        return result

    def _await_greeting(self) -> None:
        """On Windows, the pipe stays open if a worker dies before it has taken its end over."""
        if self.connection not in connections.wait([self.connection, self.process.sentinel]):
            raise _Died
        self.connection.recv()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


def _serve(connection: connections.Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    os.environ["OMP_NUM_THREADS"] = "1"  # the workers already fill the cores
    threading.Thread(target=_follow_parent, daemon=True).start()
    try:
        connection.send(None)
        pickled, job = connection.recv()
        work = None
        while True:
            try:
                work = pickle.loads(pickled) if work is None else work
                answer: tuple[Any, Exception | None] = work(job), None
            except Exception as error:
                answer = None, portable(error)
            print(end="", flush=True)  # or what a bot printed is lost when the worker ends
            connection.send(answer)
            job = connection.recv()[1]
    except (EOFError, OSError):
        return


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
