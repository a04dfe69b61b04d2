"""Single keys from a terminal, with a time limit."""

import asyncio
import contextlib
import queue
import signal
import sys
import threading
from typing import Self

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

ESCAPE_SECONDS = 0.03  # for the rest of an arrow key, before Escape counts as a key itself
NAMES: dict[str, str | None] = {
    Keys.ControlM: "enter",
    Keys.ControlJ: "enter",
    Keys.ControlH: "backspace",
    "\n": "enter",
    " ": "space",
    Keys.ControlD: None,  # the end of the input
}


class Keyboard:
    """While this is entered, keys arrive without Enter and without echo.

    A raw terminal sends Ctrl-C as a key. So a thread reads the keys, and turns that one back into
    a signal even while the main thread is in a long search.
    """

    def __enter__(self) -> Self:
        self._input = create_input()
        self._keys: queue.SimpleQueue[list[str | None]] = queue.SimpleQueue()
        self._loop, self._stopped = asyncio.new_event_loop(), asyncio.Event()
        self._flush: asyncio.TimerHandle | None = None
        self._raw = self._input.raw_mode()
        self._raw.__enter__()
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=(self._listen(),), daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._loop.call_soon_threadsafe(self._stopped.set)
            self._thread.join()
            self._loop.close()
        finally:
            self._raw.__exit__(None, None, None)

    def read(self, seconds: float) -> list[str]:
        """The keys pressed, as characters or names such as "left"; none if time ran out."""
        keys: list[str | None] = []
        with contextlib.suppress(queue.Empty):
            keys = self._keys.get(timeout=seconds)
        if None in keys:
            raise EOFError
        return list(filter(None, keys))

    async def _listen(self) -> None:
        with self._input.attach(self._on_input):
            await self._stopped.wait()

    def _on_input(self) -> None:
        self._take(self._input.read_keys())
        if self._input.closed:
            self._keys.put([None])
        if self._flush:
            self._flush.cancel()
        self._flush = self._loop.call_later(
            ESCAPE_SECONDS, lambda: self._take(self._input.flush_keys())
        )

    def _take(self, presses: list[KeyPress]) -> None:
        keys: list[str | None] = []
        for press in presses:
            if press.key == Keys.ControlC:
                _interrupt()
            elif press.key == Keys.ControlZ and hasattr(signal, "SIGTSTP"):
                self._suspend()
            elif press.key == Keys.BracketedPaste:  # on Windows, any keys that come together
                keys += [NAMES.get(character, character) for character in press.data]
            else:
                keys.append(NAMES.get(press.key, getattr(press.key, "value", press.key)))
        if presses:
            self._keys.put(keys)

    def _suspend(self) -> None:
        with self._input.cooked_mode():
            signal.raise_signal(signal.SIGTSTP)


def _interrupt() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # aimed at the main thread, so that it also wakes from a wait
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
