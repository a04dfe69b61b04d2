"""Between OpenHex's cube coordinates and our numbers of hexes, corners and edges."""

import itertools

from catan.engine import Board, Resource, State
from catan.engine.geometry import (
    CORNER_POINTS,
    EDGE_CORNERS,
    HEX_CORNERS,
    HEX_POINTS,
    PORT_CORNERS,
    Point,
    symmetry_for,
    turned,
)
from catan.openhex.schema import RESOURCES, TERRAINS, Cube, Table

_CUBES = [Cube(x=x, y=y, z=z) for x, y, z in itertools.product(range(-2, 4), repeat=3)]


def _point(cube: Cube) -> Point:
    return cube.x - cube.z, 2 * cube.y - cube.x - cube.z


def _total(cube: Cube) -> int:
    return cube.x + cube.y + cube.z


class Island:
    """One of their boards, turned until its ports lie where ours do."""

    def __init__(self, table: Table) -> None:
        self.source = table.tiles, table.ports
        symmetry = symmetry_for(_point(cube) for port in table.ports for cube in port.vertices)
        cubes = {turned(_point(cube), symmetry): cube for cube in _CUBES if 0 <= _total(cube) <= 2}
        self._hexes = [cubes[point] for point in HEX_POINTS]
        self._corners = [cubes[point] for point in CORNER_POINTS]
        self._numbers = {c: i for each in (self._hexes, self._corners) for i, c in enumerate(each)}
        tiles = {tile.location: tile for tile in table.tiles}
        if tiles.keys() != set(self._hexes):
            raise ValueError("nexus plays only on the standard island of 19 hexes")
        ordered = [tiles[cube] for cube in self._hexes]
        ports = {self.corner(cube): port.resource for port in table.ports for cube in port.vertices}
        self.board = Board(
            tuple(None if t.terrain == "desert" else named(t.terrain, TERRAINS) for t in ordered),
            tuple(tile.number or 0 for tile in ordered),
            tuple(None if ports[c] is None else named(ports[c]) for c, _ in PORT_CORNERS),
        )

    def hex(self, cube: Cube | None) -> int:
        return self._number(cube, "hex")

    def corner(self, cube: Cube | None) -> int:
        return self._number(cube, "vertex")

    def edge(self, ends: tuple[Cube, Cube] | None) -> int:
        corners = tuple(sorted(map(self.corner, ends or (None, None))))
        if corners not in EDGE_CORNERS:
            raise ValueError("the two vertices of a road are not neighbours")
        return EDGE_CORNERS.index(corners)

    def location(self, hex: int) -> dict[str, int]:
        return self._hexes[hex].model_dump()

    def vertex(self, corner: int) -> dict[str, int]:
        return self._corners[corner].model_dump()

    def vertices(self, edge: int) -> list[dict[str, int]]:
        ends = sorted((self._corners[corner] for corner in EDGE_CORNERS[edge]), key=_total)
        return [cube.model_dump() for cube in ends]

    def _number(self, cube: Cube | None, what: str) -> int:
        if cube is None:
            raise ValueError(f"the {what} is missing")
        if cube not in self._numbers or (_total(cube) == 0) != (what == "hex"):
            raise ValueError(f"the island has no {what} at {cube}")
        return self._numbers[cube]


def index_of(name: str | None, names: tuple[str, ...]) -> int:
    if name not in names:
        raise ValueError(f"{name!r:.40} is not one of {', '.join(names)}")
    return names.index(name)


def named(name: str | None, names: tuple[str, ...] = RESOURCES) -> Resource:
    return Resource(index_of(name, names))


def is_open(state: State, hex: int) -> bool:
    """Whether their robber may go there. Unlike ours, it has no last resort in the desert."""
    return hex != state.robber and not (
        state.rules.friendly_robber
        and any(
            state.visible_points(seat) <= 2
            and not set(state.holdings(seat).settlements).isdisjoint(HEX_CORNERS[hex])
            for seat in range(state.rules.seats)
        )
    )
