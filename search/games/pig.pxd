from search.game cimport MOST_SEATS, Game


cdef enum:
    ROLL = 0
    HOLD = 1
    FACES = 6  # outcome n is a roll of n + 1


cdef struct PigState:
    int scores[MOST_SEATS]
    int total  # at stake in this turn
    int mover
    bint rolling  # the die is in the air


cdef class Pig(Game):
    cdef PigState table
    cdef readonly int target
