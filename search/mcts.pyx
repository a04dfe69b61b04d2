"""The search as its callers see it: a root, budgets, batches and results."""

import math
import time

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint64_t

from search.core.descent cimport COLLIDED, NEW_LEAF, Descent, Path
from search.evaluator cimport Estimate, Evaluator
from search.game cimport CHANCE, TERMINAL, Game, checked_seat, seeded
from search.rng cimport next_bits
from search.core.selection cimport Bounds, Constants, Survey, improve, survey
from search.core.tree cimport FORK, NO_NODE, UNIT, Edge, Node, Tree

from search.core.noise import with_noise
from search.results import Branch, Leaf
from search.settings import Settings

cdef double SLICE_SECONDS = 0.02  # between looks at the clock and at Ctrl-C
cdef long long MOST_SIMULATIONS = 120_000_000  # on one tree, so that visits fit in 32 bits
cdef int MOST_LEAVES = 4096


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
    """

    cdef Descent descent
    cdef Tree tree
    cdef object settings
    cdef Game game, scratch
    cdef frozenset only
    cdef list waiting, spare
    cdef size_t most_bytes
    cdef long long tree_simulations
    cdef bint root_ready, running, stopping
    cdef readonly long long simulations  # since the root was set

    def __cinit__(self, Evaluator evaluator=None, settings=None, seed=0):
        s = self.settings = Settings() if settings is None else settings
        self.tree = Tree(0 if evaluator is None else evaluator.memo_size)
        self.descent = Descent()
        self.descent.tree = self.tree
        self.descent.evaluator = evaluator
        self.descent.noisy = evaluator is not None and evaluator.noisy
        self.descent.rng = seeded(seed)
        self.descent.constants = Constants(
            s.c_puct, s.c_visit, s.c_scale, s.explore, s.q_floor, s.focus, s.sharpen, s.path_bounds
        )
        self.descent.uncertainty = s.uncertainty
        self.descent.transpositions = s.transpositions
        self.descent.mean_weight = 1
        self.most_bytes = int(s.memory_mb * 2**20 * 0.6)  # the rest is for compaction
        self.waiting, self.spare = [], []

    # The root

    def set_root(self, Game game not None, viewer=None, only=None):
        """Search a copy of `game` as `viewer` (by default the mover) sees it.

        What is known of the position from earlier searches is kept, if the game has keys.
        `only` limits the viewer's own choice at the root to these actions.
        """
        self.check_idle()
        cdef int status = game.status(), node = NO_NODE
        cdef int seat = checked_seat(game, status % CHANCE if viewer is None else viewer)
        if only is not None and (status != seat or set(game.actions()).isdisjoint(only)):
            raise ValueError("`only` must hold one of the viewer's own moves")
        if self.descent.evaluator is not None:
            self.descent.evaluator.prepare(game)
        cdef uint64_t key = game.key(seat) if self.descent.transpositions else 0
        if type(game) is type(self.game) and seat == self.descent.viewer and key and (
            game.num_actions == self.game.num_actions and status != TERMINAL
        ):
            node = self.tree.find(key)
        self.game = None
        self.scratch = <Game?>game.copy()
        self.descent.make_room(max(game.num_actions, game.num_outcomes))
        self.descent.viewer = seat
        self.spare = []
        self.game = <Game?>game.copy()
        self.only = None if only is None else frozenset(only)
        self.move_root(node)

    def advance(self, int action):
        """Make a move or take an outcome at the root, and keep the tree below it."""
        self.check_root()
        cdef int seen = action
        if self.game.status() == CHANCE:
            seen = self.game.observed(action, self.descent.viewer)
        self.game.play(action)
        self.only = None
        cdef int node = self.child_of(self.descent.root, seen)
        self.move_root(NO_NODE if self.game.status() == TERMINAL else node)

    def clear(self):
        """Forget the tree, and any leaves that wait for a backup."""
        if self.running:
            raise RuntimeError("the search is running on another thread")
        self.waiting = []
        if self.game is not None:
            self.move_root(NO_NODE)

    cdef move_root(self, int node):
        cdef int status = self.game.status(), viewer = self.descent.viewer
        self.root_ready = False
        self.simulations = self.descent.evaluations = 0
        if node != NO_NODE and self.tree.nodes[node].kind != TERMINAL and self.settings.reuse and (
            self.tree_simulations < MOST_SIMULATIONS // 2
        ):
            if node != self.descent.root:
                self.descent.root = self.tree.keep(node, self.tree.num_nodes)
            return
        self.tree.clear()
        self.tree_simulations = 0
        self.descent.root = node = self.tree.add_node(
            self.game.key(viewer) if self.descent.transpositions else 0, status
        )
        if status == TERMINAL:
            self.tree.nodes[node].value = self.game.result()
        else:
            self.tree.nodes[node].private = self.game.is_private(viewer)

    cdef check_idle(self):
        if self.running:
            raise RuntimeError("the search is running on another thread")
        if self.waiting:
            raise RuntimeError("the selected leaves have not been backed up")

    cdef check_root(self):
        self.check_idle()
        if self.game is None:
            raise RuntimeError("the search has no position: call set_root first")

    cdef int deal(self, Game game) except -1 nogil:
        game.copy_from(self.game)
        return game.determinize(self.descent.viewer, &self.descent.rng)

    cdef prepare_root(self):
        """Give the root a value, edges and its own priors, as far as that needs no caller."""
        cdef int i, root = self.descent.root
        if self.root_ready or self.tree.nodes[root].kind == TERMINAL:
            return
        if self.tree.nodes[root].count == 0:
            if self.descent.evaluator is None:
                return
            self.deal(self.scratch)
            if self.tree.nodes[root].visits == 0:
                self.descent.evaluate(self.scratch, root)
            self.descent.expand(self.scratch, root)
        cdef const Node* node = &self.tree.nodes[root]
        cdef const Edge* edges = self.tree.edges + node.first
        cdef float* priors = self.descent.root_priors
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

    def run(self, simulations=None, seconds=None):
        """Search until either budget is spent or stop() is called. Returns the simulations made.

        The GIL is released, and Ctrl-C leaves the tree sound.
        """
        self.check_root()
        if self.descent.evaluator is None:
            raise RuntimeError("a search without an evaluator is driven by select and backup")
        if not (simulations or 0) >= 0 or not (seconds or 0) >= 0:
            raise ValueError("a search budget cannot be negative")
        cdef double rate, then, now = time.perf_counter()
        cdef double deadline = math.inf if seconds is None else now + seconds
        cdef long long before = self.simulations, size = 1
        cdef long long left = MOST_SIMULATIONS - self.tree_simulations
        if simulations is not None:
            left = min(left, simulations)
        if self.game.status() == TERMINAL:
            return 0
        self.running, self.stopping = True, False
        try:
            while True:
                size = min(size, left)
                self.run_slice(size)
                left -= size
                PyErr_CheckSignals()
                then, now = now, time.perf_counter()
                if left == 0 or now >= deadline or self.stopping:
                    return self.simulations - before
                rate = size / (now - then + 1e-7)
                size = 1 + <long long>min(16.0 * size, rate * min(SLICE_SECONDS, deadline - now))
        finally:
            self.running = False

    cdef run_slice(self, long long size):
        cdef Path path
        try:
            self.prepare_root()
            with nogil:
                while size and not self.stopping:
                    self.limit_memory()
                    self.deal(self.scratch)
                    if self.descent.descend(self.scratch, &path) == NEW_LEAF:
                        self.descent.evaluate(self.scratch, path.leaf)
                    self.finish(&path)
                    size -= 1
        except BaseException:
            self.move_root(NO_NODE)  # a descent broke off half way
            raise

    cdef void finish(self, const Path* path) noexcept nogil:
        self.descent.back_up(path, True)
        self.simulations += path.depth > 0
        self.tree_simulations += 1

    cdef int limit_memory(self) except -1 nogil:
        if self.tree.used_bytes() > self.most_bytes:
            self.descent.root = self.tree.keep(self.descent.root, self.tree.num_nodes // 3)
        return 0

    def stop(self):
        """End the run() that another thread is in."""
        self.stopping = True

    def select(self, int count=1):
        """Make up to `count` simulations, and return the leaves that they need evaluated.

        Virtual loss keeps them apart. Those that need no evaluation are finished at once.
        """
        self.check_root()
        if self.descent.evaluator is not None:
            raise RuntimeError("a search with an evaluator is driven by run")
        cdef Waiting slot
        cdef int ending, viewer = self.descent.viewer
        if self.game.status() == TERMINAL:
            return []
        if self.tree_simulations >= MOST_SIMULATIONS:
            raise OverflowError("one tree holds at most 120 million simulations")
        try:
            self.limit_memory()
            self.prepare_root()
            for _ in range(min(count, MOST_LEAVES)):
                if not self.spare:
                    slot = Waiting()
                    slot.game = <Game?>self.game.copy()
                    self.spare.append(slot)
                slot = self.spare[len(self.spare) - 1]
                self.deal(slot.game)
                ending = self.descent.descend(slot.game, &slot.path)
                if ending == COLLIDED:
                    self.descent.back_up(&slot.path, False)
                    break
                if ending == NEW_LEAF:
                    slot.actions = slot.game.listed(viewer)
                    self.waiting.append(self.spare.pop())
                else:
                    self.finish(&slot.path)
        except BaseException:
            self.clear()
            raise
        return [Leaf(slot.game, viewer, slot.actions.copy()) for slot in self.waiting]

    def backup(self, values, logits, errors=None):
        """Give each selected leaf seat 0's value and one logit per action, in order."""
        cdef Waiting slot
        cdef int i
        values = [float(value) for value in values]
        logits = [row.tolist() if hasattr(row, "tolist") else list(row) for row in logits]
        errors = [0.0] * len(values) if errors is None else [float(error) for error in errors]
        if not len(values) == len(logits) == len(errors) == len(self.waiting):
            raise ValueError(f"{len(self.waiting)} leaves wait for a value and logits each")
        for slot, value, row in zip(self.waiting, values, logits):
            if len(row) != len(slot.actions):
                raise ValueError(f"a leaf with {len(slot.actions)} actions got {len(row)} logits")
            if not (abs(value) <= 1.001 and abs(sum(row)) < 1e30):
                raise ValueError("values must be within [-1, 1], and logits finite")
        for slot, value, row, error in zip(self.waiting, values, logits, errors):
            for i in range(len(row)):
                self.descent.actions[i] = slot.actions[i]
                self.descent.numbers[i] = row[i]
            if row:
                self.descent.add_moves(slot.path.leaf, len(row))
            self.descent.set_estimate(slot.path.leaf, Estimate(value, error))
            self.finish(&slot.path)
        self.spare += self.waiting
        self.waiting = []

    # Results

    cdef int child_of(self, int node, int action) noexcept:
        """Where the game goes on after an action, or NO_NODE."""
        cdef const Edge* edge
        cdef int i
        for i in range(0 if node == NO_NODE else self.tree.nodes[node].count):
            edge = &self.tree.edges[self.tree.nodes[node].first + i]
            if edge.action == action and edge.child != NO_NODE:
                if self.tree.nodes[edge.child].kind == FORK:
                    return self.tree.edges[self.tree.nodes[edge.child].first].child
                return edge.child
        return NO_NODE

    cdef int node_at(self, object path) except -2:
        self.check_root()
        self.prepare_root()
        cdef int node = self.descent.root
        for action in tuple(path):
            node = self.child_of(node, action)
        return node

    cdef list branches_of(self, int index):
        if index == NO_NODE or self.tree.nodes[index].count == 0:
            return []
        cdef const Node* node = &self.tree.nodes[index]
        cdef const Edge* edges = self.tree.edges + node.first
        cdef float* priors = self.descent.priors
        cdef float* policy = self.descent.numbers
        cdef Bounds bounds = Bounds(2, -2)
        cdef Survey s
        cdef float odds = 0, summed, unvisited = node.value, sign = 0
        cdef bint limited = index == self.descent.root and node.kind < CHANCE
        cdef int i
        for i in range(node.count):
            priors[i] = 0 if limited and self.descent.root_priors[i] == 0 else edges[i].prior
            policy[i] = priors[i]
            odds += priors[i]
        summed = odds
        if node.kind < CHANCE:
            s = survey(node, edges, priors, &self.descent.constants, &bounds)
            summed = improve(node, edges, priors, &self.descent.constants, &s, policy)
            sign, unvisited = s.sign, s.sign * s.v_mix
        branches = [
            Branch(
                edges[i].action,
                edges[i].visits / <double>UNIT,
                priors[i] / odds,
                edges[i].q if edges[i].visits else unvisited,
                policy[i] / summed,
            )
            for i in range(node.count) if priors[i] > 0
        ]
        order = [(-b.visits, -sign * b.value, -b.prior, i) for i, b in enumerate(branches)]
        return [branches[rank[3]] for rank in sorted(order)]

    def branches(self, path=()):
        """The moves or outcomes after a path of actions from the root, most visited first."""
        return self.branches_of(self.node_at(path))

    def best_action(self):
        """The most visited move; before any simulation, the policy's favourite."""
        branches = self.branches()
        if self.game.status() >= CHANCE:
            raise ValueError("nobody has a move to choose here")
        if not branches:
            raise RuntimeError("the root has not been evaluated yet")
        return branches[0].action

    def line(self, path=(), int limit=12):
        """The most visited continuation after a path, chance outcomes included."""
        cdef int node = self.node_at(path)
        actions = []
        while len(actions) < limit:
            branches = self.branches_of(node)
            if not branches or branches[0].visits == 0:
                break
            actions.append(branches[0].action)
            node = self.child_of(node, branches[0].action)
        return actions

    @property
    def value(self):
        """The root's value for seat 0."""
        cdef int root = self.node_at(())
        return self.tree.nodes[root].value

    @property
    def evaluations(self):
        """Since the root was set."""
        return self.descent.evaluations

    @property
    def nodes(self):
        return self.tree.num_nodes

    @property
    def tree_bytes(self):
        return self.tree.used_bytes()
