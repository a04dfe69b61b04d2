# Checks a Move against the rules, and makes it. Unlike an action, a Move may come from anywhere.

from catan.engine.belief cimport Beliefs
from catan.engine.core cimport Core


# `core` and `beliefs` are those of `state`. If the move is illegal they are spoilt.
cdef bint try_move(Core* core, Beliefs beliefs, object state, object move) except -1
# The short way, for a Move that the engine itself made and that is listed here. It needs no other
# check. For any other object this returns False, and changes nothing.
cdef bint try_listed(Core* core, Beliefs beliefs, object move) except -1
