# What may happen next, as Moves. `beliefs` is None with two seats.

from catan.engine.belief cimport Beliefs
from catan.engine.core cimport Core

cdef list legal_moves(const Core* core, Beliefs beliefs)
cdef list outcomes(const Core* core, Beliefs beliefs)  # pairs of a Move and its odds
# The outcome at `point` in [0, 1), as random.choices would pick it from outcomes().
cdef object sample_outcome(const Core* core, Beliefs beliefs, double point)
