# Which edge to follow. The formulas work on four moves at a time.
#
# gather() copies a node's moves into a list of Quads, which the other functions read. A prior of 0
# marks a move that is not available in this descent. Such moves take no part, and the priors of the
# rest are renormalised.

from libc.math cimport sqrtf

from search.core.lanes cimport (
    PLACES, Lanes, Square, above, add, add_up, div, each, equal, exp_negative, from_ints, greater,
    highest, lesser, load, lowest, mul, only, root, store, sub, transposed, upper_halves,
    where
)
from search.core.tree cimport NO_NODE, UNIT, Edge, Node


cdef enum:
    MOST_RANKED = 28


cdef struct Constants:  # see settings.py
    float c_puct
    float c_visit
    float c_scale
    float explore
    float q_floor
    float focus
    float sharpen
    bint path_bounds


cdef struct Bounds:  # of the values met so far in one descent, for seat 0
    float low
    float high


cdef struct Quad:  # four moves
    Lanes prior
    Lanes tried    # a mask: available, and visited
    Lanes q        # for seat 0
    Lanes visits   # in whole visits
    Lanes pending


cdef struct NodeStats:  # of a node's available moves; values are the mover's
    int quads
    float sign         # turns seat 0's values into the mover's
    float v_mix        # stands in for the value of an unvisited move
    float best
    float spread       # what counts as the whole range of values
    float visits       # of all its edges, available or not
    float most_visits  # of one edge
    float total_prior


cdef struct Ranking:  # of a node's moves, as follow_policy() left it
    int node
    unsigned int batch
    int quads
    int chosen
    float per_visit  # what a visit takes from a move's score
    float scores[MOST_RANKED]


cdef struct Leaders:  # in each lane, the first move with the highest score so far
    Lanes scores
    Lanes places
    Lanes next_places


cdef inline Leaders no_leaders() noexcept nogil:
    cdef Leaders top
    top.scores, top.places, top.next_places = each(-1e30), load(PLACES), load(PLACES)
    return top


cdef inline Lanes if_available(Lanes prior, Lanes scores) noexcept nogil:
    return where(above(prior, each(0)), scores, each(-1e30))


cdef inline void enter(Leaders* top, Lanes scores) noexcept nogil:
    """Take in the next four moves."""
    top.places = greater(top.places, only(top.next_places, above(scores, top.scores)))
    top.scores, top.next_places = greater(scores, top.scores), add(top.next_places, each(4))


cdef inline int winner(const Leaders* top) noexcept nogil:
    """The first of the available moves with the highest score."""
    cdef Lanes beaten = above(each(highest(top.scores)), top.scores)
    return <int>lowest(add(top.places, only(top.next_places, beaten)))


cdef inline float value_slope(const Constants* c, float value) noexcept nogil:
    """The same mistake costs less value the more decided the game is: tanh' = 1 - tanh^2."""
    return 1 - c.sharpen * value * value


cdef inline Square four_edges(const Edge* edges) noexcept nogil:
    """The action with the pending count, the visits, the prior and q of four edges."""
    return transposed(load(edges), load(edges + 1), load(edges + 2), load(edges + 3))


cdef inline Lanes first_of(int count) noexcept nogil:
    """A mask of the first `count` lanes."""
    return above(each(count), load(PLACES))


cdef inline NodeStats gather(
    const Node* node, const Edge* edges, const float* priors, const Constants* c, Bounds* bounds,
    Quad* quads,
) noexcept nogil:
    """`priors` replace the edges' own, unless NULL.

    v_mix is that of Danihelka et al. 2022, "Policy improvement by planning with Gumbel". Values
    are rescaled between bounds, as in MuZero (Schrittwieser et al. 2020).
    """
    cdef NodeStats s
    cdef Square four
    cdef Lanes prior, tried, q, visits, zero = each(0), sums = zero, most = zero
    cdef Lanes lows = each(2), highs = each(-2)
    cdef int i, count = node.count
    s.quads = (count + 3) >> 2
    for i in range(s.quads):
        four = four_edges(edges + 4 * i)
        prior = only(four.c if priors == NULL else load(priors + 4 * i), first_of(count - 4 * i))
        visits = from_ints(four.b)
        tried = only(above(visits, zero), above(prior, zero))
        q, visits = only(four.d, tried), only(visits, tried)
        sums = add_up(sums, prior, only(prior, tried), mul(prior, q), visits)
        most = greater(most, visits)
        lows, highs = lesser(lows, where(tried, q, lows)), greater(highs, where(tried, q, highs))
        quads[i].prior, quads[i].tried, quads[i].q = prior, tried, q
        quads[i].visits = mul(visits, each(1.0 / UNIT))
        quads[i].pending = from_ints(upper_halves(four.a))
    cdef float totals[4]
    store(totals, sums)
    cdef float seen = totals[1], weighted = totals[2], counted = totals[3], mixed = node.raw
    if seen > 0:
        # v_mix = (v + N * sum(p * q) / sum(p)) / (1 + N), the sums over the visited moves
        mixed = (node.own * node.raw + counted * weighted / seen) / (node.own + counted)
    cdef float low = min(lowest(lows), mixed), high = max(highest(highs), mixed)
    s.sign = 1 - 2 * <int>node.kind
    s.v_mix = s.sign * mixed
    s.best = max(s.sign * low, s.sign * high)
    if c.path_bounds:
        low = bounds.low = min(low, bounds.low)
        high = bounds.high = max(high, bounds.high)
    s.spread = max(high - low, c.q_floor * value_slope(c, mixed))
    s.visits = <float>(node.visits - node.own) / <float>UNIT
    s.most_visits, s.total_prior = highest(most) / <float>UNIT, totals[0]
    return s


cdef inline Lanes shortfall(const Quad* moves, const NodeStats* s) noexcept nogil:
    """The completed q of each move, less the best: 0 or below."""
    return sub(where(moves.tried, mul(each(s.sign), moves.q), each(s.v_mix)), each(s.best))


cdef inline float improved_policy(
    const Quad* quads, const Constants* c, const NodeStats* s, float* policy
) noexcept nogil:
    """Write prior * exp(sigma(completed q)) for each move, and return its sum.

    This is the improved policy of Danihelka et al. 2022.
    """
    cdef Lanes sigma = each((c.c_visit + s.most_visits) * c.c_scale / s.spread)
    cdef float summed = 0
    cdef int i
    for i in range(s.quads):
        store(policy, mul(quads[i].prior, exp_negative(mul(sigma, shortfall(&quads[i], s)))))
        summed = summed + policy[0] + policy[1] + policy[2] + policy[3]
        policy += 4
    return summed


cdef inline Lanes availability(
    const Edge* edges, const Quad* moves, const NodeStats* s
) noexcept nogil:
    """How many of the node's visits each of four moves was available for.

    It takes the place of N, as in Cowling et al. 2012, "Information set Monte Carlo tree search".
    """
    cdef Square four = four_edges(<const Edge*>&edges.visits)  # one field further on
    return greater(sub(each(s.visits), four.d), moves.visits)


cdef inline int follow_policy(
    const Node* node, const Edge* edges, const Quad* quads, const Constants* c,
    const NodeStats* s, float* scores,
) noexcept nogil:
    """argmax policy(a) - n(a) / (1 + N): the move whose visits lag the improved policy most.

    This is how Danihelka et al. 2022 choose below the root. A fading share of the bare prior is
    mixed in. Without it a move with one unlucky estimate is never tried again, and values need not
    converge. Each move's score is left in `scores`.
    """
    cdef float share = min(c.explore / sqrtf(1 + s.visits), <float>1)
    cdef Lanes of_policy = each((1 - share) / improved_policy(quads, c, s, scores))
    cdef Lanes of_prior = each(share / s.total_prior), per_visit = each(1 / (1 + s.visits))
    cdef Leaders top = no_leaders()
    cdef Lanes found
    cdef int i
    for i in range(s.quads):
        if node.private:
            per_visit = div(each(1), add(each(1), availability(edges + 4 * i, &quads[i], s)))
        found = if_available(quads[i].prior, sub(
            add(mul(of_policy, load(scores + 4 * i)), mul(of_prior, quads[i].prior)),
            mul(per_visit, add(quads[i].visits, quads[i].pending)),
        ))
        store(scores + 4 * i, found)
        enter(&top, found)
    return winner(&top)


cdef inline int follow_ranking(Ranking* ranking) noexcept nogil:
    """What follow_policy() comes to now that one more descent waits on the move chosen last."""
    cdef Lanes found, last = each(ranking.chosen)
    cdef Leaders top = no_leaders()
    cdef int i
    for i in range(ranking.quads):
        found = sub(load(ranking.scores + 4 * i), only(
            each(ranking.per_visit), equal(top.next_places, last)
        ))
        store(ranking.scores + 4 * i, found)
        enter(&top, found)
    ranking.chosen = winner(&top)
    return ranking.chosen


cdef inline int follow_puct(
    const Node* node, const Edge* edges, const Quad* quads, const Constants* c,
    const NodeStats* s,
) noexcept nogil:
    """argmax q(a) + c * p(a) * sqrt(1 + N) / (1 + n(a)), with q rescaled to [-1, 0].

    This is PUCT (Rosin 2011) as AlphaZero uses it (Silver et al. 2018). A descent that waits for
    its evaluation counts as a loss: the virtual loss of Chaslot et al. 2008.
    """
    cdef Lanes reach = each(sqrtf(1 + s.visits)), weight = each(c.c_puct / s.total_prior)
    cdef Lanes q, visits, pending, scale = each(1 / s.spread)
    cdef Leaders top = no_leaders()
    cdef int i
    for i in range(s.quads):
        if node.private:
            reach = root(add(each(1), availability(edges + 4 * i, &quads[i], s)))
        q, visits, pending = mul(shortfall(&quads[i], s), scale), quads[i].visits, quads[i].pending
        q = where(
            above(pending, each(0)), div(sub(mul(q, visits), pending), add(visits, pending)), q
        )
        enter(&top, if_available(quads[i].prior, add(q, div(
            mul(mul(weight, quads[i].prior), reach), add(add(each(1), visits), pending)
        ))))
    return winner(&top)


cdef inline int first_choice(const Node* node, const Edge* edges) noexcept nogil:
    """What both rules come to before any move has been tried: the highest prior."""
    cdef int i, best = 0
    cdef float top = edges[0].prior
    for i in range(1, node.count):
        best = i if edges[i].prior > top else best
        top = max(top, edges[i].prior)
    return best


cdef inline bint is_proven_loss(const Edge* edge, const Node* nodes, float sign) noexcept nogil:
    return sign * edge.q <= -1 and edge.child != NO_NODE and nodes[edge.child].proof
