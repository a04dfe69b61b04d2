"""A command in a pseudo-terminal, and the screen that a person would see."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")

ROOT = Path(__file__).resolve().parents[3]
UP, DOWN, RIGHT, LEFT, END, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F", "\x1b"
_OUTSIDE = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "COLORTERM", "TTY_COMPATIBLE")


def environment(**extra):
    kept = {name: value for name, value in os.environ.items() if name not in _OUTSIDE}
    return kept | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"} | extra


def piped(module, *arguments, typed="", **extra):
    return subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
        env=environment(**extra),
        timeout=300,
    )


class Terminal:
    def __init__(self, module, *arguments, size=(100, 35), **extra):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", module, *map(str, arguments)],
            dimensions=size[::-1],
            cwd=ROOT,
            env=environment(**extra),
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, keys, *wanted):
        self.child.send(keys)
        return self.wait(*wanted)

    def wait(self, *wanted):
        """Until the screen shows all of `wanted`, and has settled."""
        deadline = time.monotonic() + 90
        while self._read() or not all(words in self.text for words in wanted):
            assert time.monotonic() < deadline and not self.child.flag_eof, self.text
        return self.text

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def finish(self, keys=""):
        """The exit status."""
        self.child.send(keys)
        self.child.expect(pexpect.EOF, timeout=120)
        self._stream.feed(self.child.before)
        return self.child.wait()

    def _read(self):
        try:
            self._stream.feed(self.child.read_nonblocking(1 << 16, timeout=0.05))
        except (pexpect.TIMEOUT, pexpect.EOF):
            return False
        return True
