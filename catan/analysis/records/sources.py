"""Opening what a command was given: a game file, a position's text, or a folder of games."""

import os
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from catan.analysis.records.folders import games_folder
from catan.analysis.records.found import Found
from catan.analysis.records.links import file_in
from catan.analysis.records.locks import is_withheld
from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.words import safe_text
from catan.engine import IllegalMove
from catan.engine.position_text import is_position_text, parse_position
from search.support import reading

Loader = Callable[[reading.Data], Record | Sequence[Found]]  # of one game, or of any number

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".har", ".gz")
_NUMBERED = re.compile(r"(.+)#(\d{1,9})", re.DOTALL)
_LINK = re.compile(r"\s*(https?://|(www\.)?colonist\.io/)", re.IGNORECASE)


def games_in(data: reading.Data, load: Loader) -> list[Found]:
    """All the games in a file's content, or in a link. A fault of the whole file raises."""
    if isinstance(data, bytes):
        data = file_in(data) or data
    with warnings.catch_warnings(record=True, action="always") as caught:
        loaded = load(data)
    notes = tuple(str(w.message) for w in caught or () if w.category is RecordWarning)
    return [Found(loaded, notes)] if isinstance(loaded, Record) else list(loaded)


def open_games(source: str | Path, load: Loader) -> list[Found]:
    """The games of a path, a position's text, or - for standard input. Messages name the file.

    Of a file with several games, PATH#2 is the second.
    """
    is_text = isinstance(source, str) and source != "-" and not os.path.exists(source)
    if is_text and is_position_text(str(source)):
        return [Found(Record(parse_position(str(source))))]
    if is_text and _LINK.match(str(source)):  # for a link that is not ours, `load` says what to do
        return games_in(str(source).encode(errors="replace"), load)
    path, number = split_number(source)
    name = "standard input" if source == "-" else safe_text(str(path), 200)
    try:
        if source == "-":
            games = games_in(sys.stdin.buffer, load)
        elif is_withheld(Path(path)):
            raise ValueError("this game is still being recorded, and opens when it has ended")
        else:
            with reading.open_bytes(path) as file:
                games = games_in(file, load)
    except ValueError as error:
        raise _named(name, error) from None
    if number is not None and not 1 <= number <= len(games):
        raise ValueError(f"{name} has no game {number}: they count from 1 to {len(games)}")
    return [
        _with_name(f"{name}#{n}" if len(games) > 1 else name, game)
        for n, game in enumerate(games, 1)
        if number in (None, n)
    ]


def open_game(source: str | Path, load: Loader) -> Record:
    """As open_games(), where only one game will do."""
    first, *others = games = open_games(source, load)
    if others:
        name = safe_text(str(source), 200)
        listing = "".join(f"\n  {name}#{n}: {game.title}" for n, game in enumerate(games, 1))
        raise ValueError(f"{name} holds {len(games)} games, so name one of them:{listing}")
    return first.open()


def split_number(source: str | Path) -> tuple[str | Path, int | None]:
    """The file of PATH#N and the number. A file that really has such a name is left alone."""
    numbered = _NUMBERED.fullmatch(str(source))
    if numbered and not os.path.exists(source) and os.path.isfile(numbered[1]):
        return numbered[1], int(numbered[2])
    return source, None


def _with_name(name: str, found: Found) -> Found:
    game = found.game if isinstance(found.game, Record) else _named(name, found.game)
    return Found(game, tuple(f"{name}: {note}" for note in found.notes))


def _named(name: str, error: ValueError) -> ValueError:
    kind = IllegalMove if isinstance(error, IllegalMove) else ValueError
    return kind(f"{name}: {safe_text(str(error), 600)}")


def game_files(folder: Path) -> list[Path]:
    """The files in `folder` and below that may be games, by name."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith(".") and path.is_file()
    )


def is_logged(source: str | Path) -> bool:
    """Whether `source` is one of the user's own games."""
    path = Path(source).resolve() if os.path.isfile(source) else Path()
    return path.suffix == ".jsonl" and path.parent == games_folder().resolve()
