"""Places and moves in players' words. Every place on a board has a name of its own."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from catan.analysis.records.record import Reason, Record, turn_number
from catan.engine import Board, Kind, Move, Resource, State
from catan.engine.board import pips
from catan.engine.geometry import (
    CORNER_HEXES,
    CORNER_POINTS,
    EDGE_CORNERS,
    HEX_EDGES,
    HEX_POINTS,
    PORT_CORNERS,
)
from catan.engine.moves import spell_discard
from catan.engine.terms import Counts, name_of, spell

NAME_LIMIT = 24
_COMPASS = (
    "east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east",
)  # fmt: skip
_SIDES = ("north-east", "east", "south-east", "south-west", "west", "north-west")  # as HEX_EDGES
_CARDS = ("knight", "victory point", "monopoly", "road building", "year of plenty")
_SEVERAL = ("knights", "victory points", "monopolies", *_CARDS[3:])
_PLAIN = {
    Kind.ROLL: "roll",
    Kind.END_TURN: "end turn",
    Kind.BUY_CARD: "buy a development card",
    Kind.KNIGHT: "play a knight",
    Kind.ROAD_BUILDING: "play road building",
    Kind.ACCEPT: "accept the offer",
    Kind.DECLINE: "decline the offer",
    Kind.WITHDRAW: "withdraw the offer",
}


def safe_text(text: str, limit: int = NAME_LIMIT) -> str:
    """Text from a file, without control codes or direction overrides, cut to `limit` characters.

    Markup is left alone: hand the result to rich as Text, and escape it for HTML.
    """
    kept = "".join(
        " " if c.isspace() else c
        for c in text[: 8 * limit]
        if c.isspace() or unicodedata.category(c)[0] != "C"
    )
    kept = " ".join(kept.split())
    return (kept if len(kept) <= limit else kept[: limit - 1] + "…") or "?"


def safe_names(names: Sequence[str]) -> tuple[str, ...]:
    """The names made safe, and told apart if some are the same."""
    safe = [*map(safe_text, names)]
    return tuple(f"{n} {seat}" if safe.count(n) > 1 else n for seat, n in enumerate(safe, 1))


def card_words(card: int) -> str:
    return _CARDS[card]


def cards_words(cards: Counts) -> str:
    names = ((n, (_CARDS if n == 1 else _SEVERAL)[card]) for card, n in enumerate(cards) if n)
    return ", ".join(f"{n} {name}" for n, name in names) or "nothing"


def port_words(port: Resource | None) -> str:
    return "3:1 port" if port is None else f"{name_of(port)} port"


def hex_words(board: Board, hex: int) -> str:
    """For example "6 ore"."""
    return _hex_names(board)[hex]


def corner_words(board: Board, corner: int) -> str:
    """For example "6 ore, 9 grain, 3 wool"."""
    return _corner_names(board)[corner]


def edge_words(board: Board, edge: int) -> str:
    """For example "between 6 ore and 9 grain" or "on the west shore of 6 ore"."""
    return _edge_names(board)[edge]


def seat_words(seat: int, names: Sequence[str] = ()) -> str:
    """A seat as the object of a sentence: "Ann", "you", or without names "seat 2"."""
    if seat >= len(names):
        return f"seat {seat}"
    return "you" if names[seat] == "You" else names[seat]


def move_words(board: Board, move: Move, names: Sequence[str] = ()) -> str:
    """`move` with the places of `board` named, as in "settlement on 6 ore, 9 grain, 3 wool".

    With the seats' `names`, which must be safe to show, it says "rob Ann" for "rob seat 2".
    """
    value = move.value or 0
    match move.kind:
        case Kind.SETTLEMENT | Kind.CITY:
            return f"{move.kind} on {corner_words(board, value)}"
        case Kind.ROAD:
            return f"road {edge_words(board, value)}"
        case Kind.ROBBER:
            return f"robber to {hex_words(board, value)}"
        case Kind.MONOPOLY:
            return f"monopoly on {name_of(Resource(value))}"
        case Kind.YEAR_OF_PLENTY:
            return f"year of plenty for {spell(move.take)}"
        case Kind.DISCARD:
            return f"discard {spell_discard(move.give, value)}"
        case Kind.TRADE:
            return f"trade {spell(move.give)} for {spell(move.take)}"
        case Kind.PLAYER_TRADE:
            partner = "the opponent" if move.value is None else seat_words(value, names)
            return f"give {partner} {spell(move.give)} for {spell(move.take)}"
        case Kind.OFFER:
            return f"offer {spell(move.give)} for {spell(move.take)}"
        case Kind.VICTIM:
            return f"rob {seat_words(value, names)}"
        case Kind.DICE:
            return f"rolled {value}"
        case Kind.DRAW:
            return "drew a card" if move.value is None else f"drew {card_words(value)}"
        case Kind.STEAL:
            return "stole a card" if move.value is None else f"stole {name_of(Resource(value))}"
        case Kind.REVEAL:
            return f"showed {cards_words(move.take)}"
    return _PLAIN[move.kind]


def event_words(state: State, move: Move, names: Sequence[str] = ()) -> str:
    """As move_words(), and with what only `state`, the one before the move, can tell.

    That is who was robbed, if there was a choice of seats, and which offer is answered.
    """
    words = move_words(state.board, move, names)
    if move.kind is Kind.STEAL and (victim := state.position().victim) is not None:
        return f"{words} from {seat_words(victim, names)}"
    if move.kind is Kind.OFFER and move.seat != state.turn:
        return f"counter with {spell(move.give)} for {spell(move.take)}"
    if move.kind in (Kind.ACCEPT, Kind.DECLINE) and (offer := state.holdings(state.turn).offer):
        verb = "agree" if move.kind is Kind.ACCEPT else "decline"
        deal = Move(Kind.PLAYER_TRADE, state.turn, give=offer[1], take=offer[0])
        return f"{verb} to {move_words(state.board, deal, names)}"
    return words


def line_words(board: Board, moves: Iterable[Move], names: Sequence[str] = ()) -> str:
    """Without what goes without saying: the roll before its dice, and a closing end of turn."""
    line = joined_discards(moves)
    if len(line) > 1 and line[-1].kind is Kind.END_TURN:
        line = line[:-1]
    told = [move for move, after in pairwise(line) if after.kind is not Kind.DICE]
    return "; ".join(move_words(board, move, names) for move in (*told, *line[-1:]))


def joined_discards(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The search discards card by card; a player thinks of the whole."""
    joined: list[Move] = []
    for move in moves:
        if joined and move.kind is joined[-1].kind is Kind.DISCARD and move.seat == joined[-1].seat:
            last = joined.pop()
            give = tuple(a + b for a, b in zip(last.give, move.give, strict=True))
            face_down = (last.value or 0) + (move.value or 0)
            move = Move(Kind.DISCARD, face_down or None, give, seat=move.seat)
        joined.append(move)
    return tuple(joined)


def turn_words(turn: int) -> str:
    return f"turn {turn}" if turn else "setup"


def result_words(record: Record) -> str:
    """For example "Nexus beat You 15 to 12, in 95 rolls"."""
    names, end, winner = safe_names(record.names), record.states()[-1], record.winner
    if winner is None:
        score = ", ".join(f"{name} {end.points(seat)}" for seat, name in enumerate(names))
        if record.is_drawn:
            return f"A draw, since no seat can reach {end.rules.points} points: {score}."
        return f"Unfinished ({turn_words(turn_number(end))}): {score}."
    forfeit = record.ending is not None and record.ending.reason is Reason.FORFEIT
    losers = [seat for seat in range(len(names)) if seat != winner]
    beaten, theirs = listed([names[s] for s in losers]), listed([end.points(s) for s in losers])
    score = f"{'by forfeit at ' * forfeit}{end.points(winner)} to {theirs}"
    return f"{names[winner]} beat {beaten} {score}, in {record.rolls} rolls."


def listed(items: Sequence[object]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def _tile(board: Board, hex: int) -> str:
    kind = board.terrain[hex]
    return "desert" if kind is None else f"{board.numbers[hex]} {name_of(kind)}"


def _best_first(board: Board, hexes: Iterable[int]) -> list[int]:
    return sorted(hexes, key=lambda h: (-pips(board.numbers[h]), _tile(board, h)))


@lru_cache(maxsize=16)
def _hex_names(board: Board) -> list[str]:
    return _told_apart([_tile(board, h) for h in range(len(HEX_POINTS))], HEX_POINTS)


@lru_cache(maxsize=16)
def _corner_names(board: Board) -> list[str]:
    ports = {c: port for pair, port in zip(PORT_CORNERS, board.ports, strict=True) for c in pair}
    names = []
    for corner, hexes in enumerate(CORNER_HEXES):
        parts = [_tile(board, h) for h in _best_first(board, hexes)]
        names.append(", ".join([*parts, port_words(ports[corner])] if corner in ports else parts))
    return _told_apart(names, CORNER_POINTS)


@lru_cache(maxsize=16)
def _edge_names(board: Board) -> list[str]:
    names, middles = [], []
    for edge, (a, b) in enumerate(EDGE_CORNERS):
        first, *other = _best_first(board, set(CORNER_HEXES[a]) & set(CORNER_HEXES[b]))
        if other:
            names.append(f"between {_tile(board, first)} and {_tile(board, other[0])}")
        else:
            side = _SIDES[HEX_EDGES[first].index(edge)]
            names.append(f"on the {side} shore of {_tile(board, first)}")
        (ax, ay), (bx, by) = CORNER_POINTS[a], CORNER_POINTS[b]
        middles.append((ax + bx, ay + by))
    return _told_apart(names, middles)


def _told_apart(names: list[str], points: Sequence[tuple[int, int]]) -> list[str]:
    """Places that share a name get their direction from one another, or else a count."""
    groups = defaultdict(list)
    for place, name in enumerate(names):
        groups[name].append(place)
    for name, places in groups.items():
        if len(places) == 1:
            continue
        places.sort(key=lambda p: points[p][::-1])
        x, y = (sum(points[p][axis] for p in places) / len(places) for axis in (0, 1))
        angles = [math.atan2(points[p][1] - y, (points[p][0] - x) * math.sqrt(3)) for p in places]
        hints = [_COMPASS[round(angle / (math.pi / 4)) % 8] for angle in angles]
        if len(set(hints)) < len(hints):
            hints = [f"{n} of {len(places)} from the top" for n in range(1, len(places) + 1)]
        for place, hint in zip(places, hints, strict=True):
            names[place] = f"{name} ({hint})"
    return names
