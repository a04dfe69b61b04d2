from libc.stdint cimport uint8_t, uint64_t

from search.game cimport Game

cdef enum:
    MAX_SIZE = 19
    MAX_AREA = 361
    ROW = 5


cdef struct Board:
    uint8_t squares[MAX_AREA]  # 0, or 1 + the seat whose stone it is
    uint64_t key
    int stones
    int last
    bint won


cdef class Gomoku(Game):
    cdef Board state
    cdef readonly int size

    cdef int run(self, int down, int right) noexcept nogil
