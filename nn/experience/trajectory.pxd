# One game as one seat saw it: the positions recorded, and the steps that make their returns.
#
# With more than two seats a trajectory is about one `side`, whose values take the place of seat
# 0's. A viewer then has a trajectory for each side.

from search.encoder cimport Encoder
from search.game cimport Game


cdef struct Tape:  # a growing array
    char* data
    size_t size
    size_t capacity


cdef class Trajectory:
    cdef readonly int viewer
    cdef readonly int side  # -1 with one or two seats, where the encoder chooses
    cdef Encoder encoder
    cdef int num_actions
    cdef Tape steps, forecasts, rows, obs, actions, slots, features, policy
    cdef int[::1] listed
    cdef float[::1] share_of

    # Record the position; its returns start with the next step. With `count` above 0 the row has
    # a policy target: `shares` for the mover's `actions`, where one below 0 leaves its move out.
    cdef int add_row(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil
    # One step of G = value + lambda * (G' - value) + shift, in seat 0's values. `value` estimates
    # the position after the step; `shift` undoes the step's luck or its deliberate mistake.
    # A step that does not `bootstrap` has lambda = 1, and so needs no value.
    cdef int add_step(self, float value, float shift, bint bootstrap) except -1 nogil
    # A step that does the same for the auxiliary targets, which follow the value in both arrays. A
    # game has only such steps or none. With them it need not end: the last forecasts stand.
    cdef int add_forecasts(self, const float* values, const float* shifts) except -1 nogil
    cdef int add_policy(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil
    cdef returns(self, float result, float decay)
    cdef aux_returns(self, float decay)
