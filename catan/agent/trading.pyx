"""Offers, answers and the choice of a partner, by what appraiser.pyx finds them to be worth."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from catan.agent.appraiser cimport (
    MARGIN, Appraiser, Chances, Trade, bank_matches, feeds_leader, gain_of, log_odds
)
from catan.agent.game cimport CatanGame, fold
from catan.agent.habits cimport Habits, fade, learn, willingness
from catan.agent.secrets cimport all_pieces_key
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, covers, one, total
from catan.engine.core cimport BUNDLES, MOST_SEATS, NOBODY, RESOURCES, Core, Talk, bundle
from search.game cimport Game
from search.trader cimport NO_TRADE

cdef enum:
    MOST_OFFERS = 3  # in one turn, counter-offers included
    IDEAS = 128      # the most offers that are kept for one hand

cdef float LEAST_HOPE = 0.2    # the odds of a yes below which an offer is not worth making
cdef float LEAST_HOLDING = 0.3  # the odds that a seat can pay, below which it is not asked
cdef float NEAR_MISS = -0.08   # an offer that costs more than this is not countered
cdef float DECIDED = 3.5       # log-odds of 97%, beyond which a seat plays on without offers
cdef float PROMISE = 0.2       # what rollouts may well add to a trade's gain
cdef float DOUBT = 0.3         # an offer that seems to miss the margin by more is not played out
cdef float SPENT = -INFINITY   # the gain of an idea that has been used or ruled out


cdef struct Idea:  # an offer
    Trade trade  # with the partner that is likeliest to agree
    float gain   # ours, on average over the seats that may agree
    bint is_played_out
    float holds[MOST_SEATS]  # the odds that each seat can pay, or 0 if it is not counted on
    float gains[MOST_SEATS]  # and what it would gain


cdef struct Said:  # a seat's offers in one turn
    uint32_t turn
    int size
    int offers[MOST_OFFERS]


cdef inline bint has_agreed(const Talk* talk, int seat, Trade trade) noexcept nogil:
    return talk.gives[seat] == trade.take and talk.takes[seat] == trade.give


@cython.final
@cython.auto_pickle(False)
cdef class CatanTrader(Appraiser):
    """Trades for whichever seat is to move, from that seat's view.

    Args:
        evaluator: Judges the trades. With None it makes no offer and declines every one.
    """

    cdef Said said[MOST_SEATS]
    cdef Habits habits[MOST_SEATS][MOST_SEATS]  # what each seat has learned of each other
    cdef Idea ideas[IDEAS]
    cdef int num_ideas
    cdef Trade countered  # the last counter-offer that was chosen
    cdef uint64_t ideas_for  # a hash of the position in which they were found

    cpdef restart(self):
        memset(self.said, 0, sizeof(self.said))
        memset(self.habits, 0, sizeof(self.habits))
        self.ideas_for = self.num_ideas = 0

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
        now = self.chances(game, self.me)
        found = {native.DO_WITHDRAW if self.me == turn else native.DO_DECLINE: now}
        for seat in range(game.num_seats):
            if seat == turn or not talk.gives[seat]:
                continue
            if self.me == turn and covers(hand, talk.takes[seat]):
                after = self.chances_after(now, Trade(seat, talk.takes[seat], talk.gives[seat]))
                found[native.DO_PARTNER + seat] = after
            elif self.me != turn and has_agreed(talk, seat, trade):
                after = self.chances_after(now, Trade(seat, trade.give, trade.take))
                if after[self.me] < found[native.DO_DECLINE][self.me]:
                    found[native.DO_DECLINE] = after
        if self.me != turn and covers(hand, trade.take):
            found[native.DO_ACCEPT] = self.chances_after(now, trade)
        if choice >= native.DO_OFFER:
            found[choice] = self.chances_after(now, self.countered)
        return found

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

    # The three decisions

    cdef int propose(self) except -2 nogil:
        cdef const Core* core = &self.seen.core
        cdef uint64_t key = fold(all_pieces_key(core, core.turns_done), core.seats[self.me].hand)
        cdef Chances chances
        cdef Idea* best
        cdef float gain
        cdef int offer
        key = fold(key, self.count)
        if key != self.ideas_for:
            self.find_ideas()
            self.ideas_for = key
        while True:
            best = self.best_idea()
            if best == NULL:
                return NO_TRADE
            offer = native.offer_action(best.trade.give, best.trade.take)
            gain = self.own_gain(best.trade, &chances, True) if self.is_new(offer) else 0
            if gain > MARGIN and (best.is_played_out or self.count <= 0):
                return offer
            best.gain, best.is_played_out = gain if gain > MARGIN else SPENT, True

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
        cdef float gain, hope, top = 0, promise = PROMISE if self.count > 0 else 0
        cdef int i
        for i in range(self.num_ideas):
            gain = self.ideas[i].gain + (0 if self.ideas[i].is_played_out else promise)
            hope = self.hope_of(&self.ideas[i]) if gain > max(MARGIN, top) else 0
            if hope >= LEAST_HOPE and hope * gain > top:
                best, top = &self.ideas[i], hope * gain
        return best

    cdef int find_ideas(self) except -1 nogil:
        """Weigh each offer of up to four cards in all, of which at most two are asked for."""
        cdef const Core* core = &self.seen.core
        cdef Tally give, take
        cdef Idea idea
        cdef int i, j, seat
        self.num_ideas = 0
        self.judge(self.seen, self.now, False)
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
        cdef float gain, hope, best = 0, hopes = 0, doubt = DOUBT if self.count > 0 else 0
        cdef Chances chances
        cdef int seat
        for seat in range(MOST_SEATS):
            if not idea.holds[seat]:
                continue
            gain = self.own_gain(Trade(seat, idea.trade.give, idea.trade.take), &chances, False)
            if gain_of(&chances, self.me) < -MARGIN - doubt and not hopes:
                return False  # and it would be little better with another seat
            idea.gains[seat] = gain_of(&chances, seat)
            if gain <= MARGIN - doubt or feeds_leader(&chances, self.me, seat, self.seen.num_seats):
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
        cdef float gain = self.screened_gain(trade, &ours, MARGIN - PROMISE)
        for seat in range(self.seen.num_seats):
            if has_agreed(talk, seat, trade):
                self.weigh(Trade(seat, trade.give, trade.take), &theirs, True)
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
                gain = self.screened_gain(Trade(self.me, more, trade.take), &chances, top)
                if gain > top and gain_of(&chances, turn) > MARGIN:
                    best, top, self.countered = offer, gain, Trade(self.me, more, trade.take)
        return best

    cdef int close(self, const Talk* talk) except -2 nogil:
        cdef int seat, best = native.DO_WITHDRAW
        cdef float gain, top = MARGIN
        cdef Chances chances
        cdef Trade trade
        for seat in range(self.seen.num_seats):
            if seat == self.me or not talk.gives[seat]:
                continue
            if covers(self.seen.core.seats[self.me].hand, talk.takes[seat]):
                trade = Trade(seat, talk.takes[seat], talk.gives[seat])
                gain = self.own_gain(trade, &chances, True)
                if gain > top:
                    best, top = native.DO_PARTNER + seat, gain
        return best
