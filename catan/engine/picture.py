"""A position as SVG, for notebooks and reports."""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from catan.engine.geometry import (
    CORNER_POINTS,
    EDGE_CORNERS,
    HEX_CORNERS,
    HEX_POINTS,
    PORT_CORNERS,
    Point,
)
from catan.engine.moves import Kind, Move
from catan.engine.sketch import seat_line
from catan.engine.terms import name_of

if TYPE_CHECKING:
    from catan.engine.state import State

# A page may set its own colours for the seats, and --card for the numbers on their buildings.
BOARD_STYLE = """
.board text { text-anchor: middle; dominant-baseline: central; fill: #1d1d1d }
.board text { font: 700 14px system-ui, sans-serif }
.board .small { font-size: 10px; font-weight: 600 } .board .hot { fill: #c81e1e }
.board .seat0 { --seat: var(--seat0, #1673d6) } .board .seat1 { --seat: var(--seat1, #d6246e) }
.board .seat2 { --seat: var(--seat2, #b86e00) } .board .seat3 { --seat: var(--seat3, #3d4450) }
.board .sea { fill: #2b6f95 } .board .hex { stroke: #efe2bd; stroke-width: 3 }
.board .lumber { fill: #4f9a5a } .board .brick { fill: #d3824e } .board .wool { fill: #aed279 }
.board .grain { fill: #edc84f } .board .ore { fill: #a3aab5 } .board .desert { fill: #dccb9c }
.board .token { fill: #fbf5e1 } .board .robber { fill: #202020 }
.board .dock { fill: none; stroke: #c9ab78; stroke-width: 3 }
.board .road { stroke: var(--seat); stroke-width: 7; stroke-linecap: round }
.board .building { fill: var(--seat); stroke: #fff; stroke-width: 2; stroke-linejoin: round }
.board .owner { fill: var(--card, #fff); font-weight: 700 }
.board .halo { fill: none; stroke: #fff; stroke-width: 8 }
.board .ring { fill: none; stroke-width: 4.5 } .board .ring.best { stroke: #0b9444 }
.board .ring.played { stroke: #e0481d; stroke-dasharray: 6 4 }
.board .legend { text-anchor: start; font-size: 12px; font-weight: 500; fill: var(--seat) }
"""

_RADIUS = 40
_HOUSE = "m-8 8v-10l8-8 8 8v10z"
_CITY = "m-12 9v-14l6-8 6 8v3h12v11z"
_SEA = '<rect class="sea" x="-220" y="-200" width="440" height="400" rx="8"/>'


def board_svg(state: "State", played: Move | None, plan: Sequence[Move]) -> str:
    """The position, with rings on the places of the move played and of the best plan."""
    inside = _island(state, first_seat=1)
    for move, style in (*((move, "best") for move in plan), (played, "played")):
        if move and (place := _place(move)):
            inside += svg_disc(*place, 16, "halo") + svg_disc(*place, 16, f"ring {style}")
    return f'<svg class="board" role="img" viewBox="-220 -200 440 400">{inside}</svg>'


def standalone_svg(state: "State") -> str:
    """With its own styles, and once play has begun with a line for each seat."""
    seats = range(state.rules.seats if state.turns_done or state.points(0) else 0)
    rows = [(seat, row) for seat in seats for row in textwrap.wrap(seat_line(state, seat), 66)]
    height = 400 + (8 + 16 * len(rows) if rows else 0)
    legend = "".join(
        svg_label(-214, 213 + 16 * i, row, f"legend seat{seat}")
        for i, (seat, row) in enumerate(rows)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="board" width="440" height="{height}" '
        f'viewBox="-220 -200 440 {height}"><style>{BOARD_STYLE}</style>'
        f'<rect x="-220" y="-200" width="440" height="{height}" rx="8" fill="#fff"/>'
        f"{_island(state, first_seat=0)}{legend}</svg>"
    )


def _island(state: "State", first_seat: int) -> str:
    """People count the seats from 1, and programs from 0."""
    board, parts = state.board, [_SEA]
    for kind, corners in zip(board.ports, PORT_CORNERS, strict=True):
        ends = [_xy(CORNER_POINTS[corner]) for corner in corners]
        x, y = _middle(ends)
        x, y = (value * (1 + 27 / math.hypot(x, y)) for value in (x, y))
        parts.append(f'<polyline class="dock" points="{svg_points([ends[0], (x, y), ends[1]])}"/>')
        style, rate = ("token", "3:1") if kind is None else (name_of(kind), "2:1")
        parts.append(svg_disc(x, y, 13, style) + svg_label(x, y, rate, "small"))
    for hex, (kind, number) in enumerate(zip(board.terrain, board.numbers, strict=True)):
        outline = svg_points([_xy(CORNER_POINTS[corner]) for corner in HEX_CORNERS[hex]])
        x, y = _xy(HEX_POINTS[hex])
        terrain = "desert" if kind is None else name_of(kind)
        parts.append(f'<polygon class="hex {terrain}" points="{outline}"/>')
        parts.append(svg_label(x, y - 20, terrain, "small"))
        if number:
            hot = "hot" if number in (6, 8) else ""
            parts.append(svg_disc(x, y, 12, "token") + svg_label(x, y, str(number), hot))
        if hex == state.robber:
            parts.append(
                svg_disc(x - 22, y - 6, 5, "robber") + svg_disc(x - 22, y + 5, 8, "robber")
            )
    seats = range(state.rules.seats)
    for seat in seats:
        for edge in state.holdings(seat).roads:
            line = svg_points([_xy(CORNER_POINTS[corner]) for corner in EDGE_CORNERS[edge]])
            parts.append(f'<polyline class="road seat{seat}" points="{line}"/>')
    for seat in seats:
        holdings = state.holdings(seat)
        for places, shape in ((holdings.settlements, _HOUSE), (holdings.cities, _CITY)):
            for corner in places:
                start = svg_points([_xy(CORNER_POINTS[corner])])
                parts.append(f'<path class="building seat{seat}" d="M{start}{shape}"/>')
                if len(seats) > 2:  # so that colour is not all that tells the seats apart
                    x, y = _xy(CORNER_POINTS[corner])
                    parts.append(
                        svg_label(x, y + 2, str(seat + first_seat), f"small owner seat{seat}")
                    )
    return "".join(parts)


def _place(move: Move) -> tuple[float, float] | None:
    value = move.value or 0
    if move.kind is Kind.ROAD:
        return _middle([_xy(CORNER_POINTS[corner]) for corner in EDGE_CORNERS[value]])
    if move.kind in (Kind.SETTLEMENT, Kind.CITY):
        return _xy(CORNER_POINTS[value])
    return _xy(HEX_POINTS[value]) if move.kind is Kind.ROBBER else None


def _xy(point: Point) -> tuple[float, float]:
    return point[0] * _RADIUS * math.sqrt(3) / 2, point[1] * _RADIUS / 2


def _middle(ends: Sequence[tuple[float, float]]) -> tuple[float, float]:
    return (ends[0][0] + ends[1][0]) / 2, (ends[0][1] + ends[1][1]) / 2


def svg_points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def svg_disc(x: float, y: float, radius: float, style: str) -> str:
    return f'<circle class="{style}" cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>'


def svg_label(x: float, y: float, text: str, style: str) -> str:
    return f'<text class="{style}" x="{x:.1f}" y="{y:.1f}">{text}</text>'
