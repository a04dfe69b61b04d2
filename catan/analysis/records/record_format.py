"""Records as JSON Lines: a header, then one line for each event. See docs/formats.md."""

import json
import warnings
from dataclasses import asdict, fields
from typing import Any, TypeVar

from catan.analysis.records.record import (
    DEFAULT_NAMES,
    Ending,
    Event,
    Reason,
    Record,
    RecordWarning,
    Resync,
    actor,
    state_after,
)
from catan.analysis.records.words import move_words
from catan.engine import Board, Card, IllegalMove, Kind, Move, Position, Resource, Rules, State
from catan.engine.position_text import format_position, is_position_text, parse_position
from catan.engine.terms import NOTHING, Counts, check_int
from search.support import json_text, reading, versions

FORMAT = "catan-nexus-record"
VERSION = 1
MAX_BYTES = 16 << 20
MAX_EVENTS = 100_000

_VALUE_KEYS = {
    Kind.MONOPOLY: "resource",
    Kind.STEAL: "resource",
    Kind.DRAW: "card",
    Kind.ROBBER: "hex",
    Kind.SETTLEMENT: "corner",
    Kind.CITY: "corner",
    Kind.ROAD: "edge",
    Kind.DICE: "total",
}
_COUNT_KEYS = {
    Kind.YEAR_OF_PLENTY: ("take",),
    Kind.DISCARD: ("give",),
    Kind.TRADE: ("give", "take"),
    Kind.PLAYER_TRADE: ("give", "take"),
    Kind.REVEAL: ("take",),
}
_RESOURCES = {kind.name.lower(): kind for kind in Resource}
_CARDS = {card.name.lower(): card for card in Card}
_GENERIC_PORT, _DESERT, _UNKNOWN = "3:1", "desert", "unknown"

Json = dict[str, Any]
T = TypeVar("T")


def header_line(record: Record) -> str:
    header: Json = {"format": FORMAT, "version": VERSION, "players": record.names}
    board, rules = record.start.board, record.start.rules
    if State.from_position(record.start) == State(board, rules):
        header["rules"] = asdict(rules)
        header["board"] = {
            "hexes": [
                _DESERT if kind is None else f"{number} {kind.name.lower()}"
                for kind, number in zip(board.terrain, board.numbers, strict=True)
            ],
            "ports": [_GENERIC_PORT if kind is None else kind.name.lower() for kind in board.ports],
        }
    else:
        header["position"] = format_position(record.start)
    return _line(header | {"info": dict(record.info)})


def event_line(state: State, event: Event) -> str:
    """The line for `event`, which happens in `state`."""
    if isinstance(event, Resync):
        return _line({"resync": format_position(event.position)})
    entry: Json = {"seat": actor(state, event), "move": event.kind.value}
    names = list(_CARDS if event.kind in (Kind.DRAW, Kind.REVEAL) else _RESOURCES)
    if key := _VALUE_KEYS.get(event.kind):
        named = key in ("resource", "card")
        entry[key] = (
            _UNKNOWN if event.value is None else names[event.value] if named else event.value
        )
    for key in _COUNT_KEYS.get(event.kind, ()):
        entry[key] = {name: n for name, n in zip(names, getattr(event, key), strict=True) if n}
    return _line(entry)


def ending_line(ending: Ending) -> str:
    return _line({"end": ending.reason.value, "winner": ending.winner})


def format_record(record: Record) -> str:
    events = map(event_line, record.states(), record.events)
    ending = ending_line(record.ending) if record.ending else ""
    return "".join([header_line(record), *events, ending])


def is_record(text: str) -> bool:
    """Whether `text` is meant as one of our records or positions, valid or not."""
    return f'"{FORMAT}"' in text[:100_000] or is_position_text(text)


def read_record(data: bytes) -> Record:
    """The game in the bytes of a record, or of a position's text.

    A move that breaks the rules raises IllegalMove, and any other fault ValueError; both name the
    line. A record that was cut off opens up to its last whole line, with a RecordWarning.
    """
    text = reading.decode(data, MAX_BYTES)
    if is_position_text(text):
        return Record(parse_position(text))
    found = json_text.json_values(text, max_values=MAX_EVENTS)
    entries, cut_off = found.entries(), found.cut_off
    if not entries:
        raise ValueError("the file stops inside its header" if cut_off else "the file is empty")
    if len(entries) > MAX_EVENTS:
        raise ValueError(f"a record has at most {MAX_EVENTS:,} entries")
    events: list[Event] = []
    ending, (place, header) = None, entries[0]
    try:
        start, names, info = _read_header(header)
        state = State.from_position(start)
        for place, entry in entries[1:]:  # noqa: B007
            if not isinstance(entry, dict) or not entry.keys() & {"move", "resync", "end"}:
                joined = isinstance(entry, dict) and entry.get("format") == FORMAT
                raise ValueError(
                    "a second game starts here: keep one game in a file"
                    if joined
                    else 'expected an object with "move", "resync" or "end"'
                )
            if ending is not None:
                raise ValueError("the record goes on after its ending")
            if "move" in entry or "resync" in entry:
                event, state = _play(state, entry)
                events.append(event)
            else:
                ending = _read_ending(state, entry)
    except ValueError as error:
        kind = IllegalMove if isinstance(error, IllegalMove) else ValueError
        raise kind(f"{place}: {str(error)[:400]}") from None
    if cut_off:
        message = f"the record is cut off in line {cut_off}: opened its first {len(events)} moves"
        warnings.warn(message, RecordWarning, stacklevel=2)
    if ending is None and state.winner is not None:
        ending = Ending(Reason.WIN, state.winner)
    return Record(start, names, tuple(events), ending, info)


def _line(entry: Json) -> str:
    # A lone surrogate in a name cannot be stored as UTF-8, but its JSON escape can.
    return json.dumps(entry, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def _field(entry: Json, key: str, kind: type[T]) -> T:
    if key not in entry:
        raise ValueError(f'"{key}" is missing')
    value = entry[key]
    if not isinstance(value, kind):
        wanted = {dict: "an object", list: "a list", str: "text", int: "a whole number"}[kind]
        raise ValueError(f'"{key}" must be {wanted}, not {value!r:.40}')
    return value


def _choice(what: str, word: object, choices: dict[str, T]) -> T:
    if not isinstance(word, str) or word not in choices:
        raise ValueError(f"{word!r:.40} is not {what} ({', '.join(choices)})")
    return choices[word]


def _read_header(header: object) -> tuple[Position, tuple[str, str], dict[str, str]]:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError(f'this is not a game record: it lacks "format": "{FORMAT}"')
    versions.check_version("record", _field(header, "version", int), VERSION)
    names = _field(header, "players", list) if "players" in header else DEFAULT_NAMES
    if len(names) != 2:
        raise ValueError(f"this game has {len(names)} players, and only two are supported")
    if not all(isinstance(name, str) for name in names):
        raise ValueError('"players" must be two names')
    if "position" in header:
        start = parse_position(_field(header, "position", str))
    else:
        rules = _field(header, "rules", dict)
        if missing := [f.name for f in fields(Rules) if f.name not in rules]:
            raise ValueError(f'the rules lack "{missing[0]}"')
        known = Rules(**{f.name: rules[f.name] for f in fields(Rules)})
        start = State(_read_board(_field(header, "board", dict)), known).position()
    info = _field(header, "info", dict) if "info" in header else {}
    return start, (names[0], names[1]), {k: v for k, v in info.items() if isinstance(v, str)}


def _read_board(board: Json) -> Board:
    terrain, numbers = [], []
    for tile in _field(board, "hexes", list):
        number, _, kind = str(tile).partition(" ")
        if tile != _DESERT and not (number.isdecimal() and len(number) < 3 and kind in _RESOURCES):
            raise ValueError(f'a hex must be like "6 ore", or "{_DESERT}", not {tile!r:.40}')
        terrain.append(_RESOURCES.get(kind))
        numbers.append(0 if tile == _DESERT else int(number))
    kinds: dict[str, Resource | None] = {_GENERIC_PORT: None, **_RESOURCES}
    ports = tuple(_choice("a port", port, kinds) for port in _field(board, "ports", list))
    return Board(tuple(terrain), tuple(numbers), ports)


def _read_move(entry: Json) -> Move:
    kind = _choice("a move", entry["move"], {kind.value: kind for kind in Kind})
    what = "a card" if kind in (Kind.DRAW, Kind.REVEAL) else "a resource"
    names: dict[str, int] = {**_CARDS} if what == "a card" else {**_RESOURCES}
    key, value = _VALUE_KEYS.get(kind), None
    if key in ("resource", "card"):
        word = _field(entry, key, str)
        value = None if (key, word) == ("card", _UNKNOWN) else _choice(what, word, names)
    elif key:
        value = _field(entry, key, int)
    counts: dict[str, Counts] = {"give": NOTHING, "take": NOTHING}
    for key in _COUNT_KEYS.get(kind, ()):
        given = {_choice(what, word, names): n for word, n in _field(entry, key, dict).items()}
        counts[key] = tuple(given.get(item, 0) for item in names.values())
    seat = _field(entry, "seat", int) if kind in (Kind.DISCARD, Kind.REVEAL) else None
    return Move(kind, value, counts["give"], counts["take"], seat)


def _play(state: State, entry: Json) -> tuple[Event, State]:
    if "move" not in entry:
        resync = Resync(parse_position(_field(entry, "resync", str)))
        return resync, state_after(state, resync)
    move = _read_move(entry)
    seat = entry.get("seat", actor(state, move))
    check_int("the seat", seat, 0, 1)
    try:
        after = state_after(state, move)
        if seat != actor(state, move):
            raise IllegalMove(f"it is seat {state.turn}'s turn, not seat {seat}'s")
    except IllegalMove as error:
        raise IllegalMove(f"illegal move ({move_words(state.board, move)}): {error}") from None
    return move, after


def _read_ending(state: State, entry: Json) -> Ending:
    reason = _choice("an ending", entry["end"], {reason.value: reason for reason in Reason})
    ending = Ending(reason, entry.get("winner"))
    if state.winner is not None and ending.winner not in (None, state.winner):
        raise IllegalMove(f"the record gives the win to seat {ending.winner}, which lost")
    if state.winner is not None:
        return Ending(Reason.WIN, state.winner)
    if reason is Reason.WIN:
        seat = ending.winner or 0
        if state.points(seat) + state.holdings(seat).unknown_cards < state.rules.points:
            raise IllegalMove(f"seat {seat} cannot have won with {state.points(seat)} points")
    return ending
