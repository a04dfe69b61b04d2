# Values moves and outcomes by the evaluator's opinion of the positions right after them.
#
# A value here is MOST_SEATS floats, which are the seats' chances.

from cpython.object cimport PyObject

from search.evaluator cimport MOST_BATCHED, Evaluator
from search.game cimport Game
from search.rng cimport Rng


cdef class Lookahead:
    cdef readonly Evaluator evaluator
    cdef public bint expand_chance  # average over the chance that a move leads to
    cdef readonly long long evaluations
    cdef Game dealt, moved
    cdef list owned  # keeps the games of the batch alive
    cdef PyObject* batch[MOST_BATCHED]
    cdef float* targets[MOST_BATCHED]  # where their values go
    cdef int batched, batch_size
    cdef int[::1] outcomes
    cdef float[::1] odds, afterwards, embeddings
    cdef Rng rng

    # Call with the GIL for each new game, before the methods below. Each returns 0.
    cpdef prepare(self, Game game)
    # The value of any position: its result, or the evaluator's.
    cdef int judge(self, Game game, int viewer, float* value) except -1 nogil
    # The value after each of the mover's `actions`, from the mover's view.
    cdef int move_values(
        self, Game game, const int* actions, int count, float* values
    ) except -1 nogil
    # The value after `outcome` of a chance node as it is dealt, and its luck: that value less the
    # mean over all the outcomes, or 0 if the game lists no odds. Luck is 0 on average however poor
    # the evaluator is, so it can be subtracted from a result without bias, as a control variate.
    cdef int weigh_outcome(
        self, Game game, int viewer, int outcome, float* value, float* luck
    ) except -1 nogil
    # Bring the policy's `kept` favourites to the front of `actions`. `logits` is scratch space.
    cdef int shortlist(
        self, Game game, int* actions, int count, int kept, float* logits
    ) except -1 nogil

    cdef int expectation(self, Game game, int viewer, float* mean) except -1 nogil
    cdef int ask(self, Game game, int step, int viewer, float* value) except -1 nogil
    cdef int answer(self, int viewer) except -1 nogil
