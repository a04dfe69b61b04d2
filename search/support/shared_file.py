"""The file of a game in progress, which more than one program may have open."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from search.support.writing import write_atomic

Stamp = tuple[int, int, int]


def stamp_of(path: Path) -> Stamp | None:
    """A value that differs after any change to the file; None if there is no such file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class SharedFile:
    """Writes over `path` only while it is as this object last saw it, and else starts a new file.

    So two programs that go on with one game each keep their moves. Make it before reading the
    game. Without a `path`, the first write makes a file in `folder()`. A write that fails
    raises an OSError that names the file, and leaves the disk as it was.
    """

    def __init__(self, folder: Callable[[], Path], path: Path | None = None) -> None:
        self._folder, self.path = folder, path
        self._stamp = path and stamp_of(path)

    @property
    def is_ours(self) -> bool:
        """Whether the file exists, and nobody else has changed it."""
        return self.path is not None and self._stamp == (stamp_of(self.path) or False)

    def create(self, path: Path, text: str) -> None:
        """Go on in `path`, which must not exist."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
        try:
            _append(path, text)
        except BaseException:
            path.unlink()
            raise
        self.path, self._stamp = path, stamp_of(path)

    def write(self, text: str) -> None:
        """Store `text` as the whole game."""
        if self.path is not None and self.is_ours:
            write_atomic(self.path, text)
            self._stamp = stamp_of(self.path)
            return
        first = self.path or self._folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}.jsonl"
        first.parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            with suppress(FileExistsError):
                path = first if number == 1 else first.with_stem(f"{first.stem}_{number}")
                self.create(path, text)
                return

    def append(self, text: str) -> bool:
        """Add `text` at the end. False if the file is not ours, so that all must be written."""
        if self.path is None or not self.is_ours:
            return False
        try:
            _append(self.path, text)
        finally:
            self._stamp = stamp_of(self.path)
        return True


def _append(path: Path, text: str) -> None:
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(text.encode())
    except OSError as error:
        with suppress(OSError):
            os.truncate(path, size)
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
