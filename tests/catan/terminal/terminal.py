"""A command in a pseudo-terminal, and the screen that a person would see."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pyte

if sys.platform == "win32":
    from tests.catan.terminal.pseudo_console import PseudoConsole as Child
else:
    from tests.catan.terminal.pseudo_terminal import PseudoTerminal as Child

ROOT = Path(__file__).resolve().parents[3]
UP, DOWN, RIGHT, LEFT, END, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F", "\x1b"
CTRL_C = "\x03"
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
        command = [sys.executable, "-m", module, *map(str, arguments)]
        self.child = Child(command, size, ROOT, environment(**extra))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, keys, *wanted):
        self.child.send(keys)
        return self.wait(*wanted)

    def wait(self, *wanted):
        """Until the screen shows all of `wanted`, and has settled."""
        self._read_until(lambda: all(words in self.text for words in wanted))
        return self.text

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.resize((columns, rows))

    def finish(self, keys=""):
        """The exit status."""
        self.child.send(keys)
        self._read_until(lambda: self.child.status() is not None)
        self.wait()
        return self.child.status()

    def _read_until(self, is_done):
        deadline = time.monotonic() + 120
        while True:
            has_ended = self.child.status() is not None
            self._stream.feed(data := self.child.read(0.05))
            if not data and is_done():
                return
            assert time.monotonic() < deadline and (data or not has_ended), self.text
