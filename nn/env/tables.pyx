"""Games in which an agent holds one seat, stepped together. Both Gymnasium environments use it."""

import numpy as np

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memset

from search.encoder cimport Encoder
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, seeded
from search.rng cimport Rng, below, next_bits

cdef enum:
    MOST_DEALS = 1000  # tries at a game that lasts until the agent's first move


@cython.final
cdef class Table:
    """One game, with an `opponent` in all other seats. None moves at random, without Python.

    The agent holds `seat`, or if that is None one that is drawn for each episode.
    """

    cdef readonly Game game
    cdef readonly int seat
    cdef readonly bint is_running
    cdef object opponent
    cdef bint draws_seat
    cdef int moves, num_listed
    cdef int[::1] listed  # the actions of the seat to move
    cdef Rng rng

    def __init__(self, Game game not None, opponent, seat):
        self.game, self.opponent = game, opponent
        self.seat, self.draws_seat = seat or 0, seat is None
        self.listed = np.empty(game.num_actions + 1, np.intc)

    def seed(self, seed):
        self.rng = seeded(seed)

    cdef int restart(self) except -1:
        for _ in range(MOST_DEALS):
            if self.draws_seat:
                self.seat = below(&self.rng, self.game.num_seats)
            self.moves = 0
            self.game.reset(next_bits(&self.rng) >> 16)
            if self.opponent is not None:
                self.opponent.start(next_bits(&self.rng) >> 16)
            self.is_running = self.play_others() == self.seat
            if self.is_running:
                return 0
        raise ValueError(f"{self.game.name} always ends before seat {self.seat} has a move")

    cdef int play_others(self) except -1:
        """Returns the turn at which it stops, and lists the agent's actions there."""
        cdef Game game = self.game
        cdef int* listed = &self.listed[0]
        cdef int turn = game.turn()
        # Going on past the limit to the agent's move gives a truncated episode a true last state.
        while turn != self.seat and turn != TERMINAL and self.moves < 2 * game.max_moves:
            if turn == CHANCE:
                game.play(game.sample_outcome(&self.rng))
            elif self.opponent is None:
                game.play(listed[below(&self.rng, game.actions(listed))])
            else:
                game.play_checked(self.opponent.choose(game))
            self.moves += turn != CHANCE
            turn = game.turn()
        self.num_listed = game.actions(listed) if turn == self.seat else 0
        return turn

    cdef bint allows(self, int64_t action) noexcept:
        cdef int i
        for i in range(self.num_listed):
            if self.listed[i] == action:
                return True
        return False


def step(list tables, Encoder encoder not None, const int64_t[::1] actions):
    """Make one action at each table. One whose episode has ended starts another in its place.

    Without `actions`, all start anew. Returns new arrays with a row for each table: observations,
    rewards, terminations, truncations, and the masks, seats and illegal actions as a dict.
    """
    cdef int i, j, size = len(tables)
    cdef Table table = tables[0]
    cdef float shares[MOST_SEATS]
    if actions is not None and actions.shape[0] != size:
        raise ValueError(f"expected {size} actions, not {actions.shape[0]}")
    encoder.check(table.game)
    observations = np.empty((size, encoder.size), np.float32)
    masks = np.zeros((size, table.game.num_actions), np.int8)  # as Discrete.sample() wants them
    rewards, seats, flags = np.zeros(size), np.empty(size, np.int64), np.zeros((3, size), np.bool_)
    cdef float[:, ::1] observation = observations
    cdef int8_t[:, ::1] mask = masks
    cdef double[::1] reward = rewards
    cdef int64_t[::1] seat = seats
    cdef uint8_t[:, ::1] flag = flags.view(np.uint8)
    cdef uint8_t* is_over = &flag[0, 0]
    cdef uint8_t* is_capped = &flag[1, 0]
    cdef uint8_t* is_illegal = &flag[2, 0]
    for i in range(size):
        table = tables[i]
        if actions is None or not table.is_running:
            table.restart()
        elif table.allows(actions[i]):
            table.game.play(<int>actions[i])
            table.moves += 1
            is_over[i] = table.play_others() == TERMINAL
            is_capped[i] = not is_over[i] and table.moves >= table.game.max_moves
            if is_over[i] or is_capped[i]:
                table.game.shares(shares)
                reward[i], table.is_running = 2 * <double>shares[table.seat] - 1, False
        else:
            reward[i], is_over[i], is_illegal[i], table.is_running = -1, True, True, False
        if table.game.turn() == TERMINAL:
            memset(&observation[i, 0], 0, encoder.size * sizeof(float))
        else:
            encoder.encode(table.game, table.seat, &observation[i, 0])
        for j in range(table.num_listed):
            mask[i, table.listed[j]] = 1
        seat[i] = table.seat
    info = {"action_mask": masks, "seat": seats, "illegal": flags[2]}
    return observations.reshape(size, *encoder.shape), rewards, flags[0], flags[1], info
