"""Short rollouts for playoffs, which must tell two moves apart with as little work as can be."""

from array import array

cimport cython
from libc.stdint cimport uint64_t

from search.evaluator cimport Evaluator
from search.game cimport CHANCE, TERMINAL, Game, checked_seat, seeded
from search.lookahead cimport Lookahead
from search.planner cimport Planner
from search.rng cimport Rng, mix, pick, uniform

from search.settings import Settings

cdef enum:
    PLAN = 24  # simulations
    STREAMS = 32
    STRATA = 16
    KEPT = 1024  # positions


cdef struct Known:  # of a position that an earlier probe has passed
    uint64_t key
    int action   # at a decision, the planned one
    float mean   # at a chance node, seat 0's value averaged over the outcomes


PLAN_SETTINGS = Settings(c_puct=1.3, c_visit=500, explore=0.3, focus=25, sharpen=0.9)


@cython.final
@cython.auto_pickle(False)
cdef class Probes:
    """Plays a game of two seats on for a few turns. Each turn is planned, and luck is subtracted.

    Probes with the same number get the same deal and, as far as their play allows, the same
    outcomes. The outcomes of each 16 in a row are spread evenly over the odds, as a Latin hypercube
    (McKay et al. 1979).

    Args:
        evaluator: Chooses the moves and judges the luck. It serves one thread at a time.
        seed: Is combined with the number of each probe.
    """

    cdef Lookahead lookahead
    cdef Planner planner
    cdef Game game
    cdef uint64_t seed
    cdef uint64_t drawn[STREAMS]  # how many outcomes each stream has given
    cdef Known known[KEPT]
    cdef int[::1] actions, outcomes
    cdef float[::1] odds

    def __cinit__(self, Evaluator evaluator not None, seed=0):
        self.lookahead, self.planner = Lookahead(evaluator), Planner(evaluator, PLAN_SETTINGS)
        self.seed = seeded(seed).state

    @property
    def evaluations(self):
        return self.lookahead.evaluations + self.planner.evaluations

    def run(self, Game game not None, viewer, uint64_t number, int horizon, clock=()):
        """The viewer's value less its luck, after each of the next `horizon` ticks.

        A tick is an outcome from one of the chance streams in `clock`, or without them from any.
        If the evaluator is firm about the position before a tick, that value stands for the tick.
        What the viewer cannot see is dealt again. The GIL is released.
        """
        if horizon < 1:
            raise ValueError("a probe's horizon must be at least 1")
        cdef int seat = checked_seat(game, viewer)
        cdef uint64_t ticks = sum([2 ** (stream % STREAMS) for stream in set(clock)]) or 2**64 - 1
        found = array("f", [0]) * horizon
        cdef float[::1] values = found
        self.planner.prepare(game)
        self.lookahead.prepare(game)
        self.game = <Game?>game.copy()
        self.actions = array("i", [0]) * game.num_actions
        self.outcomes = array("i", [0]) * (game.num_outcomes + 1)
        self.odds = array("f", [0]) * (game.num_outcomes + 1)
        with nogil:
            self.play(seat, number, ticks, &values[0], horizon)
        return [-value if seat else value for value in found]

    cdef int play(
        self, int viewer, uint64_t number, uint64_t ticks, float* values, int horizon
    ) except -1 nogil:
        cdef Rng rng = Rng(mix(self.seed + number))
        cdef int i, stream, outcome, done = 0, moves = 0
        cdef float value = 0, luck = 0
        cdef bint is_tick, is_firm
        for i in range(STREAMS):
            self.drawn[i] = 0
        self.game.determinize(viewer, &rng)
        self.planner.descent.rng = rng
        while done < horizon and moves < self.game.max_moves and self.game.status() != TERMINAL:
            if self.game.status() != CHANCE:
                self.move()
                moves += 1
                continue
            stream = <unsigned int>self.game.chance_stream() % STREAMS
            outcome, is_tick = self.draw(stream, number), ticks >> stream & 1
            is_firm = is_tick and self.lookahead.evaluator.is_firm(self.game)
            if is_firm:
                values[done] = self.lookahead.judge(self.game, viewer) - luck
            if is_tick or self.game.observe(outcome, viewer) == outcome:
                luck += self.take(outcome, viewer, &value)
            else:
                self.game.apply(outcome)
            if is_tick and not is_firm:
                values[done] = value - luck
            done += is_tick
        for i in range(done, horizon):
            values[i] = self.game.result() - luck
        return 0

    cdef int move(self) except -1 nogil:
        if self.game.legal(&self.actions[0]) == 1:
            return self.game.apply(self.actions[0])
        cdef uint64_t key = self.game.key(self.game.status())
        cdef Known* known = &self.known[key % KEPT]
        if known.key != key or not key:
            known[0] = Known(key, self.planner.choose(self.game, PLAN, True), 0)
        return self.game.apply(known.action)

    cdef float take(self, int outcome, int viewer, float* value) except? -3 nogil:
        """Apply an outcome, and return seat 0's luck. Its value after it goes to `value`."""
        cdef uint64_t key = 0 if self.game.is_private(viewer) else self.game.key(viewer)
        cdef Known* known = &self.known[key % KEPT]
        cdef float luck
        if key and known.key == key:
            self.game.apply(outcome)
            value[0] = self.lookahead.judge(self.game, viewer)
            return value[0] - known.mean
        luck = self.lookahead.luck(self.game, viewer, outcome, value)
        if key and luck:  # without odds there is no mean
            known[0] = Known(key, 0, value[0] - luck)
        self.game.apply(outcome)
        return luck

    cdef int draw(self, int stream, uint64_t number) except -1 nogil:
        self.drawn[stream] += 1
        cdef uint64_t place = mix(self.seed ^ mix(self.drawn[stream] * STREAMS + stream))
        cdef Rng rng = Rng(mix(place + number))
        cdef int count = self.game.odds(&self.outcomes[0], &self.odds[0])
        if count == 0:
            return self.game.sample(&rng)
        cdef int stratum = shuffled(number % STRATA, mix(~place + number // STRATA))
        return self.outcomes[pick(&self.odds[0], count, (stratum + uniform(&rng)) / STRATA)]


cdef inline int shuffled(uint64_t index, uint64_t key) noexcept nogil:
    """Where a permutation of the strata, which the key chooses, puts this one."""
    index = (index * (key | 1) + (key >> 8)) % STRATA
    index ^= index >> 2
    return (index * (key >> 16 | 1) + (key >> 24)) % STRATA
