"""Self-play without search: each move is chosen by the value of the position after it."""

import numpy as np

from libc.math cimport expf, fabsf
from libc.string cimport memcpy

from nn.experience.trajectory cimport Trajectory
from search.encoder cimport Encoder
from search.evaluator cimport Evaluator
from search.game cimport CHANCE, TERMINAL, Game, checked_seat, seeded
from search.lookahead cimport Lookahead
from search.planner cimport Planner
from search.rng cimport below, next_bits, pick, uniform


cdef void softmax(const float* values, int count, int best, float scale, float* out) noexcept nogil:
    cdef int i
    cdef float total = 0
    for i in range(count):
        out[i] = expf((values[i] - values[best]) * scale)
        total += out[i]
    for i in range(count):
        out[i] /= total


cdef class LookaheadPlay:
    """Plays games like `game`, and follows one seat's view of each. The GIL is released."""

    def __cinit__(
        self, Game game not None, Encoder encoder, Evaluator evaluator not None, config, seed
    ):
        self.game, self.rng = game.copy(), seeded(seed)
        self.trajectories = self.trajectories_for(game, encoder)
        self.lookahead = Lookahead(evaluator, seed=next_bits(&self.rng))
        self.actions = np.zeros(game.num_actions, np.int32)
        self.values = np.zeros(game.num_actions, np.float32)
        self.worths = np.zeros(game.num_actions, np.float32)
        self.shares = np.zeros(game.num_actions, np.float32)
        play, self.targets = config.selfplay, config.targets
        self.lookahead.expand_chance = play.expand_chance
        self.record, self.temperature = play.record, max(play.temperature, 1e-9)
        self.epsilon, self.opening_epsilon = play.epsilon, play.opening_epsilon
        self.opening_moves = play.opening_moves
        self.top_moves, self.extra_moves = play.top_moves, play.extra_moves
        self.opening_top_moves = max(play.top_moves, play.opening_top_moves)
        self.opening_record = max(play.record, play.opening_record)
        self.plan, self.opening_plan = play.plan, max(play.plan, play.opening_plan)
        if self.plan:
            self.planner = Planner(evaluator, config.search, next_bits(&self.rng))
        self.opening_heat, self.cut = play.opening_heat, play.cut
        self.sharpen, self.decided, self.give_up = play.sharpen, play.decided, play.give_up
        self.policy_temperature = self.targets.policy_temperature
        self.luck_weight, self.exploration_weight = self.targets.luck, self.targets.exploration

    def trajectories_for(self, game, encoder):
        return [Trajectory(game, encoder, seat) for seat in range(game.num_seats)]

    @property
    def evaluations(self):
        return self.lookahead.evaluations + (self.planner.evaluations if self.planner else 0)

    def play(self, float blend=0):
        """The rows of one new game."""
        self.game.reset(next_bits(&self.rng) >> 1)
        self.prepare()
        self.trajectory = self.trajectories[below(&self.rng, self.game.num_seats)]
        cdef float result
        with nogil:
            result = self.play_out()
        return self.trajectory.finish(
            self.game, self.targets.td_lambda, self.targets.horizons, blend, result
        )

    cdef prepare(self):
        self.lookahead.prepare(self.game)
        if self.planner is not None:
            self.planner.prepare(self.game)

    cdef float play_out(self) except? -2 nogil:
        """Seat 0's result, or its value where the game was cut short or given up."""
        cdef int status, moves = 0, choices = 0
        cdef float value
        while moves < self.game.max_moves:
            status = self.game.status()
            if status == TERMINAL:
                break
            if status == CHANCE:
                value = self.roll()
                # By chance, since to stop at the first high value would favour the net's errors.
                if self.give_up and fabsf(value) > self.decided:
                    if uniform(&self.rng) < self.give_up:
                        return value
                if self.cut and uniform(&self.rng) < self.cut:
                    return value
            else:
                moves += 1
                choices += self.decide(status, choices < self.opening_moves)
        return self.game.result()

    cdef float roll(self) except? -2 nogil:
        """Take one outcome of chance. Returns the value after it."""
        cdef int viewer = self.trajectory.viewer, outcome = self.game.sample(&self.rng)
        cdef float value, luck = 0
        if uniform(&self.rng) < self.record:
            self.add_row(NULL, NULL, 0)
        if self.luck_weight:
            luck = self.lookahead.luck(self.game, viewer, outcome, &value)
        self.game.apply(outcome)
        if not self.luck_weight:
            value = self.lookahead.judge(self.game, viewer)
        self.trajectory.add_step(value, -self.luck_weight * luck, True)
        return value

    def luck(self, Game game not None, viewer, int outcome):
        """Seat 0's luck in an outcome of this chance node, as `viewer` would judge it."""
        if type(game) is not type(self.game) or game.num_outcomes != self.game.num_outcomes:
            raise TypeError("this is another game")
        if game.status() != CHANCE:
            raise ValueError("this is not a chance node")
        cdef float value
        game.copy().play(outcome)  # which checks it
        self.lookahead.prepare(game)
        return self.lookahead.luck(game, checked_seat(game, viewer), outcome, &value)

    cdef int decide(self, int mover, bint opening) except -1 nogil:
        """Make one move. Returns whether there was a choice."""
        cdef int* actions = &self.actions[0]
        cdef int planned = -1, count = self.game.legal(actions)
        cdef bint recorded = uniform(&self.rng) < (self.opening_record if opening else self.record)
        if count == 1:
            self.shares[0] = 1  # news to a waiting seat that thought other moves possible
            if recorded:
                self.add_row(actions, &self.shares[0], 1)
            self.game.apply(actions[0])
            return False
        if self.planner is not None:
            planned = self.planner.choose(
                self.game, self.opening_plan if opening else self.plan, not (recorded or opening)
            )
        if planned < 0 or recorded or opening:
            self.weigh_moves(mover, count, planned, opening, recorded)
            return True
        actions[0] = planned
        if mover == self.trajectory.viewer:
            self.value_moves(mover, 1)
        self.game.apply(planned)
        self.add_move(mover, 0, 0)
        return True

    cdef int weigh_moves(
        self, int mover, int count, int planned, bint opening, bint recorded
    ) except -1 nogil:
        """Value several of the `count` actions, and make the best or explore another."""
        cdef int* actions = &self.actions[0]
        cdef float* worths = &self.worths[0]
        cdef float* shares = &self.shares[0]
        cdef int i, chosen, best = 0, valued = count
        cdef int top = self.opening_top_moves if opening else self.top_moves
        cdef float temperature = self.temperature * (self.opening_heat if opening else 1)
        if self.top_moves and count > top + self.extra_moves:
            valued = self.shortlist(count, top)
        for i in range(valued, count):
            if actions[i] == planned:
                actions[i], actions[valued] = actions[valued], planned
                valued += 1
        cdef float sign = self.value_moves(mover, valued)
        memcpy(worths, &self.values[0], valued * sizeof(float))
        if planned >= 0:
            self.planner.refine(actions, valued, worths)
        for i in range(valued):
            if sign * worths[i] > sign * worths[best]:
                best = i
        cdef float scale = sign / (1 - self.sharpen * worths[best] * worths[best])
        if recorded:
            softmax(worths, valued, best, scale / self.policy_temperature, shares)
            for i in range(valued, count):
                shares[i] = -1
            self.add_row(actions, shares, count)

        if uniform(&self.rng) < (self.opening_epsilon if opening else self.epsilon):
            chosen = below(&self.rng, valued)
        else:
            softmax(worths, valued, best, scale / temperature, shares)
            chosen = pick(shares, valued, uniform(&self.rng))
        for i in range(valued):
            if actions[i] == planned:  # its visits say more than the values do
                best = i
        self.game.apply(actions[chosen])
        return self.add_move(mover, chosen, best)

    cdef int add_row(self, const int* actions, const float* shares, int count) except -1 nogil:
        return self.trajectory.add_row(self.game, actions, shares, count)

    cdef float value_moves(self, int mover, int count) except? -2 nogil:
        self.lookahead.move_values(self.game, &self.actions[0], count, &self.values[0])
        return 1 - 2 * mover

    cdef int add_move(self, int mover, int chosen, int best) except -1 nogil:
        cdef float value = self.values[chosen]
        if mover != self.trajectory.viewer:
            value = self.lookahead.judge(self.game, self.trajectory.viewer)
        return self.trajectory.add_step(
            value, self.exploration_weight * (self.values[best] - self.values[chosen]), True
        )

    cdef int shortlist(self, int count, int top) except -1 nogil:
        """Bring the policy's `top` moves and a few others to the front; return how many."""
        cdef int* actions = &self.actions[0]
        cdef int i, other, kept = top + self.extra_moves
        self.lookahead.shortlist(self.game, actions, count, top, &self.shares[0])
        for i in range(top, kept):
            other = i + below(&self.rng, count - i)
            actions[i], actions[other] = actions[other], actions[i]
        return kept
