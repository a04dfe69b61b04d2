"""An observation that names places, for learners that have one output for each action."""

from libc.string cimport memset

from catan.agent.game cimport CatanGame
from catan.engine.bits cimport Bits, Tally, count, lowest, total
from catan.engine.core cimport (
    OVER, RESOURCES, Core, Seat, all_points, deck_size, open_sites,
)
from catan.engine.grid cimport CORNERS, EDGES, GENERIC, HEXES, Edges, ends, grid, step
from search.encoder cimport Encoder
from search.game cimport Game

cdef enum:
    HEX_SIZE = RESOURCES + 4
    CORNER_SIZE = 2 * RESOURCES + 7
    EDGE_SIZE = 3
    SEAT_SIZE = 4 * RESOURCES + 9
    TABLE_SIZE = 2 * RESOURCES + OVER + 6
    SIZE = (
        HEXES * HEX_SIZE + CORNERS * CORNER_SIZE + EDGES * EDGE_SIZE + 2 * SEAT_SIZE + TABLE_SIZE
    )


cdef float* write_tally(Tally tally, float unit, float* out) noexcept nogil:
    cdef int lane
    for lane in range(RESOURCES):
        out[lane] = count(tally, lane) / unit
    return out + RESOURCES


cdef float* write_hexes(const Core* core, int viewer, float* out) noexcept nogil:
    cdef int hex
    for hex in range(HEXES):
        out[core.layout.resource[hex]] = core.layout.pips[hex] / <float>5
        out += RESOURCES
        out[0] = core.layout.pips[hex] / <float>5
        out[1] = core.robber == hex
        out[2] = core.seats[viewer].yields[hex] / <float>2
        out[3] = core.seats[1 - viewer].yields[hex] / <float>2
        out += 4
    return out


cdef float* write_corners(const Core* core, int viewer, float* out) noexcept nogil:
    cdef int corner, cell, i
    cdef Bits sites = open_sites(core)
    for corner in range(CORNERS):
        cell = grid.cell[corner]
        out = write_tally(core.layout.income[cell], 5, out)
        out[0] = core.layout.worth[cell] / <float>5
        for i in range(GENERIC + 1):
            out[1 + i] = core.layout.ports[i] >> cell & 1
        out += GENERIC + 2
        for i in range(2):
            out[2 * i] = core.seats[viewer ^ i].settlements >> cell & 1
            out[2 * i + 1] = core.seats[viewer ^ i].cities >> cell & 1
        out[4] = sites >> cell & 1
        out += 5
    return out


cdef float* write_edges(const Core* core, int viewer, float* out) noexcept nogil:
    cdef int edge, i
    cdef Bits near, sites = open_sites(core)
    cdef Edges here, roads
    for edge in range(EDGES):
        here = grid.edge[edge]
        for i in range(2):
            roads = core.seats[viewer ^ i].roads
            out[i] = (roads.slanted & here.slanted | roads.upright & here.upright) != 0
        near = step(ends(here), grid.edges) & sites
        while near:
            out[2] = max(out[2], core.layout.worth[lowest(near)] / <float>10)
            near &= near - 1
        out += EDGE_SIZE
    return out


cdef float* write_seat(const Core* core, int seat, float* out) noexcept nogil:
    """Only what both seats can see."""
    cdef const Seat* own = &core.seats[seat]
    out = write_tally(own.hand, 4, out)
    out = write_tally(own.income, 10, out)
    out = write_tally(own.rates, 4, out)
    out = write_tally(own.played, 4, out)
    out[0] = own.points / <float>core.target
    out[1] = total(own.cards) / <float>4
    out[2] = own.road_length / <float>10
    out[3] = core.longest_road == seat
    out[4] = core.largest_army == seat
    out[5] = own.roads_left / <float>15
    out[6] = own.settlements_left / <float>5
    out[7] = own.cities_left / <float>4
    out[8] = own.owed / <float>4
    return out + 9


cdef float* write_table(const Core* core, int viewer, float* out) noexcept nogil:
    out = write_tally(core.seats[viewer].cards, 2, out)
    out = write_tally(core.seats[viewer].new_cards, 2, out)
    if core.phase < OVER:
        out[core.phase] = 1
    out += OVER
    out[0] = core.turn == viewer
    out[1] = core.rolled
    out[2] = core.card_played
    out[3] = core.free_roads / <float>2
    out[4] = deck_size(core) / <float>25
    out[5] = (core.target - all_points(&core.seats[viewer])) / <float>10
    return out + 6


cdef class PlacesEncoder(Encoder):
    """Each hex, corner and edge in the order of the actions, then both seats and the turn.

    All is written from the viewer's side. docs/games.md lists the features.
    """

    def __init__(self, CatanGame game not None):
        super().__init__(game, (SIZE,), [("places", SIZE)])

    cpdef check(self, Game game):
        Encoder.check(self, game)
        if game.num_seats != 2:
            raise ValueError(f"this encoder reads games of two seats, not {game.num_seats}")

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        memset(out, 0, SIZE * sizeof(float))
        out = write_hexes(core, viewer, out)
        out = write_corners(core, viewer, out)
        out = write_edges(core, viewer, out)
        out = write_seat(core, viewer, out)
        out = write_seat(core, 1 - viewer, out)
        write_table(core, viewer, out)
        return viewer
