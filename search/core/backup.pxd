# What a node is worth, given its children. `edges` are the node's own.
#
# A child may have changed through another parent, so every q is read afresh. That is what keeps
# a search of a graph sound (Czech et al. 2020, "Monte-Carlo graph search for AlphaZero").

from search.core.lanes cimport (
    Lanes, Square, add_up, each, exp_negative, from_ints, lesser, load, mul, only, store, sub
)
from search.core.selection cimport Constants, first_of, four_edges, value_slope
from search.core.tree cimport NO_NODE, Edge, Node


cdef struct Mean:
    float value
    float main       # the value of the most visited edge
    float low, high  # of the visited edges


cdef inline Mean mean_by_visits(const Node* node, Edge* edges, const Node* nodes) noexcept nogil:
    """AlphaZero's mean (Silver et al. 2018)."""
    cdef float summed = node.own * node.raw, low = 2, high = -2
    cdef Edge* most = edges
    cdef const Edge* end = edges + node.count
    cdef unsigned int most_visits = 0
    while edges != end:
        if edges.visits:
            if edges.child != NO_NODE:
                edges.q = nodes[edges.child].value
            summed += <int>edges.visits * edges.q
            low, high = min(low, edges.q), max(high, edges.q)
            most = edges if edges.visits > most_visits else most
            most_visits = max(most_visits, edges.visits)
        edges += 1
    return Mean(summed / node.visits, most.q, low, high)


cdef inline float focused_mean(
    const Node* node, const Edge* edges, const Constants* c, Mean mean
) noexcept nogil:
    """The mean by visits, with each weight cut by exp(-focus * loss against the most visited move).

    Visits spent on finding out that a move is bad say little about what the position is worth.
    KataGo's value weighting has the same aim; the formula is our own.
    """
    if mean.main == (mean.high if node.kind else mean.low):  # no move is worse, so none is cut
        return mean.value
    cdef Lanes focus = each((1 - 2 * <int>node.kind) * (c.focus / value_slope(c, mean.value)))
    cdef float totals[4]
    totals[0], totals[1], totals[2], totals[3] = node.own, node.own * node.raw, 0, 0
    cdef Lanes inside, q, weight, zero = each(0), sums = load(totals)
    cdef Square four
    cdef int i
    for i in range((node.count + 3) >> 2):
        four, inside = four_edges(edges + 4 * i), first_of(node.count - 4 * i)
        q = only(four.d, inside)
        weight = mul(
            from_ints(only(four.b, inside)),
            exp_negative(lesser(zero, mul(focus, sub(q, each(mean.main))))),
        )
        sums = add_up(sums, weight, mul(weight, q), zero, zero)
    store(totals, sums)
    return totals[1] / totals[0]


cdef inline float mean_by_odds(const Node* node, Edge* edges, const Node* nodes) noexcept nogil:
    """Expectimax's mean over outcomes (Michie 1966), exact once all have been tried.

    The evaluator's value of the chance node already averages over them, while the few tried so
    far are mostly luck. So it is moved by what search has changed below each, and gives way to
    the outcomes' own first values only as their odds come to cover everything.
    """
    cdef float odds = 0, seen = 0, first = 0, change = 0, covered
    cdef int i
    for i in range(node.count):
        odds += edges[i].prior
        if edges[i].visits:
            if edges[i].child != NO_NODE:
                edges[i].q = nodes[edges[i].child].value
            seen += edges[i].prior
            first += edges[i].prior * edges[i].history.first_q
            change += edges[i].prior * (edges[i].q - edges[i].history.first_q)
    covered = seen / odds
    covered *= covered
    covered *= covered
    return max(<float>-1, min(
        <float>1, node.raw + change / odds + covered * (first / seen - node.raw)
    ))


cdef inline void prove(Node* node, const Edge* edges, const Node* nodes, float sign) noexcept nogil:
    """Make a node exact if one move is a proven win, or all are proven. `sign` is the mover's.

    Winands et al. 2008, "Monte-Carlo tree search solver". The proof follows the quickest win, and
    otherwise the longest game.
    """
    cdef const Node* child
    cdef const Node* best = NULL
    cdef int i, proven = 0
    for i in range(node.count):
        if edges[i].child == NO_NODE or not nodes[edges[i].child].proof:
            continue
        child = &nodes[edges[i].child]
        proven += 1
        if best == NULL or sign * child.value > sign * best.value or child.value == best.value and (
            (child.proof < best.proof) == (sign * child.value >= 1)
        ):
            best = child
    if proven == node.count or best != NULL and sign * best.value >= 1:
        node.value, node.proof = best.value, min(best.proof + 1, 255)
