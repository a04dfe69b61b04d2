"""My games for any Game: a game log each, with the key "board" for how it is being played."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from search.support import reading
from search.support.cli import explain
from search.support.folders import user_folder
from search.support.shared_file import SharedFile
from search.web.boards.analyst import Position
from search.web.library import Entry, FileSlot, path_of
from search.web.view import Setup, Transcript, View

Game = Transcript[Position, int]


@dataclasses.dataclass
class Notes:
    setup: Setup | None
    own: int | None
    variations: Sequence[Sequence[int]]
    about: Mapping[str, str]


class LogLibrary:
    """Each `spec` has a folder of its own, since a board opens only its own game."""

    def __init__(self, view: View[Position, int], spec: str) -> None:
        self._view = view
        title = "".join(filter(str.isalnum, view.title.lower()))
        self._name = f"{title}-{hashlib.sha256(spec.encode()).hexdigest()[:8]}"

    def keys(self) -> list[str]:
        found = []
        for path in self._folder().glob("*.jsonl"):
            with suppress(OSError):
                if path.is_file():
                    found.append((path.stat().st_mtime_ns, path.name))
        return [name for _, name in sorted(found, reverse=True)]

    def entry(self, key: str) -> Entry:
        try:
            game, _ = self.open(key)
        except (ValueError, OSError) as error:
            return Entry(key, "", result=explain(error) or "")
        end = reduce(self._view.after, game.moves, game.start)
        level, shares = game.setup and game.setup.opponent, self._view.result(end)
        words = _result(game, shares) if shares else f"Unfinished, move {end.moves + 1}"
        return Entry(key, game.about.get("started", ""), game.names, level, words, bool(shares))

    def find(self, data: bytes) -> str | None:
        return next((key for key in self.keys() if self._path(key).read_bytes() == data), None)

    def twin_of(self, game: Game) -> str | None:
        """A file is stored only once it is played on, and is then another game."""
        return None

    def open(self, key: str) -> tuple[Game, FileSlot[Position, int]]:
        slot = FileSlot(SharedFile(self._folder, self._path(key)), self._text)
        data = reading.read_bytes(self._path(key))
        try:
            game = self._view.load(data)
            notes = _notes(json.loads(reading.decode(data)).get("board"), len(game.names))
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
        return dataclasses.replace(game, **notes), slot

    def new_slot(self) -> FileSlot[Position, int]:
        return FileSlot(SharedFile(self._folder), self._text)

    def delete(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _text(self, game: Game) -> str:
        notes = {field.name: getattr(game, field.name) for field in dataclasses.fields(Notes)}
        notes["setup"] = game.setup and game.setup._asdict()
        return json.dumps(json.loads(self._view.save(game)) | {"board": notes}) + "\n"

    def _folder(self) -> Path:
        return user_folder() / "boards" / self._name

    def _path(self, key: str) -> Path:
        return path_of(key, self._folder())


def _notes(board: object, seats: int) -> dict[str, Any]:
    """A plain log that was put in the folder has none."""
    if board is None:
        return {}
    with suppress(ValidationError):
        notes = TypeAdapter(Notes).validate_python(board)
        setup = notes.setup or Setup()
        if {notes.own, setup.engine, setup.seat} <= {None, *range(seats)}:
            return vars(notes)
    raise ValueError('its "board" does not say how the game was played')


def _result(game: Game, shares: Sequence[float]) -> str:
    winners = [name for name, share in zip(game.names, shares, strict=True) if share == max(shares)]
    return (
        "Finished" if len(shares) == 1 else f"{winners[0]} won" if len(winners) == 1 else "A draw"
    )
