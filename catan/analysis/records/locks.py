"""Locks that the system lifts when their program ends, however it ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PATIENCE = 0.1  # seconds; another program may be taking the same look


def is_held(lock: Path) -> bool:
    """Whether a running program holds the lock in the file `lock`."""
    if not os.path.exists(lock):
        return False
    import filelock  # which takes longer to import than a game takes to open

    try:
        with filelock.FileLock(lock, timeout=PATIENCE):
            return False
    except OSError as error:  # a lock that was left behind may be in a folder that is read-only
        return isinstance(error, filelock.Timeout)


@contextmanager
def withheld(path: Path) -> Iterator[None]:
    """No command lists or opens the game at `path` until this ends, or its program does."""
    import filelock

    try:
        with filelock.FileLock(_lock_of(path)):
            yield
    finally:
        with suppress(OSError):
            _lock_of(path).unlink()


def is_withheld(path: Path) -> bool:
    return is_held(_lock_of(path))


def _lock_of(path: Path) -> Path:
    return path.parent / f".{path.name}.lock"
