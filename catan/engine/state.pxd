from catan.engine.belief cimport Beliefs
from catan.engine.core cimport Core
from catan.engine.grid cimport Layout


cdef class SharedBoard:
    cdef Layout layout
    cdef object board


cdef class State:
    cdef Core core           # always a position that the rules can go on from
    cdef SharedBoard shared  # keeps core.layout alive
    cdef Beliefs beliefs     # None with two seats

    cpdef State copy(self)
    cdef bint is_partial(self) noexcept  # whether the core's hands only stand in for the truth
    cdef int seat_index(self, object seat) except -1
