"""Answers that are slow to work out, kept between runs. Any of them may be lost at any time."""

import json
import sys
import threading
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from search.support import writing
from search.support.folders import user_folder
from search.support.shared_file import stamp_of


class Cache:
    """JSON values by key, in a file of lines in which the last line for a key counts.

    Each line has a checksum, so that damage costs that line and never gives a wrong value.
    Raise `version` when the values change in form or meaning.
    """

    def __init__(self, name: str, version: int) -> None:
        self._path = user_folder() / "cache" / f"{name}.txt"
        self._version = version
        self._lines = 0
        self._lock = threading.RLock()

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def put(self, key: str, value: object) -> None:
        line = self._line(key, value)
        with self._lock:
            self._values[key] = json.loads(line[9:])[1]  # as a later run will read it
            self._lines += 1
            with suppress(OSError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                writing.append(self._path, line)

    def about(self, path: Path, work_out: Callable[[Path], object]) -> Any:
        """`work_out(path)`, which is called again only once that file has changed."""
        found = stamp_of(path)
        # In a browser, a file has another inode in each visit.
        stamp = repr(found[1:] if found and sys.platform == "emscripten" else found)

        def is_known() -> bool:
            return (kept := self.get(path.name)) is not None and kept[0] == stamp

        if not is_known():
            with self._lock:  # two threads that go through one folder share the work
                if not is_known():
                    self.put(path.name, [stamp, work_out(path)])
        return self.get(path.name)[1]

    def keep_only(self, keys: Collection[str]) -> None:
        """Forget the other keys, and drop the lines that no longer count once they are many."""
        with self._lock:
            values = self._values
            gone = values.keys() - set(keys)
            for key in gone:
                del values[key]
            if gone or self._lines > 2 * len(values):
                with suppress(OSError):
                    writing.write_atomic(
                        self._path, b"".join(self._line(*item) for item in values.items())
                    )
                    self._lines = len(values)

    @cached_property
    def _values(self) -> dict[str, Any]:
        lines = []
        with suppress(OSError):
            lines = self._path.read_bytes().split(b"\n")[1:]
        self._lines = len(lines)
        return dict(json.loads(line[8:]) for line in lines if line[:8] == self._sum(line[8:]))

    def _line(self, key: str, value: object) -> bytes:
        """The line break comes first, so that a line that was cut off does not spoil the next."""
        text = json.dumps([key, value]).encode()
        return b"\n" + self._sum(text) + text

    def _sum(self, text: bytes) -> bytes:
        return b"%08x" % zlib.crc32(text, self._version)
