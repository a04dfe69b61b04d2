# Several threads on one tree (Chaslot et al. 2008, "Parallel Monte-Carlo tree search").

from search.core.descent cimport Descent
from search.game cimport Game


cdef class Team:
    cdef list descents
    cdef object pool
    cdef Game root
    cdef size_t most_bytes
    cdef long long left  # simulations that no thread has claimed
    cdef bint halted

    # Search from `lead`'s root, which is `root` and has been expanded, until `most` simulations
    # are made, halt() is called, or the tree needs to grow or shrink. `running()` is called on
    # this thread again and again, and gives the seconds until its next call, or 0 to stop.
    cdef run(self, Descent lead, Game root, long long most, object running)
    cdef void halt(self) noexcept
