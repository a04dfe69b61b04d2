"""One move of lookahead. See lookahead.pxd."""

from array import array

from search.evaluator cimport Estimate
from search.game cimport CHANCE, TERMINAL, seeded


cdef class Lookahead:
    def __init__(self, Evaluator evaluator not None, seed=0, expand_chance=True):
        self.evaluator = evaluator
        self.expand_chance = expand_chance
        self.rng = seeded(seed)
        self.embedding = array("f", [0]) * (evaluator.embedding_size + 1)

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
        self.evaluator.evaluate(game, viewer, &estimate, &self.embedding[0])
        self.evaluations += 1
        return estimate.value

    cdef float value_after(self, Game game, int viewer, int outcome) except? -2 nogil:
        self.drawn.copy_from(game)
        self.drawn.apply(outcome)
        return self.judge(self.drawn, viewer)

    cdef float expectation(self, Game game, int viewer) except? -2 nogil:
        cdef int i, count = game.odds(&self.outcomes[0], &self.odds[0])
        cdef float mean = 0
        for i in range(count):
            mean += self.odds[i] * self.value_after(game, viewer, self.outcomes[i])
        return mean if count else self.judge(game, viewer)

    cdef float luck(self, Game game, int viewer, int outcome, float value) except? -3 nogil:
        cdef int i
        cdef float luck = 0
        for i in range(game.odds(&self.outcomes[0], &self.odds[0])):
            if self.outcomes[i] != outcome:
                luck += self.odds[i] * (value - self.value_after(game, viewer, self.outcomes[i]))
        return luck

    cdef int shortlist(
        self, Game game, int* actions, int count, int kept, float* logits
    ) except -1 nogil:
        cdef int i, j, best, mover = game.status()
        cdef Estimate estimate
        self.evaluator.evaluate(game, mover, &estimate, &self.embedding[0])
        self.evaluator.score_moves(game, mover, &self.embedding[0], actions, count, logits)
        for i in range(kept):
            best = i
            for j in range(i + 1, count):
                if logits[j] > logits[best]:
                    best = j
            actions[i], actions[best] = actions[best], actions[i]
            logits[i], logits[best] = logits[best], logits[i]
        return 0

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
