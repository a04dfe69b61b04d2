# Rollouts, for native callers. The class's docstring says how they are played.

cimport cython
from libc.stdint cimport uint64_t

from search.decide.lookahead cimport Lookahead
from search.decide.turn_search cimport TurnSearch
from search.game cimport MOST_SEATS, Game

cdef enum:
    STREAMS = 32
    KEPT = 1024  # positions


cdef struct Known:  # of a position that an earlier rollout has passed
    uint64_t key
    int action              # at a decision, the one chosen
    float mean[MOST_SEATS]  # at a chance node, the chances averaged over the outcomes


@cython.final
cdef class Rollouts:
    cdef Lookahead lookahead
    cdef TurnSearch turn_search
    cdef int simulations
    cdef Game game
    cdef int winless  # a seat that has no certain win until the next outcome of chance, or -1
    cdef uint64_t seed
    cdef uint64_t drawn[STREAMS]  # how many outcomes each stream has given
    cdef Known known[KEPT]
    cdef int[::1] actions, outcomes
    cdef float[::1] odds
    cdef list trail  # gets the position before each roll, unless it is None

    # Call with the GIL for each new game, before the methods below.
    cdef prepare(self, Game game)
    # Makes the next results independent of the earlier rollouts.
    cdef void forget(self) noexcept nogil
    # Each seat's chance at the next roll, on average over the first `count` rollouts. These
    # leave wins to the turn search, since ruling one out can take as long as a thousand rollouts.
    cdef int next_roll(self, Game game, int viewer, int count, float* chances) except -1 nogil

    cdef int play(
        self, Game game, int viewer, uint64_t number, float* values, int horizon, int corrected,
        bint seeks_wins,
    ) except -1 nogil
    cdef int move(self, bint is_early, bint seeks_win) except -1 nogil
    cdef int winning_action(self) except -2 with gil
    cdef int take(self, int outcome, int viewer, float* value, float* luck) except -1 nogil
    cdef int draw(self, int stream, uint64_t number) except -1 nogil
