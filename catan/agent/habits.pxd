# What one seat has learned of another from its answers in this game. All zeros is a stranger.
#
# A seat says yes if its gain, as we judge it, clears a bar of its own. Each answer changes the odds
# of the bars. A seat may also cling to a resource for reasons that we do not see.

from libc.math cimport expf, logf

from catan.engine.bits cimport Tally, count
from catan.engine.core cimport RESOURCES

cdef enum:
    BARS = 8


cdef struct Habits:
    float evidence[BARS]    # the log-likelihood of its answers
    float misses[RESOURCES]  # the yeses that were expected in vain since it last agreed to give one


cdef inline float bar(int index) noexcept nogil:
    """In log-odds of winning, from a seat that takes anything to one that never trades."""
    cdef float[BARS] bars = [-1, -0.1, -0.02, 0.02, 0.05, 0.1, 0.25, 9]
    return bars[index]


cdef inline float weight_of(const Habits* habits, int index) noexcept nogil:
    cdef float[BARS] priors = [0.01, 0.03, 0.14, 0.55, 0.16, 0.05, 0.03, 0.03]
    return priors[index] * expf(habits.evidence[index])


cdef inline float odds_of_clearing(float gain, float bar) noexcept nogil:
    cdef float doubt = 0.03  # how far off our estimate of another seat's gain may be
    return 1 / (1 + expf(min((bar - gain) / doubt, 30)))


cdef inline float willingness(const Habits* habits, float gain, Tally given) noexcept nogil:
    """The odds of a yes, if the seat holds the cards."""
    cdef float weight, odds = 0, summed = 0, missed = 0, patience = 4
    cdef int i
    for i in range(BARS):
        weight = weight_of(habits, i)
        odds, summed = odds + weight * odds_of_clearing(gain, bar(i)), summed + weight
    for i in range(RESOURCES):
        missed = max(missed, habits.misses[i] if count(given, i) else 0)
    return odds / summed * patience / (patience + missed * missed)


cdef inline void learn(
    Habits* habits, float gain, Tally given, float holds, bint agreed
) noexcept nogil:
    """`holds` were the odds that the seat had the cards."""
    cdef float odds, top = -1e30, whim = 0.03, expected = holds * willingness(habits, gain, given)
    cdef int i
    for i in range(RESOURCES):
        if count(given, i):
            habits.misses[i] = 0 if agreed else habits.misses[i] + expected
    for i in range(BARS):
        odds = holds * (whim + (1 - 2 * whim) * odds_of_clearing(gain, bar(i)))
        habits.evidence[i] += logf(odds if agreed else 1 - odds)
        top = max(top, habits.evidence[i])
    for i in range(BARS):
        habits.evidence[i] -= top


cdef inline void fade(Habits* habits) noexcept nogil:
    """Once a round. A seat may change its ways, and one that is never asked could not show it."""
    cdef float kept = 0.95
    cdef int i
    for i in range(BARS):
        habits.evidence[i] *= kept
    for i in range(RESOURCES):
        habits.misses[i] *= kept
