# The contract between a game and everything that searches, trains on or plays it.
#
# A Game object is one mutable position. Moves are numbered 0 <= action < num_actions and chance
# outcomes 0 <= outcome < num_outcomes. There is one win to share, and a value is each seat's share.
# Any method may raise. Native callers pass only actions that the game itself listed.
#
# Each method has one name. Cython code that knows it has a Game gets the native one below, and
# Python gets the checked one of PythonFace. The hooks that need the GIL are in game.pyx.

from libc.stdint cimport uint64_t

from search.rng cimport Rng


cdef enum:
    MOST_SEATS = 4
    # turn() is the seat to move, or one of these.
    CHANCE = 4
    TERMINAL = 5

cdef enum:
    NO_SECRETS = 1  # what redeal() returns in a game that never hides anything
    CANNOT_TELL = 2  # what allows() returns unless a game overrides it


cdef class PythonFace:
    pass


cdef class Game(PythonFace):
    cdef readonly int num_seats     # 1 to MOST_SEATS
    cdef readonly int num_actions   # at most 65,535
    cdef readonly int num_outcomes  # at most 65,535; 0 without chance
    cdef readonly int max_moves     # self-play and matches stop after this many decisions

    # Required, with the Python methods copy() and reset(seed).
    cdef int turn(self) except -1 nogil
    # Write the mover's actions, at least one, and return how many. `out` holds num_actions.
    cdef int actions(self, int* out) except -1 nogil
    # Make a move, or at a chance node take an outcome. Returns 0.
    cdef int play(self, int action) except -1 nogil
    # Become `other`. One of the two descends from the other by copy(), with no reset() since.
    cdef int copy_from(self, Game other) except -1 nogil
    # Write each seat's share of the win: at TERMINAL, or elsewhere for stopping at max_moves. They
    # add up to 1, except that a lone seat's is its score, from 0 to 1. Returns 0.
    cdef int shares(self, float* out) except -1 nogil

    # Chance: override outcomes(), or sample_outcome() when the odds cannot be listed.
    # Write the outcomes of positive probability and return how many; 0 means "not known".
    cdef int outcomes(self, int* outcomes, float* odds) except -1 nogil
    cdef int sample_outcome(self, Rng* rng) except -1 nogil
    # A small number for the sort of chance that this is. Matches and rollouts give each sort its
    # own random stream, so that one more card drawn does not shift the dice. By default 0.
    cdef int chance_stream(self) except -1 nogil
    # Whether this chance node counts towards the horizon of a rollout. By default all do.
    cdef bint is_roll(self) except -1 nogil

    # Transpositions and tree reuse: a hash of all that `viewer` knows, or 0 for "no keys".
    cdef uint64_t position_key(self, int viewer) except? 0 nogil

    # Hidden information. The defaults describe a game that has none.
    # Determinize: deal again whatever `viewer` cannot see. The result must not depend on the old
    # deal. Returns 0.
    cdef int redeal(self, int viewer, Rng* rng) except -1 nogil
    # Whether the moves or odds of this step depend on the deal. The answer itself must not.
    cdef bint private(self, int viewer) except -1 nogil
    # As actions(), but every action that some deal allows.
    cdef int possible_actions(self, int viewer, int* out) except -1 nogil
    # Whether this deal allows one of the possible actions. Optional: it spares a call of actions().
    cdef int allows(self, int action) except -1 nogil
    # What `viewer` sees of a chance outcome, as a number below num_outcomes.
    cdef int observed(self, int outcome, int viewer) except -1 nogil
    # At TERMINAL: whether the same moves would have given this result in every deal. The search
    # builds proofs on such results. By default they are those of games with no hidden information.
    cdef bint is_certain(self, int viewer) except -1 nogil
    # Optional: turn this deal face up, or down again. While it is up, this game and its copies hide
    # nothing, from encoders either. Only deals that were made up are ever shown. Returns 0.
    cdef int show_deal(self, bint shown) except -1 nogil

    # play() for Python, which raises ValueError unless the step can be taken. A game with legal
    # moves that actions() does not list overrides it.
    cdef play_checked(self, int action)


cdef list listed_actions(Game game, int viewer)  # actions(), or from 0 up possible_actions()
cdef int checked_seat(Game game, int seat) except -1
cdef Rng seeded(object seed) except *


cdef inline int award(Game game, int winner, float* shares) noexcept nogil:
    """Write the shares of a game that `winner` has won, or below 0 of a draw. Returns 0."""
    cdef int seat
    for seat in range(game.num_seats):
        shares[seat] = seat == winner if winner >= 0 else <float>1 / game.num_seats
    return 0
