# What the search asks about a position. An evaluator may read only what the viewer knows, or
# the sampled deal if it plays it out. It holds scratch space: one thread uses it at a time.
#
# Most leaves are never visited again, so the value comes first and the policy only on demand.
# The search keeps each leaf's embedding, `embedding_size` floats that carry work between the two.

from cpython.object cimport PyObject

from search.game cimport MOST_SEATS, Game


cdef enum:
    MOST_BATCHED = 16


cdef struct Estimate:
    float chances[MOST_SEATS]  # each seat's expected share of the win; past the last seat, nothing
    float error  # how far off it is expected to be, on a scale of 2; 0 if the evaluator cannot say


cdef class Evaluator:
    cdef readonly int embedding_size
    cdef readonly int batch_size  # above 1 if evaluate_many() is quicker than evaluate()
    cdef readonly bint corrects   # whether correct() ever adds anything

    # Called at decisions and chance nodes, never after the end. `game` must be left as it is.
    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* embedding) except -1 nogil
    # The same for up to MOST_BATCHED Games, with the same results. Each has its own embedding.
    cdef int evaluate_many(
        self, PyObject** games, int count, int viewer, Estimate* out, float** embeddings
    ) except -1 nogil
    # Write one policy logit per action. `embedding` is what evaluate() wrote for this position.
    cdef int score_moves(
        self, Game game, int viewer, const float* embedding, const int* actions, int count,
        float* logits,
    ) except -1 nogil
    # Whether the value of this chance node is better than a search below it would make it. A
    # search then goes no further, unless the node is its root. By default none is.
    cdef bint is_firm(self, Game game) noexcept nogil
    # Before a roll: add to each seat's number how much its chance is expected to rise over the
    # rolls after this one, luck aside. This may be too slow for a tree, so only rollouts ask.
    cdef int correct(self, Game game, int viewer, float* chances) except -1 nogil

    # Called with the GIL before the methods above see a new game. Raises if it cannot serve it.
    cpdef prepare(self, Game game)


cdef inline float lead_of(const float* chances) noexcept nogil:
    """Seat 0's chance on the scale from -1 to 1, which says it all with one or two seats."""
    return 2 * chances[0] - 1


cdef inline void set_lead(float* chances, float lead) noexcept nogil:
    chances[0], chances[1] = (1 + lead) / 2, (1 - lead) / 2


cdef inline void normalise(float* ratings, int seats) noexcept nogil:
    """Scale a rating of each seat, so that they add up to 1."""
    cdef float summed = 0
    cdef int seat
    for seat in range(seats):
        summed += ratings[seat]
    for seat in range(seats):
        ratings[seat] /= summed
