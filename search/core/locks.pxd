# See locks.h.

cdef extern from "search/core/locks.h" nogil:
    ctypedef struct Lock:
        pass

    void acquire(Lock* lock)
    void release(Lock* lock)
    long long atomic_add(long long* counter, long long change)  # returns the new count
    void yield_core()
