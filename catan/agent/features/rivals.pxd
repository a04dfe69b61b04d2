# What the net is shown with more than two seats.
#
# The blocks for two seats describe each seat as one side of a duel, whose other side is all its
# rivals rolled into one. Two more blocks tell what a duel cannot. Hands come only from the viewer's
# belief, and development cards only through Table.held.

from catan.agent.features.scene cimport Rolls, Scene
from catan.engine.core cimport MOST_SEATS, Core
from catan.engine.worlds cimport Belief


cdef enum:
    MOVE_EXTRAS = 8  # floats for each move, after those of options.pxd


cdef struct Table:  # a position as the viewer knows it
    Core core  # with the likeliest hands
    const Belief* belief
    int viewer
    float weights[MOST_SEATS]   # how much each seat counts as a rival: the stronger, the more
    float held[MOST_SEATS][5]   # these four are as in a Scene
    float ready[MOST_SEATS][5]
    float unseen[5]
    Rolls rolls


# Fill in the rest of a table that has its core, belief and viewer.
cdef void set_table(Table* table) noexcept nogil
# `seat` becomes seat 0. Its rivals' share of each hex is left at 0, unless `with_yields`.
cdef void make_duel(const Core* core, int seat, bint with_yields, Core* duel) noexcept nogil
# Fill in the cards and the dice of a scene whose core is the duel of `seat`.
cdef void set_scene(const Table* table, int seat, Scene* scene) noexcept nogil
cdef int strongest_rival(const Core* core, int seat) noexcept nogil  # by the points that it shows

cdef float* seat_block(const Table* table, int seat, float* out) noexcept nogil    # for each seat
cdef float* rivals_block(const Table* table, int seat, float* out) noexcept nogil  # for the side
cdef void describe_targets(const Table* table, int action, float* out) noexcept nogil
