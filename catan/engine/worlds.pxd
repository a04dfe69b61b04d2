# What one observer can know of the hands in a game of more than two seats.
#
# A steal between two other seats, and at a real table a discard face down, are the only movements
# of resources that a seat does not see. So the ways in which the hands can lie, its worlds, are few
# enough to list with their exact odds. Each card that is not seen splits each world. A payment, an
# offer or a yes rules out the worlds in which the seat lacks those cards. Nothing is inferred from
# what a seat chooses not to do. The bank has what the hands lack, so it can differ between worlds.

from libc.stdint cimport uint64_t

from catan.engine.bits cimport Tally
from catan.engine.core cimport MOST_SEATS, Core


cdef enum:
    MOST_WORLDS = 2048  # beyond this the least likely are dropped


cdef struct World:
    Tally hands[MOST_SEATS]
    double weight  # in proportion to its odds


cdef struct Belief:  # one observer's. Neither the worlds nor their order depend on what is hidden.
    World* worlds  # read their hands through hand_in()
    int size, room  # with no room, the worlds are shared and must not be changed
    Tally shift[MOST_SEATS]  # to add to every world: most moves change all of them alike
    bint cut  # worlds were dropped, so the true one may be missing
    Tally floors[MOST_SEATS]  # cards that each seat has in every world, the dropped ones too
    Tally ceiling  # if it is cut: no world, dropped or not, has more in all hands together


cdef inline Tally hand_in(const Belief* belief, int world, int seat) noexcept nogil:
    return belief.worlds[world].hands[seat] + belief.shift[seat]


cdef inline World world_at(const Belief* belief, int index) noexcept nogil:
    cdef World world = belief.worlds[index]
    cdef int seat
    for seat in range(MOST_SEATS):
        world.hands[seat] += belief.shift[seat]
    return world


cdef inline Tally together(const Tally* hands) noexcept nogil:
    return hands[0] + hands[1] + hands[2] + hands[3]


cdef inline void add_to_hand(Belief* belief, int seat, Tally change) noexcept nogil:
    belief.floors[seat] += change
    belief.shift[seat] += change
    belief.ceiling += change


# These change a belief, and serve the class Beliefs.
cdef int reserve(Belief* belief, int size) except -1 nogil
cdef int copy_belief(Belief* copy, const Belief* belief) except -1 nogil
cdef int clear(Belief* belief) except -1 nogil
cdef int be_certain(Belief* belief, const Core* core) except -1 nogil
cdef double total_weight(const Belief* belief) noexcept nogil
cdef int split(Belief* belief, int thief, int victim) except -1 nogil
cdef int scatter(Belief* belief, World known, Tally pool, const int* unknown) except -1 nogil
cdef bint require(Belief* belief, int seat, Tally cards) except -1 nogil
cdef int keep_within(Belief* belief, World most, Tally supply) except -1 nogil
cdef World no_limit() noexcept nogil
cdef bint is_bank_known(const Belief* belief) noexcept nogil
cdef int must_hold(Belief* belief, int seat, Tally cards) except -1 nogil
cdef bint count_rivals(Belief* belief, Core* core, int resource, Tally counts) except -1 nogil

cdef World likeliest(const Belief* belief) noexcept nogil
# The world in which a Monopoly of `seat` would take the nearest to what it takes on average.
cdef World typical_haul(const Belief* belief, int seat, int resource) noexcept nogil
cdef void set_hands(Core* core, World world) noexcept nogil  # and the bank
cdef void get_hands(const Core* core, Tally* hands) noexcept nogil
cdef Tally surely_held(const Belief* belief, int seat) noexcept nogil
cdef Tally most_held(const Belief* belief, int seat) noexcept nogil  # of each resource by itself
cdef Tally in_play(const Belief* belief) noexcept nogil  # the most in all hands together, likewise
cdef bint is_known(const Belief* belief, int seat) noexcept nogil
cdef double odds_of_holding(const Belief* belief, int seat, Tally cards) noexcept nogil
cdef void expected_hand(const Belief* belief, int seat, float* counts) noexcept nogil
cdef uint64_t belief_key(const Belief* belief) noexcept nogil

ctypedef int (*Lister)(const Core* core, int setting, int* out) noexcept nogil
# The actions that `lister` gives for any hand that the mover may have, in rising order.
cdef int list_for_any_hand(
    const Core* core, const Belief* belief, Lister lister, int setting, int* out
) noexcept nogil
