import contextlib
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, Future
from itertools import islice

import pytest

from search.support import pool
from search.support.pool import Pool, WorkerLost, in_order, result_of


@pytest.mark.parametrize(("work", "error"), [(int, ValueError), (os._exit, ChildProcessError)])
def test_a_worker_that_fails_or_dies_raises(work, error):
    with pytest.raises(error):
        list(in_order(work, iter(["x" if work is int else 3] * 4), 2))


class Odd(ValueError):
    def __init__(self, first, second):  # which pickle cannot rebuild
        super().__init__(f"{first} and {second}")


def obey(word):
    if word == "die":
        os._exit(3)
    if word == "fail":
        raise Odd(1, 2)
    return os.getpid()


def test_a_pool_outlives_an_error_and_a_dead_worker():
    with contextlib.closing(Pool(obey, 1)) as workers:
        first, failed, second, dead, third = map(workers.submit, ["", "fail", "", "die", ""])
        assert first.result() == second.result() != third.result()
        assert (type(failed.exception()), str(failed.exception())) == (ValueError, "1 and 2")
        assert (type(dead.exception()), str(dead.exception())) == (WorkerLost, "exit code 3")


def test_a_worker_that_dies_as_it_starts_is_reported(tmp_path):
    script = tmp_path / "unguarded.py"
    lines = "from search.support.pool import in_order\nlist(in_order(len, [bytes(1 << 20)], 2))"
    script.write_text(lines, "utf-8")
    path = {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, script], env=os.environ | path, capture_output=True)
    assert b"WorkerLost: a worker process died" in done.stderr


def test_ctrl_c_breaks_the_wait_for_a_result():
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        result_of(Future())


def test_a_cancelled_job_is_not_waited_for():
    (future := Future()).cancel()
    with pytest.raises(CancelledError):
        result_of(future)


@pytest.mark.parametrize(("platform", "count"), [("win32", 61), ("linux", 128)])
def test_windows_is_never_asked_for_more_than_61_workers(platform, count, monkeypatch):
    started = []
    monkeypatch.setattr(pool, "_Child", lambda: started.append(1))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        workers = Pool(obey, 128)
    workers.close()
    assert workers.count == len(started) == count


@pytest.mark.parametrize("workers", [1, 2])
def test_jobs_in_a_range_are_done_once(workers):
    assert list(islice(in_order(abs, range(-3, 0), workers), 9)) == [3, 2, 1]
