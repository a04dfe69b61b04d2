"""Offers, answers and the choice of a partner, each judged by the win chances after the trade.

Gains are in log-odds of winning, so that they mean the same to a seat that is far behind.
"""

from array import array

cimport cython
from libc.math cimport logf
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from catan.agent.game cimport CatanGame, fold
from catan.agent.habits cimport Habits, fade, learn, odds_of_clearing, willingness
from catan.agent.secrets cimport all_pieces_key, hide_rivals
from catan.agent.shopping cimport lots
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, covers, one, total
from catan.engine.core cimport BUNDLES, MOST_SEATS, NOBODY, RESOURCES, Core, Talk, bundle
from catan.engine.worlds cimport get_hands, odds_of_holding
from search.decide.turn_search cimport TurnSearch
from search.evaluator cimport Estimate, Evaluator
from search.game cimport Game
from search.trader cimport NO_TRADE, Trader

from catan.agent.profile import ROLLOUTS

cdef enum:
    MOST_OFFERS = 3  # in one turn, counter-offers included
    IDEAS = 64       # the most offers that are kept for one hand
    PLANNED = 4      # of those, the best get a search of the rest of the turn
    SIMULATIONS = 24  # of that search

cdef float MARGIN = 0.02       # a smaller gain may well be the net's error
cdef float LEAST_HOPE = 0.2    # the odds of a yes below which an offer is not worth making
cdef float LEAST_HOLDING = 0.3  # the odds that a seat can pay, below which it is not asked
cdef float NEAR_MISS = -0.08   # an offer that costs more than this is not countered
cdef float DECIDED = 3.5       # log-odds of 97%, beyond which a seat plays on without offers
cdef float LEAD = 1.5          # the favourite leads once its chance is so many times an even one


cdef struct Trade:  # as the seat on turn sees it
    int partner  # NOBODY is the bank
    Tally give, take


cdef struct Chances:  # each seat's, before a trade and after it
    float before[MOST_SEATS]
    float after[MOST_SEATS]


cdef struct Idea:  # an offer
    Trade trade  # with the partner that is likeliest to agree
    float gain   # ours, on average over the seats that may agree; 0 once it is used or ruled out
    bint is_planned
    float holds[MOST_SEATS]  # the odds that each seat can pay, or 0 if it is not counted on
    float gains[MOST_SEATS]  # and what it would gain


cdef struct Said:  # a seat's offers in one turn
    uint32_t turn
    int size
    int offers[MOST_OFFERS]


cdef inline float log_odds(float chance) noexcept nogil:
    return logf((chance + <float>1e-4) / (<float>1.0001 - chance))


cdef inline float gain_of(const Chances* chances, int seat) noexcept nogil:
    return log_odds(chances.after[seat]) - log_odds(chances.before[seat])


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


cdef inline bint has_agreed(const Talk* talk, int seat, Trade trade) noexcept nogil:
    return talk.gives[seat] == trade.take and talk.takes[seat] == trade.give


cdef inline bint bank_matches(const Core* core, Tally give, Tally take) noexcept nogil:
    """Whether the seat on turn can have as much from the bank or its ports, and help no rival."""
    return covers(core.bank, take) and lots(give, core.seats[core.turn].rates) >= total(take)


@cython.final
@cython.auto_pickle(False)
cdef class CatanTrader(Trader):
    """Trades for whichever seat is to move, from that seat's view.

    Args:
        evaluator: Judges the trades. With None it makes no offer and declines every one.
    """

    cdef Evaluator evaluator
    cdef float[::1] embedding
    cdef CatanGame seen, supposed  # the mover's view with no offer open, and a copy to change
    cdef int me
    cdef float now[MOST_SEATS]  # the chances in `seen`; now[0] is below 0 until they are needed
    cdef Said said[MOST_SEATS]
    cdef Habits habits[MOST_SEATS][MOST_SEATS]  # what each seat has learned of each other
    cdef TurnSearch turn_search
    cdef Idea ideas[IDEAS]
    cdef int num_ideas
    cdef Trade countered  # the last counter-offer that was chosen
    cdef uint64_t ideas_for  # a hash of the position in which they were found

    def __cinit__(self, Evaluator evaluator):
        self.evaluator = evaluator
        self.embedding = array("f", [0]) * (1 + (evaluator.embedding_size if evaluator else 0))
        if evaluator is not None:
            self.turn_search = TurnSearch(evaluator, ROLLOUTS.settings)

    cpdef restart(self):
        memset(self.said, 0, sizeof(self.said))
        memset(self.habits, 0, sizeof(self.habits))
        self.ideas_for = self.num_ideas = 0

    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame) or game.num_seats == 2:
            raise TypeError("a Trader plays only Catan for three or four seats")
        if self.evaluator is not None:
            self.turn_search.prepare(game)
            self.seen, self.supposed = game.copy(), game.copy()

    cdef int trade(self, Game game) except -2 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        if core.phase != native.MAIN and not native.is_talking(core):
            return NO_TRADE
        self.turn_to(core)
        if core.phase == native.MAIN:
            if self.evaluator is None or not core.seats[self.me].hand or not self.may_speak():
                return NO_TRADE
            self.look(game)
            return self.propose()
        if self.evaluator is None:
            return native.DO_DECLINE if core.phase == native.ANSWERING else native.DO_WITHDRAW
        self.look(game)
        return self.answer(&core.talk) if core.phase == native.ANSWERING else self.close(&core.talk)

    def is_asked(self, Game game not None):
        return native.is_talking(&(<CatanGame?>game).core)

    def replies(self, Game game not None):
        """Each is rated as if the trade that it asks for were made."""
        if self.evaluator is None or not self.is_asked(game):
            return {}
        cdef int seat, choice = self.suggest(game), turn = self.seen.core.turn
        cdef const Talk* talk = &(<CatanGame>game).core.talk
        cdef Tally hand = self.seen.core.seats[self.me].hand
        cdef Trade trade = Trade(self.me, talk.gives[turn], talk.takes[turn])
        self.judge(self.seen, self.now)
        now = tuple([self.now[seat] for seat in range(game.num_seats)])
        found = {native.DO_WITHDRAW if self.me == turn else native.DO_DECLINE: now}
        for seat in range(game.num_seats):
            if seat == turn or not talk.gives[seat]:
                continue
            if self.me == turn and covers(hand, talk.takes[seat]):
                after = self.chances_after(Trade(seat, talk.takes[seat], talk.gives[seat]))
                found[native.DO_PARTNER + seat] = after
            elif self.me != turn and has_agreed(talk, seat, trade):
                after = self.chances_after(Trade(seat, trade.give, trade.take))
                if after[self.me] < found[native.DO_DECLINE][self.me]:
                    found[native.DO_DECLINE] = after
        if self.me != turn and covers(hand, trade.take):
            found[native.DO_ACCEPT] = self.chances_after(trade)
        if choice >= native.DO_OFFER:
            found[choice] = self.chances_after(self.countered)
        return found

    cdef tuple chances_after(self, Trade trade):
        """The change alone counts, and not the news that both sides hold the cards."""
        cdef Chances chances
        self.weigh(trade, &chances)
        after = [
            max(self.now[seat] + chances.after[seat] - chances.before[seat], 0)
            for seat in range(self.seen.num_seats)
        ]
        return tuple([chance / sum(after) for chance in after])

    cdef int look(self, Game game) except -1 nogil:
        self.seen.copy_from(game)
        self.seen.beliefs.narrow(&self.seen.core, self.me)
        hide_rivals(&self.seen.core, self.me)
        native.apply_action(&self.seen.core, native.DO_WITHDRAW)
        self.now[0] = -1
        return 0

    # What has been said

    cdef inline bint may_speak(self) noexcept nogil:
        return self.said[self.me].size < MOST_OFFERS

    cdef bint is_new(self, int offer) noexcept nogil:
        cdef int i
        for i in range(self.said[self.me].size):
            if self.said[self.me].offers[i] == offer:
                return False
        return offer >= 0

    cdef void turn_to(self, const Core* core) noexcept nogil:
        cdef int seat
        self.me = core.mover
        if self.said[self.me].turn != core.turns_done:
            self.said[self.me].turn, self.said[self.me].size = core.turns_done, 0
            for seat in range(MOST_SEATS if self.me == core.turn else 0):
                fade(&self.habits[self.me][seat])

    cdef int remember(self, Game game, int action) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        self.turn_to(core)
        if core.phase == native.PICKING_PARTNER:
            self.hear(&core.talk)
        if action >= native.DO_OFFER and self.may_speak():
            self.said[self.me].offers[self.said[self.me].size] = action
            self.said[self.me].size += 1
        return 0

    cdef void hear(self, const Talk* talk) noexcept nogil:
        """Learn from the answers to one of our ideas."""
        cdef const Idea* idea
        cdef int i, seat
        for i in range(self.num_ideas):
            idea = &self.ideas[i]
            if idea.trade.give != talk.gives[self.me] or idea.trade.take != talk.takes[self.me]:
                continue
            for seat in range(MOST_SEATS):
                if idea.holds[seat]:
                    learn(
                        &self.habits[self.me][seat], idea.gains[seat], idea.trade.take,
                        idea.holds[seat], has_agreed(talk, seat, idea.trade),
                    )

    # Supposing a trade

    cdef inline double holding(self, int seat, Tally cards) noexcept nogil:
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

    cdef int judge(self, CatanGame game, float* chances) except -1 nogil:
        cdef Estimate estimate
        self.evaluator.evaluate(game, self.me, &estimate, &self.embedding[0])
        self.evaluations += 1
        memcpy(chances, estimate.chances, sizeof(estimate.chances))
        return 0

    cdef int weigh(self, Trade trade, Chances* chances) except -1 nogil:
        if self.suppose(trade):
            self.judge(self.supposed, chances.before)
        else:
            if self.now[0] < 0:
                self.judge(self.seen, self.now)
            chances.before = self.now
        self.exchange(trade)
        return self.judge(self.supposed, chances.after)

    cdef float own_gain(self, Trade trade, Chances* chances) except? -99 nogil:
        cdef int other = self.seen.core.turn if trade.partner == self.me else trade.partner
        self.weigh(trade, chances)
        if trade.partner != self.me and bank_matches(&self.seen.core, trade.give, trade.take):
            return 0
        return gain_unless_feeding(chances, self.me, other, self.seen.num_seats)

    cdef float planned_gain(self, Trade trade) except? -99 nogil:
        """What a trade adds to the log-odds of the seat on turn, by the end of its turn."""
        self.suppose(trade)
        cdef float before = self.turn_search.chance(self.supposed, SIMULATIONS)
        self.exchange(trade)
        return log_odds(self.turn_search.chance(self.supposed, SIMULATIONS)) - log_odds(before)

    # The three decisions

    cdef int propose(self) except -2 nogil:
        cdef const Core* core = &self.seen.core
        cdef uint64_t key = fold(all_pieces_key(core, core.turns_done), core.seats[self.me].hand)
        cdef Chances chances
        cdef Idea* best
        cdef int offer, planned = 0
        if key != self.ideas_for:
            self.find_ideas()
            self.ideas_for = key
        while True:
            best = self.best_idea()
            if best == NULL:
                return NO_TRADE
            offer = native.offer_action(best.trade.give, best.trade.take)
            if not self.is_new(offer) or self.own_gain(best.trade, &chances) <= MARGIN:
                best.gain = 0
            elif best.is_planned or planned == PLANNED:
                return offer
            else:
                best.gain = (best.gain + self.planned_gain(best.trade)) / 2
                best.is_planned, planned = True, planned + 1

    cdef float hope_of(self, const Idea* idea) noexcept nogil:
        """The odds that some seat agrees."""
        cdef float refused = 1
        cdef int seat
        for seat in range(MOST_SEATS):
            if idea.holds[seat]:
                refused *= 1 - idea.holds[seat] * willingness(
                    &self.habits[self.me][seat], idea.gains[seat], idea.trade.take
                )
        return 1 - refused

    cdef Idea* best_idea(self) noexcept nogil:
        cdef Idea* best = NULL
        cdef float hope, top = 0
        cdef int i
        for i in range(self.num_ideas):
            hope = self.hope_of(&self.ideas[i]) if self.ideas[i].gain > MARGIN else 0
            if hope >= LEAST_HOPE and hope * self.ideas[i].gain > top:
                best, top = &self.ideas[i], hope * self.ideas[i].gain
        return best

    cdef int find_ideas(self) except -1 nogil:
        """Weigh each offer of up to four cards in all, of which at most two are asked for."""
        cdef const Core* core = &self.seen.core
        cdef Tally give, take
        cdef Idea idea
        cdef int i, j, seat
        self.num_ideas = 0
        self.judge(self.seen, self.now)
        for i in range(BUNDLES if log_odds(self.now[self.me]) <= DECIDED else 0):
            take = bundle(i)
            if total(take) > 2:
                continue
            memset(&idea, 0, sizeof(idea))
            for seat in range(core.num_seats):
                idea.holds[seat] = 0 if seat == self.me else self.holding(seat, take)
                idea.holds[seat] *= idea.holds[seat] >= LEAST_HOLDING
            for j in range(BUNDLES):
                give = bundle(j)
                if total(give + take) > 4 or not native.may_offer(core, self.me, give, take):
                    continue
                idea.trade = Trade(NOBODY, give, take)
                if self.num_ideas < IDEAS and not bank_matches(core, give, take):
                    self.ideas[self.num_ideas] = idea
                    self.num_ideas += self.is_promising(&self.ideas[self.num_ideas])
        return 0

    cdef bint is_promising(self, Idea* idea) except -1 nogil:
        """Fill in the gains of an idea that has its terms and who holds the cards."""
        cdef float gain, hope, best = 0, hopes = 0
        cdef Chances chances
        cdef int seat
        for seat in range(MOST_SEATS):
            if not idea.holds[seat]:
                continue
            gain = self.own_gain(Trade(seat, idea.trade.give, idea.trade.take), &chances)
            if gain_of(&chances, self.me) < -MARGIN and not hopes:
                return False  # and it would be little better with another seat
            idea.gains[seat] = gain_of(&chances, seat)
            if gain <= MARGIN:
                idea.holds[seat] = 0
                continue
            hope = idea.holds[seat] * willingness(
                &self.habits[self.me][seat], idea.gains[seat], idea.trade.take
            )
            idea.gain, hopes = idea.gain + hope * gain, hopes + hope
            if hope > best:
                best, idea.trade.partner = hope, seat
        if hopes < LEAST_HOPE:
            return False
        idea.gain /= hopes
        return True

    cdef int answer(self, const Talk* talk) except -2 nogil:
        cdef int seat, turn = self.seen.core.turn
        cdef Trade trade = Trade(self.me, talk.gives[turn], talk.takes[turn])
        cdef Chances ours, theirs
        cdef float otherwise = 0  # if a rival that has said yes gets the trade
        if not covers(self.seen.core.seats[self.me].hand, trade.take):
            return native.DO_DECLINE
        cdef float gain = self.own_gain(trade, &ours)
        for seat in range(self.seen.num_seats):
            if has_agreed(talk, seat, trade):
                self.weigh(Trade(seat, trade.give, trade.take), &theirs)
                otherwise = min(otherwise, gain_of(&theirs, self.me))
        if gain > otherwise + MARGIN and not feeds_leader(
            &ours, self.me, turn, self.seen.num_seats
        ):
            return native.DO_ACCEPT
        return self.counter(trade) if gain > NEAR_MISS and self.may_speak() else native.DO_DECLINE

    cdef int counter(self, Trade trade) except -2 nogil:
        """Ask for one card more, if the seat on turn would still gain."""
        cdef int resource, offer, best = native.DO_DECLINE, turn = self.seen.core.turn
        cdef float gain, top = MARGIN
        cdef Chances chances
        cdef Tally more
        for resource in range(RESOURCES):
            more = trade.give + one(resource)
            offer = native.offer_action(trade.take, more)
            if count(trade.take, resource) or not self.is_new(offer):
                continue
            if self.holding(turn, more) >= 0.5:
                gain = self.own_gain(Trade(self.me, more, trade.take), &chances)
                if gain > top and gain_of(&chances, turn) > MARGIN:
                    best, top, self.countered = offer, gain, Trade(self.me, more, trade.take)
        return best

    cdef int close(self, const Talk* talk) except -2 nogil:
        cdef int seat, best = native.DO_WITHDRAW
        cdef float gain, top = MARGIN
        cdef Chances chances
        for seat in range(self.seen.num_seats):
            if seat == self.me or not talk.gives[seat]:
                continue
            if covers(self.seen.core.seats[self.me].hand, talk.takes[seat]):
                gain = self.own_gain(Trade(seat, talk.takes[seat], talk.gives[seat]), &chances)
                if gain > top:
                    best, top = native.DO_PARTNER + seat, gain
        return best
