# Between the numbers of actions and outcomes, and the Moves of moves.py.

from catan.engine.core cimport Core

cdef object move_of(const Core* core, int step)  # an action, or at a chance node an outcome
cdef int action_of(const Core* core, object move) except -2  # -1 if it is no single legal action
