"""Pig solved by value iteration, as an opponent to measure against."""

import numpy as np

from search.evaluator cimport Estimate, Evaluator
from search.game cimport Game
from search.games.pig cimport FACES, HOLD, Pig, PigState

cdef enum:
    MAX_TARGET = 200  # the table grows with its cube


cdef class Optimal(Evaluator):
    """Exact values, and a policy whose favourite move is always a best one."""

    cdef int target
    cdef double[:, :, ::1] rolled  # [own, other, total]: the mover's chance if it rolls now

    def __init__(self, int target=100):
        if not 2 <= target <= MAX_TARGET:
            raise ValueError(f"Pig is solved for targets from 2 to {MAX_TARGET}, not {target}")
        self.target = target
        self.rolled = np.zeros((target, target, target))
        cdef int own, other
        # Banked scores only rise, so each pair of scores waits for nothing but its mirror image.
        for own in reversed(range(target)):
            for other in reversed(range(own + 1)):
                while self.improve(own, other) + self.improve(other, own) > 1e-10:
                    pass

    cdef inline double held(self, int own, int other, int total) noexcept nogil:
        return 1 - self.rolled[other, own + total, 0] if total else 0

    cdef inline double best(self, int own, int other, int total) noexcept nogil:
        if own + total >= self.target:
            return 1
        return max(self.rolled[own, other, total], self.held(own, other, total))

    cdef double improve(self, int own, int other) noexcept nogil:
        """Work through one turn from its end, and return how much its value changed."""
        cdef double chance, before = self.rolled[own, other, 0]
        cdef double bust = 1 - self.rolled[other, own, 0]
        cdef int total, face
        for total in reversed(range(self.target - own)):
            chance = bust
            for face in range(2, FACES + 1):
                chance += self.best(own, other, total + face)
            self.rolled[own, other, total] = chance / FACES
        return abs(self.rolled[own, other, 0] - before)

    cpdef prepare(self, Game game):
        if not isinstance(game, Pig) or (<Pig>game).target != self.target:
            raise ValueError(f"this player knows only Pig to {self.target}")
        if game.num_seats != 2:
            raise ValueError("optimal play is known only for Pig with two seats")

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil:
        cdef PigState* table = &(<Pig>game).table
        cdef int own = table.scores[table.mover], other = table.scores[1 - table.mover]
        cdef double chance = self.rolled[own, other, table.total]
        if not table.rolling:
            chance = self.best(own, other, table.total)
        out.chances[table.mover], out.chances[1 - table.mover], out.error = chance, 1 - chance, 0
        return 0

    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 nogil:
        cdef PigState* table = &(<Pig>game).table
        cdef int i, own = table.scores[table.mover], other = table.scores[1 - table.mover]
        cdef bint hold = self.held(own, other, table.total) > self.rolled[own, other, table.total]
        for i in range(count):
            logits[i] = 5 * (hold == (actions[i] == HOLD))
        return 0
