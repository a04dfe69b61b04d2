"""One move of lookahead. See lookahead.pxd."""

from array import array

from search.evaluator cimport Estimate
from search.game cimport CHANCE, TERMINAL, seeded


cdef class Lookahead:
    def __init__(self, Evaluator evaluator not None, seed=0, expand_chance=True):
        self.evaluator = evaluator
        self.expand_chance = expand_chance
        self.rng = seeded(seed)
        self.memo = array("f", [0]) * (evaluator.memo_size + 1)

    cpdef prepare(self, Game game):
        self.evaluator.prepare(game)
        self.dealt = <Game?>game.copy()
        self.moved = <Game?>game.copy()
        self.drawn = <Game?>game.copy()
        self.outcomes = array("i", [0]) * (game.num_outcomes + 1)
        self.odds = array("f", [0]) * (game.num_outcomes + 1)

    cdef float judge(self, Game game, int viewer) except? -2 nogil:
        cdef Estimate estimate
        if game.status() == TERMINAL:
            return game.result()
        self.evaluator.evaluate(game, viewer, &estimate, &self.memo[0])
        self.evaluations += 1
        return estimate.value

    cdef float expectation(self, Game game, int viewer) except? -2 nogil:
        cdef int i, count = game.odds(&self.outcomes[0], &self.odds[0])
        cdef float mean = 0
        for i in range(count):
            self.drawn.copy_from(game)
            self.drawn.apply(self.outcomes[i])
            mean += self.odds[i] * self.judge(self.drawn, viewer)
        return mean if count else self.judge(game, viewer)

    cdef int move_values(
        self, Game game, const int* actions, int count, float* values
    ) except -1 nogil:
        cdef int i, mover = game.status()
        self.dealt.copy_from(game)
        self.dealt.determinize(mover, &self.rng)
        for i in range(count):
            self.moved.copy_from(self.dealt)
            self.moved.apply(actions[i])
            if self.expand_chance and self.moved.status() == CHANCE:
                values[i] = self.expectation(self.moved, mover)
            else:
                values[i] = self.judge(self.moved, mover)
        return 0

    def values(self, Game game not None):
        """Seat 0's value after each legal move, judged from the mover's view."""
        legal = game.actions()
        if not legal:
            return {}
        cdef int[::1] actions = array("i", legal)
        values = array("f", [0]) * len(legal)
        cdef float[::1] out = values
        self.prepare(game)
        self.move_values(game, &actions[0], len(legal), &out[0])
        return dict(zip(legal, values))
