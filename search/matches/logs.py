"""Game logs: JSON Lines, one whole game to a line. docs/games.md describes the format."""

import contextlib
import json
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from search import games
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.support import json_text, reading, versions

FORMAT = "nexus-game-log"
VERSION = 1


class BrokenRules(ValueError):
    """A log that is well formed, but is not a game by the rules."""


class Entry(NamedTuple):
    game: str  # as search.games.load takes it
    players: Sequence[str]  # by seat
    seed: int  # for reset()
    steps: Sequence[int]  # actions and chance outcomes
    value: float | None = None  # for seat 0; None if the game was left unfinished

    def line(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **self._asdict()}) + "\n"

    def start(self, trusted: str | None = None) -> Game:
        """The game before its first step.

        Loading `module:Class` runs code, so the caller must name such a game again as `trusted`.
        """
        if trusted is None and self.game.partition(",")[0].strip().lower() not in games.KNOWN:
            raise ValueError(
                f"this is a log of {self.game[:100]!r}, which is code to import: "
                "if you trust it, name it with --game"
            )
        game = games.load(trusted or self.game)
        if len(self.players) != game.num_seats:
            raise ValueError(f"{game.name} has {game.num_seats} seats, not {len(self.players)}")
        game.reset(self.seed)
        return game

    def positions(self, trusted: str | None = None) -> list[Game]:
        """The game before each step and after the last, checked against the rules and the value."""
        positions = [self.start(trusted)]
        for number, step in enumerate(self.steps, 1):
            positions.append(positions[-1].copy())
            try:
                positions[-1].play(step)
            except ValueError as error:
                raise BrokenRules(f"step {number}: {error}") from None
        if self.value is not None:
            last, moves = positions[-1], sum(game.turn() < CHANCE_TURN for game in positions[:-1])
            if last.turn() != GAME_OVER and moves < last.max_moves:
                raise BrokenRules("the log gives a result, but the game is not over")
            if not math.isclose(self.value, last.value(), abs_tol=1e-4):
                raise BrokenRules(f"the result is {last.value():g}, not {self.value:g} as logged")
        return positions


@contextlib.contextmanager
def writing(path: Path | None) -> Iterator[Callable[[Entry], None]]:
    """A function that writes each game through to a new file, or with no path nowhere."""
    if path is None:
        yield lambda entry: None
        return
    if path.exists():
        raise ValueError(f"{path} exists already: a log is never overwritten")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            yield lambda entry: print(entry.line(), end="", file=file, flush=True)
    finally:
        if path.is_file() and not path.stat().st_size:
            path.unlink()  # so that the mended command can use the same name


def read_log(path: reading.Source) -> list[Entry]:
    text = reading.read_text(path)
    try:
        return parse_log(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def parse_log(text: str) -> list[Entry]:
    """The games of a log. One that is cut off at the end is left out, with a warning."""
    found = json_text.Entries(text)
    entries = []
    for place, row in found:
        try:
            entries.append(_entry(row))
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
    if not entries:
        raise ValueError("there is no whole game in this log")
    if found.cut_off:
        warnings.warn(f"the game on line {found.cut_off} is cut off, and is left out", stacklevel=2)
    return entries


def _entry(row: Any) -> Entry:
    if not isinstance(row, dict) or row.get("format") != FORMAT:
        raise ValueError(f'not a game log, which has "format": "{FORMAT}"')

    def field(key: str, wanted: str, fits: Callable[[Any], bool]) -> Any:
        if not fits(value := row.get(key) if key == "value" else json_text.whole(row.get(key))):
            raise ValueError(f'"{key}" must be {wanted}')
        return value

    def list_of(fits: Callable[[Any], bool]) -> Callable[[Any], bool]:
        return lambda items: isinstance(items, list) and all(map(fits, items))

    versions.check_version("log", json_text.whole(row.get("version")), VERSION)
    return Entry(
        field("game", "a game's name", lambda name: isinstance(name, str)),
        field("players", "a list of names", list_of(lambda name: isinstance(name, str))),
        field("seed", "a whole number", lambda seed: type(seed) is int),
        field("steps", "a list of actions", list_of(lambda n: type(n) is int and 0 <= n < 65536)),
        field(
            "value",
            "null or a number from -1 to 1",
            lambda value: value is None or (type(value) in (int, float) and -1 <= value <= 1),
        ),
    )
