# Whether a game can still be won. With four seats and many points, the island and the deck can run
# out first. The rules go on all the same, as they do on colonist.io, so a draw is no phase.

from catan.engine.core cimport Core

# False only if no play by anyone brings `seat` to so many points. Any unknown card may be its own.
cdef bint may_reach(const Core* core, int seat, int points) noexcept nogil
cdef bint is_drawn(const Core* core) noexcept nogil  # no seat may reach the target
