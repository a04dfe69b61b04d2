# What can be known of the hands in a game of more than two seats.
#
# A steal between two other seats, and at a real table a discard face down, are the only movements
# of resources that a seat does not see. So the ways in which the hands can lie, its worlds, are few
# enough to list with their exact odds. Each card that is not seen splits each world. A payment, an
# offer or a yes rules out the worlds in which the seat lacks those cards. Nothing is inferred from
# what a seat chooses not to do. The bank has what the hands lack, so it can differ between worlds.

cimport cython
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


@cython.final
cdef class Beliefs:
    """Goes with one Core, whose hands are the truth. Then each seat has a belief of its own.

    If it is `partial` the truth is not known. There is one belief, and the Core holds one of its
    worlds as a stand-in.
    """

    cdef Belief by_seat[MOST_SEATS]
    cdef int size  # of by_seat, in use
    cdef bint partial
    cdef tuple sealed  # the bytes that hold shared worlds, by seat

    # The core's hands are known to all, and beside them `unknown[seat]` cards out of `pool`.
    cdef int start(self, Core* core, Tally pool, const int* unknown) except -1 nogil
    cdef int copy_from(self, Beliefs other) except -1 nogil
    # A game's states mostly have the same worlds. After seal(), share() need not copy long lists.
    cdef int seal(self) except -1
    cdef int share(self, Beliefs other) except -1  # as copy_from(), for a new one
    cdef Belief* of(self, int viewer) noexcept nogil
    # Keep only what `viewer` knows, which makes it partial. NOBODY is one who has seen all so far.
    cdef int narrow(self, Core* core, int viewer) except -1 nogil
    # Make the world of `viewer` at `point` in [0, 1) the truth, which the other seats then know.
    cdef int deal(self, Core* core, int viewer, double point) except -1 nogil
    # The same for one of that seat's own worlds, after a deal().
    cdef int adopt(self, Core* core, int viewer, World world) except -1 nogil

    # As apply_action or apply_outcome. A partial one takes UNKNOWN for an unseen steal or discard.
    cdef int apply(self, Core* core, int step) except -1 nogil
    # Everybody learns that `seat` holds these cards. Returns False, and changes nothing, if it
    # cannot. The stand-in becomes a world in which it does.
    cdef bint show(self, Core* core, int seat, Tally cards) except -1 nogil
    # Follow a change of the core's hands, from `before`, that everybody saw.
    cdef int follow(self, const Core* core, const Tally* before) except -1 nogil
    # In a partial one: take it that each seat but the mover has `counts[seat]` of a resource.
    cdef bint count_out(self, Core* core, int resource, Tally counts) except -1 nogil

    cdef int follow_steal(self, Core* core, int resource) except -1 nogil


cdef inline Tally hand_in(const Belief* belief, int world, int seat) noexcept nogil:
    return belief.worlds[world].hands[seat] + belief.shift[seat]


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
