"""Locks that the system lifts when their program ends, however it ends."""

import os
from pathlib import Path

import filelock

PATIENCE = 0.1  # seconds; another program may be taking the same look


def is_held(lock: Path) -> bool:
    """Whether a running program holds the lock in the file `lock`."""
    if not os.path.exists(lock):
        return False
    try:
        with filelock.FileLock(lock, timeout=PATIENCE):
            return False
    except OSError as error:  # a lock that was left behind may be in a folder that is read-only
        return isinstance(error, filelock.Timeout)
