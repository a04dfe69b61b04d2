from catan.engine.core cimport OUTCOMES, ROLLING, Core, list_outcomes
from search.rng cimport Rng, below, pick, uniform


cdef enum:
    MAX_MOVES = 3000  # a game between players that try takes about 350


cdef inline int sample_outcome(const Core* core, Rng* rng) noexcept nogil:
    cdef int outcomes[OUTCOMES]
    cdef float odds[OUTCOMES]
    if core.phase == ROLLING and not core.balanced_dice:
        return 2 + below(rng, 6) + below(rng, 6)
    return outcomes[pick(odds, list_outcomes(core, outcomes, odds), uniform(rng))]
