"""One event as one line of a record. See docs/formats.md."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from catan.analysis.records.record import Event, Resync, actor, state_after
from catan.analysis.records.words import move_words
from catan.engine import Card, IllegalMove, Kind, Move, Resource, State
from catan.engine.position_text import format_position, parse_position
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING, Counts, check_counts, check_int

SEATS = 2  # that the engine plays; the format holds up to four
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
_OTHER_SEAT_KEYS = {Kind.STEAL: "victim", Kind.PLAYER_TRADE: "partner"}
RESOURCES = {kind.name.lower(): kind for kind in Resource}
_CARDS = {card.name.lower(): card for card in Card}
_UNKNOWN = "unknown"
_TYPES = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    bool: "true or false",
}

Json = dict[str, Any]
T = TypeVar("T")


def event_line(state: State, event: Event) -> str:
    """The line for `event`, which happens in `state`."""
    if isinstance(event, Resync):
        return json_line({"resync": format_position(event.position)})
    entry: Json = {"seat": actor(state, event), "move": event.kind.value}
    names = list(_CARDS if event.kind in (Kind.DRAW, Kind.REVEAL) else RESOURCES)
    if key := _VALUE_KEYS.get(event.kind):
        named = key in ("resource", "card")
        entry[key] = (
            _UNKNOWN if event.value is None else names[event.value] if named else event.value
        )
    for key in _COUNT_KEYS.get(event.kind, ()):
        entry[key] = {name: n for name, n in zip(names, getattr(event, key), strict=True) if n}
    return json_line(entry)


def json_line(entry: Json) -> str:
    # A lone surrogate in a name cannot be stored as UTF-8, but its JSON escape can.
    return json.dumps(entry, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def field(entry: Json, key: str, kind: type[T]) -> T:
    if key not in entry:
        raise ValueError(f'"{key}" is missing')
    value = entry[key]
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" must be {_TYPES[kind]}, not {value!r:.40}')
    return value


def choice(what: str, word: object, choices: Mapping[str, T]) -> T:
    if not isinstance(word, str) or word not in choices:
        raise ValueError(f"{word!r:.40} is not {what} ({', '.join(choices)})")
    return choices[word]


def _read_move(entry: Json) -> Move:
    kind = choice("a move", entry["move"], {kind.value: kind for kind in Kind})
    what = "a card" if kind in (Kind.DRAW, Kind.REVEAL) else "a resource"
    names: dict[str, int] = {**_CARDS} if what == "a card" else {**RESOURCES}
    key, value = _VALUE_KEYS.get(kind), None
    if key in ("resource", "card"):
        word = field(entry, key, str)
        if (kind, word) == (Kind.STEAL, _UNKNOWN):
            raise ValueError("in a game of two, both players see the stolen card: name it")
        value = None if (key, word) == ("card", _UNKNOWN) else choice(what, word, names)
    elif key:
        value = field(entry, key, int)
    counts: dict[str, Counts] = {"give": NOTHING, "take": NOTHING}
    for key in _COUNT_KEYS.get(kind, ()):
        counts[key] = _read_counts(entry, key, what, names)
    seat = field(entry, "seat", int) if kind in (Kind.DISCARD, Kind.REVEAL) else None
    return Move(kind, value, counts["give"], counts["take"], seat)


def play(state: State, entry: Json) -> tuple[Event, State]:
    """The event in `entry`, and the state that it leads to."""
    if "move" not in entry:
        resync = Resync(parse_position(field(entry, "resync", str)))
        return resync, state_after(state, resync)
    move = _read_move(entry)
    seat = entry.get("seat", actor(state, move))
    check_int("the seat", seat, 0, SEATS - 1)
    if (other := _OTHER_SEAT_KEYS.get(move.kind, "")) and other in entry:
        _check_other_seat(entry, other, seat)
    try:
        after = state_after(state, move)
        if seat != actor(state, move):
            raise IllegalMove(f"it is seat {state.turn}'s turn, not seat {seat}'s")
    except IllegalMove as error:
        raise IllegalMove(f"illegal move ({move_words(state.board, move)}): {error}") from None
    return move, after


def is_talk(entry: Json) -> bool:
    """Whether `entry` is an offer or an answer, which moves no card. A malformed one raises."""
    if entry.get("move") not in ("offer", "answer"):
        return False
    seat = field(entry, "seat", int)
    check_int("the seat", seat, 0, SEATS - 1)
    if entry["move"] == "answer" or "to" in entry:
        _check_other_seat(entry, "to", seat)
    if entry["move"] == "answer":
        field(entry, "accept", bool)
    else:
        for key in ("give", "take"):
            check_counts(key, _read_counts(entry, key, "a resource", RESOURCES), CARDS_PER_RESOURCE)
    return True


def _read_counts(entry: Json, key: str, what: str, names: Mapping[str, int]) -> Counts:
    given = {choice(what, word, names): n for word, n in field(entry, key, dict).items()}
    return tuple(given.get(item, 0) for item in names.values())


def _check_other_seat(entry: Json, key: str, seat: int) -> None:
    check_int(f'"{key}"', field(entry, key, int), 0, SEATS - 1)
    if entry[key] == seat:
        raise ValueError(f'"{key}" must be a seat other than {seat}')
