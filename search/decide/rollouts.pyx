"""Rollouts, which must tell two moves apart with as little work as can be."""

from array import array

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from search.decide.lookahead cimport Lookahead
from search.decide.turn_search cimport TurnSearch
from search.evaluator cimport Evaluator
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, checked_seat, seeded
from search.rng cimport Rng, mix, pick, uniform

cdef enum:
    STRATA = 16
    EARLY = 2  # turns, which many rollouts share, so that a mistake in them would not average out


@cython.final
@cython.auto_pickle(False)
cdef class Rollouts:
    """Plays a game on for some rolls, with a turn search for each seat and with luck subtracted, as
    backgammon programs do (Tesauro and Galperin 1996). The seats make no offers to each other.

    Rollouts with the same number get the same deal and, as far as their play allows, the same
    outcomes. The outcomes of each 16 in a row are spread evenly over the odds, as a Latin hypercube
    (McKay et al. 1979).

    Each seat chooses its moves from what it can see, but luck and values are judged with the deal
    face up. A roll that fills a hand is no good luck if a rival holds the card to take it.

    Args:
        evaluator: Chooses the moves and judges the luck. It serves one thread at a time.
        settings: Those of the turn search.
        simulations: The most that the turn search makes for one move. After the first two turns
            it makes a quarter as many.
        seed: Is combined with the number of each rollout.
    """

    def __cinit__(self, Evaluator evaluator not None, settings, int simulations, seed=0):
        if simulations < 1:
            raise ValueError("rollouts need at least one simulation for each move")
        self.lookahead, self.turn_search = Lookahead(evaluator), TurnSearch(evaluator, settings)
        self.simulations, self.seed = simulations, seeded(seed).state

    @property
    def evaluations(self):
        return self.lookahead.evaluations + self.turn_search.evaluations

    def run(self, Game game not None, viewer, numbers, int horizon, int corrected=-1):
        """For the rollout with each of `numbers`: each seat's chance less its luck, after each of
        the next `horizon` rolls. Only their means are sure to lie between 0 and 1.

        If the evaluator is firm about the position before a roll, that value stands for the roll.
        Its correction before the roll `corrected`, counted from 0, is added from there on.
        What `viewer` cannot see is dealt again. The GIL is released.
        """
        if horizon < 1:
            raise ValueError("a rollout's horizon must be at least 1")
        cdef int seat = checked_seat(game, viewer), size = horizon * MOST_SEATS
        cdef const uint64_t[::1] listed = array("Q", [*numbers, 0])
        cdef Py_ssize_t i, count = len(listed) - 1
        found = array("f", [0]) * (count * size + 1)
        cdef float[::1] values = found
        self.prepare(game)
        with nogil:
            for i in range(count):
                self.play(game, seat, listed[i], &values[i * size], horizon, corrected, True)
        return [
            [
                tuple(found[at:at + game.num_seats])
                for at in range(i * size, (i + 1) * size, MOST_SEATS)
            ]
            for i in range(count)
        ]

    def trace(self, Game game not None, viewer, number, int horizon):
        """The position before each roll of one rollout, and what run() gives for it."""
        self.trail = []
        try:
            return self.trail, self.run(game, viewer, [number], horizon)[0]
        finally:
            self.trail = None

    def correction(self, Game game not None, viewer):
        """The evaluator's for each seat, where a rollout reaches its first roll."""
        cdef float shift[MOST_SEATS]
        memset(shift, 0, sizeof(shift))
        for reached in self.trace(game, viewer, 0, 1)[0]:
            self.lookahead.evaluator.correct(reached, viewer, shift)
        return tuple([shift[seat] for seat in range(game.num_seats)])

    cdef prepare(self, Game game):
        self.turn_search.prepare(game)
        self.lookahead.prepare(game)
        self.game = <Game?>game.copy()
        self.actions = array("i", [0]) * game.num_actions
        self.outcomes = array("i", [0]) * (game.num_outcomes + 1)
        self.odds = array("f", [0]) * (game.num_outcomes + 1)

    cdef void forget(self) noexcept nogil:
        memset(self.known, 0, sizeof(self.known))

    cdef int next_roll(self, Game game, int viewer, int count, float* chances) except -1 nogil:
        cdef float found[MOST_SEATS]
        cdef int number, seat
        memset(chances, 0, sizeof(found))
        for number in range(count):
            self.play(game, viewer, number, found, 1, -1, False)
            for seat in range(MOST_SEATS):
                chances[seat] += found[seat] / count
        return 0

    cdef int play(
        self, Game game, int viewer, uint64_t number, float* values, int horizon, int corrected,
        bint seeks_wins,
    ) except -1 nogil:
        cdef Rng rng = Rng(mix(self.seed + number))
        cdef int i, outcome, done = 0, moves = 0
        cdef float value[MOST_SEATS]
        cdef float luck[MOST_SEATS]
        cdef float shift[MOST_SEATS]
        cdef bint is_roll, is_firm
        memset(self.drawn, 0, sizeof(self.drawn))
        memset(luck, 0, sizeof(luck))
        memset(value, 0, sizeof(value))
        memset(shift, 0, sizeof(shift))
        self.game.copy_from(game)
        self.game.redeal(viewer, &rng)
        self.turn_search.descent.rng = rng
        self.turn_search.tree.clear()
        self.winless = -1
        while done < horizon and moves < self.game.max_moves and self.game.turn() != TERMINAL:
            if self.game.turn() != CHANCE:
                self.move(done < EARLY, seeks_wins and done == 0)
                moves += 1
                continue
            outcome = self.draw(<unsigned int>self.game.chance_stream() % STREAMS, number)
            is_roll = self.game.is_roll()
            if is_roll and done == corrected:
                self.lookahead.evaluator.correct(self.game, viewer, shift)
                subtract(luck, shift, luck)
            if is_roll and self.trail is not None:
                with gil:
                    self.trail.append(self.game.copy())
            self.game.show_deal(True)
            is_firm = is_roll and self.lookahead.evaluator.is_firm(self.game)
            if is_firm:
                self.lookahead.judge(self.game, viewer, value)
                subtract(value, luck, values + done * MOST_SEATS)
            if is_roll or self.game.observed(outcome, viewer) == outcome:
                self.take(outcome, viewer, value, luck)
            else:
                self.game.play(outcome)
            self.game.show_deal(False)
            if is_roll and not is_firm:
                subtract(value, luck, values + done * MOST_SEATS)
            done, self.winless = done + is_roll, -1
        for i in range(done, horizon):
            self.game.shares(value)
            subtract(value, luck, values + i * MOST_SEATS)
        return 0

    cdef int move(self, bint is_early, bint seeks_win) except -1 nogil:
        if self.game.actions(&self.actions[0]) == 1:
            return self.game.play(self.actions[0])
        cdef uint64_t key = self.game.position_key(self.game.turn())
        cdef Known* known = &self.known[key % KEPT]
        if known.key != key or not key:
            known.key, known.action = 0, -1
            if seeks_win and self.game.turn() != self.winless:
                known.action = self.winning_action()
            if known.action < 0:
                self.winless = self.game.turn()
                known.action = self.turn_search.choose(
                    self.game, self.simulations if is_early else (self.simulations + 3) // 4, True
                )
            known.key = key
        return self.game.play(known.action)

    cdef int winning_action(self) except -2 with gil:
        """A small search misses long wins, and in the turn that is judged a miss would count."""
        action = self.game.winning_action()
        return -1 if action is None else action

    cdef int take(self, int outcome, int viewer, float* value, float* luck) except -1 nogil:
        """Take an outcome. Write the value after it, and add to the luck so far."""
        cdef uint64_t key = 0 if self.game.private(viewer) else self.game.position_key(viewer)
        cdef Known* known = &self.known[key % KEPT]
        cdef float more[MOST_SEATS]
        cdef int seat
        if key and known.key == key:
            self.game.play(outcome)
            self.lookahead.judge(self.game, viewer, value)
            subtract(value, known.mean, more)
        else:
            self.lookahead.weigh_outcome(self.game, viewer, outcome, value, more)
            if key and more[0]:  # without odds there is no mean
                known.key = key
                subtract(value, more, known.mean)
            self.game.play(outcome)
        for seat in range(MOST_SEATS):
            luck[seat] += more[seat]
        return 0

    cdef int draw(self, int stream, uint64_t number) except -1 nogil:
        self.drawn[stream] += 1
        cdef uint64_t place = mix(self.seed ^ mix(self.drawn[stream] * STREAMS + stream))
        cdef Rng rng = Rng(mix(place + number))
        cdef int count = self.game.outcomes(&self.outcomes[0], &self.odds[0])
        if count == 0:
            return self.game.sample_outcome(&rng)
        cdef int stratum = shuffled(number % STRATA, mix(~place + number // STRATA))
        return self.outcomes[pick(&self.odds[0], count, (stratum + uniform(&rng)) / STRATA)]


cdef inline void subtract(const float* value, const float* part, float* rest) noexcept nogil:
    cdef int seat
    for seat in range(MOST_SEATS):
        rest[seat] = value[seat] - part[seat]


cdef inline int shuffled(uint64_t index, uint64_t key) noexcept nogil:
    """Where a permutation of the strata, which the key chooses, puts this one."""
    index = (index * (key | 1) + (key >> 8)) % STRATA
    index ^= index >> 2
    return (index * (key >> 16 | 1) + (key >> 24)) % STRATA
