"""The win chances before a trade and after it. See appraiser.pxd."""

from array import array

cimport cython
from libc.string cimport memcpy, memset

from catan.agent.habits cimport odds_of_clearing
from catan.agent.secrets cimport hide_rivals
from catan.engine cimport core as native
from catan.engine.core cimport NOBODY
from catan.engine.worlds cimport get_hands, odds_of_holding
from search.evaluator cimport Estimate
from search.game cimport checked_seat

from catan.agent.profile import ROLLOUTS

MARGIN = 0.02
cdef float LEAD = 1.5  # the favourite leads once its chance is so many times an even one
cdef float TRUST = 0.75  # the weight of rollouts against the net's first opinion of a trade


cdef bint feeds_leader(const Chances* chances, int me, int other, int seats) noexcept nogil:
    cdef int seat
    for seat in range(seats):
        if chances.before[seat] > chances.before[other]:
            return False
    return chances.before[other] * seats > LEAD and (
        chances.after[other] - chances.before[other] > chances.after[me] - chances.before[me]
    )


cdef inline float gain_unless_feeding(
    const Chances* chances, int me, int other, int seats
) noexcept nogil:
    """What a trade is worth to `me`: nothing, if a leader would gain more by it."""
    cdef float gain = gain_of(chances, me)
    return min(gain, 0) if feeds_leader(chances, me, other, seats) else gain


def appraise(before, after, int seat, int partner):
    """From each seat's chance before a trade and after it: whether it is good for `seat`, whether
    it feeds a leader, and the odds that `partner` agrees to it."""
    cdef Chances chances
    cdef int i, seats = len(before)
    if not (seats <= MOST_SEATS and 0 <= seat < seats and 0 <= partner < seats):
        raise ValueError("a trade is between two of the seats")
    memset(&chances, 0, sizeof(chances))
    for i in range(seats):
        chances.before[i], chances.after[i] = before[i], after[i]
    return (
        gain_unless_feeding(&chances, seat, partner, seats) > MARGIN,
        feeds_leader(&chances, seat, partner, seats),
        odds_of_clearing(gain_of(&chances, partner), MARGIN),
    )


@cython.auto_pickle(False)
cdef class Appraiser(Trader):
    """The part of a trader that rates trades. It makes none."""

    def __cinit__(self, Evaluator evaluator):
        self.evaluator = evaluator
        self.embedding = array("f", [0]) * (1 + (evaluator.embedding_size if evaluator else 0))
        if evaluator is not None:
            self.rollouts = Rollouts(evaluator, ROLLOUTS.settings, ROLLOUTS.simulations)

    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame) or game.num_seats == 2:
            raise TypeError("a Trader plays only Catan for three or four seats")
        if self.evaluator is not None:
            self.rollouts.prepare(game)
            self.seen, self.supposed = game.copy(), game.copy()

    def chances(self, Game game not None, viewer):
        """Each seat's chance without any open offer, as `viewer` rates both sides of a trade."""
        cdef float found[MOST_SEATS]
        self.prepare(game)
        cdef const Core* core = &(<CatanGame>game).core
        if self.evaluator is None or not (core.phase == native.MAIN or native.is_talking(core)):
            raise ValueError("a trader needs an evaluator, and a moment when seats may trade")
        self.me = checked_seat(game, viewer)
        self.look(game)
        self.judge(self.seen, found, True)
        return tuple([found[seat] for seat in range(game.num_seats)])

    cdef tuple chances_after(self, tuple now, Trade trade):
        """The change alone counts, and not the news that both sides hold the cards."""
        cdef Chances chances
        self.weigh(trade, &chances, True)
        after = [
            max(chance + chances.after[seat] - chances.before[seat], 0)
            for seat, chance in enumerate(now)
        ]
        return tuple([chance / sum(after) for chance in after])

    cdef int look(self, Game game) except -1 nogil:
        self.seen.copy_from(game)
        self.seen.beliefs.narrow(&self.seen.core, self.me)
        hide_rivals(&self.seen.core, self.me)
        native.apply_action(&self.seen.core, native.DO_WITHDRAW)
        self.now[0] = -1
        # A seat answers many more offers than it makes, and gains less by each.
        self.count = self.effort if self.me == self.seen.core.turn else (self.effort + 1) // 2
        if not self.evaluator.embedding_size:  # a rollout needs a policy
            self.count = 0
        if self.count > 0:
            self.rollouts.forget()
        return 0

    cdef double holding(self, int seat, Tally cards) noexcept nogil:
        return odds_of_holding(self.seen.beliefs.of(self.me), seat, cards)

    cdef bint suppose(self, Trade trade) except -1 nogil:
        """Take it that both sides can pay. Returns whether that is news."""
        cdef int turn = self.seen.core.turn
        self.supposed.copy_from(self.seen)
        self.supposed.beliefs.show(&self.supposed.core, turn, trade.give)
        if trade.partner != NOBODY:
            self.supposed.beliefs.show(&self.supposed.core, trade.partner, trade.take)
        return self.supposed.beliefs.of(self.me).size != self.seen.beliefs.of(self.me).size

    cdef int exchange(self, Trade trade) except -1 nogil:
        cdef Core* core = &self.supposed.core
        cdef int partner = trade.partner
        cdef Tally* theirs = &core.bank if partner == NOBODY else &core.seats[partner].hand
        cdef Tally before[MOST_SEATS]
        if covers(core.seats[core.turn].hand, trade.give) and covers(theirs[0], trade.take):
            get_hands(core, before)
            core.seats[core.turn].hand += trade.take - trade.give
            theirs[0] += trade.give - trade.take
            self.supposed.beliefs.follow(core, before)
        return 0

    cdef int judge(self, CatanGame game, float* chances, bint played) except -1 nogil:
        """If `played`, rollouts to the next roll have a say. The net alone often misses that a hand
        completes a purchase, or that the bank would do as well."""
        cdef float found[MOST_SEATS]
        cdef Estimate estimate
        cdef int seat
        self.evaluator.evaluate(game, self.me, &estimate, &self.embedding[0])
        self.evaluations += 1
        memcpy(chances, estimate.chances, sizeof(estimate.chances))
        if played and self.count > 0:
            self.rollouts.next_roll(game, self.me, self.count, found)
            for seat in range(game.num_seats):
                chances[seat] += TRUST * (min(max(found[seat], 0), 1) - chances[seat])
        return 0

    cdef int weigh(self, Trade trade, Chances* chances, bint played) except -1 nogil:
        if self.suppose(trade) or played and self.count > 0:
            self.judge(self.supposed, chances.before, played)
        else:
            if self.now[0] < 0:
                self.judge(self.seen, self.now, False)
            chances.before = self.now
        self.exchange(trade)
        return self.judge(self.supposed, chances.after, played)

    cdef float own_gain(self, Trade trade, Chances* chances, bint played) except? -99 nogil:
        cdef int other = self.seen.core.turn if trade.partner == self.me else trade.partner
        self.weigh(trade, chances, played)
        if trade.partner != self.me and bank_matches(&self.seen.core, trade.give, trade.take):
            return 0
        return gain_unless_feeding(chances, self.me, other, self.seen.num_seats)

    cdef float screened_gain(self, Trade trade, Chances* chances, float least) except? -99 nogil:
        """It is played out only if at first it seems to be above `least`."""
        cdef float gain = self.own_gain(trade, chances, False)
        return self.own_gain(trade, chances, True) if self.count > 0 and gain > least else gain
