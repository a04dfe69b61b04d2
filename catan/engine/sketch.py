"""A position as plain text, which is what print(state) shows."""

import textwrap
from typing import TYPE_CHECKING

from catan.engine.geometry import CORNER_POINTS, EDGE_CORNERS, HEX_POINTS, PORT_CORNERS, Point
from catan.engine.terms import Card, name_of, spell

if TYPE_CHECKING:
    from catan.engine.state import State

_WIDTH, _HEIGHT = 83, 23
_KEY = "s0 is a settlement of seat 0, C0 a city, -0- a road, and + a corner at a port"


def state_text(state: "State") -> str:
    seats = [seat_line(state, seat) for seat in range(state.rules.seats)]
    if state.winner is not None:
        status = f"seat {state.winner} has won"
    else:
        mover = "chance" if state.to_move is None else f"seat {state.to_move}"
        status = f"seat {state.turn}'s turn, phase {name_of(state.phase)}, {mover} to move"
    return "\n".join([*_island(state), _KEY, *seats, status])


def seat_line(state: "State", seat: int) -> str:
    held = state.holdings(seat)
    hand = [spell(held.hand)] * (any(held.hand) or not held.unknown_resources)
    hand += [f"{held.unknown_resources} unseen"] * bool(held.unknown_resources)
    cards = [f"{held.cards[card]} {name_of(card)}" for card in Card if held.cards[card]]
    cards += [f"{held.unknown_cards} unseen"] * bool(held.unknown_cards)
    parts = [f"points {state.points(seat)}", f"hand {', '.join(hand)}"]
    parts += [f"cards {', '.join(cards)}"] * bool(cards)
    parts += [f"knights {held.played[Card.KNIGHT]}"] * bool(held.played[Card.KNIGHT])
    parts += ["longest road"] * (state.longest_road == seat)
    parts += ["largest army"] * (state.largest_army == seat)
    if held.offer:
        parts.append(f"offers {spell(held.offer[0])} for {spell(held.offer[1])}")
    return f"seat {seat}: {'; '.join(parts)}"


def _island(state: "State") -> list[str]:
    rows, board = [[" "] * _WIDTH for _ in range(_HEIGHT)], state.board

    def write(row: int, column: int, text: str) -> None:
        start = column - len(text) // 2
        rows[row][start : start + len(text)] = text

    for hex, (kind, number) in enumerate(zip(board.terrain, board.numbers, strict=True)):
        row, column = _cell(HEX_POINTS[hex])
        write(row, column, "desert" if kind is None else f"{name_of(kind)} {number}")
        write(row + 1, column, "robber" * (hex == state.robber))
    for kind, pair in zip(board.ports, PORT_CORNERS, strict=True):
        row, column = _between(pair)
        words = "3:1" if kind is None else f"{name_of(kind)} 2:1"
        is_upright = CORNER_POINTS[pair[0]][0] == CORNER_POINTS[pair[1]][0]
        side, up = 1 if column > _WIDTH // 2 else -1, -1 if row < _HEIGHT // 2 else 1
        if is_upright:
            write(row, column + side * (3 + len(words) // 2), words)
        else:  # level with the port's outer corner, on the side of its inner one
            outer, inner = sorted((_cell(CORNER_POINTS[c]) for c in pair), key=lambda c: -up * c[0])
            write(outer[0], inner[1] + (inner[1] - outer[1]) // 6 * (len(words) // 2 - 3), words)
    everyone = [state.holdings(seat) for seat in range(state.rules.seats)]
    for seat, held in enumerate(everyone):
        for edge in held.roads:
            write(*_between(EDGE_CORNERS[edge]), f"-{seat}-")
    for corner, point in enumerate(CORNER_POINTS):
        write(*_cell(point), "+" if any(corner in pair for pair in PORT_CORNERS) else ".")
    for seat, held in enumerate(everyone):
        for letter, corners in (("s", held.settlements), ("C", held.cities)):
            for corner in corners:
                write(*_cell(CORNER_POINTS[corner]), f"{letter}{seat}")
    return textwrap.dedent("\n".join("".join(row).rstrip() for row in rows)).splitlines()


def _cell(point: Point) -> tuple[int, int]:
    """A row of hexes takes four lines."""
    return _HEIGHT // 2 + round(point[1] * 4 / 3), _WIDTH // 2 + 6 * point[0]


def _between(corners: tuple[int, ...]) -> tuple[int, int]:
    (top, left), (bottom, right) = (_cell(CORNER_POINTS[corner]) for corner in corners)
    return (top + bottom) // 2, (left + right) // 2
