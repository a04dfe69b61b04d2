"""Plays a position out with the evaluator's own moves, and takes the luck out of the result."""

from array import array

cimport cython

from search.evaluator cimport Evaluator
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, checked_seat, seeded
from search.lookahead cimport Lookahead
from search.rng cimport Rng, mix, next_bits

cdef enum:
    SHORTLIST = 5  # only the policy's favourite moves are valued
    STREAMS = 32


@cython.final
@cython.auto_pickle(False)
cdef class Rollouts:
    """Rollouts as backgammon programs make them (Tesauro and Galperin 1996).

    Each move is chosen by one move of lookahead from the mover's view. The luck of each chance
    outcome, which is the value after it less the mean over all the outcomes, is subtracted from the
    result. That leaves the expected result as it is and removes most of its variance.

    Args:
        evaluator: Chooses the moves and judges the luck. It serves one thread at a time.
        seed: Is combined with the seed of each rollout.
    """

    cdef Lookahead lookahead
    cdef Game game
    cdef object seed
    cdef int[::1] actions
    cdef float[::1] values

    def __cinit__(self, Evaluator evaluator not None, seed=0):
        self.lookahead, self.seed = Lookahead(evaluator), seed

    def play(self, Game game not None, viewer, seed, horizon=None):
        """Seat 0's result in one game from `game`, less its luck. The GIL is released.

        The result may lie outside [-1, 1]; the mean of many estimates the position's value.

        Args:
            game: Where to start. It is left as it is.
            viewer: What this seat cannot see is dealt again, and luck is judged from its view.
            seed: Rollouts with the same seed get the same deal and, as far as their play allows,
                the same outcomes. Use the same seeds for positions that are to be compared.
            horizon: Stop after so many chance outcomes, and take the evaluator's value there.
        """
        if game.num_seats > 2:
            raise ValueError("with more than two seats there is no one result: use win_chance()")
        return self.start(game, viewer, seed, horizon)

    def win_chance(self, Game game not None, viewer, seed, horizon=None):
        """As play(), for any number of seats: the share of a win that `viewer` gets."""
        cdef double result = self.start(game, viewer, seed, horizon)
        return result if game.num_seats > 2 else (1 - result if viewer else 1 + result) / 2

    cdef float start(self, Game game, object viewer, object seed, object horizon) except? -99:
        if horizon is not None and horizon < 0:
            raise ValueError("a rollout's horizon cannot be negative")
        cdef int seat = checked_seat(game, viewer), most = -1 if horizon is None else horizon
        cdef Rng rng = Rng(seeded(self.seed).state ^ mix(seeded(seed).state))
        cdef float result
        self.game = <Game?>game.copy()
        self.actions = array("i", [0]) * game.num_actions
        self.values = array("f", [0]) * (game.num_actions * MOST_SEATS)
        self.lookahead.prepare(game)
        self.lookahead.rng = Rng(next_bits(&rng))
        with nogil:
            result = self.play_out(seat, &rng, most)
        return result

    cdef float play_out(self, int viewer, Rng* rng, int horizon) except? -99 nogil:
        """Seat 0's value, or with more than two seats the viewer's chance."""
        cdef Rng streams[STREAMS]
        cdef float chances[MOST_SEATS]
        cdef float lucks[MOST_SEATS]
        cdef bint many = self.game.num_seats > 2
        cdef int i, status, outcome, moves = 0
        cdef float value, luck = 0
        for i in range(STREAMS):
            streams[i] = Rng(next_bits(rng))
        self.game.determinize(viewer, rng)
        while moves < self.game.max_moves:
            status = self.game.status()
            if status == TERMINAL:
                break
            if status != CHANCE:
                self.game.apply(self.best_action(status))
                moves += 1
                continue
            if horizon == 0:
                if many:
                    break
                return self.lookahead.judge(self.game, viewer) - luck
            horizon -= horizon > 0
            outcome = self.game.sample(&streams[<unsigned int>self.game.chance_stream() % STREAMS])
            if many:
                self.lookahead.seat_luck(self.game, viewer, outcome, chances, lucks)
                luck += lucks[viewer]
            else:
                luck += self.lookahead.luck(self.game, viewer, outcome, &value)
            self.game.apply(outcome)
        if many:
            self.lookahead.judge_seats(self.game, viewer, chances)
            return chances[viewer] - luck
        return self.game.result() - luck

    cdef int best_action(self, int mover) except -1 nogil:
        cdef int* actions = &self.actions[0]
        cdef float* values = &self.values[0]
        cdef int i, best = 0, count = self.game.legal(actions)
        cdef float sign = 1 - 2 * mover
        if count > SHORTLIST:
            self.lookahead.shortlist(self.game, actions, count, SHORTLIST, values)
            count = SHORTLIST
        if count > 1 and self.game.num_seats > 2:
            self.lookahead.move_chances(self.game, actions, count, values)
            sign = 1
            for i in range(count):
                values[i] = values[i * MOST_SEATS + mover]
        elif count > 1:
            self.lookahead.move_values(self.game, actions, count, values)
        for i in range(1, count):
            if sign * values[i] > sign * values[best]:
                best = i
        return actions[best]
