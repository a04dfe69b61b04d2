"""What may happen next, as Moves. See listing.pxd."""

from catan.engine cimport core as native
from catan.engine.bits cimport total
from catan.engine.core cimport ACTIONS, OUTCOMES, RESOURCES
from catan.engine.numbering cimport move_of
from catan.engine.worlds cimport expected_hand, list_for_any_hand


cdef int list_all(const Core* core, int unused, int* out) noexcept nogil:
    return native.list_actions(core, out)


cdef list legal_moves(const Core* core, Beliefs beliefs):
    cdef int actions[ACTIONS]
    cdef int i, listed
    if beliefs is not None and beliefs.partial:
        listed = list_for_any_hand(core, beliefs.of(0), list_all, 0, actions)
    else:
        listed = native.list_actions(core, actions)
    return [move_of(core, actions[i]) for i in range(listed)]


cdef int list_odds(const Core* core, Beliefs beliefs, int* steps, double* odds) noexcept:
    cdef float rounded[OUTCOMES]
    cdef int i, listed = 0
    if core.phase == native.STEALING and beliefs is not None and beliefs.partial:
        expected_hand(beliefs.of(0), core.victim, rounded)
        for i in range(RESOURCES):
            steps[listed] = i
            odds[listed] = <double>rounded[i] / total(core.seats[core.victim].hand)
            listed += rounded[i] > 0
    elif native.is_chance(core):
        listed = native.list_outcomes(core, steps, rounded)
        for i in range(listed):
            odds[i] = rounded[i]
    return listed


cdef list outcomes(const Core* core, Beliefs beliefs):
    cdef int steps[OUTCOMES]
    cdef double odds[OUTCOMES]
    cdef int i, listed = list_odds(core, beliefs, steps, odds)
    return [(move_of(core, steps[i]), odds[i]) for i in range(listed)]


cdef object sample_outcome(const Core* core, Beliefs beliefs, double point):
    cdef int steps[OUTCOMES]
    cdef double sums[OUTCOMES]
    cdef int i, picked = 0, listed = list_odds(core, beliefs, steps, sums)
    for i in range(1, listed):
        sums[i] += sums[i - 1]
    while picked < listed - 1 and sums[picked] <= point * sums[listed - 1]:
        picked += 1
    return move_of(core, steps[picked])
