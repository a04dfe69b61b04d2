# Self-play without search, for one or two seats. seats_play.pyx extends it to more, and
# margin_play.pyx to the margin of victory.

from nn.experience.trajectory cimport Trajectory
from search.game cimport Game
from search.lookahead cimport Lookahead
from search.planner cimport Planner
from search.rng cimport Rng


cdef class LookaheadPlay:
    cdef Game game
    cdef Lookahead lookahead
    cdef Planner planner  # or None
    cdef Trajectory trajectory
    cdef list trajectories
    cdef Rng rng
    cdef int[::1] actions
    cdef float[::1] values, worths, shares  # a move's worth is its value, or what a plan found
    cdef object targets
    cdef float record, temperature, epsilon, opening_epsilon, policy_temperature
    cdef float luck_weight, exploration_weight, sharpen, decided, give_up, cut
    cdef float opening_record, opening_heat
    cdef int opening_moves, top_moves, opening_top_moves, extra_moves, plan, opening_plan

    cdef prepare(self)  # for the game that has just been dealt
    cdef float play_out(self) except? -2 nogil
    cdef float roll(self) except? -2 nogil
    cdef int decide(self, int mover, bint opening) except -1 nogil
    cdef int weigh_moves(
        self, int mover, int count, int planned, bint opening, bint recorded
    ) except -1 nogil
    cdef int shortlist(self, int count, int top) except -1 nogil

    # The steps of play_out() that depend on how many seats there are.
    cdef int add_row(self, const int* actions, const float* shares, int count) except -1 nogil
    # Write `values` for the first `count` actions. Returns the sign that makes them the mover's.
    cdef float value_moves(self, int mover, int count) except? -2 nogil
    # Follow the move at `chosen`, which has just been made in place of that at `best`.
    cdef int add_move(self, int mover, int chosen, int best) except -1 nogil
