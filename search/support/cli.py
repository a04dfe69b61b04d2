"""What every command shares. Only the standard library is imported, so --help answers at once."""

import argparse
import errno
import io
import math
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import NoReturn

BAD_INPUT = 2
INTERRUPTED = 130  # as shells report SIGINT
BROKEN_PIPE = 141  # and SIGPIPE

PROGRAM_NAMES: dict[str, str] = {}  # by module, where an installed command has started it
EXTRAS = {
    "torch": "train",
    "tensorboard": "train",
    "matplotlib": "train",
    "psutil": "train",
    "ray": "ray",
    "onnx": "onnx",
    "onnxruntime": "onnx",
    "gymnasium": "gym",
    "pettingzoo": "gym",
}


class Parser(argparse.ArgumentParser):
    """The parser of `python -m <module>`. Each example is (arguments, what they do)."""

    def __init__(
        self, module: str, description: str, examples: Sequence[tuple[str, str]] = ()
    ) -> None:
        prog = PROGRAM_NAMES.get(module, f"python -m {module}")
        lines = [f"  {prog} {words}".rstrip() + f"\n      {job}" for words, job in examples]
        super().__init__(
            prog=prog,
            description=description,
            epilog="\n".join(["examples:", *lines]) if lines else None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # a new flag must not break a script that abbreviated an old one
        )

    def add_seed(self) -> None:
        self.add_argument("--seed", type=whole(0), metavar="N", help="make the run repeatable")

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help="print the result as JSON")

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"error: {message} (see {self.prog} --help)\n")


def whole(low: int, high: int = 2**63 - 1) -> Callable[[str], int]:
    """An argument type: a whole number from `low` to `high`."""

    def convert(text: str) -> int:
        try:
            value = int(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number") from None
        if not low <= value <= high:
            bound = f"at least {low}" if value < low else f"at most {high}"
            raise argparse.ArgumentTypeError(f"must be {bound}, not {value}")
        return value

    return convert


def positive(text: str) -> float:
    """An argument type: a finite number above zero."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"must be a number above 0, not {text!r}")
    return value


def note(message: str) -> None:
    """Tell the person something that is not the result."""
    print(message, file=sys.stderr, flush=True)


def explain(error: BaseException) -> str | None:
    """One line for an error that the user can mend; None for one that is a bug."""
    if isinstance(error, ModuleNotFoundError):
        extra = EXTRAS.get((error.name or "").partition(".")[0])
        return extra and f'this needs {error.name}: pip install "catan-nexus[{extra}]"'
    if isinstance(error, OSError) and error.strerror:
        # Windows has several wordings for a missing file, by the call that missed it.
        is_missing = getattr(error, "winerror", None) and error.errno == errno.ENOENT
        cause = os.strerror(errno.ENOENT) if is_missing else error.strerror
        return f"{error.filename}: {cause}" if error.filename else cause
    return str(error) if isinstance(error, OSError | ValueError) else None


def run(main: Callable[[], int | None]) -> NoReturn:
    """Run a command and exit with what it returns.

    ValueError, OSError and a missing extra exit 2 with one message; NEXUS_DEBUG=1 shows their
    traceback instead. Warnings take one line each. Ctrl-C and a closed pipe end it quietly.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # for consoles that lack a glyph
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        note("interrupted")
        status = INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            # Python flushes again as it exits, and would complain a second time.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(BROKEN_PIPE)
        message = explain(error)
        if message is None or os.environ.get("NEXUS_DEBUG") == "1":
            raise
        note(f"error: {message}")
        status = BAD_INPUT
    sys.exit(status or 0)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls one an invalid argument, like much else, so there the output is tried."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    if is_invalid and sys.platform == "win32":
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)
