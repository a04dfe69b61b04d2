"""The games folder as the board's "My games". A game's key is the name of its file."""

from datetime import datetime
from functools import lru_cache
from pathlib import Path

from catan.analysis import Reason, Record, format_record, read_record
from catan.analysis.records.folders import games_folder
from catan.analysis.records.game_file import GameFile, Stamp, stamp_of
from catan.analysis.records.record import turn_number
from catan.analysis.records.sources import logged_games, open_game
from catan.analysis.records.words import listed, turn_words
from catan.web.transcripts import Game, read_transcript, record_of
from search.support.cli import explain
from search.web.library import Entry


class GameSlot:
    def __init__(self, path: Path | None = None) -> None:
        self._file = GameFile(path)

    @property
    def key(self) -> str | None:
        return self._file.path.name if self._file.path else None

    @property
    def is_current(self) -> bool:
        return self._file.is_ours

    def store(self, transcript: Game) -> None:
        self._file.write(format_record(record_of(transcript)))


class GamesLibrary:
    def keys(self) -> list[str]:
        return [path.name for path in logged_games()]

    def entry(self, key: str) -> Entry:
        path = _path(key)
        return _entry(path, stamp_of(path))

    def find(self, data: bytes) -> str | None:
        alike = (path for path in logged_games() if path.stat().st_size == len(data))
        return next((path.name for path in alike if path.read_bytes() == data), None)

    def open(self, key: str) -> tuple[Game, GameSlot]:
        slot = GameSlot(_path(key))
        return _read(_path(key)), slot

    def new_slot(self) -> GameSlot:
        return GameSlot()

    def delete(self, key: str) -> None:
        _path(key).unlink(missing_ok=True)


def _path(key: str) -> Path:
    path = games_folder() / key
    if path.name != key or path.suffix != ".jsonl":
        raise ValueError(f"there is no game {key!r:.60} in My games")
    return path


def _read(path: Path) -> Game:
    return read_transcript(lambda: open_game(path, read_record))


@lru_cache(maxsize=10_000)
def _entry(path: Path, stamp: Stamp | None) -> Entry:
    date = datetime.fromtimestamp(stamp[-1] / 1e9 if stamp else 0).astimezone().isoformat()
    try:
        game = _read(path)
    except (ValueError, OSError) as error:
        return Entry(path.name, date, result=explain(error) or "")
    level = game.setup.opponent if game.setup else None
    date = game.about.get("started", date)
    return Entry(path.name, date, game.names, level, _result(game), bool(game.ending))


def _result(game: Game) -> str:
    record = game.source
    assert isinstance(record, Record)
    end, winner = record.states()[-1], record.winner
    if winner is None:
        return f"Unfinished, {turn_words(turn_number(end))}"
    seat = winner if game.own is None else game.own
    verb = f"{game.names[seat]} won" if game.own is None else "Won" if seat == winner else "Lost"
    if record.ending is not None and record.ending.reason is Reason.FORFEIT:
        return f"{verb} by forfeit"
    others = [end.points(other) for other in range(end.rules.seats) if other != seat]
    return f"{verb} {end.points(seat)} to {listed(sorted(others, reverse=True))}"
