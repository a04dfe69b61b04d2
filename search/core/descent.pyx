"""One simulation of SO-ISMCTS on a graph. See descent.pxd.

A node stands for all that the viewer knows, so nothing stored in it may depend on the deal:
its edges are the moves that any deal allows, and the end of the game is tested on each descent.
"""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport calloc, free

from search.game cimport CHANCE, TERMINAL
from search.rng cimport next_bits
from search.core.selection cimport (
    exp_negative, focused_mean, follow_policy, follow_puct, mean_by_odds, mean_by_visits
)
from search.core.tree cimport FORCED, FORK, NO_NODE, UNIT, Edge, Node

cdef enum:
    GOLDEN_STEP = 40503  # 65536 / phi: samples this far apart cover the outcomes most evenly
    WEIGHT_RANGE = 4     # a playout weighs between a quarter and four


@cython.final
@cython.auto_pickle(False)
cdef class Descent:
    def __dealloc__(self):
        free(self.room)

    cdef int make_room(self, int size) except -1:
        cdef char* room = <char*>calloc(size, 4 * sizeof(float) + 1)
        if room == NULL:
            raise MemoryError
        free(self.room)
        self.room = room
        self.actions = <int*>room
        self.numbers = <float*>room + size
        self.priors = self.numbers + size
        self.root_priors = self.priors + size
        self.is_legal = <char*>(self.root_priors + size)
        return 0

    cdef int descend(self, Game game, Path* path) except -1 nogil:
        cdef Bounds bounds = Bounds(2, -2)
        cdef int i, status, child, ending, node = self.root
        cdef uint32_t edge
        cdef Node* at
        path.depth = 0
        while True:
            at = &self.tree.nodes[node]
            if at.kind == TERMINAL:
                # Who wins may depend on the deal, so the result is a running mean.
                at.own = self.weight_of(0)
                at.visits += at.own
                at.value += (game.result() - at.value) * at.own / at.visits
                ending = KNOWN
                break
            if at.on_path or path.depth >= MAX_DEPTH:
                ending = KNOWN
                break
            if at.visits == 0 and at.kind != FORCED:
                ending = COLLIDED if at.own else NEW_LEAF
                at.own = 1
                break
            at.on_path = True
            if at.kind == FORCED:
                edge = at.first
                game.apply(self.tree.edges[edge].action)
            else:
                if at.count == 0:
                    self.expand(game, node)
                if self.tree.nodes[node].kind == CHANCE:
                    edge = self.tree.nodes[node].first + self.take_chance(game, node)
                else:
                    edge = self.tree.nodes[node].first + self.choose_move(game, node, &bounds)
                    game.apply(self.tree.edges[edge].action)
            path.steps[path.depth] = Step(node, edge)
            path.depth += 1
            status = game.status()
            child = self.tree.edges[edge].child
            if child != NO_NODE and self.tree.nodes[child].kind != FORK and (
                (self.tree.nodes[child].kind == TERMINAL) != (status == TERMINAL)
            ):
                child = self.fork(edge)
            if child != NO_NODE and self.tree.nodes[child].kind == FORK:
                edge = self.tree.nodes[child].first + (status == TERMINAL)
                path.steps[path.depth] = Step(child, edge)
                path.depth += 1
                child = self.tree.edges[edge].child
            if child == NO_NODE:
                child = self.node_for(game, status)
                self.tree.edges[edge].child = child
            node = child
        path.leaf = node
        cdef Edge* edges = self.tree.edges
        for i in range(path.depth):
            self.tree.nodes[path.steps[i].node].on_path = False
            edges[path.steps[i].edge].pending += 1
        return ending

    cdef int node_for(self, Game game, int status) except -1 nogil:
        """The node of a position that an edge reaches for the first time."""
        if status == TERMINAL:
            return self.tree.add_node(0, TERMINAL)
        cdef uint64_t key = game.key(self.viewer) if self.transpositions else 0
        cdef int count, node = self.tree.find(key) if key else NO_NODE
        if node != NO_NODE:
            return node
        cdef bint private = game.is_private(self.viewer)
        if status == CHANCE:
            count = 0 if private else game.odds(self.actions, self.numbers)
        else:
            count = game.possible(self.viewer, self.actions)
        node = self.tree.add_node(key, FORCED if count == 1 else status)
        self.tree.nodes[node].private = private
        if count == 1:
            self.tree.add_edges(node, 1)
            self.tree.edges[self.tree.nodes[node].first].action = self.actions[0]
            self.tree.edges[self.tree.nodes[node].first].prior = 1
        return node

    cdef int fork(self, uint32_t edge) except -1 nogil:
        """Put a fork between an edge and its child, which keeps the visits so far."""
        cdef int node = self.tree.add_node(0, FORK)
        self.tree.add_edges(node, 2)
        cdef Edge* above = &self.tree.edges[edge]
        cdef Edge* below = &self.tree.edges[
            self.tree.nodes[node].first + (self.tree.nodes[above.child].kind == TERMINAL)
        ]
        below.child, below.visits, below.q = above.child, above.visits, above.q
        self.tree.nodes[node].visits = above.visits
        self.tree.nodes[node].value = above.q
        above.child = node
        return node

    cdef int expand(self, Game game, int node) except -1 nogil:
        cdef int i, count
        cdef Edge* edges
        if self.tree.nodes[node].kind != CHANCE:
            count = game.possible(self.viewer, self.actions)
            self.evaluator.score_moves(
                game, self.viewer, self.tree.memos + node * self.tree.memo_size,
                self.actions, count, self.numbers,
            )
            return self.add_moves(node, count)
        count = 0 if self.tree.nodes[node].private else game.odds(self.actions, self.numbers)
        self.tree.nodes[node].private = count == 0
        self.tree.nodes[node].cursor = <uint16_t>next_bits(&self.rng)
        self.tree.add_edges(node, count if count else game.num_outcomes)
        edges = self.tree.edges + self.tree.nodes[node].first
        for i in range(count):
            edges[i].action = self.actions[i]
            edges[i].prior = self.numbers[i]
        return 0

    cdef int add_moves(self, int node, int count) except -1 nogil:
        cdef float top = -1e30, summed = 0
        cdef int i
        for i in range(count):
            top = max(top, self.numbers[i])
        for i in range(count):
            self.numbers[i] = exp_negative(max(<float>-20, self.numbers[i] - top))
            summed += self.numbers[i]
        self.tree.add_edges(node, count)
        cdef Edge* edges = self.tree.edges + self.tree.nodes[node].first
        for i in range(count):
            edges[i].action = self.actions[i]
            edges[i].prior = self.numbers[i] / summed
        return 0

    cdef int choose_move(self, Game game, int node, Bounds* bounds) except -1 nogil:
        cdef const Node* at = &self.tree.nodes[node]
        cdef Edge* edges = self.tree.edges + at.first
        cdef float* priors = self.priors
        cdef int i, count, available = 0
        for i in range(at.count):
            priors[i] = self.root_priors[i] if node == self.root else edges[i].prior
        if at.private:
            count = game.legal(self.actions)
            for i in range(count):
                self.is_legal[self.actions[i]] = True
            for i in range(at.count):
                if not self.is_legal[edges[i].action]:
                    priors[i] = 0
                    edges[i].extra += self.mean_weight
                available += priors[i] > 0
            for i in range(count):
                self.is_legal[self.actions[i]] = False
            if not available:
                raise ValueError("a deal allows none of the moves that were listed as possible")
        if node == self.root:
            return follow_puct(at, edges, priors, &self.constants, bounds)
        return follow_policy(at, edges, priors, &self.constants, bounds, self.numbers)

    cdef int take_chance(self, Game game, int node) except -1 nogil:
        """Apply a sampled outcome and return the index of its edge."""
        cdef Node* at = &self.tree.nodes[node]
        cdef Edge* edges = self.tree.edges + at.first
        cdef int i, outcome, count
        cdef float point
        if at.private:
            # There is an edge for each thing the viewer could see, and odds add up over the deals.
            count = game.odds(self.actions, self.numbers)
            for i in range(count):
                edges[game.observe(self.actions[i], self.viewer)].prior += self.numbers[i]
            outcome = game.sample(&self.rng)
            i = game.observe(outcome, self.viewer)
            edges[i].prior += count == 0
        else:
            at.cursor += <uint16_t>GOLDEN_STEP
            point = (at.cursor + <float>0.5) / 65536
            i = 0
            while i < at.count - 1 and point >= edges[i].prior:
                point -= edges[i].prior
                i += 1
            outcome = edges[i].action
        game.apply(outcome)
        return i

    cdef int weight_of(self, float error) noexcept nogil:
        """KataGo's uncertainty weighting: a playout counts in inverse proportion to its error."""
        if self.uncertainty == 0:
            return UNIT
        cdef float weight = self.uncertainty / (error + self.uncertainty / <float>WEIGHT_RANGE)
        return <int>(max(<float>1 / <float>WEIGHT_RANGE, weight) * <float>UNIT + <float>0.5)

    cdef int evaluate(self, Game game, int leaf) except -1 nogil:
        cdef Estimate estimate
        self.evaluator.evaluate(
            game, self.viewer, &estimate, self.tree.memos + leaf * self.tree.memo_size
        )
        self.set_estimate(leaf, estimate)
        return 0

    cdef void set_estimate(self, int leaf, Estimate estimate) noexcept nogil:
        cdef Node* node = &self.tree.nodes[leaf]
        node.raw = node.value = estimate.value
        node.own = self.weight_of(estimate.error) if estimate.error > 0 else <int>UNIT
        node.visits = node.own
        self.evaluations += 1
        self.mean_weight += (node.own / <float>UNIT - self.mean_weight) / 64

    cdef void back_up(self, const Path* path, bint visited) noexcept nogil:
        """Lift the virtual loss, and if `visited` count the visit and recompute the values."""
        cdef Node* nodes = self.tree.nodes
        cdef int i, weight = nodes[path.leaf].own if nodes[path.leaf].own else <int>UNIT
        cdef Node* node
        cdef Edge* edge
        for i in range(path.depth - 1, -1, -1):
            node = &nodes[path.steps[i].node]
            edge = &self.tree.edges[path.steps[i].edge]
            edge.pending -= 1
            if not visited:
                continue
            if node.kind == CHANCE and edge.visits == 0:
                edge.extra = nodes[edge.child].value
            edge.visits += weight
            node.visits += weight
            if node.kind == FORCED:
                node.value = edge.q = nodes[edge.child].value
            elif node.kind == CHANCE and not self.noisy:
                node.value = mean_by_odds(node, self.tree.edges + node.first, nodes)
            else:
                node.value = mean_by_visits(node, self.tree.edges + node.first, nodes)
                # Where moves depend on the deal, a poor one may be all that the mover has.
                if self.constants.focus and node.kind < CHANCE and not node.private:
                    node.value = focused_mean(node, self.tree.edges + node.first, &self.constants)
