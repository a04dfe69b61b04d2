# The island as bitboards.
#
# The 54 corners sit on six rows of eleven cells, so a corner's neighbours are one cell to either
# side and eleven up or down, and a step from every corner at once is a few shifts. An edge is
# the bit of its lower cell in one of two boards: slanted (cell to cell + 1) or upright (+ 11).

from libc.stdint cimport int8_t, uint8_t, uint16_t

from catan.engine.bits cimport Bits, Tally


cdef enum:
    HEXES = 19
    CORNERS = 54
    EDGES = 72
    PORTS = 9
    CELLS = 64
    ROW = 11
    GENERIC = 5  # the index of 3:1 ports, after the five resources


cdef struct Edges:
    Bits slanted
    Bits upright


cdef struct Grid:
    Bits corners
    Edges edges
    Bits hex_corners[HEXES]
    Bits neighbours[CELLS]
    Edges edge[EDGES]
    uint8_t cell[CORNERS]
    uint8_t corner[CELLS]
    uint8_t slanted_edge[CELLS]
    uint8_t upright_edge[CELLS]
    int8_t hexes[CELLS][3]  # padded with -1
    Bits harbours[PORTS]    # the two corners of each port


# One board. Built once and shared, never changed.
cdef struct Layout:
    uint8_t resource[HEXES]  # 0 on the desert, whose pips are 0
    uint8_t number[HEXES]
    uint8_t pips[HEXES]
    int8_t rolled[13][2]     # the hexes of each total, padded with -1
    Bits ports[6]
    Bits any_port
    Tally income[CELLS]      # a settlement's pips by resource
    uint8_t worth[CELLS]     # their sum
    uint16_t totals[CELLS]   # a bit for each total that pays it


cdef Grid grid

cdef int fill_layout(Layout* layout, object board) except -1
# The same from each hex's resource and number, which are 0 on the desert, and each port's kind.
cdef void lay_out(
    Layout* layout, const uint8_t* resources, const uint8_t* numbers, const uint8_t* ports
) noexcept nogil


cdef inline Bits ends(Edges edges) noexcept nogil:
    return edges.slanted | edges.slanted << 1 | edges.upright | edges.upright << ROW


cdef inline Bits step(Bits corners, Edges along) noexcept nogil:
    """The corners one of these edges away."""
    return (
        (corners & along.slanted) << 1 | (corners >> 1 & along.slanted)
        | (corners & along.upright) << ROW | (corners >> ROW & along.upright)
    )


cdef inline Edges touching(Bits corners, Edges among) noexcept nogil:
    return Edges(
        (corners | corners >> 1) & among.slanted, (corners | corners >> ROW) & among.upright
    )


cdef inline Edges without(Edges edges, Edges other) noexcept nogil:
    return Edges(edges.slanted & ~other.slanted, edges.upright & ~other.upright)


cdef inline Edges joined(Edges edges, Edges other) noexcept nogil:
    return Edges(edges.slanted | other.slanted, edges.upright | other.upright)
