"""Records positions during a game, and gives them their targets when it ends."""

import math

import numpy as np

from libc.stdlib cimport free, realloc
from libc.string cimport memcpy

from search.encoder cimport Encoder
from search.game cimport CHANCE, Game, checked_seat

from nn.experience.rows import Rows
from search.results import result_for


cdef struct Step:
    float value
    float shift
    bint bootstrap


cdef struct Row:
    int step
    int side
    int count


cdef void* extend(Tape* tape, size_t size) except NULL nogil:
    """Room for `size` more bytes."""
    cdef char* moved
    if tape.size + size >= tape.capacity:
        moved = <char*>realloc(tape.data, 2 * (tape.size + size) + 64)
        if moved == NULL:
            with gil:
                raise MemoryError
        tape.data, tape.capacity = moved, 2 * (tape.size + size) + 64
    tape.size += size
    return tape.data + tape.size - size


cdef drain(Tape* tape, dtype):
    content = bytearray(tape.data[:tape.size]) if tape.size else bytearray()
    tape.size = 0
    return np.frombuffer(content, dtype)


cdef class Trajectory:
    """See trajectory.pxd. finish() leaves it empty, ready for the next game."""

    def __cinit__(self, Game game not None, Encoder encoder not None, int viewer, side=None):
        encoder.check(game)
        self.encoder, self.viewer = encoder, checked_seat(game, viewer)
        if (side is None) != (game.num_seats <= 2):
            raise ValueError("a trajectory has a side with more than two seats, and only then")
        self.side = -1 if side is None else checked_seat(game, side)
        self.num_actions = game.num_actions
        self.listed = np.zeros(game.num_actions, np.int32)
        self.share_of = np.zeros(game.num_actions, np.float32)

    def __dealloc__(self):
        free(self.steps.data)
        free(self.forecasts.data)
        free(self.rows.data)
        free(self.obs.data)
        free(self.actions.data)
        free(self.slots.data)
        free(self.features.data)
        free(self.policy.data)

    cdef int add_row(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil:
        cdef float* obs = <float*>extend(&self.obs, self.encoder.size * sizeof(float))
        cdef Row row
        row.step = self.steps.size // sizeof(Step)
        if self.side < 0:
            row.side = self.encoder.encode(game, self.viewer, obs)
        else:
            self.encoder.encode_sides(game, self.viewer, 1 << self.side, obs, 0)
            row.side, count = self.side, count if game.status() == self.side else 0
        row.count = self.add_policy(game, actions, shares, count) if count else 0
        (<Row*>extend(&self.rows, sizeof(Row)))[0] = row
        return 0

    cdef int add_policy(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil:
        """Spread the mover's shares over the moves that the viewer thinks possible."""
        cdef int* listed = &self.listed[0]
        cdef int i, kept = 0, possible = game.possible(self.viewer, listed)
        cdef float total = 0
        for i in range(possible):
            self.share_of[listed[i]] = 0
        for i in range(count):
            self.share_of[actions[i]] = shares[i]
        for i in range(possible):
            if self.share_of[listed[i]] >= 0:
                total += self.share_of[listed[i]]
                listed[kept] = listed[i]
                kept += 1
        if kept < 2 or total <= 0:
            return 0
        cdef int* stored = <int*>extend(&self.actions, kept * sizeof(int))
        cdef float* policy = <float*>extend(&self.policy, kept * sizeof(float))
        for i in range(kept):
            stored[i], policy[i] = listed[i], self.share_of[listed[i]] / total
        self.encoder.encode_moves(
            game, self.viewer, listed, kept, <int*>extend(&self.slots, kept * sizeof(int)),
            <float*>extend(&self.features, kept * self.encoder.move_size * sizeof(float)),
        )
        return kept

    cdef int add_step(self, float value, float shift, bint bootstrap) except -1 nogil:
        (<Step*>extend(&self.steps, sizeof(Step)))[0] = Step(value, shift, bootstrap)
        return 0

    cdef int add_forecasts(self, const float* values, const float* shifts) except -1 nogil:
        cdef size_t size = self.encoder.aux_size * sizeof(float)
        memcpy(extend(&self.forecasts, size), values + 1, size)
        memcpy(extend(&self.forecasts, size), shifts + 1, size)
        return self.add_step(values[0], shifts[0], True)

    cdef aux_returns(self, float decay):
        """As returns(), for the auxiliary targets: [side, step, target]."""
        cdef int k, size = self.encoder.aux_size
        cdef float[:, :, ::1] steps = drain(&self.forecasts, np.float32).reshape(-1, 2, size)
        cdef Py_ssize_t i, count = len(steps)
        found = np.empty((count + 1, size), np.float32)
        cdef float[:, ::1] out = found
        out[count] = steps[count - 1, 0]
        for i in reversed(range(count)):
            for k in range(size):
                out[i, k] = (1 - decay) * steps[i, 0, k] + decay * out[i + 1, k] + steps[i, 1, k]
        return np.stack([found, np.roll(found, size // 2, 1)])

    cdef returns(self, float result, float decay):
        """Seat 0's return before each step, and after the last."""
        cdef const Step* steps = <Step*>self.steps.data
        cdef Py_ssize_t i, count = self.steps.size // sizeof(Step)
        found = np.empty(count + 1, np.float32)
        cdef float[::1] out = found
        out[count] = result
        for i in reversed(range(count)):
            if steps[i].bootstrap:
                result = steps[i].value + decay * (result - steps[i].value)
            result += steps[i].shift
            out[i] = result
        return found

    def record(self, Game game not None, actions=(), shares=()):
        """add_row(), checked."""
        self.encoder.check(game)
        if game.num_actions != self.num_actions or len(actions) != len(shares):
            raise ValueError("a row needs this trajectory's game, and one share per action")
        if actions and (
            game.status() >= CHANCE or min(actions) < 0 or max(actions) >= self.num_actions
        ):
            raise ValueError("a policy target needs a decision, and actions that are in range")
        cdef int[::1] listed = np.array([*actions, 0], np.int32)
        cdef float[::1] given = np.array([*shares, 0], np.float32)
        self.add_row(game, &listed[0], &given[0], len(actions))

    def step(self, value, float shift=0):
        """add_step(). A step without a value does not bootstrap."""
        self.add_step(value or 0, shift, value is not None)

    def finish(
        self, Game game not None, float td_lambda, horizons=(), float blend=0, estimate=None
    ):
        """The rows of a game that has ended, or that stops with an `estimate` of seat 0's result.

        `blend` is the weight of the lambda = 0 return.
        """
        cdef float result = result_for(game, max(self.side, 0)) if estimate is None else estimate
        at, sides, counts = drain(&self.rows, np.int32).reshape(-1, 3).T
        signs = (1 - 2 * sides * (self.side < 0)).astype(np.float32)
        value = self.returns(result, td_lambda)[at]
        if blend:
            value += blend * (self.returns(result, 0)[at] - value)
        short = np.empty((len(at), len(horizons)), np.float32)
        for i, horizon in enumerate(horizons):
            short[:, i] = self.returns(result, math.exp(-1 / horizon))[at] * signs
        self.steps.size = 0
        if self.forecasts.size:
            aux = self.aux_returns(td_lambda)[sides, at]
        else:
            aux = np.stack([self.encoder.outcome(game, s) for s in range(game.num_seats)])[sides]
        actions = drain(&self.actions, np.int32)
        return Rows(
            obs=drain(&self.obs, np.float32).reshape(len(at), self.encoder.size),
            value=value * signs,
            outcome=signs * result,
            short=short,
            aux=aux,
            turned=sides != self.viewer,
            counts=counts.copy(),
            actions=actions,
            slots=drain(&self.slots, np.int32),
            features=drain(&self.features, np.float32).reshape(
                len(actions), self.encoder.move_size
            ),
            policy=drain(&self.policy, np.float32),
        )
