# Moves that stay out of the tree, such as trades between seats: there are too many to search, and
# most are refused. Players and self-play ask the mover's negotiator before they think.
#
# It may read only what the mover knows. It may choose a legal action that legal() does not list.

from search.game cimport Game


cdef enum:
    NO_DEAL = -1


cdef class Negotiator:
    cdef readonly long long evaluations

    # Called with the GIL at the start of each game.
    cpdef restart(self)
    # Called with the GIL before negotiate() sees a game that is no copy of the last.
    cpdef prepare(self, Game game)
    # The mover's action, or NO_DEAL to leave the choice to the player.
    cdef int negotiate(self, Game game) except -2 nogil
