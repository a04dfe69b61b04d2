"""Self-play without search: each move is chosen by the value of the position after it."""

import numpy as np

from libc.math cimport expf, fabsf
from libc.string cimport memcpy, memset

from nn.experience.trajectory cimport Trajectory
from search.decide.lookahead cimport Lookahead
from search.decide.turn_search cimport TurnSearch
from search.encoder cimport Encoder
from search.evaluator cimport Evaluator
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, seeded
from search.rng cimport Rng, below, next_bits, pick, uniform
from search.trader cimport NO_TRADE, Trader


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

    cdef Game game
    cdef Lookahead lookahead
    cdef TurnSearch turn_search  # or None
    cdef Trader trader           # of all the seats, or None
    cdef Trajectory trajectory
    cdef list trajectories
    cdef Rng rng
    cdef int[::1] actions
    cdef float[:, ::1] values       # by move, as the lookahead writes them
    cdef float[::1] latest, shift   # of the last step, likewise
    cdef float[::1] worths, shares  # a move's worth is the mover's chance, or the turn search's
    cdef object targets
    cdef float record, temperature, epsilon, opening_epsilon, policy_temperature
    cdef float luck_weight, exploration_weight, sharpen, decided, give_up, cut
    cdef float opening_record, opening_heat
    cdef float trading  # the odds that the trader is asked between one outcome and the next
    cdef bint may_trade
    cdef int opening_moves, top_moves, opening_top_moves, extra_moves
    cdef int simulations, opening_simulations

    def __cinit__(
        self, Game game not None, Encoder encoder, Evaluator evaluator not None, config, seed
    ):
        play, self.targets = config.selfplay, config.targets
        self.game, self.rng = game.copy(), seeded(seed)
        self.trajectories = [Trajectory(game, encoder, seat) for seat in range(game.num_seats)]
        self.lookahead = Lookahead(evaluator, next_bits(&self.rng), play.expand_chance)
        self.actions = np.zeros(game.num_actions, np.int32)
        self.values = np.zeros((game.num_actions, MOST_SEATS), np.float32)
        self.worths, self.shares = np.zeros((2, game.num_actions), np.float32)
        self.latest, self.shift = np.zeros((2, MOST_SEATS), np.float32)
        self.record, self.temperature = play.record, max(play.temperature, 1e-9)
        self.epsilon, self.opening_epsilon = play.epsilon, play.opening_epsilon
        self.opening_moves = play.opening_moves
        self.top_moves, self.extra_moves = play.top_moves, play.extra_moves
        self.opening_top_moves = max(play.top_moves, play.opening_top_moves)
        self.opening_record = max(play.record, play.opening_record)
        self.simulations, self.opening_simulations = play.plan, max(play.plan, play.opening_plan)
        if self.simulations:
            self.turn_search = TurnSearch(evaluator, config.search, next_bits(&self.rng))
        self.trader = game.trader(evaluator)
        self.trading = play.dealing if self.trader else 0
        self.opening_heat, self.cut = play.opening_heat, play.cut
        self.sharpen, self.decided, self.give_up = play.sharpen, play.decided, play.give_up
        self.policy_temperature = self.targets.policy_temperature
        self.luck_weight, self.exploration_weight = self.targets.luck, self.targets.exploration

    @property
    def evaluations(self):
        parts = self.lookahead, self.turn_search, self.trader
        return sum([part.evaluations for part in parts if part is not None])

    def play(self, float blend=0):
        """The rows of one new game."""
        self.game.reset(next_bits(&self.rng) >> 1)
        self.lookahead.prepare(self.game)
        if self.turn_search is not None:
            self.turn_search.prepare(self.game)
        if self.trader is not None:
            self.trader.restart()
            self.trader.prepare(self.game)
        self.may_trade = self.trading == 1
        self.trajectory = self.trajectories[below(&self.rng, self.game.num_seats)]
        cdef bint stopped
        with nogil:
            stopped = self.play_out()
        estimate = self.latest[:self.game.num_seats] if stopped else None
        return self.trajectory.finish(
            self.game, self.targets.td_lambda, self.targets.horizons, blend, estimate
        )

    cdef bint play_out(self) except -1 nogil:
        """Returns whether the game was cut short or given up."""
        cdef int seat, turn, moves = 0, choices = 0
        cdef float favourite
        while moves < self.game.max_moves:
            turn = self.game.turn()
            if turn == TERMINAL:
                break
            if turn != CHANCE:
                moves += 1
                choices += self.decide(turn, choices < self.opening_moves)
                continue
            self.roll()
            favourite = 0
            for seat in range(self.game.num_seats):
                favourite = max(favourite, self.latest[seat])
            # By chance, since to stop at the first high value would favour the net's errors.
            if self.give_up and fabsf(2 * favourite - 1) > self.decided:
                if uniform(&self.rng) < self.give_up:
                    return True
            if self.cut and uniform(&self.rng) < self.cut:
                return True
        return False

    cdef int roll(self) except -1 nogil:
        """Take one outcome of chance."""
        cdef int k, viewer = self.trajectory.viewer, outcome = self.game.sample_outcome(&self.rng)
        cdef float* luck = &self.shift[0]
        self.may_trade = self.trading != 0 and uniform(&self.rng) < self.trading
        if uniform(&self.rng) < self.record:
            self.trajectory.add_row(self.game, NULL, NULL, 0)
        if self.luck_weight:
            self.lookahead.weigh_outcome(self.game, viewer, outcome, &self.latest[0], luck)
        self.game.play(outcome)
        if not self.luck_weight:
            self.lookahead.judge(self.game, viewer, &self.latest[0])
            memset(luck, 0, MOST_SEATS * sizeof(float))
        for k in range(MOST_SEATS):
            self.shift[k] = -self.luck_weight * luck[k]
        return self.add_step()

    cdef int decide(self, int mover, bint opening) except -1 nogil:
        """Make one move. Returns whether there was a choice."""
        cdef int* actions = &self.actions[0]
        cdef int searched = -1, trade = self.trader.trade(self.game) if self.may_trade else NO_TRADE
        if trade != NO_TRADE:
            self.trader.remember(self.game, trade)
            self.game.play(trade)
            return False
        cdef int count = self.game.actions(actions)
        cdef bint recorded = uniform(&self.rng) < (self.opening_record if opening else self.record)
        if count == 1:
            self.shares[0] = 1  # news to a waiting seat that thought other moves possible
            if recorded:
                self.trajectory.add_row(self.game, actions, &self.shares[0], 1)
            self.game.play(actions[0])
            return False
        if self.turn_search is not None:
            searched = self.turn_search.choose(
                self.game, self.opening_simulations if opening else self.simulations,
                not (recorded or opening),
            )
        if searched < 0 or recorded or opening:
            self.weigh_moves(mover, count, searched, opening, recorded)
            return True
        actions[0] = searched
        if mover == self.trajectory.viewer:
            self.lookahead.move_values(self.game, actions, 1, &self.values[0, 0])
        self.make_move(mover, 0, 0)
        return True

    cdef int weigh_moves(
        self, int mover, int count, int searched, bint opening, bint recorded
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
            if actions[i] == searched:
                actions[i], actions[valued] = actions[valued], searched
                valued += 1
        self.lookahead.move_values(self.game, actions, valued, &self.values[0, 0])
        for i in range(valued):
            worths[i] = self.values[i, mover]
        if searched >= 0:
            self.turn_search.refine(actions, valued, worths)
        for i in range(valued):
            if worths[i] > worths[best]:
                best = i
        # Temperatures are on the scale from -1 to 1.
        cdef float scale = 2 / (1 - self.sharpen * (2 * worths[best] - 1) ** 2)
        if recorded:
            softmax(worths, valued, best, scale / self.policy_temperature, shares)
            for i in range(valued, count):
                shares[i] = -1
            self.trajectory.add_row(self.game, actions, shares, count)

        if uniform(&self.rng) < (self.opening_epsilon if opening else self.epsilon):
            chosen = below(&self.rng, valued)
        else:
            softmax(worths, valued, best, scale / temperature, shares)
            chosen = pick(shares, valued, uniform(&self.rng))
        for i in range(valued):
            if actions[i] == searched:  # its visits say more than the values do
                best = i
        return self.make_move(mover, chosen, best)

    cdef int make_move(self, int mover, int chosen, int best) except -1 nogil:
        """Make the move at `chosen`, in place of that at `best`."""
        cdef int k
        self.game.play(self.actions[chosen])
        if mover == self.trajectory.viewer and self.game.turn() != TERMINAL:
            memcpy(&self.latest[0], &self.values[chosen, 0], MOST_SEATS * sizeof(float))
        else:
            self.lookahead.judge(self.game, self.trajectory.viewer, &self.latest[0])
        for k in range(MOST_SEATS):
            self.shift[k] = self.values[best, k] - self.values[chosen, k]
            self.shift[k] *= self.exploration_weight
        return self.add_step()

    cdef inline int add_step(self) except -1 nogil:
        return self.trajectory.add_step(&self.latest[0], &self.shift[0])

    cdef int shortlist(self, int count, int top) except -1 nogil:
        """Bring the policy's `top` moves and a few others to the front; return how many."""
        cdef int* actions = &self.actions[0]
        cdef int i, other, kept = top + self.extra_moves
        self.lookahead.shortlist(self.game, actions, count, top, &self.shares[0])
        for i in range(top, kept):
            other = i + below(&self.rng, count - i)
            actions[i], actions[other] = actions[other], actions[i]
        return kept
