"""One event as one line of a record. See docs/formats.md."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from catan.analysis.records.record import Event, Resync, actor, state_after
from catan.analysis.records.words import move_words
from catan.engine import Card, IllegalMove, Kind, Move, Phase, Resource, State
from catan.engine.position_text import format_position, parse_position
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING, Counts, check_counts, check_int

_VALUE_KEYS = {
    Kind.MONOPOLY: "resource",
    Kind.STEAL: "resource",
    Kind.DRAW: "card",
    Kind.ROBBER: "hex",
    Kind.SETTLEMENT: "corner",
    Kind.CITY: "corner",
    Kind.ROAD: "edge",
    Kind.DICE: "total",
    Kind.VICTIM: "victim",
}
_COUNT_KEYS = {
    Kind.YEAR_OF_PLENTY: ("take",),
    Kind.DISCARD: ("give",),
    Kind.TRADE: ("give", "take"),
    Kind.PLAYER_TRADE: ("give", "take"),
    Kind.REVEAL: ("take",),
    Kind.OFFER: ("give", "take"),
}
_ANSWERS = (Kind.ACCEPT, Kind.DECLINE)  # both are written as "answer"
_MOVES = {kind.value: kind for kind in Kind if kind not in _ANSWERS}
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
    if event.kind is Kind.DISCARD and event.value:
        entry["give"][_UNKNOWN] = event.value
    return json_line(entry | _other_seats(state, event))


def _other_seats(state: State, move: Move) -> Json:
    """What a line says of the other seats, where that does not go without saying."""
    if move.kind in _ANSWERS:
        return {"move": "answer", "to": state.turn, "accept": move.kind is Kind.ACCEPT}
    if move.kind is Kind.OFFER and move.seat != state.turn:
        return {"to": state.turn}
    if move.kind is Kind.PLAYER_TRADE and move.value is not None:
        return {"partner": move.value}
    if move.kind is Kind.STEAL and (victim := state.position().victim) is not None:
        return {"victim": victim}
    if move.kind is Kind.MONOPOLY and (any(move.take) or _is_haul_hidden(state, move.value or 0)):
        after = state.after(move)
        lost = [state.hand_size(seat) - after.hand_size(seat) for seat in range(state.rules.seats)]
        return {"from": [max(0, cards) for cards in lost]}
    return {}


def _is_haul_hidden(state: State, resource: int) -> bool:
    hands = map(state.hand_odds, range(state.rules.seats))
    return any(len({hand[resource] for hand in odds}) > 1 for odds in hands)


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


def _read_move(state: State, entry: Json) -> Move:
    if entry["move"] == "answer":
        return _read_answer(state, entry)
    kind = choice("a move", entry["move"], _MOVES)
    what = "a card" if kind in (Kind.DRAW, Kind.REVEAL) else "a resource"
    names: dict[str, int] = {**_CARDS} if what == "a card" else {**RESOURCES}
    key, value = _VALUE_KEYS.get(kind), None
    if key in ("resource", "card"):
        word = field(entry, key, str)
        if (kind, word, state.rules.seats) == (Kind.STEAL, _UNKNOWN, 2):
            raise ValueError("in a game of two, both players see the stolen card: name it")
        value = (
            None if word == _UNKNOWN and kind is not Kind.MONOPOLY else choice(what, word, names)
        )
    elif key:
        value = field(entry, key, int)
    elif kind is Kind.PLAYER_TRADE and state.rules.seats > 2:
        value = field(entry, "partner", int)
    elif kind is Kind.DISCARD:
        seen = {**field(entry, "give", dict)}
        value, entry = seen.pop(_UNKNOWN, 0) or None, entry | {"give": seen}
    counts: dict[str, Counts] = {"give": NOTHING, "take": NOTHING}
    for key in _COUNT_KEYS.get(kind, ()):
        counts[key] = _read_counts(entry, key, what, names)
    if kind is Kind.MONOPOLY:
        counts["take"] = _read_haul(state, entry, value or 0)
    seat = field(entry, "seat", int) if kind in (Kind.DISCARD, Kind.REVEAL, Kind.OFFER) else None
    return Move(kind, value, counts["give"], counts["take"], seat)


def _read_answer(state: State, entry: Json) -> Move:
    seat, to = field(entry, "seat", int), field(entry, "to", int)
    if to == state.turn:
        return Move(Kind.ACCEPT if entry["accept"] else Kind.DECLINE, seat=seat)
    offer = state.holdings(to).offer
    if offer is None or seat == state.turn:
        raise IllegalMove(f"seat {to} has no open offer for seat {seat} to answer")
    return Move(Kind.OFFER, None, *offer, seat)  # a yes to a counter-offer joins in it


def _read_haul(state: State, entry: Json, resource: int) -> Counts:
    """How many of a Monopoly's resource each seat held."""
    if "from" not in entry:
        if _is_haul_hidden(state, resource):
            raise ValueError(
                'after cards that were not seen, a monopoly needs "from": how many cards each '
                "seat gave"
            )
        return NOTHING
    counts = [check_int('each count in "from"', n, 0, 19) for n in field(entry, "from", list)]
    if len(counts) != state.rules.seats or counts[state.turn]:
        raise ValueError('"from" must have a count for each seat, and 0 for the one that plays')
    counts[state.turn] = max(0, CARDS_PER_RESOURCE - state.bank[resource] - sum(counts))
    return (*counts, *NOTHING[len(counts) :])


def implied(state: State, entry: Json) -> Move | None:
    """The move that goes without saying before `entry`."""
    kind = entry.get("move")
    if state.phase is Phase.VICTIM and kind == "steal":
        return Move(Kind.VICTIM, field(entry, "victim", int))
    if state.phase not in (Phase.ANSWER, Phase.PARTNER) or kind in (None, "withdraw", "reveal"):
        return None
    if kind == "answer" or (kind == "offer" and entry.get("seat") != state.turn):
        return None
    if kind == "player_trade":
        trade = _read_move(state, entry)
        _check_other_seat(state, entry, "partner", state.turn)
        if state.holdings(entry["partner"]).offer == (trade.take, trade.give):
            return None
    return Move(Kind.WITHDRAW)


def play(state: State, entry: Json) -> tuple[Event, State]:
    """The event in `entry`, and the state that it leads to."""
    if "move" not in entry:
        resync = Resync(parse_position(field(entry, "resync", str)))
        return resync, state_after(state, resync)
    move = _read_move(state, entry)
    seat = entry.get("seat", actor(state, move))
    check_int("the seat", seat, 0, state.rules.seats - 1)
    if (other := _OTHER_SEAT_KEYS.get(move.kind, "")) and other in entry:
        _check_other_seat(state, entry, other, seat)
        if other == "victim" and (victim := state.position().victim) not in (None, entry[other]):
            raise IllegalMove(f"it is seat {victim} that is robbed, not seat {entry[other]}")
    try:
        after = state_after(state, move)
        if seat != actor(state, move):
            raise IllegalMove(f"it is seat {state.turn}'s turn, not seat {seat}'s")
    except IllegalMove as error:
        raise IllegalMove(f"illegal move ({move_words(state.board, move)}): {error}") from None
    return move, after


def changes_nothing(state: State, entry: Json) -> bool:
    """Whether `entry` is an offer or an answer that changes nothing. A malformed one raises.

    With two seats all are. With more, only the replies to a counter-offer that commit nobody.
    """
    if entry.get("move") not in ("offer", "answer"):
        return False
    seat = field(entry, "seat", int)
    check_int("the seat", seat, 0, state.rules.seats - 1)
    if entry["move"] == "answer" or "to" in entry:
        _check_other_seat(state, entry, "to", seat)
    if entry["move"] == "answer":
        field(entry, "accept", bool)
    else:
        for key in ("give", "take"):
            check_counts(key, _read_counts(entry, key, "a resource", RESOURCES), CARDS_PER_RESOURCE)
    if state.rules.seats == 2:
        return True
    to_counter = entry["move"] == "answer" and entry["to"] != state.turn
    return to_counter and (seat == state.turn or not entry["accept"])


def _read_counts(entry: Json, key: str, what: str, names: Mapping[str, int]) -> Counts:
    given = {choice(what, word, names): n for word, n in field(entry, key, dict).items()}
    return tuple(given.get(item, 0) for item in names.values())


def _check_other_seat(state: State, entry: Json, key: str, seat: int) -> None:
    check_int(f'"{key}"', field(entry, key, int), 0, state.rules.seats - 1)
    if entry[key] == seat:
        raise ValueError(f'"{key}" must be a seat other than {seat}')
