"""One simulation of SO-ISMCTS (Cowling et al. 2012) on a graph. See descent.pxd.

A node stands for all that the viewer knows, so nothing stored in it may depend on the deal:
its edges are the moves that any deal allows, and the end of the game is tested on each descent.
"""

cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from search.core.backup cimport Mean, focused_mean, mean_by_odds, mean_by_visits, prove
from search.core.lanes cimport Lanes, add, each, exp_negative, greater, load, mul, store, sub
from search.core.locks cimport acquire, release
from search.core.seat_backup cimport seats_by_odds, seats_by_visits, set_values, values_of
from search.core.selection cimport (
    MOST_RANKED, first_choice, follow_policy, follow_puct, follow_ranking, gather, is_proven_loss
)
from search.core.tree cimport (
    FORCED, FORK, NO_NODE, NODE_LOCKS, UNIT, Edge, Node, SeatValues, is_full
)
from search.evaluator cimport lead_of
from search.game cimport CANNOT_TELL, CHANCE, MOST_SEATS, TERMINAL
from search.rng cimport next_bits

cdef enum:
    GOLDEN_STEP = 40503  # 65536 / phi: samples this far apart cover the outcomes most evenly
    WEIGHT_RANGE = 4     # a playout weighs between a quarter and four
    VISITS_PER_LEAF = 128  # batches grow with the root: in a young tree they would cost strength
    GOES_ON = -1         # in place of an ending


cdef inline int follow(Edge* edges, int node, uint32_t edge, Path* path) noexcept nogil:
    """Add a step to the path, with its virtual loss. Returns the edge's child, if it has one."""
    edges[edge].pending += 1
    path.steps[path.depth] = Step(node, edge)
    path.depth += 1
    return edges[edge].child


cdef Descent new_descent(Tree tree, Evaluator evaluator, settings):
    s = settings
    cdef Descent descent = Descent()
    descent.tree, descent.evaluator = tree, evaluator
    descent.noisy = evaluator is not None and evaluator.noisy
    descent.constants = Constants(
        s.c_puct, s.c_visit, s.c_scale, s.explore, s.q_floor, s.focus, s.sharpen, s.path_bounds
    )
    descent.uncertainty, descent.transpositions = s.uncertainty, s.transpositions
    descent.mean_weight = 1
    return descent


@cython.final
@cython.auto_pickle(False)
cdef class Descent:
    def __dealloc__(self):
        free(self.room)

    cdef int prepare(self, Game root, int viewer, int most_leaves=MOST_LEAVES) except -1:
        self.viewer, self.leaves = viewer, 0
        if self.evaluator is not None:
            self.evaluator.prepare(root)
            self.leaves = max(1, min(self.evaluator.batch_size, most_leaves))
        self.owned = [<Game?>root.copy() for _ in range(self.leaves)]
        for i, game in enumerate(self.owned):
            self.games[i] = <PyObject*>game
        cdef int size = (max(root.num_actions, root.num_outcomes) + 3) & ~3
        cdef size_t lists = size * (2 * sizeof(Quad) // 4 + 4 * sizeof(float) + 1)
        cdef char* room = <char*>malloc(lists + self.leaves * sizeof(Path))
        if room == NULL:
            raise MemoryError
        free(self.room)
        self.room = <char*>memset(room, 0, lists)
        self.paths = <Path*>(room + lists)
        self.quads = <Quad*>room
        self.root_quads = self.quads + size // 4
        self.actions = <int*>(self.root_quads + size // 4)
        self.numbers = <float*>self.actions + size
        self.priors = self.numbers + size
        self.root_priors = self.priors + size
        self.is_legal = <char*>(self.root_priors + size)
        return 0

    cdef int simulate(self, Game root, long long most) except -1 nogil:
        cdef Estimate estimates[MOST_LEAVES]
        cdef float* embeddings[MOST_LEAVES]
        cdef int i, ending, made = 0, waiting = 0
        cdef uint32_t visits = self.tree.nodes[self.root].visits // <uint32_t>UNIT
        most = min(most, self.leaves, 1 + visits // <uint32_t>VISITS_PER_LEAF)
        self.batches += 1
        self.batch = self.batches if most > 1 and not self.constants.path_bounds else 0
        self.root_choice = -1
        while made < most:
            (<Game>self.games[waiting]).copy_from(root)
            (<Game>self.games[waiting]).redeal(self.viewer, &self.rng)
            ending = self.descend(<Game>self.games[waiting], &self.paths[waiting])
            if ending == NEW_LEAF:
                waiting += 1
            else:
                self.back_up(&self.paths[waiting], ending == KNOWN)
                if ending != KNOWN:
                    break
            made += 1
        self.batch = 0
        for i in range(waiting):
            embeddings[i] = self.tree.embeddings + self.paths[i].leaf * self.tree.embedding_size
        self.evaluator.evaluate_many(self.games, waiting, self.viewer, estimates, embeddings)
        for i in range(waiting):
            self.set_estimate(self.paths[i].leaf, <Game>self.games[i], estimates + i)
        for i in range(waiting):
            self.back_up(&self.paths[i], True, i + 1 < waiting)
        return made

    cdef inline void lock(self, int node) noexcept nogil:
        if self.tree.shared:
            self.held = &self.tree.node_locks[node & NODE_LOCKS - 1]
            acquire(self.held)

    cdef void unlock(self) noexcept nogil:
        if self.held != NULL:
            release(self.held)
            self.held = NULL

    cdef int descend(self, Game game, Path* path) except -1 nogil:
        cdef Bounds bounds = Bounds(2, -2)
        cdef int action, status, kind, ending, suspect, node = self.root
        cdef uint64_t passed = 0  # a bit for each node on the path, by its index modulo 64
        cdef uint32_t edge
        cdef const Node* at
        path.depth = 0
        while True:
            self.lock(node)
            at, suspect = &self.tree.nodes[node], passed >> (node & 63) & 1
            passed |= <uint64_t>1 << (node & 63)
            if (at.count == 0) | at.proof | suspect | (path.depth >= MAX_DEPTH):
                ending = self.ending_at(game, node, path, suspect)
                if ending != GOES_ON:
                    self.unlock()
                    path.leaf = node
                    return ending
                if at.count == 0:
                    self.expand(game, node)
            kind, edge = self.tree.nodes[node].kind, self.tree.nodes[node].first
            if kind == CHANCE:
                edge += self.choose_outcome(game, node, &action)
            else:
                if kind != FORCED:
                    edge += self.choose_move(game, node, &bounds)
                action = self.tree.edges[edge].action
            node = follow(self.tree.edges, node, edge, path)
            self.unlock()
            game.play(action)
            status = game.turn()
            if node == NO_NODE or self.tree.nodes[node].kind == FORK or (
                (self.tree.nodes[node].kind == TERMINAL) != (status == TERMINAL)
            ):
                node = self.link(game, status, path)
                if node == NO_NODE:
                    return FULL

    cdef inline int ending_at(
        self, Game game, int node, const Path* path, bint suspect
    ) except -2 nogil:
        """How the descent ends at this node, or GOES_ON. A `suspect` one may be on the path."""
        cdef Node* at = &self.tree.nodes[node]
        cdef float shares[MOST_SEATS]
        cdef int i
        if at.kind == TERMINAL:
            if self.tree.seats != NULL:
                return self.end_for_seats(game, node)
            # Who wins may depend on the deal, so the result is a running mean.
            at.own = self.weight_of(0)
            at.visits += at.own
            game.shares(shares)
            at.value += (lead_of(shares) - at.value) * at.own / at.visits
            at.proof = not at.private
            return KNOWN
        if at.proof and path.depth or path.depth >= MAX_DEPTH:
            return KNOWN
        for i in range(path.depth if suspect else 0):
            if path.steps[i].node == node:
                return KNOWN
        if at.count == 0:
            if at.visits == 0:
                if at.own:
                    return COLLIDED
                at.own = 1
                return NEW_LEAF
            if at.kind == CHANCE and (
                self.shallow or self.evaluator is not None and self.evaluator.is_firm(game)
            ):
                return KNOWN
            if is_full(self.tree):
                return FULL
        return GOES_ON

    cdef int link(self, Game game, int status, Path* path) except -2 nogil:
        """The node that the path's last step has led to, which may be new or behind a fork.

        Returns NO_NODE if the tree is full.
        """
        if is_full(self.tree):
            return NO_NODE
        cdef uint32_t edge = path.steps[path.depth - 1].edge
        self.lock(path.steps[path.depth - 1].node)
        cdef int child = self.tree.edges[edge].child
        if child != NO_NODE and self.tree.nodes[child].kind != FORK and (
            (self.tree.nodes[child].kind == TERMINAL) != (status == TERMINAL)
        ):
            child = self.fork(edge)
        if child != NO_NODE and self.tree.nodes[child].kind == FORK:
            self.unlock()
            self.lock(child)
            edge = self.tree.nodes[child].first + (status == TERMINAL)
            child = follow(self.tree.edges, child, edge, path)
        if child == NO_NODE:
            child = self.node_for(game, status)
            self.tree.edges[edge].child = child
        self.unlock()
        return child

    cdef inline int node_for(self, Game game, int status) except -1 nogil:
        """The node of a position that an edge reaches for the first time."""
        if status == TERMINAL:
            return self.tree.add_node(0, TERMINAL, not game.is_certain(self.viewer), 0)
        cdef uint64_t key = game.position_key(self.viewer) if self.transpositions else 0
        cdef int count, node = self.tree.find(key) if key and not self.tree.shared else NO_NODE
        if node != NO_NODE:
            return node
        cdef bint private = game.private(self.viewer)
        if status == CHANCE:
            count = 0 if private else game.outcomes(self.actions, self.numbers)
        else:
            count = game.possible_actions(self.viewer, self.actions)
        return self.tree.add_node(key, FORCED if count == 1 else status, private, self.actions[0])

    cdef int fork(self, uint32_t edge) except -1 nogil:
        """Put a fork between an edge and its child, which keeps the visits so far."""
        cdef int node = self.tree.add_node(0, FORK, False, 0)
        cdef Edge* above = &self.tree.edges[edge]
        cdef Edge* below = &self.tree.edges[
            self.tree.nodes[node].first + (self.tree.nodes[above.child].kind == TERMINAL)
        ]
        below.child, below.visits, below.q = above.child, above.visits, above.q
        self.tree.nodes[node].visits = above.visits
        self.tree.nodes[node].value = above.q
        if self.tree.seats != NULL:
            self.tree.seats[node] = self.tree.seats[above.child]
        above.child = node
        return node

    cdef int expand(self, Game game, int node) except -1 nogil:
        cdef int i, count
        cdef Edge* edges
        if self.tree.nodes[node].kind != CHANCE:
            count = game.possible_actions(self.viewer, self.actions)
            self.evaluator.score_moves(
                game, self.viewer, self.tree.embeddings + node * self.tree.embedding_size,
                self.actions, count, self.numbers,
            )
            return self.add_moves(node, count)
        count = 0 if self.tree.nodes[node].private else game.outcomes(self.actions, self.numbers)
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
        for i in range(0, count, 4):
            store(self.numbers + i, exp_negative(
                greater(sub(load(self.numbers + i), each(top)), each(-20))
            ))
        for i in range(count):
            summed += self.numbers[i]
        self.tree.add_edges(node, count)
        cdef Edge* edges = self.tree.edges + self.tree.nodes[node].first
        for i in range(count):
            edges[i].action = self.actions[i]
            edges[i].prior = self.numbers[i] / summed
        return 0

    cdef inline int choose_move(self, Game game, int node, Bounds* bounds) except -1 nogil:
        cdef const Node* at = &self.tree.nodes[node]
        cdef const Edge* edges = self.tree.edges + at.first
        cdef const float* priors = NULL
        cdef Ranking* ranking = &self.rankings[node & RANKINGS - 1]
        cdef float* scores = self.numbers
        cdef NodeStats s
        cdef int best
        if self.batch and not at.private:
            if node != self.root:
                if ranking.node == node and ranking.batch == self.batch:
                    best = follow_ranking(ranking)
                    if not is_proven_loss(&edges[best], self.tree.nodes, 1 - 2 * <int>at.kind):
                        return best
                if at.count <= MOST_RANKED:
                    scores = ranking.scores
            elif self.root_choice >= 0:
                best = self.root_choice
                (<float*>&self.root_quads[best >> 2].pending)[best & 3] += 1
                best = self.root_choice = follow_puct(
                    at, edges, self.root_quads, &self.constants, &self.root_stats
                )
                if not is_proven_loss(&edges[best], self.tree.nodes, self.root_stats.sign):
                    return best
        if at.private or self.steered and node == self.root:
            priors = self.available_priors(game, node)
        elif at.visits == at.own and not self.constants.path_bounds:
            best = first_choice(at, edges)
            if not edges[best].pending:
                return best
        cdef Quad* quads = self.root_quads if node == self.root else self.quads
        while True:
            s = gather(at, edges, priors, &self.constants, bounds, quads)
            if node == self.root:
                best = self.root_choice = follow_puct(at, edges, quads, &self.constants, &s)
                self.root_stats = s
            else:
                best = follow_policy(at, edges, quads, &self.constants, &s, scores)
                if scores == ranking.scores:
                    ranking.node, ranking.batch, ranking.chosen = node, self.batch, best
                    ranking.quads, ranking.per_visit = s.quads, 1 / (1 + s.visits)
            if not is_proven_loss(&edges[best], self.tree.nodes, s.sign):
                return best
            if not self.drop_proven_losses(at, priors, s.sign):
                return best
            priors = self.priors

    cdef bint drop_proven_losses(
        self, const Node* at, const float* priors, float sign
    ) noexcept nogil:
        """Write the priors with 0 for each such move. Returns whether any move is left."""
        cdef const Edge* edges = self.tree.edges + at.first
        cdef int i, left = 0
        for i in range(at.count):
            self.priors[i] = edges[i].prior if priors == NULL else priors[i]
            if is_proven_loss(&edges[i], self.tree.nodes, sign):
                self.priors[i] = 0
            left += self.priors[i] > 0
        return left != 0

    cdef const float* available_priors(self, Game game, int node) except NULL nogil:
        """The node's priors, with 0 for each move that this deal or the caller rules out."""
        cdef const Node* at = &self.tree.nodes[node]
        cdef Edge* edges = self.tree.edges + at.first
        cdef float* priors = self.priors
        cdef int i, allowed, count = 0, available = 0
        for i in range(at.count):
            priors[i] = self.root_priors[i] if node == self.root else edges[i].prior
            allowed = game.allows(edges[i].action) if at.private and not count else not at.private
            if allowed == CANNOT_TELL:
                count = game.actions(self.actions)
                self.mark_legal(count, True)
            if count:
                allowed = self.is_legal[edges[i].action]
            if not allowed:
                priors[i] = 0
                edges[i].history.unavailable += self.mean_weight
            available += priors[i] > 0
        self.mark_legal(count, False)
        if not available:
            with gil:
                raise ValueError("a deal allows none of the moves that were listed as possible")
        return priors

    cdef inline void mark_legal(self, int count, bint legal) noexcept nogil:
        cdef int i
        for i in range(count):
            self.is_legal[self.actions[i]] = legal

    cdef inline int choose_outcome(self, Game game, int node, int* outcome) except -1 nogil:
        """Sample an outcome, and return the index of its edge."""
        cdef Node* at = &self.tree.nodes[node]
        cdef Edge* edges = self.tree.edges + at.first
        cdef int i, count
        cdef float point
        if at.private:
            # There is an edge for each thing the viewer could see, and odds add up over the deals.
            count = game.outcomes(self.actions, self.numbers)
            for i in range(count):
                edges[game.observed(self.actions[i], self.viewer)].prior += self.numbers[i]
            outcome[0] = game.sample_outcome(&self.rng)
            i = game.observed(outcome[0], self.viewer)
            edges[i].prior += count == 0
        else:
            at.cursor += <uint16_t>GOLDEN_STEP
            point = (at.cursor + <float>0.5) / 65536
            i = 0
            while i < at.count - 1 and point >= edges[i].prior:
                point -= edges[i].prior
                i += 1
            outcome[0] = edges[i].action
        return i

    cdef int weight_of(self, float error) noexcept nogil:
        """A playout counts in inverse proportion to its error, as in KataGo's methods page."""
        if self.uncertainty == 0:
            return UNIT
        cdef float weight = self.uncertainty / (error + self.uncertainty / <float>WEIGHT_RANGE)
        return <int>(max(<float>1 / <float>WEIGHT_RANGE, weight) * <float>UNIT + <float>0.5)

    cdef int open_root(self, Game root) except -1 nogil:
        cdef Estimate estimate
        cdef float* embedding = self.tree.embeddings + self.root * self.tree.embedding_size
        (<Game>self.games[0]).copy_from(root)
        (<Game>self.games[0]).redeal(self.viewer, &self.rng)
        if self.tree.nodes[self.root].visits == 0:
            self.evaluator.evaluate(<Game>self.games[0], self.viewer, &estimate, embedding)
            self.set_estimate(self.root, <Game>self.games[0], &estimate)
        return self.expand(<Game>self.games[0], self.root)

    cdef int set_estimate(self, int leaf, Game game, Estimate* estimate) except -1 nogil:
        cdef Node* node = &self.tree.nodes[leaf]
        cdef int seat, turn = 0 if self.tree.seats == NULL else game.turn()
        self.lock(leaf)
        if self.tree.seats == NULL:
            node.raw = node.value = lead_of(estimate.chances)
            node.own = self.weight_of(estimate.error) if estimate.error > 0 else <int>UNIT
        else:
            for seat in range(game.num_seats, MOST_SEATS):
                estimate.chances[seat] = 0
            self.tree.seats[leaf].mover = turn if turn < CHANCE else 0
            set_values(node, &self.tree.seats[leaf], values_of(estimate.chances))
            node.own = UNIT
        node.visits = node.own
        self.unlock()
        self.evaluations += 1
        self.mean_weight += (node.own / <float>UNIT - self.mean_weight) / 64
        return 0

    cdef void back_up(self, const Path* path, bint visited, bint more=False) noexcept nogil:
        """Lift the virtual loss, and if `visited` count the visit and recompute the values.

        If `more` of the batch follow, a node's value is left to the last that passes through it.
        """
        cdef Node* nodes = self.tree.nodes
        cdef int i, node, child = path.leaf
        cdef int weight = nodes[child].own if visited and nodes[child].own else <int>UNIT
        cdef Edge* edge
        for i in range(path.depth - 1, -1, -1):
            node, edge = path.steps[i].node, &self.tree.edges[path.steps[i].edge]
            self.lock(node)
            edge.pending -= 1
            if visited:
                if self.tree.seats == NULL:
                    edge.q = nodes[child].value
                    if nodes[node].kind == CHANCE and edge.visits == 0:
                        edge.history.first_q = edge.q
                edge.visits += weight
                nodes[node].visits += weight
                if not more or nodes[child].proof or (
                    i and self.tree.edges[path.steps[i - 1].edge].pending == 1
                ):
                    if self.tree.seats == NULL:
                        self.revalue(&nodes[node], nodes[child].proof)
                    else:
                        self.revalue_seats(node)
            self.unlock()
            child = node
        self.simulations += visited and path.depth > 0

    cdef inline void revalue(self, Node* at, bint child_proven) noexcept nogil:
        cdef Node* nodes = self.tree.nodes
        cdef Edge* edges = self.tree.edges + at.first
        cdef Mean mean
        if child_proven and (at.kind == FORCED or at.kind < CHANCE and not at.private):
            prove(at, edges, nodes, -1 if at.kind == 1 else 1)
        if at.proof:
            return
        if at.kind == FORCED:
            at.value = edges[0].q
        elif at.kind == CHANCE and not self.noisy:
            at.value = mean_by_odds(at, edges, nodes)
        else:
            mean = mean_by_visits(at, edges, nodes)
            # Where moves depend on the deal, a poor one may be all that the mover has.
            if self.constants.focus and at.kind < CHANCE and not at.private:
                mean.value = focused_mean(at, edges, &self.constants, mean)
            at.value = mean.value

    # More than two seats

    cdef int end_for_seats(self, Game game, int node) except -1 nogil:
        cdef Node* at = &self.tree.nodes[node]
        cdef SeatValues* own = &self.tree.seats[node]
        cdef float shares[MOST_SEATS]
        store(shares, each(0))
        game.shares(shares)
        at.own = UNIT
        at.visits += <int>UNIT
        set_values(at, own, add(load(own.value), mul(
            sub(values_of(shares), load(own.value)), each(<float>UNIT / at.visits)
        )))
        return KNOWN

    cdef void revalue_seats(self, int node) noexcept nogil:
        cdef SeatValues* seats = self.tree.seats
        cdef Node* at = &self.tree.nodes[node]
        cdef Edge* edges = self.tree.edges + at.first
        cdef Lanes values
        if at.kind == CHANCE and not self.noisy:
            values = seats_by_odds(at, &seats[node], edges, seats)
        else:
            values = seats_by_visits(
                at, &seats[node], edges, seats, &self.constants, at.kind < CHANCE and not at.private
            )
        set_values(at, &seats[node], values)
