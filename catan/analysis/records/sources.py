"""Opening what a command was given: a game file, a position's text, or a folder of games."""

import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from catan.analysis.records.folders import games_folder
from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.words import safe_text
from catan.engine import IllegalMove
from catan.engine.position_text import is_position_text, parse_position
from search.support import reading

Loader = Callable[[reading.Data], Record]

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".har", ".gz")


def open_game(source: str | Path, load: Loader) -> Record:
    """`source` is a path, a position's text, or - for standard input. Faults name the file."""
    if isinstance(source, str) and is_position_text(source) and not os.path.exists(source):
        return Record(parse_position(source))
    name = "standard input" if source == "-" else safe_text(str(source), 200)
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            if source == "-":
                record = load(sys.stdin.buffer)
            else:
                with reading.open_bytes(source) as file:
                    record = load(file)
    except ValueError as error:
        kind = IllegalMove if isinstance(error, IllegalMove) else ValueError
        raise kind(f"{name}: {safe_text(str(error), 600)}") from None
    for warning in caught or ():
        warnings.warn(f"{name}: {warning.message}", RecordWarning, stacklevel=2)
    return record


def game_files(folder: Path) -> list[Path]:
    """The files in `folder` and below that may be games, by name."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith(".") and path.is_file()
    )


def logged_games() -> list[Path]:
    """The user's own games, newest first."""
    found = games_folder().glob("*.jsonl")
    return sorted(found, key=lambda path: (path.stat().st_mtime_ns, path.name), reverse=True)


def is_logged(source: str | Path) -> bool:
    """Whether `source` is one of the user's own games."""
    path = Path(source).resolve() if os.path.isfile(source) else Path()
    return path.suffix == ".jsonl" and path.parent == games_folder().resolve()
