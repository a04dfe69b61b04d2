from libc.stdint cimport uint8_t

from search.games.gomoku cimport MAX_AREA, Gomoku

# What one more stone would make along one line, weakest first. One further stone can turn an open
# shape into the next open one, and a closed shape into the next closed one. An open four has two
# ways to make five, and a four has one.
cdef enum:
    DEAD  # no room for five
    ONE
    OPEN_ONE
    TWO
    OPEN_TWO
    THREE
    OPEN_THREE
    FOUR
    OPEN_FOUR
    FIVE
    SHAPES


cdef struct Lines:
    uint8_t shapes[MAX_AREA][2][4]  # by empty square, side (the mover first) and direction


cdef void read_lines(Gomoku game, Lines* lines) noexcept nogil
