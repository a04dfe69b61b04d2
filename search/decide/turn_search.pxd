# A small search of the moves up to the next outcome of chance.
#
# Most of what a search adds to one move of lookahead lies within the turn, in plans such as two
# trades and a purchase. Leaving out what comes after chance halves the cost of finding them.

from search.core.descent cimport Descent
from search.core.tree cimport Tree
from search.game cimport Game


cdef class TurnSearch:
    cdef Tree tree
    cdef Descent descent

    # Call with the GIL for each new game, before the methods below.
    cpdef prepare(self, Game game)
    # The mover's best action. A `hurried` search stops sooner once one move leads.
    cdef int choose(self, Game game, int simulations, bint hurried) except -1 nogil
    # Overwrite the mover's chance after each of these actions that the last choice looked at.
    cdef void refine(self, const int* actions, int count, float* chances) noexcept nogil

    cdef int move_root(self, Game game) except -1 nogil
    cdef int leader(self, int* lead) noexcept nogil
