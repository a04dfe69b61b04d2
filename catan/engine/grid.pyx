"""Fills the tables that grid.pxd describes."""

from libc.string cimport memset

from catan.engine.bits cimport bit, one

from catan.engine import geometry
from catan.engine.board import pips


cdef int fill_grid() except -1:
    cdef int corner, edge, cell, other, hex, i
    for corner, (x, y) in enumerate(geometry.CORNER_POINTS):
        cell = (y + 8) // 3 * ROW + x + 5
        grid.cell[corner] = cell
        grid.corner[cell] = corner
        grid.corners |= bit(cell)
        for i, hex in enumerate((*geometry.CORNER_HEXES[corner], -1, -1)[:3]):
            grid.hexes[cell][i] = hex
            if hex >= 0:
                grid.hex_corners[hex] |= bit(cell)
    for edge, corners in enumerate(geometry.EDGE_CORNERS):
        cell, other = sorted([grid.cell[corner] for corner in corners])
        grid.neighbours[cell] |= bit(other)
        grid.neighbours[other] |= bit(cell)
        if other == cell + 1:
            grid.edge[edge].slanted = bit(cell)
            grid.slanted_edge[cell] = edge
        else:
            grid.edge[edge].upright = bit(cell)
            grid.upright_edge[cell] = edge
        grid.edges = joined(grid.edges, grid.edge[edge])
    return 0


cdef int fill_layout(Layout* layout, object board) except -1:
    cdef int hex, number, corner, cell, kind
    memset(layout, 0, sizeof(Layout))
    memset(layout.rolled, -1, sizeof(layout.rolled))
    for hex, number in enumerate(board.numbers):
        if number == 0:
            continue
        layout.resource[hex] = board.terrain[hex]
        layout.number[hex] = number
        layout.pips[hex] = pips(number)
        layout.rolled[number][layout.rolled[number][0] >= 0] = hex
        for corner in geometry.HEX_CORNERS[hex]:
            cell = grid.cell[corner]
            layout.income[cell] += layout.pips[hex] * one(layout.resource[hex])
            layout.worth[cell] += layout.pips[hex]
            layout.totals[cell] |= 1 << number
    for port, corners in zip(board.ports, geometry.PORT_CORNERS):
        kind = GENERIC if port is None else port
        for corner in corners:
            layout.ports[kind] |= bit(grid.cell[corner])
        layout.any_port |= layout.ports[kind]
    return 0


fill_grid()
