"""Fills the tables that grid.pxd describes."""

from libc.string cimport memset

from catan.engine.bits cimport bit, lowest, one

from catan.engine import geometry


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
    for i, edge in enumerate(geometry.PORT_EDGES):
        grid.harbours[i] = ends(grid.edge[edge])
    return 0


cdef void lay_out(
    Layout* layout, const uint8_t* resources, const uint8_t* numbers, const uint8_t* ports
) noexcept nogil:
    cdef int i, number, cell
    cdef Bits corners
    memset(layout, 0, sizeof(Layout))
    memset(layout.rolled, -1, sizeof(layout.rolled))
    for i in range(HEXES):
        number, corners = numbers[i], grid.hex_corners[i]
        if number == 0:
            continue
        layout.resource[i], layout.number[i] = resources[i], number
        layout.pips[i] = min(number - 1, 13 - number)
        layout.rolled[number][layout.rolled[number][0] >= 0] = i
        while corners:
            cell = lowest(corners)
            corners &= corners - 1
            layout.income[cell] += layout.pips[i] * one(resources[i])
            layout.worth[cell] += layout.pips[i]
            layout.totals[cell] |= 1 << number
    for i in range(PORTS):
        layout.ports[ports[i]] |= grid.harbours[i]
        layout.any_port |= grid.harbours[i]


cdef int fill_layout(Layout* layout, object board) except -1:
    cdef bytes resources = bytes([kind or 0 for kind in board.terrain])
    cdef bytes numbers = bytes(board.numbers)
    cdef bytes ports = bytes([GENERIC if kind is None else kind for kind in board.ports])
    lay_out(layout, resources, numbers, ports)
    return 0


fill_grid()
