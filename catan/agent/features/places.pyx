"""An observation that names places, for learners that have one output for each action."""

from libc.string cimport memset

from catan.agent.game cimport CatanGame
from catan.engine.bits cimport Bits, Tally, count, lowest, total
from catan.engine.core cimport (
    OVER, PICKING_PARTNER, RESOURCES, Core, Seat, all_points, deck_size, is_talking, open_sites,
)
from catan.engine.grid cimport CORNERS, EDGES, GENERIC, HEXES, Edges, ends, grid, step
from catan.engine.worlds cimport expected_hand
from search.encoder cimport Encoder
from search.game cimport Game

cdef enum:  # without what there is for each seat
    HEX_SIZE = RESOURCES + 2
    CORNER_SIZE = 2 * RESOURCES + 3
    EDGE_SIZE = 1
    TABLE_SIZE = 2 * RESOURCES + OVER + 6
    SEAT_SIZE = 4 * RESOURCES + 9
    MORE_PHASES = PICKING_PARTNER - OVER
    TALK_SIZE = 2 * RESOURCES + 2

cdef Bits near_edge[EDGES]  # the corners at an edge, or one edge beyond


cdef void find_near() noexcept:
    cdef int edge
    for edge in range(EDGES):
        near_edge[edge] = step(ends(grid.edge[edge]), grid.edges)


find_near()


cdef float* write_tally(Tally tally, float unit, float* out) noexcept nogil:
    cdef int lane
    for lane in range(RESOURCES):
        out[lane] = count(tally, lane) / unit
    return out + RESOURCES


cdef float* write_hexes(const Core* core, const Seat** seats, float* out) noexcept nogil:
    cdef int hex, i
    for hex in range(HEXES):
        out[core.layout.resource[hex]] = core.layout.pips[hex] / <float>5
        out[RESOURCES] = core.layout.pips[hex] / <float>5
        out[RESOURCES + 1] = core.robber == hex
        for i in range(core.num_seats):
            out[HEX_SIZE + i] = seats[i].yields[hex] / <float>2
        out += HEX_SIZE + core.num_seats
    return out


cdef inline void mark_corners(Bits corners, float* first, int stride) noexcept nogil:
    while corners:
        first[grid.corner[lowest(corners)] * stride] = 1
        corners &= corners - 1


cdef float* write_corners(const Core* core, const Seat** seats, float* out) noexcept nogil:
    cdef int corner, cell, i, stride = CORNER_SIZE + 2 * core.num_seats
    for corner in range(CORNERS):
        cell = grid.cell[corner]
        write_tally(core.layout.income[cell], 5, out + corner * stride)
        out[corner * stride + RESOURCES] = core.layout.worth[cell] / <float>5
    for i in range(GENERIC + 1):
        mark_corners(core.layout.ports[i], out + RESOURCES + 1 + i, stride)
    for i in range(core.num_seats):
        mark_corners(seats[i].settlements, out + CORNER_SIZE - 1 + 2 * i, stride)
        mark_corners(seats[i].cities, out + CORNER_SIZE + 2 * i, stride)
    mark_corners(open_sites(core), out + stride - 1, stride)
    return out + CORNERS * stride


cdef float* write_edges(const Core* core, const Seat** seats, float* out) noexcept nogil:
    cdef int edge, i, best, stride = EDGE_SIZE + core.num_seats
    cdef Bits near, sites = open_sites(core)
    cdef Edges roads
    for i in range(core.num_seats):
        roads = seats[i].roads
        while roads.slanted:
            out[grid.slanted_edge[lowest(roads.slanted)] * stride + i] = 1
            roads.slanted &= roads.slanted - 1
        while roads.upright:
            out[grid.upright_edge[lowest(roads.upright)] * stride + i] = 1
            roads.upright &= roads.upright - 1
    for edge in range(EDGES):
        near, best = near_edge[edge] & sites, 0
        while near:
            best = max(best, core.layout.worth[lowest(near)])
            near &= near - 1
        out[(edge + 1) * stride - 1] = best / <float>10
    return out + EDGES * stride


cdef float* write_seat(CatanGame game, int viewer, int seat, float* out) noexcept nogil:
    """Only what the viewer can see or count."""
    cdef const Core* core = &game.core
    cdef const Seat* own = &core.seats[seat]
    cdef int i
    if core.num_seats == 2:
        write_tally(own.hand, 4, out)
    else:
        expected_hand(game.beliefs.of(viewer), seat, out)
        for i in range(RESOURCES):
            out[i] /= 4
    out = write_tally(own.income, 10, out + RESOURCES)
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


cdef float* write_table(const Core* core, int side, bint is_viewer, float* out) noexcept nogil:
    cdef const Seat* own = &core.seats[side]
    out = write_tally(own.cards * is_viewer, 2, out)
    out = write_tally(own.new_cards * is_viewer, 2, out)
    if core.phase < OVER:
        out[core.phase] = 1
    out += OVER
    out[0] = core.turn == side
    out[1] = core.rolled
    out[2] = core.card_played
    out[3] = core.free_roads / <float>2
    out[4] = deck_size(core) / <float>25
    out[5] = (core.target - (all_points(own) if is_viewer else own.points)) / <float>10
    return out + 6


cdef void write_talk(const Core* core, int side, float* out) noexcept nogil:
    """What only more than two seats have: three more phases, and offers."""
    cdef int i, seat
    if core.phase > OVER:
        out[core.phase - OVER - 1] = 1
    out += MORE_PHASES
    for i in range(core.num_seats):
        seat = (side + i) % core.num_seats
        if is_talking(core):
            write_tally(core.talk.takes[seat], 2, write_tally(core.talk.gives[seat], 2, out))
            out[2 * RESOURCES] = core.talk.declined >> seat & 1
        out[2 * RESOURCES + 1] = core.turn == seat
        out += TALK_SIZE


cdef class PlacesEncoder(Encoder):
    """Each hex, corner and edge in the order of the actions, then the seats and the turn.

    All is written from the viewer's side. docs/games.md lists the features.
    """

    cdef int seats

    def __init__(self, CatanGame game not None):
        seats = self.seats = game.num_seats
        size = (
            HEXES * (HEX_SIZE + seats) + CORNERS * (CORNER_SIZE + 2 * seats)
            + EDGES * (EDGE_SIZE + seats) + seats * SEAT_SIZE + TABLE_SIZE
            + (MORE_PHASES + seats * TALK_SIZE) * (seats > 2)
        )
        super().__init__(game, (size,), [("places", size)])

    cpdef check(self, Game game):
        Encoder.check(self, game)
        if game.num_seats != self.seats:
            raise ValueError(f"this encoder reads {self.seats} seats, not {game.num_seats}")

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        self.write(<CatanGame>game, viewer, viewer, out)
        return viewer

    cdef int encode_sides(
        self, Game game, int viewer, int sides, float* out, int stride
    ) except -1 nogil:
        cdef int side
        for side in range(self.seats):
            if sides >> side & 1:
                self.write(<CatanGame>game, viewer, side, out)
                out += stride
        return 0

    cdef void write(self, CatanGame game, int viewer, int side, float* out) noexcept nogil:
        cdef const Core* core = &game.core
        cdef const Seat* seats[4]
        cdef int i
        for i in range(self.seats):
            seats[i] = &core.seats[(side + i) % self.seats]
        memset(out, 0, self.size * sizeof(float))
        out = write_edges(core, seats, write_corners(core, seats, write_hexes(core, seats, out)))
        for i in range(self.seats):
            out = write_seat(game, viewer, (side + i) % self.seats, out)
        out = write_table(core, side, side == viewer, out)
        if self.seats > 2:
            write_talk(core, side, out)
