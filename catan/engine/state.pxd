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
    cdef bint try_move(self, object move) except -1
    cdef bint is_partial(self) noexcept  # whether the core's hands only stand in for the truth
    cdef int seat_index(self, object seat) except -1


cdef object move_of(const Core* core, int step)  # an action, or at a chance node an outcome
cdef int action_of(const Core* core, object move) except -2  # -1 if it is no single legal action
