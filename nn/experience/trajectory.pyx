"""Records positions during a game, and gives them their targets when it ends."""

import math

import numpy as np

from libc.math cimport NAN, isnan
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy

from search.encoder cimport Encoder
from search.game cimport CHANCE, MOST_SEATS, Game, checked_seat

from nn.experience.rows import Rows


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


cdef returns(const float[:, :, ::1] steps, const float[::1] result, float decay):
    """The returns before each of the `steps` [step, value or shift, target], and after the last."""
    cdef Py_ssize_t i, k
    found = np.empty((len(steps) + 1, len(result)), np.float32)
    cdef float[:, ::1] out = found
    found[len(steps)] = result
    for i in reversed(range(len(steps))):
        for k in range(len(result)):
            out[i, k] = out[i + 1, k] + steps[i, 1, k]
            if not isnan(steps[i, 0, k]):
                out[i, k] += (1 - decay) * (steps[i, 0, k] - out[i + 1, k])
    return found


cdef class Trajectory:
    """See trajectory.pxd. finish() leaves it empty, ready for the next game."""

    def __cinit__(self, Game game not None, Encoder encoder not None, int viewer):
        encoder.check(game)
        self.encoder, self.viewer = encoder, checked_seat(game, viewer)
        self.num_actions = game.num_actions
        self.listed = np.zeros(game.num_actions, np.int32)
        self.share_of = np.zeros(game.num_actions, np.float32)

    def __dealloc__(self):
        free(self.steps.data)
        free(self.rows.data)
        free(self.obs.data)
        free(self.actions.data)
        free(self.slots.data)
        free(self.features.data)
        free(self.policy.data)

    cdef int add_row(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil:
        cdef int i, size = self.encoder.size, sides = game.num_seats if game.num_seats > 2 else 1
        cdef float* obs = <float*>extend(&self.obs, sides * size * sizeof(float))
        cdef Row row
        row.step = self.steps.size // (2 * MOST_SEATS * sizeof(float))
        if sides == 1:
            row.side = self.encoder.encode(game, self.viewer, obs)
        else:
            self.encoder.encode_sides(game, self.viewer, (1 << sides) - 1, obs, size)
        for i in range(sides):
            row.side, row.count = row.side if sides == 1 else i, 0
            if count and (sides == 1 or i == game.turn()):
                row.count = self.add_policy(game, actions, shares, count)
            (<Row*>extend(&self.rows, sizeof(Row)))[0] = row
        return 0

    cdef int add_policy(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil:
        """Spread the mover's shares over the moves that the viewer thinks possible."""
        cdef int* listed = &self.listed[0]
        cdef int i, kept = 0, possible = game.possible_actions(self.viewer, listed)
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

    cdef int add_step(self, const float* value, const float* shift) except -1 nogil:
        cdef float* step = <float*>extend(&self.steps, 2 * MOST_SEATS * sizeof(float))
        cdef int k
        for k in range(MOST_SEATS):
            step[k] = NAN if value == NULL else value[k]
        memcpy(step + MOST_SEATS, shift, MOST_SEATS * sizeof(float))
        return 0

    def record(self, Game game not None, actions=(), shares=()):
        """add_row(), checked."""
        self.encoder.check(game)
        if game.num_actions != self.num_actions or len(actions) != len(shares):
            raise ValueError("a row needs this trajectory's game, and one share per action")
        if actions and (
            game.turn() >= CHANCE or min(actions) < 0 or max(actions) >= self.num_actions
        ):
            raise ValueError("a policy target needs a decision, and actions that are in range")
        cdef int[::1] listed = np.array([*actions, 0], np.int32)
        cdef float[::1] given = np.array([*shares, 0], np.float32)
        self.add_row(game, &listed[0], &given[0], len(actions))

    def step(self, chances, shift=()):
        """add_step(), with a number for each seat in both. `chances` may be None."""
        numbers = np.zeros((2, MOST_SEATS), np.float32)
        numbers[0, :len(chances or ())], numbers[1, :len(shift)] = chances or (), shift
        cdef float[:, ::1] step = numbers
        self.add_step(NULL if chances is None else &step[0, 0], &step[1, 0])

    def finish(
        self, Game game not None, float td_lambda, horizons=(), float blend=0, estimate=None
    ):
        """The rows of a game that has ended, or that stops with an `estimate` of the chances.

        `blend` is the weight of the lambda = 0 return.
        """
        steps = drain(&self.steps, np.float32).reshape(-1, 2, MOST_SEATS)
        result = np.zeros(MOST_SEATS, np.float32)
        result[:game.num_seats] = (<object>game).shares() if estimate is None else estimate
        at, sides, counts = drain(&self.rows, np.int32).reshape(-1, 3).T
        value = returns(steps, result, td_lambda)[at, sides]
        if blend:
            value += blend * (returns(steps, result, 0)[at, sides] - value)
        short = np.empty((len(at), len(horizons)), np.float32)
        for i, horizon in enumerate(horizons):
            short[:, i] = returns(steps, result, math.exp(-1 / horizon))[at, sides]
        aux = np.stack([self.encoder.outcome(game, s) for s in range(game.num_seats)])[sides]
        actions = drain(&self.actions, np.int32)
        stride = game.num_seats if game.num_seats > 2 else 1  # the rows of one position
        return Rows(
            obs=drain(&self.obs, np.float32).reshape(len(at), self.encoder.size),
            value=2 * value - 1,
            outcome=2 * result[sides] - 1,
            short=2 * short - 1,
            aux=aux,
            turned=sides != self.viewer,
            siblings=np.int32(np.arange(len(at)) < len(at) - stride) * np.int32(stride),
            counts=counts.copy(),
            actions=actions,
            slots=drain(&self.slots, np.int32),
            features=drain(&self.features, np.float32).reshape(
                len(actions), self.encoder.move_size
            ),
            policy=drain(&self.policy, np.float32),
        )
