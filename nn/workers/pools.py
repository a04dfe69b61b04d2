"""Where orders are carried out: in this process, in child processes, or on a Ray cluster."""

import logging
import math
import multiprocessing
import os
import queue
import signal
import socket
import threading
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection

from nn.workers.tasks import Order, Result, carry_out
from search.matches.workers import usable_cores


class WorkerLost(Exception):
    """A worker died with its order. Another has taken its place."""


class Workers:
    """Carries out each order at once, in this process."""

    count = 0

    def submit(self, order: Order) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(carry_out(order))
        return future

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def close(self) -> None:
        pass


def serve(connection: Connection) -> None:
    """The life of a child process, which ends with its parent's."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        while True:
            order = connection.recv()
            try:
                answer: Result | Exception = carry_out(order)
            except Exception as error:
                answer = portable(error)
            connection.send(answer)
    except (EOFError, OSError):
        return


def follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def portable(error: BaseException) -> Exception:
    """An error that is sure to survive pickling. A ValueError stays one: the user can mend it."""
    trace = "".join(traceback.format_exception(error))
    stand_in = (
        ValueError(str(error)) if isinstance(error, ValueError) else RuntimeError(repr(error))
    )
    stand_in.add_note(f"In a worker:\n{trace}")
    return stand_in


class Child:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()  # so that its death reads as the end of the pipe


class Processes(Workers):
    """A pipe to each child. ProcessPoolExecutor shares one, and hangs if a writer is killed."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.children = [Child() for _ in range(count)]
        self.idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        for index in range(count):
            self.idle.put(index)
        self.threads = ThreadPoolExecutor(count)
        self.closed, self.lock = False, threading.Lock()

    def submit(self, order: Order) -> Future[Result]:
        return self.threads.submit(self.relay, order)

    def relay(self, order: Order) -> Result:
        index = self.idle.get()
        child = self.children[index]
        try:
            child.connection.send(order)
            answer: Result | Exception = child.connection.recv()
        except (EOFError, OSError):
            with self.lock:
                child.process.kill()
                child.process.join()
                if not self.closed:
                    self.children[index] = Child()
            raise WorkerLost(f"exit code {child.process.exitcode}") from None
        finally:
            self.idle.put(index)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        with self.lock:
            self.closed = True
            for child in self.children:
                child.process.kill()
                child.process.join()
        self.threads.shutdown(cancel_futures=True)


def check_reachable(address: str) -> None:
    """Ray itself retries a wrong host:port for many minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if port.isdecimal():
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        except (OSError, OverflowError) as error:
            raise ValueError(f"no Ray cluster answers at {address} ({error})") from None


class Cluster(Workers):
    """Ray tasks. `count` below 0 takes the cluster's CPUs."""

    def __init__(self, address: str, count: int, device: str) -> None:
        check_reachable(address)
        import ray

        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        resources = ray.cluster_resources()
        self.count = count if count > 0 else max(1, int(resources.get("CPU", 1)))
        gpus = resources.get("GPU", 0) if device.startswith("cuda") else 0
        share = 1 / math.ceil(self.count / gpus) if gpus else 0  # of one GPU, for each worker
        self.task = ray.remote(num_cpus=1, num_gpus=share, max_retries=0)(carry_out)

    def submit(self, order: Order) -> Future[Result]:
        future: Future[Result] = self.task.remote(order).future()
        return future

    def result(self, future: Future[Result]) -> Result:
        from ray.exceptions import RayError, RayTaskError

        try:
            return future.result()
        except RayTaskError as error:
            raise portable(error.cause) from error
        except RayError as error:
            raise WorkerLost(type(error).__name__) from error

    def close(self) -> None:
        import ray

        ray.shutdown()


def hire(
    count: int, device: str = "cpu", ray_address: str | None = None, most: int = 4096
) -> Workers:
    """`count` workers: 0 works in this process, and below 0 takes every core."""
    if ray_address is not None:
        return Cluster(ray_address, count, device)
    if count < 0:
        count = usable_cores()
    return Processes(min(count, most)) if count else Workers()
