# The contract between a game and everything that searches, trains on or plays it.
#
# A Game object is one mutable position. Moves are numbered 0 <= action < num_actions and chance
# outcomes 0 <= outcome < num_outcomes. Values are always seat 0's, in [-1, 1]; seat 1 gets the
# negative. With more than two seats there is one win to share, and each seat has its own chance.
# Any method may raise. Native callers pass only actions that the game itself listed.

from libc.stdint cimport uint64_t

from search.rng cimport Rng


cdef enum:
    MOST_SEATS = 4
    # status() is the seat to move, or one of these.
    CHANCE = 4
    TERMINAL = 5

cdef enum:
    NO_SECRETS = 1  # what determinize() returns in a game that never hides anything
    CANNOT_TELL = 2  # what allows() returns unless a game overrides it


cdef class Game:
    cdef readonly int num_seats     # 1 to MOST_SEATS
    cdef readonly int num_actions   # at most 65,535
    cdef readonly int num_outcomes  # at most 65,535; 0 without chance
    cdef readonly int max_moves     # self-play and matches stop after this many decisions

    # Required, with the Python methods copy() and reset(seed).
    cdef int status(self) except -1 nogil
    # Write the mover's actions, at least one, and return how many. `out` holds num_actions.
    cdef int legal(self, int* out) except -1 nogil
    # Make a move, or at a chance node take an outcome. Returns 0.
    cdef int apply(self, int action) except -1 nogil
    # Become `other`. One of the two descends from the other by copy(), with no reset() since.
    cdef int copy_from(self, Game other) except -1 nogil
    # The result at TERMINAL; elsewhere the value of stopping at max_moves (0 for a draw).
    cdef float result(self) except? -2 nogil
    # With more than two seats, override this in place of result(). Write each seat's share of the
    # win, which add up to 1. Returns 0.
    cdef int share_out(self, float* shares) except -1 nogil

    # Chance: override odds(), or sample() when the odds cannot be listed.
    # Write the outcomes of positive probability and return how many; 0 means "not known".
    cdef int odds(self, int* outcomes, float* odds) except -1 nogil
    cdef int sample(self, Rng* rng) except -1 nogil
    # A small number for the sort of chance that this is. Paired rollouts give each sort a random
    # stream of its own, so that one more card drawn does not shift the dice. By default 0.
    cdef int chance_stream(self) except -1 nogil

    # Transpositions and tree reuse: a hash of all that `viewer` knows, or 0 for "no keys".
    cdef uint64_t key(self, int viewer) except? 0 nogil

    # Hidden information. The defaults describe a game that has none.
    # Deal again whatever `viewer` cannot see. The result must not depend on the old deal.
    # Returns 0.
    cdef int determinize(self, int viewer, Rng* rng) except -1 nogil
    # Whether the moves or odds of this step depend on the deal. The answer itself must not.
    cdef bint is_private(self, int viewer) except -1 nogil
    # As legal(), but every action that some deal allows.
    cdef int possible(self, int viewer, int* out) except -1 nogil
    # Whether this deal allows one of the possible() actions. Optional: it spares a call of legal().
    cdef int allows(self, int action) except -1 nogil
    # What `viewer` sees of a chance outcome, as a number below num_outcomes.
    cdef int observe(self, int outcome, int viewer) except -1 nogil
    # At TERMINAL: whether the same moves would have given this result in every deal. The search
    # builds proofs on such results. By default they are those of games with no hidden information.
    cdef bint is_certain(self, int viewer) except -1 nogil

    cdef list listed(self, int viewer)


cdef int checked_seat(Game game, int seat) except -1
cdef Rng seeded(object seed) except *
