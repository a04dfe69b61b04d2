# What a trade between two seats is worth, as one seat sees it.
#
# Gains are in log-odds of winning, so that they mean the same to a seat that is far behind.

from libc.math cimport logf

from catan.agent.game cimport CatanGame
from catan.agent.shopping cimport lots
from catan.engine.bits cimport Tally, covers, total
from catan.engine.core cimport MOST_SEATS, Core
from search.decide.rollouts cimport Rollouts
from search.evaluator cimport Evaluator
from search.game cimport Game
from search.trader cimport Trader

cdef float MARGIN  # a smaller gain may well be the net's error


cdef struct Trade:  # as the seat on turn sees it
    int partner  # NOBODY is the bank
    Tally give, take


cdef struct Chances:  # each seat's, before a trade and after it
    float before[MOST_SEATS]
    float after[MOST_SEATS]


cdef inline float log_odds(float chance) noexcept nogil:
    return logf((chance + <float>1e-4) / (<float>1.0001 - chance))


cdef inline float gain_of(const Chances* chances, int seat) noexcept nogil:
    return log_odds(chances.after[seat]) - log_odds(chances.before[seat])


cdef inline bint bank_matches(const Core* core, Tally give, Tally take) noexcept nogil:
    """Whether the seat on turn can have as much from the bank or its ports, and help no rival."""
    return covers(core.bank, take) and lots(give, core.seats[core.turn].rates) >= total(take)


# Whether `other` is the clear favourite, and gains more than `me`.
cdef bint feeds_leader(const Chances* chances, int me, int other, int seats) noexcept nogil


cdef class Appraiser(Trader):
    cdef Evaluator evaluator
    cdef float[::1] embedding
    cdef CatanGame seen, supposed  # the mover's view with no offer open, and a copy to change
    cdef int me
    cdef float now[MOST_SEATS]  # the chances in `seen`; now[0] is below 0 until they are needed
    cdef Rollouts rollouts
    cdef int count  # of the rollouts for each trade in this decision

    # Take the view of `me`. The methods below are about that position.
    cdef int look(self, Game game) except -1 nogil
    # The odds that a seat has these cards.
    cdef double holding(self, int seat, Tally cards) noexcept nogil
    cdef int judge(self, CatanGame game, float* chances, bint played) except -1 nogil
    cdef int weigh(self, Trade trade, Chances* chances, bint played) except -1 nogil
    # As weigh(). Returns the gain of `me`, which is nothing if the bank would do as well.
    cdef float own_gain(self, Trade trade, Chances* chances, bint played) except? -99 nogil
    cdef float screened_gain(self, Trade trade, Chances* chances, float least) except? -99 nogil
    cdef tuple chances_after(self, tuple now, Trade trade)

    cdef bint suppose(self, Trade trade) except -1 nogil
    cdef int exchange(self, Trade trade) except -1 nogil
