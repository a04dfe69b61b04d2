"""Single keys from a terminal, with a time limit, on Unix and on Windows."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import msvcrt
else:
    import select
    import termios
    import tty

_KEY = re.compile(r"\x1b\[[0-9;]*[~A-Za-z]|\x1bO.|\xe0.|\x00.|.", re.DOTALL)
_NAMES = {
    "up": ("\x1b[A", "\x1bOA", "\xe0H", "\x00H"),
    "down": ("\x1b[B", "\x1bOB", "\xe0P", "\x00P"),
    "right": ("\x1b[C", "\x1bOC", "\xe0M", "\x00M"),
    "left": ("\x1b[D", "\x1bOD", "\xe0K", "\x00K"),
    "home": ("\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~", "\xe0G", "\x00G"),
    "end": ("\x1b[F", "\x1bOF", "\x1b[4~", "\x1b[8~", "\xe0O", "\x00O"),
    "enter": ("\n", "\r"),
    "escape": ("\x1b",),
    "backspace": ("\x7f", "\x08"),
    "space": (" ",),
}
_BY_CODE = {code: name for name, codes in _NAMES.items() for code in codes}


@contextmanager
def single_keys() -> Iterator[None]:
    """Keys arrive without Enter and without echo. Ctrl-C still interrupts."""
    if sys.platform == "win32":
        yield
    else:
        saved = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        try:
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, saved)


def read_keys(seconds: float) -> list[str]:
    """The keys pressed, as characters or names such as "left"; none if time ran out."""
    codes = _KEY.findall(_read(seconds))
    if "\x04" in codes:  # Ctrl-D
        raise EOFError
    return [_BY_CODE.get(code, code) for code in codes]


def _read(seconds: float) -> str:
    text, deadline = "", time.monotonic() + seconds
    if sys.platform == "win32":
        while not msvcrt.kbhit() and time.monotonic() < deadline:
            time.sleep(0.01)
        while msvcrt.kbhit():
            text += msvcrt.getwch()
    else:
        while select.select([sys.stdin], [], [], seconds)[0]:
            data = os.read(sys.stdin.fileno(), 1024)
            if not data:
                raise EOFError
            text += data.decode("ascii", errors="ignore")
            seconds = 0.03 if text.endswith(("\x1b", "\x1b[")) else 0  # the rest of an arrow key
    return text
