"""Counts the sequences of moves from a position, which shows any change to the rules."""

from catan.engine cimport core as native
from catan.engine.core cimport ACTIONS, OUTCOMES, Core
from catan.engine.state cimport State

from catan.engine.terms import check_int


cdef long long count_paths(const Core* core, int depth) noexcept nogil:
    cdef int steps[ACTIONS]
    cdef float odds[OUTCOMES]
    cdef Core child
    cdef bint chance = native.is_chance(core)
    cdef long long paths = 0
    cdef int i
    if depth <= 0 or core.phase == native.OVER:
        return 1
    for i in range(
        native.list_outcomes(core, steps, odds) if chance else native.list_actions(core, steps)
    ):
        native.copy_core(&child, core)
        if chance:
            native.apply_outcome(&child, steps[i])
        else:
            native.apply_action(&child, steps[i])
        paths += count_paths(&child, depth - 1)
    return paths


def perft(State state not None, depth):
    """How many sequences of `depth` moves and outcomes there are; a finished game counts once."""
    check_int("the depth", depth, 0, 32)
    return count_paths(&state.core, depth)
