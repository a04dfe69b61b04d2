from libc.stdint cimport uint32_t

from search.game cimport Game

cdef enum:
    SIDE = 5
    AREA = 25
    HOME = 22  # where a master begins, from its own side
    TEMPLE = 2  # where it wins
    NUM_CARDS = 16
    NUM_STEPS = 52
    PASS = AREA * NUM_STEPS
    MOST_MOVES = 40  # five pieces, two cards, four steps


cdef struct Side:  # squares are numbered as this seat sees them, its own back row last
    uint32_t pieces
    int master  # -1 once taken
    int cards[2]  # in the order of CARDS, so that equal hands are equal


cdef struct OnitamaState:
    Side sides[2]
    int spare
    int mover


cdef int CARD_OF[NUM_STEPS]
cdef int TARGET[PASS]  # the square that each action leads to, or -1 off the board

cdef int list_moves(const OnitamaState* table, int* out) noexcept nogil
cdef void make_move(OnitamaState* table, int action) noexcept nogil


cdef inline int opposite(int square) noexcept nogil:
    return AREA - 1 - square


cdef inline bint mover_has_lost(const OnitamaState* table) noexcept nogil:
    return table.sides[table.mover].master < 0 or table.sides[1 - table.mover].master == TEMPLE


cdef inline int count_bits(uint32_t squares) noexcept nogil:
    cdef int count = 0
    while squares:
        squares &= squares - 1
        count += 1
    return count


cdef class Onitama(Game):
    cdef OnitamaState table
    cdef tuple deal
