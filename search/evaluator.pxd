# What the search asks about a position. An evaluator may read only what the viewer knows, or
# the sampled deal if it plays it out. It holds scratch space: one thread uses it at a time.
#
# Most leaves are never visited again, so the value comes first and the policy only on demand.
# The search keeps each leaf's embedding, `embedding_size` floats that carry work between the two.

from cpython.object cimport PyObject

from search.game cimport Game
from search.rng cimport Rng


cdef enum:
    MOST_BATCHED = 16


cdef struct Estimate:
    float value  # for seat 0, in [-1, 1]
    float error  # how far off the value is expected to be; 0 if the evaluator cannot say


cdef class Evaluator:
    cdef readonly int embedding_size
    cdef readonly int batch_size  # above 1 if evaluate_many() is quicker than evaluate()

    # Called at decisions and chance nodes, never after the end. `game` must be left as it is.
    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil
    # The same for up to MOST_BATCHED Games, with the same results. Each has its own embedding.
    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil
    # With more than two seats, this takes the place of evaluate(). For each seat with a bit in
    # `seats`, write its chance of winning; others may be written too. They need not add up to 1.
    # The embedding is written if the mover is among them. Returns 0.
    cdef int rate_seats(
        self, Game game, int viewer, int seats, float* ratings, float* embedding
    ) except -1 nogil
    # All the ratings, scaled to add up to 1; after the end, the shares. Unused seats get 0.
    cdef int seat_chances(
        self, Game game, int viewer, float* chances, float* embedding
    ) except -1 nogil
    # Write one policy logit per action. `embedding` is what evaluate() wrote for this position.
    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 nogil
    # Whether the value of this chance node is better than a search below it would make it. A
    # search then goes no further, unless the node is its root. By default none is.
    cdef bint is_firm(self, Game game) noexcept nogil

    # Called with the GIL before the methods above see a new game. Raises if it cannot serve it.
    cpdef prepare(self, Game game)


cdef class Rollout(Evaluator):
    cdef Game scratch
    cdef int[::1] actions
    cdef Rng rng

    cdef int play_out(self, Game game) except -1 nogil
