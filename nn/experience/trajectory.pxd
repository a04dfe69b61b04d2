# One game as one seat saw it: the positions recorded, and the steps that make their returns.

from search.encoder cimport Encoder
from search.game cimport Game


cdef struct Tape:  # a growing array
    char* data
    size_t size
    size_t capacity


cdef class Trajectory:
    cdef readonly int viewer
    cdef Encoder encoder
    cdef int num_actions
    cdef Tape steps, rows, obs, actions, slots, features, policy
    cdef int[::1] listed
    cdef float[::1] share_of

    # Record the position; its returns start with the next step. With `count` above 0 the row has
    # a policy target: `shares` for the mover's `actions`, where one below 0 leaves its move out.
    cdef int add_row(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil
    # One step of G = value + lambda * (G' - value) + shift. `value` estimates the position after
    # the step; `shift` undoes the step's luck or its deliberate mistake. Both hold MOST_SEATS
    # floats. Without a value, lambda is 1. Returns 0.
    cdef int add_step(self, const float* value, const float* shift) except -1 nogil

    cdef int add_policy(
        self, Game game, const int* actions, const float* shares, int count
    ) except -1 nogil
