# Follows a game of more than two seats, with what each seat can know of the hands. See worlds.pxd.

cimport cython

from catan.engine.bits cimport Tally
from catan.engine.core cimport MOST_SEATS, Core
from catan.engine.worlds cimport Belief, World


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
