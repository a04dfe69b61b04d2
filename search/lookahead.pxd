# Values moves by the evaluator's opinion of the positions right after them, with no tree.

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
    cdef float[::1] odds, afterwards, embedding
    cdef Rng rng

    # Call with the GIL for each new game, before the methods below.
    cpdef prepare(self, Game game)
    # Seat 0's value after each of the mover's `actions`, from the mover's view. Returns 0.
    cdef int move_values(
        self, Game game, const int* actions, int count, float* values
    ) except -1 nogil
    # Seat 0's value averaged over the outcomes of a chance node, as `viewer` would judge each.
    # The odds are those of `game` as it is dealt. Without odds, the value of the node itself.
    cdef float expectation(self, Game game, int viewer) except? -2 nogil
    # Seat 0's value after `outcome`, less its expectation; 0 if the game lists no odds. That value
    # itself is written to `value`.
    cdef float luck(self, Game game, int viewer, int outcome, float* value) except? -3 nogil
    # Bring the policy's `kept` favourites to the front of `actions`. `logits` is scratch space.
    cdef int shortlist(
        self, Game game, int* actions, int count, int kept, float* logits
    ) except -1 nogil
    # Seat 0's value of any position: the result, or the evaluator's.
    cdef float judge(self, Game game, int viewer) except? -2 nogil

    # With more than two seats, a value is MOST_SEATS floats: each seat's chance of winning. These
    # four are as move_values(), expectation(), luck() and judge(). Each returns 0.
    cdef int move_chances(
        self, Game game, const int* actions, int count, float* chances
    ) except -1 nogil
    cdef int expected_chances(self, Game game, int viewer, float* chances) except -1 nogil
    cdef int seat_luck(
        self, Game game, int viewer, int outcome, float* chances, float* luck
    ) except -1 nogil
    cdef int judge_seats(self, Game game, int viewer, float* chances) except -1 nogil

    cdef int chances_after(self, Game game, int step, int viewer, float* chances) except -1 nogil
    cdef int mean_chances(
        self, Game game, int viewer, int taken, float* chances, float* mean
    ) except -1 nogil
    cdef int value_outcomes(self, Game game, int viewer) except -1 nogil
    cdef int ask(self, Game game, int step, int viewer, float* value) except -1 nogil
    cdef int answer(self, int viewer) except -1 nogil
