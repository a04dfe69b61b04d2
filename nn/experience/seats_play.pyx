"""Self-play without search for three or four seats, which deal with each other if they may."""

import numpy as np

from cpython.object cimport PyObject

from nn.experience.lookahead_play cimport LookaheadPlay
from nn.experience.trajectory cimport Trajectory
from search.evaluator cimport Evaluator
from search.game cimport MOST_SEATS, TERMINAL, Game
from search.negotiator cimport NO_DEAL, Negotiator
from search.rng cimport below, next_bits, uniform

from nn.experience.rows import joined


cdef class SeatsPlay(LookaheadPlay):
    """Follows one seat's view of each game, and gives rows from every side."""

    cdef Negotiator negotiator  # of all the seats, or None
    cdef PyObject* sides[MOST_SEATS]  # the viewer's trajectories
    cdef float[:, ::1] chances  # [action, seat]
    cdef float latest[MOST_SEATS]  # the chances after the last step
    cdef int viewer
    cdef float dealing  # the odds that the negotiator is asked between one outcome and the next
    cdef bint may_deal

    def __cinit__(self, Game game, encoder, Evaluator evaluator, config, seed):
        self.negotiator = game.negotiator(evaluator)
        self.dealing = config.selfplay.dealing if self.negotiator else 0
        self.chances = np.zeros((game.num_actions, MOST_SEATS), np.float32)

    def trajectories_for(self, game, encoder):
        seats = range(game.num_seats)
        return [[Trajectory(game, encoder, viewer, side) for side in seats] for viewer in seats]

    @property
    def evaluations(self):
        return self.lookahead.evaluations + (self.negotiator.evaluations if self.negotiator else 0)

    def play(self, float blend=0):
        """The rows of one new game."""
        self.game.reset(next_bits(&self.rng) >> 1)
        self.lookahead.prepare(self.game)
        if self.negotiator is not None:
            self.negotiator.restart()
            self.negotiator.prepare(self.game)
        self.may_deal = self.dealing == 1
        self.viewer = below(&self.rng, self.game.num_seats)
        trajectories = self.trajectories[self.viewer]
        cdef int side
        for side in range(self.game.num_seats):
            self.sides[side] = <PyObject*>trajectories[side]
        with nogil:
            self.play_out()
        ended = self.game.status() == TERMINAL
        return joined([
            trajectories[side].finish(
                self.game, self.targets.td_lambda, self.targets.horizons, blend,
                None if ended or not (self.give_up or self.cut) else 2 * self.latest[side] - 1,
            )
            for side in range(self.game.num_seats)
        ])

    cdef float roll(self) except? -2 nogil:
        """Take an outcome of chance. Returns the favourite's value after it, or 0 if less."""
        cdef int seat, outcome = self.game.sample(&self.rng)
        cdef float luck[MOST_SEATS]
        cdef float most = 0.5
        self.may_deal = uniform(&self.rng) < self.dealing
        if uniform(&self.rng) < self.record:
            self.add_row(NULL, NULL, 0)
        if self.luck_weight:
            self.lookahead.seat_luck(self.game, self.viewer, outcome, self.latest, luck)
        self.game.apply(outcome)
        if not self.luck_weight:
            self.lookahead.judge_seats(self.game, self.viewer, self.latest)
        for seat in range(self.game.num_seats):
            self.add_step(seat, -self.luck_weight * luck[seat] if self.luck_weight else 0)
            most = max(most, self.latest[seat])
        return 2 * most - 1

    cdef int decide(self, int mover, bint opening) except -1 nogil:
        cdef int action = self.negotiator.negotiate(self.game) if self.may_deal else NO_DEAL
        if action == NO_DEAL:
            return LookaheadPlay.decide(self, mover, opening)
        self.game.apply(action)
        return False

    cdef int add_row(self, const int* actions, const float* shares, int count) except -1 nogil:
        cdef int seat
        for seat in range(self.game.num_seats):
            (<Trajectory>self.sides[seat]).add_row(self.game, actions, shares, count)
        return 0

    cdef float value_moves(self, int mover, int count) except? -2 nogil:
        cdef int i
        self.lookahead.move_chances(self.game, &self.actions[0], count, &self.chances[0, 0])
        for i in range(count):
            self.values[i] = 2 * self.chances[i, mover] - 1
        return 1

    cdef int add_move(self, int mover, int chosen, int best) except -1 nogil:
        cdef int seat
        if mover == self.viewer:
            for seat in range(MOST_SEATS):
                self.latest[seat] = self.chances[chosen, seat]
        else:
            self.lookahead.judge_seats(self.game, self.viewer, self.latest)
        for seat in range(self.game.num_seats):
            self.add_step(
                seat,
                self.exploration_weight * (self.chances[best, seat] - self.chances[chosen, seat]),
            )
        return 0

    cdef int add_step(self, int seat, float shift) except -1 nogil:
        """A step to the latest chances. `shift` is a chance too."""
        return (<Trajectory>self.sides[seat]).add_step(2 * self.latest[seat] - 1, 2 * shift, True)
