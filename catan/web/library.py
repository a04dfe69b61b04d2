"""The games folder as the board's "My games". A game's key is the name of its file."""

import hashlib
import json
from contextlib import suppress
from datetime import datetime
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from catan.analysis import Reason, Record, format_position, read_record
from catan.analysis.records.cache import Cache
from catan.analysis.records.folders import games_folder, logged_games
from catan.analysis.records.game_file import GameFile
from catan.analysis.records.record import Event, Resync, turn_number
from catan.analysis.records.sources import open_game
from catan.analysis.records.words import listed, safe_text, turn_words
from catan.engine import State
from catan.web.storing import text_of
from catan.web.transcripts import Game, read_transcript, record_of
from search.support.cli import explain
from search.web.library import Entry, FileSlot, path_of

GameSlot = FileSlot[State, Event]
_numbers = attrgetter("value", "give", "take", "seat")


class Facts(NamedTuple):
    """All that My games and the progress need of a game, so that its file is read only once."""

    entry: Entry
    own: int | None = None  # the person's seat, if it is known and a move was made
    fingerprint: str = ""


class GamesLibrary:
    def __init__(self) -> None:
        self._cache = Cache("games", 2)

    def keys(self) -> list[str]:
        keys = [path.name for path in logged_games()]
        self._cache.keep_only(keys)
        return keys

    def entry(self, key: str) -> Entry:
        return self.facts(key).entry

    def facts(self, key: str) -> Facts:
        path = _path(key)
        try:
            entry, *rest = self._cache.about(path, _facts)
        except (ValueError, OSError) as error:
            return Facts(Entry(key, _changed(path), result=explain(error) or ""))
        return Facts(Entry(*entry), *rest)

    def record(self, key: str) -> Record:
        return record_of(_read(_path(key)))

    def find(self, data: bytes) -> str | None:
        for path in logged_games():
            with suppress(OSError):
                if path.stat().st_size == len(data) and path.read_bytes() == data:
                    return path.name
        return None

    def twin_of(self, game: Game) -> str | None:
        """It has the same moves, names and seat, and all the variations of `game`."""
        wanted = (game.own, fingerprint(record_of(game))) if game.moves else None
        for key in self.keys() if wanted else ():
            if self.facts(key)[1:] == wanted:
                with suppress(ValueError, OSError):
                    kept, _ = self.open(key)
                    has_all = {*map(tuple, game.variations)} <= {*map(tuple, kept.variations)}
                    if has_all and tuple(kept.names) == tuple(game.names):
                        return key
        return None

    def open(self, key: str) -> tuple[Game, GameSlot]:
        slot = GameSlot(GameFile(_path(key)), text_of)
        return _read(_path(key)), slot

    def new_slot(self) -> GameSlot:
        return GameSlot(GameFile(), text_of)

    def delete(self, key: str) -> None:
        _path(key).unlink(missing_ok=True)


def _path(key: str) -> Path:
    return path_of(key, games_folder())


def _read(path: Path) -> Game:
    return read_transcript(lambda: open_game(path, read_record))


def fingerprint(record: Record) -> str:
    """The same for two records that would get the same review."""
    events = [
        format_position(e.position) if isinstance(e, Resync) else (e.kind.value, *_numbers(e))
        for e in record.events
    ]
    notes = [record.info.get(key) for key in ("started", "played_from")]
    game = format_position(record.start), events, notes, record.winner
    return hashlib.sha256(json.dumps(game).encode()).hexdigest()[:32]


def _facts(path: Path) -> Facts:
    game = _read(path)
    record = game.source
    assert isinstance(record, Record)
    level = game.setup.opponent if game.setup else None
    date = safe_text(game.about["started"], 40) if "started" in game.about else _changed(path)
    entry = Entry(path.name, date, game.names, level, _result(game, record), bool(game.ending))
    return Facts(entry, game.own if game.moves else None, fingerprint(record))


def _changed(path: Path) -> str:
    try:
        return datetime.fromtimestamp(path.stat().st_mtime).astimezone().isoformat()
    except (OSError, ValueError, OverflowError):
        return ""


def _result(game: Game, record: Record) -> str:
    end, winner = record.states()[-1], record.winner
    if record.is_drawn:
        return "A draw"
    if winner is None:
        return f"Unfinished, {turn_words(turn_number(end))}"
    seat = winner if game.own is None else game.own
    verb = f"{game.names[seat]} won" if game.own is None else "Won" if seat == winner else "Lost"
    if record.ending is not None and record.ending.reason is Reason.FORFEIT:
        return f"{verb} by forfeit"
    others = [end.points(other) for other in range(end.rules.seats) if other != seat]
    return f"{verb} {end.points(seat)} to {listed(sorted(others, reverse=True))}"
