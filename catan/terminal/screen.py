"""A full screen with single keys, or plain frames and typed lines where that cannot be had."""

import re
import sys
import time
from collections import deque
from contextlib import ExitStack
from typing import Self

from rich.console import Console, RenderableType
from rich.live import Live

from catan.terminal.drawing.palette import to_ascii
from search.support import lazy

_PLAIN_SIZE = 100, 100  # tall enough for the longest menu
_RESIZE_CHECK = 0.25  # seconds


def make_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    if not console.is_terminal or console.is_dumb_terminal:
        console.size = _PLAIN_SIZE
    return console


def print_plain(console: Console, item: RenderableType) -> None:
    """Print without the blanks that fill a screen, and only in glyphs that the output has."""
    with console.capture() as capture:
        console.print(item)
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", capture.get())).rstrip()
    print(to_ascii(text) if console.options.ascii_only else text, file=console.file, flush=True)


class Screen:
    def __init__(self, stderr: bool = False) -> None:
        self.console = make_console(stderr)
        self.interactive = (
            sys.stdin.isatty() and self.console.file.isatty() and not self.console.is_dumb_terminal
        )
        if not self.interactive:
            self.console.size = _PLAIN_SIZE
        self._live = Live(console=self.console, screen=True, auto_refresh=False)
        self._unprinted: RenderableType | None = None
        self._keys: deque[str] = deque()
        self._words: deque[str] = deque()  # the rest of a typed line
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if self.interactive:
            with lazy.importing():  # slow, and a report needs no keyboard
                from catan.terminal.keyboard import Keyboard

            self._keyboard = self._stack.enter_context(Keyboard())
            self._stack.enter_context(self._live)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def show(self, frame: RenderableType) -> None:
        """Plain output gets only the frames that wait for an answer."""
        if self.interactive:
            self._live.update(frame, refresh=not self._keys)
        self._unprinted = frame

    def show_text(self, text: str) -> None:
        """Show one long word for copying: the terminal wraps it, so that no line breaks get in."""
        if not self.interactive:
            print(text, file=self.console.file)
            return
        self.console.clear()
        self.console.file.write(f"{text}\n\nCopy the position's text, then press any key.")
        self.console.file.flush()
        while not self._keys:
            self._keys.extend(self._keyboard.read(_RESIZE_CHECK))
        self._keys.popleft()

    def key(self) -> str:
        """Wait for a key. Raises EOFError when there will be no more."""
        while not self._keys:
            if self.interactive:
                self._wait(_RESIZE_CHECK)
            else:
                self._read_word()
        return self._keys.popleft()

    def text(self) -> str:
        """Without a keyboard: the rest of the typed line, or else the next one."""
        words = self._words or self._read_line()
        text = " ".join(words)
        self._words.clear()
        return text

    def poll(self, seconds: float) -> str | None:
        """A key pressed within `seconds`. Plain output never waits."""
        if not self.interactive:
            return None
        deadline = time.monotonic() + seconds
        while not self._keys:
            self._wait(min(max(deadline - time.monotonic(), 0), _RESIZE_CHECK))
            if time.monotonic() >= deadline:
                break
        return self._keys.popleft() if self._keys else None

    def _wait(self, seconds: float) -> None:
        size = self.console.size
        self._keys.extend(self._keyboard.read(seconds))
        if self.console.size != size:
            self._live.refresh()

    def _read_line(self) -> list[str]:
        if self._unprinted is not None:
            print_plain(self.console, self._unprinted)
            self._unprinted = None
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        return line.split()

    def _read_word(self) -> None:
        if not self._words:
            self._words.extend(self._read_line() or ["enter"])
        word = self._words.popleft()
        if word in ("enter", "escape"):
            self._keys.append(word)
        elif word.isdigit():
            self._keys.extend([*word, "enter"])
        else:  # "undo" is u, and must not go on to press n, d and o
            self._keys.append(word[0].lower())
