"""Self-play without search that also cares by how much a game of two seats is won."""

import numpy as np

from cpython.object cimport PyObject

from nn.experience.lookahead_play cimport LookaheadPlay
from search.encoder cimport Encoder
from search.evaluator cimport MOST_BATCHED, Estimate, Evaluator
from search.game cimport TERMINAL, Game
from search.rng cimport uniform


cdef class MarginPlay(LookaheadPlay):
    """Chooses moves by the evaluator's value, in which the margin counts, and learns from its
    forecasts: the plain value, and then the auxiliary targets. Those get returns as the value does.
    """

    cdef Evaluator evaluator
    cdef Encoder encoder
    cdef Game dealt
    cdef list owned  # keeps the games of the batch alive
    cdef PyObject* batch[MOST_BATCHED]
    cdef float[:, ::1] embeddings  # by step; each ends with its forecasts
    cdef float[::1] odds, shifts
    cdef float[::1] haste  # what an outcome of chance takes off each forecast, if seat 0 wins
    cdef int size  # of the forecasts

    def __cinit__(self, Game game, Encoder encoder, Evaluator evaluator, config, seed):
        self.evaluator, self.encoder, self.size = evaluator, encoder, 1 + encoder.aux_size
        if not getattr(evaluator, "forecasts", False):
            raise ValueError("self-play with a margin needs an evaluator that gives forecasts")
        steps = max(game.num_actions, game.num_outcomes) + 1
        self.actions = np.zeros(steps, np.int32)
        self.values, self.odds = np.zeros((2, steps), np.float32)
        self.embeddings = np.zeros((steps, evaluator.embedding_size), np.float32)
        self.shifts = np.zeros(self.size, np.float32)
        margin = np.float32([0, *encoder.margin])
        self.haste = config.selfplay.haste * margin / (margin @ margin)

    cdef prepare(self):
        LookaheadPlay.prepare(self)
        self.dealt = self.game.copy()
        self.owned = [self.game.copy() for _ in range(MOST_BATCHED)]
        for i, owned in enumerate(self.owned):
            self.batch[i] = <PyObject*>owned

    cdef float* forecasts(self, int step) noexcept nogil:
        return &self.embeddings[step, self.evaluator.embedding_size - self.size]

    cdef int foresee(self, Game game, int viewer, int end) except -1 nogil:
        """Write the value and the forecasts after each step in `actions[:end]`."""
        cdef Estimate estimates[MOST_BATCHED]
        cdef float* embeddings[MOST_BATCHED]
        cdef int asked[MOST_BATCHED]
        cdef int i, step, count = 0
        for step in range(end):
            (<Game>self.batch[count]).copy_from(game)
            (<Game>self.batch[count]).apply(self.actions[step])
            if (<Game>self.batch[count]).status() == TERMINAL:
                self.values[step] = self.forecasts(step)[0] = (<Game>self.batch[count]).result()
                self.encoder.encode_outcome(<Game>self.batch[count], 0, self.forecasts(step) + 1)
            else:
                asked[count], embeddings[count] = step, &self.embeddings[step, 0]
                count += 1
            if count == MOST_BATCHED or step == end - 1:
                self.evaluator.evaluate_many(self.batch, count, viewer, estimates, embeddings)
                for i in range(count):
                    self.values[asked[i]] = estimates[i].value
                self.lookahead.evaluations += count
                count = 0
        return 0

    cdef float roll(self) except? -2 nogil:
        cdef int i, k, taken = 0, outcome = self.game.sample(&self.rng)
        cdef int count = self.game.odds(&self.actions[0], &self.odds[0])
        if uniform(&self.rng) < self.record:
            self.add_row(NULL, NULL, 0)
        while taken < count and self.actions[taken] != outcome:
            taken += 1
        self.actions[taken] = outcome
        self.foresee(self.game, self.trajectory.viewer, max(count, taken + 1))
        self.game.apply(outcome)
        cdef float lead = self.forecasts(taken)[0] ** 3  # so that only a clear leader is hurried
        for k in range(self.size):
            self.shifts[k] = 0
            for i in range(count):
                self.shifts[k] += self.odds[i] * (self.forecasts(i)[k] - self.forecasts(taken)[k])
            self.shifts[k] *= self.luck_weight
            self.shifts[k] -= self.haste[k] * lead
        self.trajectory.add_forecasts(self.forecasts(taken), &self.shifts[0])
        return self.forecasts(taken)[0]

    cdef float value_moves(self, int mover, int count) except? -2 nogil:
        self.dealt.copy_from(self.game)
        self.dealt.determinize(mover, &self.rng)
        self.foresee(self.dealt, mover, count)
        return 1 - 2 * mover

    cdef int add_move(self, int mover, int chosen, int best) except -1 nogil:
        cdef Estimate estimate
        cdef int k
        for k in range(self.size):
            self.shifts[k] = self.forecasts(best)[k] - self.forecasts(chosen)[k]
            self.shifts[k] *= self.exploration_weight
        if self.game.status() == TERMINAL:
            self.forecasts(chosen)[0] = self.game.result()
            self.encoder.encode_outcome(self.game, 0, self.forecasts(chosen) + 1)
        elif mover != self.trajectory.viewer:
            self.evaluator.evaluate(
                self.game, self.trajectory.viewer, &estimate, &self.embeddings[chosen, 0]
            )
            self.lookahead.evaluations += 1
        return self.trajectory.add_forecasts(self.forecasts(chosen), &self.shifts[0])
