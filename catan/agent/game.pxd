from libc.stdint cimport uint64_t

from catan.engine.belief cimport Beliefs
from catan.engine.core cimport Core
from catan.engine.state cimport State
from catan.engine.worlds cimport likeliest, most_held, set_hands
from search.game cimport Game


cdef class CatanGame(Game):
    cdef Core core
    cdef Beliefs beliefs   # None with two seats
    cdef int dealt_for     # with more: the viewer for whom the hands were made up, or NOBODY
    cdef State origin      # keeps the board alive
    cdef uint64_t setting  # a hash of the board and the rules
    cdef int pruning
    cdef bint drawn        # a turn has ended with no seat able to win; a root never is
    cdef bint face_up      # see show_deal(); only ever with two seats
    cdef object rules
    cdef double variety

    cdef take(self, State state)
    cdef int play_for_seats(self, int step) except -1 nogil


cdef inline void guess_hands(CatanGame game, int viewer, Core* guess) noexcept nogil:
    """With more than two seats: a copy of the core with the hands that `viewer` finds likeliest."""
    guess[0] = game.core
    set_hands(guess, likeliest(game.beliefs.of(viewer)))


cdef inline void guess_for_moves(CatanGame game, int viewer, Core* guess) noexcept nogil:
    """The same, but the mover can pay for each move that it may have."""
    guess_hands(game, viewer, guess)
    guess.seats[guess.mover].hand = most_held(game.beliefs.of(viewer), guess.mover)


cdef inline uint64_t fold(uint64_t hashed, uint64_t word) noexcept nogil:
    hashed = (hashed ^ word) * 0x9FB21C651E98DF25ULL
    return hashed ^ hashed >> 29


cdef inline uint64_t pieces_key(const Core* core, uint64_t setting) noexcept nogil:
    """A hash of the board, the rules and where the pieces stand."""
    cdef uint64_t first = setting, second = ~setting  # two chains, which run side by side
    first = fold(fold(first, core.seats[0].settlements), core.seats[0].cities)
    second = fold(fold(second, core.seats[1].settlements), core.seats[1].cities)
    first = fold(fold(first, core.seats[0].roads.slanted), core.seats[0].roads.upright)
    second = fold(fold(second, core.seats[1].roads.slanted), core.seats[1].roads.upright)
    return fold(first, second << 21 | second >> 43)
