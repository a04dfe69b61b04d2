"""The search as its callers see it: a root, budgets, batches and results."""

import math
import time
from collections.abc import Iterable

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from search.core.descent cimport COLLIDED, NEW_LEAF, Descent, Path, new_descent
from search.core.parallel cimport Team
from search.core.readout cimport branches_of, chances_at, child_of, visited_child
from search.core.tree cimport NO_NODE, Edge, Node, Tree
from search.evaluator cimport Estimate, Evaluator
from search.game cimport CHANCE, TERMINAL, Game, checked_seat, listed_actions, seeded
from search.rng cimport next_bits

from search.core.noise import with_noise
from search.results import Leaf
from search.settings import Settings

cdef double SLICE_SECONDS = 0.02  # between looks at the clock and at Ctrl-C
cdef long long MOST_SIMULATIONS = 120_000_000  # on one tree, so that visits fit in 31 bits
cdef int MOST_SELECTED = 4096


@cython.final
@cython.auto_pickle(False)
cdef class Waiting:
    """A descent whose leaf is with the caller."""

    cdef Game game
    cdef list actions
    cdef Path path


@cython.final
@cython.auto_pickle(False)
cdef class Search:
    """Searches one position at a time, from one seat's point of view.

    With an evaluator, call run(). Without one, alternate select() and backup().

    Args:
        evaluator: Values the positions.
        settings: A search.settings.Settings.
        seed: The same seed and calls give the same search, unless time or threads enter.
        helpers: More evaluators like the first. Each adds a thread on the same tree.
    """

    cdef Descent descent  # the first of `descents`
    cdef list descents
    cdef Team team        # None with one thread
    cdef Tree tree
    cdef object settings
    cdef Game game
    cdef frozenset only
    cdef list waiting, spare
    cdef size_t most_bytes
    cdef long long earlier_simulations  # on this tree, before the root was set
    cdef long long most_simulations
    cdef bint root_ready, running, stopping

    def __cinit__(self, Evaluator evaluator=None, settings=None, seed=0, helpers=()):
        evaluators = [evaluator, *helpers]
        if len(evaluators) > 1 and len({id(e) for e in evaluators} - {id(None)}) < len(evaluators):
            raise ValueError("a parallel search needs a separate evaluator for each thread")
        self.settings = Settings() if settings is None else settings
        self.tree = Tree(0 if evaluator is None else evaluator.embedding_size)
        if any([helper.embedding_size != evaluator.embedding_size for helper in helpers]):
            raise ValueError("the evaluators of one search must be alike")
        self.descents = [new_descent(self.tree, each, self.settings) for each in evaluators]
        self.descent = self.descents[0]
        self.descent.rng = seeded(seed)
        self.most_bytes = int(self.settings.memory_mb * 2**20 * 0.6)  # the rest is for compaction
        self.team = Team(self.descents, self.most_bytes) if len(evaluators) > 1 else None
        self.waiting, self.spare = [], []
        self.most_simulations = MOST_SIMULATIONS // (2 if self.settings.uncertainty else 1)

    # The root

    def set_root(self, Game game not None, viewer=None, only=None):
        """Search a copy of `game` as `viewer` (by default the mover) sees it.

        What is known of the position from earlier searches is kept, if the game has keys.
        `only` limits the viewer's own choice at the root to these actions.
        """
        self.check_idle()
        cdef int status = game.turn(), node = NO_NODE
        cdef int seat = checked_seat(game, status % CHANCE if viewer is None else viewer)
        if only is not None and (status != seat or set(only).isdisjoint(listed_actions(game, -1))):
            raise ValueError("`only` must hold one of the viewer's own moves")
        cdef uint64_t key = game.position_key(seat) if self.descent.transpositions else 0
        if type(game) is type(self.game) and seat == self.descent.viewer and key and (
            game.num_actions == self.game.num_actions and status != TERMINAL
            and game.num_seats == self.game.num_seats
        ):
            node = self.tree.find(key)
        self.game = None
        cdef Descent descent
        for descent in self.descents:
            descent.prepare(game, seat)
        self.spare = []
        self.game = <Game?>game.copy()
        self.only = None if only is None else frozenset(only)
        self.move_root(node)

    def advance(self, int action):
        """Make a move or take an outcome at the root, and keep the tree below it."""
        self.check_root()
        cdef int seen = action
        if self.game.turn() == CHANCE:
            seen = (<object>self.game).observed(action, self.descent.viewer)
        self.game.play_checked(action)
        self.only = None
        cdef int node = child_of(self.tree, self.descent.root, seen)
        self.move_root(NO_NODE if self.game.turn() == TERMINAL else node)

    def clear(self):
        """Forget the tree, and any leaves that wait for a backup."""
        if self.running:
            raise RuntimeError("the search is running on another thread")
        self.waiting = []
        if self.game is not None:
            self.move_root(NO_NODE)

    cdef move_root(self, int node):
        cdef int status = self.game.turn(), viewer = self.descent.viewer
        cdef Descent descent
        self.root_ready = self.descent.steered = False
        self.earlier_simulations += self.simulations
        for descent in self.descents:
            descent.simulations = descent.evaluations = descent.broken = 0
        if node != NO_NODE and self.tree.nodes[node].kind != TERMINAL and self.settings.reuse and (
            self.earlier_simulations < self.most_simulations // 2
        ):
            if node != self.descent.root:
                self.descent.root = self.tree.keep(node, self.tree.num_nodes)
            return
        self.tree.start(self.game.num_seats)
        self.earlier_simulations = 0
        self.descent.root = node = self.tree.add_node(
            self.game.position_key(viewer) if self.descent.transpositions else 0, status,
            status != TERMINAL and self.game.private(viewer), 0,
        )

    cdef check_idle(self):
        if self.running:
            raise RuntimeError("the search is running on another thread")
        if self.waiting:
            raise RuntimeError("the selected leaves have not been backed up")

    cdef check_root(self):
        self.check_idle()
        if self.game is None:
            raise RuntimeError("the search has no position: call set_root first")

    cdef prepare_root(self):
        """Give the root a value, edges and its own priors, as far as that needs no caller."""
        cdef int i, root = self.descent.root
        if self.root_ready or self.tree.nodes[root].kind == TERMINAL:
            return
        if self.tree.nodes[root].count == 0:
            if self.descent.evaluator is None:
                return
            self.descent.open_root(self.game)
        cdef const Node* node = &self.tree.nodes[root]
        cdef const Edge* edges = self.tree.edges + node.first
        cdef float* priors = self.descent.root_priors
        self.descent.steered = node.kind < CHANCE and bool(self.only or self.settings.noise)
        for i in range(node.count):
            priors[i] = edges[i].prior if self.only is None or edges[i].action in self.only else 0
        if self.settings.noise and node.kind < CHANCE:
            allowed = [i for i in range(node.count) if priors[i] > 0]
            seed = next_bits(&self.descent.rng)
            noisy = with_noise([priors[i] for i in allowed], self.settings, seed)
            for i, prior in zip(allowed, noisy):
                priors[i] = max(prior, 1e-12)
        self.root_ready = True

    # Searching

    def run(self, simulations=None, seconds=None, *, bint until_proven=False):
        """Search until either budget is spent or stop() is called. Returns the simulations made.

        The GIL is released, and Ctrl-C leaves the tree sound. A count of simulations with no
        time limit is searched on one thread, so that it repeats exactly.

        Args:
            simulations: How many more to make.
            seconds: How long to search, by the clock on the wall.
            until_proven: Stop early once the root's value is proven.
        """
        self.check_root()
        if self.descent.evaluator is None:
            raise RuntimeError("a search without an evaluator is driven by select and backup")
        if not (simulations or 0) >= 0 or not (seconds or 0) >= 0:
            raise ValueError("a search budget cannot be negative")
        cdef double rate, then, now = time.perf_counter()
        cdef double deadline = math.inf if seconds is None else now + seconds
        cdef long long left, before = self.simulations, size = 1
        cdef long long goal = self.most_simulations - self.earlier_simulations
        if simulations is not None:
            goal = min(goal, before + min(simulations, MOST_SIMULATIONS))
        if self.game.turn() == TERMINAL:
            return 0

        def time_left():
            if self.stopping or until_proven and self.tree.nodes[self.descent.root].proof:
                return 0
            return min(SLICE_SECONDS, deadline - time.perf_counter())

        self.running, self.stopping = True, False
        try:
            self.run_alone(size, goal - before)
            while (left := goal - self.simulations) > 0 and time_left() > 0:
                PyErr_CheckSignals()
                if self.team is not None and (seconds is not None or simulations is None):
                    self.run_together(left, time_left)
                    continue
                then, now = now, time.perf_counter()
                rate = size / (now - then + 1e-7)
                size = 1 + <long long>max(0, min(16.0 * size, rate * time_left()))
                self.run_alone(size, left)
            return self.simulations - before
        finally:
            self.running = False

    cdef run_alone(self, long long size, long long most):
        """Make about `size` simulations. Only `most` cuts a batch short, so timing cannot."""
        cdef long long made = 0
        try:
            self.prepare_root()
            with nogil:
                while made < min(size, most) and not self.stopping:
                    self.limit_memory()
                    made += self.descent.simulate(self.game, most - made)
        except BaseException:
            self.move_root(NO_NODE)  # a descent broke off half way
            raise

    cdef run_together(self, long long most, object time_left):
        self.limit_memory()
        try:
            self.team.run(self.descent, self.game, most, time_left)
        finally:
            if any([(<Descent>descent).broken for descent in self.descents]):
                self.move_root(NO_NODE)

    cdef int limit_memory(self) except -1 nogil:
        if self.tree.used_bytes() > self.most_bytes:
            self.descent.root = self.tree.keep(self.descent.root, self.tree.num_nodes // 3)
        return 0

    def stop(self):
        """End the run() that another thread is in."""
        self.stopping = True
        if self.team is not None:
            self.team.halt()

    def select(self, int count=1):
        """Make up to `count` simulations, and return the leaves that they need evaluated.

        Virtual loss keeps them apart. Those that need no evaluation are finished at once.
        """
        self.check_root()
        if self.descent.evaluator is not None:
            raise RuntimeError("a search with an evaluator is driven by run")
        cdef Waiting slot
        cdef int ending, viewer = self.descent.viewer
        if self.game.turn() == TERMINAL:
            return []
        if self.earlier_simulations + self.simulations >= self.most_simulations:
            raise OverflowError(f"one tree holds at most {self.most_simulations:,} simulations")
        try:
            self.limit_memory()
            self.prepare_root()
            for _ in range(min(count, MOST_SELECTED)):
                if not self.spare:
                    slot = Waiting()
                    slot.game = <Game?>self.game.copy()
                    self.spare.append(slot)
                slot = self.spare[len(self.spare) - 1]
                slot.game.copy_from(self.game)
                slot.game.redeal(viewer, &self.descent.rng)
                ending = self.descent.descend(slot.game, &slot.path)
                if ending == COLLIDED:
                    self.descent.back_up(&slot.path, False)
                    break
                if ending == NEW_LEAF:
                    slot.actions = listed_actions(slot.game, viewer)
                    self.waiting.append(self.spare.pop())
                else:
                    self.descent.back_up(&slot.path, True)
        except BaseException:
            self.clear()
            raise
        return [Leaf(slot.game, viewer, slot.actions.copy()) for slot in self.waiting]

    def backup(self, values, logits, errors=None):
        """Give each selected leaf a chance for each seat and a logit for each action, in order."""
        cdef Waiting slot
        cdef Estimate estimate
        cdef int i
        values = [self.checked_chances(value) for value in values]
        logits = [[float(logit) for logit in row] for row in logits]
        errors = [0.0] * len(values) if errors is None else [float(error) for error in errors]
        if not len(values) == len(logits) == len(errors) == len(self.waiting):
            raise ValueError(f"{len(self.waiting)} leaves wait for a value and logits each")
        for slot, row in zip(self.waiting, logits):
            if len(row) != len(slot.actions):
                raise ValueError(f"a leaf with {len(slot.actions)} actions got {len(row)} logits")
            if not abs(sum(row)) < 1e30:
                raise ValueError("logits must be finite")
        for slot, value, row, error in zip(self.waiting, values, logits, errors):
            for i in range(len(row)):
                self.descent.actions[i] = slot.actions[i]
                self.descent.numbers[i] = row[i]
            if row:
                self.descent.add_moves(slot.path.leaf, len(row))
            for i in range(len(value)):
                estimate.chances[i] = value[i]
            estimate.error = error
            self.descent.set_estimate(slot.path.leaf, slot.game, &estimate)
            self.descent.back_up(&slot.path, True)
        self.spare += self.waiting
        self.waiting = []

    cdef list checked_chances(self, object value):
        chances = [float(chance) for chance in value] if isinstance(value, Iterable) else []
        if len(chances) != self.game.num_seats or not (
            min(chances) >= 0 and (len(chances) > 1) - 0.001 < sum(chances) < 1.001
        ):
            raise ValueError("a leaf needs a chance for each seat, and they must add up to 1")
        return chances

    # Results

    cdef int node_at(self, object path) except -2:
        self.check_root()
        self.prepare_root()
        cdef int node = self.descent.root
        for action in tuple(path):
            node = child_of(self.tree, node, action)
        return node

    def branches(self, path=()):
        """The moves or outcomes after a path of actions from the root, best first.

        That is by visits, except that proven wins come first and proven losses last.
        """
        cdef int node = self.node_at(path)
        return branches_of(self.descent, node, self.game.num_seats)

    def chances(self, path=()):
        """Each seat's chance of winning after a path of actions, as far as it has been searched."""
        cdef int child, node = self.node_at(())
        if self.game.turn() == TERMINAL:
            return tuple((<object>self.game).shares())
        for action in tuple(path):
            child = visited_child(self.tree, node, action)
            if child == NO_NODE:
                break
            node = child
        return chances_at(self.tree, node, self.game.num_seats)

    def best_action(self):
        """The best move; before any simulation, the policy's favourite."""
        branches = self.branches()
        if self.game.turn() >= CHANCE:
            raise ValueError("nobody has a move to choose here")
        if not branches:
            raise RuntimeError("the root has not been evaluated yet")
        return branches[0].action

    def line(self, path=(), int limit=12):
        """The best continuation after a path, chance outcomes included."""
        cdef int node = self.node_at(path)
        actions = []
        while len(actions) < limit:
            branches = branches_of(self.descent, node, self.game.num_seats)
            if not branches or branches[0].visits == 0:
                break
            actions.append(branches[0].action)
            node = child_of(self.tree, node, branches[0].action)
        return actions

    @property
    def proven(self):
        """Whether the root's value is exact."""
        cdef int root = self.node_at(())
        return self.tree.nodes[root].proof != 0

    @property
    def simulations(self):
        """Since the root was set."""
        return sum([(<Descent>descent).simulations for descent in self.descents])

    @property
    def evaluations(self):
        """Since the root was set."""
        return sum([(<Descent>descent).evaluations for descent in self.descents])

    @property
    def nodes(self):
        return self.tree.num_nodes

    @property
    def tree_bytes(self):
        return self.tree.used_bytes()
