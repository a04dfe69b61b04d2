"""The island, in colonist.io's numbering of its 19 hexes, 54 corners and 72 edges.

Hexes are pointy-top and spiral anticlockwise from the top left. Corners and edges are numbered
as they are first met on a walk over the hexes, clockwise round each from its northern corner.

Points are on a whole-number grid, y downward. To draw regular hexes of radius 1, multiply x by
sqrt(3) / 2 and y by 1 / 2.
"""

from collections.abc import Hashable, Iterable
from typing import TypeVar

Point = tuple[int, int]
T = TypeVar("T", bound=Hashable)

# fmt: off
HEX_AXIAL = (
    (0, -2), (-1, -1), (-2, 0), (-2, 1), (-2, 2), (-1, 2), (0, 2), (1, 1), (2, 0), (2, -1),
    (2, -2), (1, -2), (0, -1), (-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, 0),
)
# fmt: on
PORT_EDGES = (5, 24, 28, 42, 9, 20, 38, 56, 46)
_AROUND = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))


def _numbered(groups: Iterable[Iterable[T]]) -> tuple[tuple[T, ...], tuple[tuple[int, ...], ...]]:
    """The distinct items in order of appearance, and the groups as indices into them."""
    numbers: dict[T, int] = {}
    indexed = tuple(tuple(numbers.setdefault(item, len(numbers)) for item in g) for g in groups)
    return tuple(numbers), indexed


def _containing(groups: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
    """For each corner, the groups that it is in."""
    return tuple(tuple(i for i, g in enumerate(groups) if c in g) for c in range(NUM_CORNERS))


HEX_POINTS: tuple[Point, ...] = tuple((2 * x + y, 3 * y) for x, y in HEX_AXIAL)
CORNER_POINTS, HEX_CORNERS = _numbered(
    [(x + dx, y + dy) for dx, dy in _AROUND] for x, y in HEX_POINTS
)
EDGE_CORNERS, HEX_EDGES = _numbered(
    [(min(c[k - 1], c[k % 6]), max(c[k - 1], c[k % 6])) for k in range(1, 7)] for c in HEX_CORNERS
)
NUM_HEXES, NUM_CORNERS, NUM_EDGES = len(HEX_POINTS), len(CORNER_POINTS), len(EDGE_CORNERS)
CORNER_HEXES = _containing(HEX_CORNERS)
CORNER_EDGES = _containing(EDGE_CORNERS)
CORNER_NEIGHBOURS = tuple(
    tuple(sum(EDGE_CORNERS[edge]) - corner for edge in edges)
    for corner, edges in enumerate(CORNER_EDGES)
)
PORT_CORNERS = tuple(EDGE_CORNERS[edge] for edge in PORT_EDGES)


def turned(point: Point, symmetry: int) -> Point:
    """The point after one of the island's twelve rotations and reflections; 0 is none."""
    x, y = point
    for _ in range(symmetry % 6):
        x, y = (x - y) // 2, (3 * x + y) // 2
    return (-x, y) if symmetry >= 6 else (x, y)


def symmetry_for(port_points: Iterable[Point]) -> int:
    """The symmetry that takes the corners of another program's ports to ours."""
    theirs, ours = list(port_points), {CORNER_POINTS[c] for pair in PORT_CORNERS for c in pair}
    for symmetry in range(12):
        if {turned(point, symmetry) for point in theirs} == ours:
            return symmetry
    raise ValueError("nexus plays only with the ports in their standard places")
