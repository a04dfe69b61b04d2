"""Reading the results out of a tree. See readout.pxd."""

from search.core.selection cimport Bounds, NodeStats, gather, improved_policy
from search.core.tree cimport FORK, NO_NODE, UNIT, Edge, Node
from search.game cimport CHANCE

from search.results import Branch

cdef int LOSS_AT_ONCE = 256
# A move below both of these is no escape from a proven loss: its own proof is only yet to come.
cdef float UNLIKELY = 1e-4, HOPELESS = -0.9


cdef int child_of(Tree tree, int node, int action) noexcept:
    cdef const Edge* edge
    cdef int i
    for i in range(0 if node == NO_NODE else tree.nodes[node].count):
        edge = &tree.edges[tree.nodes[node].first + i]
        if edge.action == action and edge.child != NO_NODE:
            if tree.nodes[edge.child].kind == FORK:
                return tree.edges[tree.nodes[edge.child].first].child
            return edge.child
    return NO_NODE


cdef int visited_child(Tree tree, int node, int action) noexcept:
    cdef const Edge* edge
    cdef int i
    if tree.nodes[node].kind == FORK:
        node = tree.edges[tree.nodes[node].first].child
    for i in range(0 if node == NO_NODE else tree.nodes[node].count):
        edge = &tree.edges[tree.nodes[node].first + i]
        if edge.action == action and edge.visits:
            return edge.child
    return NO_NODE


cdef int proof_rank(const Edge* edge, const Node* nodes, float sign) noexcept nogil:
    if edge.child == NO_NODE or not nodes[edge.child].proof:
        return 0
    cdef float value = sign * nodes[edge.child].value
    return (LOSS_AT_ONCE - nodes[edge.child].proof) * ((value <= -1) - (value >= 1))


cdef tuple chances_for(double lead, int seats):
    return ((1 + lead) / 2, (1 - lead) / 2)[:seats]


cdef tuple chances_at(Tree tree, int node, int seats):
    if tree.seats == NULL:
        return chances_for(tree.nodes[node].value, seats)
    return tuple([(1.0 + tree.seats[node].value[seat]) / 2 for seat in range(seats)])


cdef list branches_of(Descent descent, int index, int seats):
    cdef Tree tree = descent.tree
    if index == NO_NODE or tree.nodes[index].count == 0:
        return []
    cdef const Node* node = &tree.nodes[index]
    cdef const Edge* edges = tree.edges + node.first
    cdef float* priors = descent.priors
    cdef float* policy = descent.numbers
    cdef Bounds bounds = Bounds(2, -2)
    cdef NodeStats s
    cdef float odds = 0, summed, unvisited = node.value, sign = 0, value, own
    cdef bint limited = index == descent.root and descent.steered
    cdef int i, child
    for i in range(node.count):
        priors[i] = 0 if limited and descent.root_priors[i] == 0 else edges[i].prior
        policy[i] = priors[i]
        odds += priors[i]
    summed = odds
    if node.kind < CHANCE:
        s = gather(node, edges, priors, &descent.constants, &bounds, descent.quads)
        summed = improved_policy(descent.quads, &descent.constants, &s, policy)
        sign, unvisited = s.sign, s.sign * s.v_mix
    cdef bint refuted = False
    for i in range(node.count):
        refuted |= proof_rank(&edges[i], tree.nodes, sign) > 0
    ranked = []
    for i in range(node.count):
        if priors[i] > 0:
            visits, prior = edges[i].visits / <double>UNIT, priors[i] / odds
            value = edges[i].q if edges[i].visits else unvisited
            own = sign * value
            if tree.seats == NULL:
                chances = chances_for(value, seats)
            else:  # where q is the mover's
                child = edges[i].child if edges[i].visits else NO_NODE
                chances = chances_at(tree, index if child == NO_NODE else child, seats)
            proof = proof_rank(&edges[i], tree.nodes, sign)
            if refuted and not proof and prior < UNLIKELY and own < HOPELESS:
                proof = LOSS_AT_ONCE
            ranked.append((
                proof, -visits, -own, -prior, i,
                Branch(edges[i].action, visits, prior, chances, policy[i] / summed),
            ))
    return [rank[5] for rank in sorted(ranked)]
