from catan.engine.core cimport Core
from catan.engine.grid cimport Layout


cdef class SharedBoard:
    cdef Layout layout
    cdef object board


cdef class State:
    cdef Core core           # always a position that the rules can go on from
    cdef SharedBoard shared  # keeps core.layout alive

    cpdef State copy(self)
    cdef bint try_move(self, object move) except -1


cdef object move_of(const Core* core, int step)  # an action, or at a chance node an outcome
cdef int action_of(const Core* core, object move) except -2  # -1 if it is no single legal action
