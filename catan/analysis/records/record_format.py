"""Records as JSON Lines: a header, then one line for each event. See docs/formats.md."""

import itertools
from collections.abc import Sequence
from typing import Any

from catan.analysis.records.event_format import (
    RESOURCES,
    Json,
    changes_nothing,
    choice,
    field,
    implied,
    json_line,
    play,
)
from catan.analysis.records.found import MAX_GAMES, Found
from catan.analysis.records.move_tree import MoveTree
from catan.analysis.records.record import (
    SEAT_NAMES,
    Ending,
    Event,
    Reason,
    Record,
    ending_at,
)
from catan.engine import Board, IllegalMove, Position, Resource, Rules, State
from catan.engine.position_text import format_position, is_position_text, parse_position
from catan.engine.terms import MOST_SEATS, check_int, rule_fields
from search.support import json_text, reading, versions

FORMAT = "catan-nexus-record"
VERSION = 2
MAX_BYTES = 16 << 20
MAX_EVENTS = 100_000
MAX_RESYNCS = 2000  # each is far slower to read than a move
MAX_UNSEEN_STEALS = 2000  # each can take 100 kB of memory
MAX_UNFOLDED = 2_000_000  # events of all variations, each counted from the start of the game

_GENERIC_PORT, _DESERT = "3:1", "desert"
_KEYS = ("move", "resync", "end", "variation")  # of which each line after the header has one

Placed = tuple[str, Any]  # a JSON value, after its place in the file


def _header_line(record: Record) -> str:
    header: Json = {"format": FORMAT, "version": VERSION, "seats": len(record.names)}
    header["players"] = record.names
    board, rules = record.start.board, record.start.rules
    if State.from_position(record.start) == State(board, rules):
        header["rules"] = rule_fields(rules)
        header["board"] = {
            "hexes": [
                _DESERT if kind is None else f"{number} {kind.name.lower()}"
                for kind, number in zip(board.terrain, board.numbers, strict=True)
            ],
            "ports": [_GENERIC_PORT if kind is None else kind.name.lower() for kind in board.ports],
        }
    else:
        header["position"] = format_position(record.start)
    return json_line(header | {"info": dict(record.info)})


def ending_line(ending: Ending) -> str:
    return json_line({"end": ending.reason.value, "winner": ending.winner})


def format_record(record: Record, tree: MoveTree | None = None) -> str:
    """The text of `record`, as a file holds it. A `tree` of its start saves work the next time."""
    game, variations = (tree or MoveTree(record.start)).texts(record.events, record.variations)
    ending = ending_line(record.ending) if record.ending else ""
    return _header_line(record) + game + ending + variations


def is_record(text: str) -> bool:
    """Whether `text` is meant as one of our records or positions, valid or not."""
    return f'"{FORMAT}"' in text[:100_000] or is_position_text(text)


def read_record(data: reading.Data) -> Record:
    """The game in `data`, the bytes of a record or of a position's text.

    A move that breaks the rules raises IllegalMove, and any other fault ValueError; both name the
    line. A record that was cut off opens up to its last whole line, with a RecordWarning.
    """
    first, *others = records_in(reading.decode(data, MAX_BYTES))
    record = first.open()
    if others:
        raise ValueError(f"this file holds {1 + len(others)} games, and not one")
    return record


def records_in(text: str) -> list[Found]:
    """The game of a record or a position, or those of several records that were joined."""
    if is_position_text(text) and f'"{FORMAT}"' not in text:  # a record may hold positions too
        return [Found(Record(parse_position(text)))]
    found = json_text.Entries(json_text.checked(text), as_whole=True)
    entries = list(itertools.islice(found, MAX_EVENTS + 1))
    if not entries:
        cause = "stops inside its header" if found.cut_off else "is empty"
        raise ValueError(f"the file {cause}")
    objects = [(at, entry) for at, (_, entry) in enumerate(entries) if isinstance(entry, dict)]
    starts = [0, *(at for at, entry in objects if at and entry.get("format") == FORMAT)]
    unseen = sum(_unseen_cards(entry) for _, entry in objects)
    for what, count, limit in (
        ("entries", len(entries), MAX_EVENTS),
        ('lines of "resync"', sum("resync" in entry for _, entry in objects), MAX_RESYNCS),
        ("steals and discarded cards that were not seen", unseen, MAX_UNSEEN_STEALS),
        ("games", len(starts), MAX_GAMES),
    ):
        if count > limit:
            raise ValueError(f"a record has at most {limit:,} {what}")
    games = [_read_game(entries[start:end]) for start, end in itertools.pairwise(starts)]
    return [*games, _read_game(entries[starts[-1] :], found.cut_off)]


def _unseen_cards(entry: Json) -> int:
    face_down = give.get("unknown") if isinstance(give := entry.get("give"), dict) else None
    discarded = min(max(face_down, 0), 99) if isinstance(face_down, int) else 0
    return discarded + (entry.get("resource") == "unknown")


def _read_game(entries: Sequence[Placed], cut_off: int | None = None) -> Found:
    place, header = entries[0]
    try:
        reader = _Reader(header)
        for place, entry in entries[1:]:  # noqa: B007
            reader.take(entry)
    except ValueError as error:
        kind = IllegalMove if isinstance(error, IllegalMove) else ValueError
        return Found(kind(f"{place}: {str(error)[:400]}"))
    record = reader.record()
    if not cut_off:
        return Found(record)
    opened = f"opened its first {len(record.events)} moves"
    if reader.in_variation:
        opened = "opened the game, and its variations up to there"
    return Found(record, (f"the record is cut off in line {cut_off}: {opened}",))


class _Reader:
    """Takes the entries after the header, one by one."""

    def __init__(self, header: Any) -> None:
        self._start, self._names, self._info = _read_header(header)
        self._state = State.from_position(self._start)
        self._lines: list[list[Event]] = [[]]
        self._ending: Ending | None = None
        # What a variation may follow: after each move of the file, its line, length and state.
        self._forks = [(self._lines[0], 0, self._state)]
        self._unfolded = 0

    @property
    def in_variation(self) -> bool:
        return len(self._lines) > 1

    def take(self, entry: object) -> None:
        if not isinstance(entry, dict) or entry.keys().isdisjoint(_KEYS):
            raise ValueError('expected an object with "move", "resync", "end" or "variation"')
        key = next(key for key in _KEYS if key in entry)
        if key == "variation":
            self._branch(field(field(entry, key, dict), "after", int))
        elif self._ending is not None and not self.in_variation:
            raise ValueError("the record goes on after its ending")
        elif key != "end":
            self._play(entry)
        elif self.in_variation:
            raise ValueError("the game's ending must come before its variations")
        else:
            self._ending = _read_ending(self._state, entry)

    def record(self) -> Record:
        self._end_game()
        game, *others = map(tuple, self._lines)
        return Record(self._start, self._names, game, self._ending, self._info, tuple(others))

    def _play(self, entry: Json) -> None:
        line = self._lines[-1]
        if not changes_nothing(self._state, entry):
            if move := implied(self._state, entry):
                self._state = self._state.after(move)
                line.append(move)
            event, self._state = play(self._state, entry)
            line.append(event)
        self._forks.append((line, len(line), self._state))

    def _branch(self, after: int) -> None:
        check_int('"after", the move that the variation follows,', after, 0, len(self._forks) - 1)
        self._end_game()
        line, length, self._state = self._forks[after]
        self._unfolded += length
        if self._unfolded > MAX_UNFOLDED:
            raise ValueError(f"written out in full, the variations pass {MAX_UNFOLDED:,} moves")
        self._lines.append(line[:length])

    def _end_game(self) -> None:
        if self._ending is None and not self.in_variation:
            self._ending = ending_at(self._state)


def _read_header(header: object) -> tuple[Position, tuple[str, ...], dict[str, str]]:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError(f'this is not a game record: it lacks "format": "{FORMAT}"')
    versions.check_version("record", field(header, "version", int), VERSION)
    names = field(header, "players", list) if "players" in header else None
    seats = 2 if names is None else len(names)
    if header["version"] > 1:
        seats = field(header, "seats", int)
    if names is not None and seats != len(names):
        raise ValueError(f'"seats" is {seats!r:.20}, but "players" has {len(names)} names')
    if not 2 <= seats <= MOST_SEATS:
        raise ValueError(f"this game has {seats!r:.20} players, and only two to four are supported")
    if seats > 2 and header["version"] == 1:
        raise ValueError(f"this game has {seats} players, and version 1 holds only two")
    if not all(isinstance(name, str) for name in names or ()):
        raise ValueError('"players" must be names')
    if "position" in header:
        start = parse_position(field(header, "position", str))
        if start.rules.seats != seats:
            raise ValueError(f"the game has {seats} seats, but its position {start.rules.seats}")
    else:
        rules, keys = field(header, "rules", dict), rule_fields(Rules())
        if missing := [key for key in keys if key not in rules]:
            raise ValueError(f'the rules lack "{missing[0]}"')
        known = Rules(seats=seats, **{key: rules[key] for key in keys})
        start = State(_read_board(field(header, "board", dict)), known).position()
    info = field(header, "info", dict) if "info" in header else {}
    notes = {key: note for key, note in info.items() if isinstance(note, str)}
    return start, tuple(names or SEAT_NAMES[:seats]), notes


def _read_board(board: Json) -> Board:
    terrain, numbers = [], []
    for tile in field(board, "hexes", list):
        number, _, kind = str(tile).partition(" ")
        if tile != _DESERT and not (number.isdecimal() and len(number) < 3 and kind in RESOURCES):
            raise ValueError(f'a hex must be like "6 ore", or "{_DESERT}", not {tile!r:.40}')
        terrain.append(RESOURCES.get(kind))
        numbers.append(0 if tile == _DESERT else int(number))
    kinds: dict[str, Resource | None] = {_GENERIC_PORT: None, **RESOURCES}
    ports = tuple(choice("a port", port, kinds) for port in field(board, "ports", list))
    return Board(tuple(terrain), tuple(numbers), ports)


def _read_ending(state: State, entry: Json) -> Ending:
    reason = choice("an ending", entry["end"], {reason.value: reason for reason in Reason})
    ending = Ending(reason, entry.get("winner"))
    check_int("the winner", ending.winner or 0, 0, state.rules.seats - 1)
    if state.winner is not None and ending.winner not in (None, state.winner):
        raise IllegalMove(f"the record gives the win to seat {ending.winner}, which lost")
    if state.winner is not None:
        return Ending(Reason.WIN, state.winner)
    is_known = not any(state.holdings(seat).unknown_cards for seat in range(state.rules.seats))
    if reason is Reason.DRAW and is_known and not state.is_drawn:
        raise IllegalMove("the record ends in a draw, but a seat can still win")
    if reason is Reason.WIN:
        seat = ending.winner or 0
        if state.points(seat) + state.holdings(seat).unknown_cards < state.rules.points:
            raise IllegalMove(f"seat {seat} cannot have won with {state.points(seat)} points")
    return ending
