# Trades between seats stay out of the tree: there are too many to search, and most are refused.
# A thinker and self-play ask the mover's trader before they search.
#
# It may read only what the mover knows. It may choose a legal action that actions() does not list.

from search.game cimport Game


cdef enum:
    NO_TRADE = -1


cdef class Trader:
    cdef readonly long long evaluations
    cdef public int effort  # the most rollouts that it may give to one trade; 0 at first

    # Called with the GIL at the start of each game.
    cpdef restart(self)
    # Called with the GIL before trade() sees a game that is no copy of the last.
    cpdef prepare(self, Game game)
    # The mover's offer, answer or partner, or NO_TRADE to leave the choice to the search.
    cdef int trade(self, Game game) except -2 nogil
    # Learn that the mover makes this action, so that an offer is not made twice. Returns 0.
    cdef int remember(self, Game game, int action) except -1 nogil
