from catan.engine.core cimport Core
from catan.engine.worlds cimport Belief


# The first action of the shortest line that wins in this turn whatever chance and the other seats
# do, or -1. The seat on turn is to move, and `belief` is its own, or NULL if all hands are known.
cdef int find_win(const Core* core, const Belief* belief) except -2
