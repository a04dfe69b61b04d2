import contextlib
import os
import sys
from itertools import islice

import pytest

from search.support import pool
from search.support.pool import Pool, WorkerLost, in_order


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
