"""A small search of the moves up to the next outcome of chance. See turn_search.pxd."""

cimport cython

from search.core.descent cimport new_descent
from search.core.readout cimport proof_rank
from search.core.tree cimport NO_NODE, UNIT, Edge, Node
from search.evaluator cimport Evaluator
from search.game cimport CHANCE, seeded

cdef float SURE = 0.97  # a prior at which a hurried choice is not searched
cdef int HURRIED_LEAD = 6, LEAD = 3  # a lead of this fraction of the simulations ends the search


@cython.final
@cython.auto_pickle(False)
cdef class TurnSearch:
    def __cinit__(self, Evaluator evaluator not None, settings, seed=0):
        self.tree = Tree(evaluator.embedding_size)
        self.descent = new_descent(self.tree, evaluator, settings)
        self.descent.shallow, self.descent.rng = True, seeded(seed)

    @property
    def evaluations(self):
        return self.descent.evaluations

    cpdef prepare(self, Game game):
        self.descent.prepare(game, 0, 1)  # the tree stays too small for batches
        self.tree.start(game.num_seats)

    def best_action(self, Game game not None, int simulations, bint hurried=False):
        """choose(), checked."""
        if game.turn() >= CHANCE or simulations < 1:
            raise ValueError("a turn search needs a decision, and at least one simulation")
        self.prepare(game)
        return self.choose(game, simulations, hurried)

    cdef int move_root(self, Game game) except -1 nogil:
        """Keep what the search for an earlier move of this turn has found."""
        cdef int root = NO_NODE, mover = game.turn()
        key = game.position_key(mover) if self.descent.transpositions else 0
        if key and mover == self.descent.viewer:
            root = self.tree.find(key)
        if root == NO_NODE:
            self.tree.clear()
            root = self.tree.add_node(key, mover, False, 0)
        self.descent.root, self.descent.viewer = root, mover
        if self.tree.nodes[root].count == 0:
            self.descent.open_root(game)
        return root

    cdef int choose(self, Game game, int simulations, bint hurried) except -1 nogil:
        cdef int lead, root = self.move_root(game), best = self.leader(&lead)
        cdef int enough = (2 + simulations // (HURRIED_LEAD if hurried else LEAD)) * UNIT
        if not (hurried and lead == 0 and self.tree.edges[best].prior > SURE):
            while lead < enough and not self.tree.nodes[root].proof and (
                <int>self.tree.nodes[root].visits <= simulations * UNIT
            ):
                self.descent.simulate(game, 1)
                best = self.leader(&lead)
        return self.tree.edges[best].action

    cdef int leader(self, int* lead) noexcept nogil:
        """The root's best edge: by proof, then by visits, value and prior. Writes by how many
        visits the most visited edge leads."""
        cdef const Node* root = &self.tree.nodes[self.descent.root]
        cdef const Edge* edge
        cdef float sign = 1 - 2 * <int>root.kind
        cdef int i, best = 0, most = 0, second = 0
        cdef double score, top = -1e30
        for i in range(root.first, root.first + root.count):
            edge = &self.tree.edges[i]
            second, most = max(second, min(most, <int>edge.visits)), max(most, <int>edge.visits)
            score = edge.visits + (sign * edge.q if edge.visits else edge.prior - 2)
            score -= 1e9 * proof_rank(edge, self.tree.nodes, sign)
            if score > top:
                best, top = i, score
        lead[0] = most - second
        return best

    cdef void refine(self, const int* actions, int count, float* chances) noexcept nogil:
        cdef const Node* root = &self.tree.nodes[self.descent.root]
        cdef int i, j
        for i in range(root.first, root.first + root.count):
            for j in range(count if self.tree.edges[i].visits else 0):
                if actions[j] == self.tree.edges[i].action:
                    chances[j] = (1 + (1 - 2 * <int>root.kind) * self.tree.edges[i].q) / 2
