# The formulas of the search: which edge to follow, and what a node is worth.
#
# `edges` are a node's own. `priors` holds one number per edge, and 0 marks a move that is not
# available in this descent; such moves take no part, and the rest are renormalised.

from libc.math cimport sqrtf
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from search.core.tree cimport NO_NODE, UNIT, Edge, Node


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


cdef struct Survey:  # one look over a node's available moves; values are the mover's
    float sign    # turns seat 0's values into the mover's
    float v_mix   # stands in for the value of an unvisited move
    float best
    float spread  # what counts as the whole range of values
    float visits  # of all its edges, available or not
    float most    # visits of one edge
    float priors  # their sum


cdef inline float exp_negative(float x) noexcept nogil:
    """e^x for x <= 0, within 0.02%, and the same on every platform. Never quite 0."""
    cdef float power = (x if x > -40 else <float>-40) * <float>1.44269504 + 127, result
    cdef int32_t whole = <int32_t>power
    cdef float part = power - whole
    whole <<= 23
    memcpy(&result, &whole, 4)
    return result * (
        1 + part * (<float>0.695976 + part * (<float>0.224940 + part * <float>0.079083))
    )


cdef inline float stakes(const Constants* c, float value) noexcept nogil:
    """The same mistake costs less value the more decided the game is: tanh' = 1 - tanh^2."""
    return 1 - c.sharpen * value * value


cdef inline Survey survey(
    const Node* node, const Edge* edges, const float* priors, const Constants* c, Bounds* bounds
) noexcept nogil:
    cdef Survey s
    cdef float seen = 0, weighted = 0, visits = 0, low = 2, high = -2, mixed = node.raw
    cdef int i
    s.most = s.priors = 0
    for i in range(node.count):
        s.priors += priors[i]
        if edges[i].visits and priors[i] > 0:
            seen += priors[i]
            weighted += priors[i] * edges[i].q
            visits += edges[i].visits
            s.most = max(s.most, <float>edges[i].visits)
            low, high = min(low, edges[i].q), max(high, edges[i].q)
    if seen > 0:
        # v_mix = (v + N * sum(p * q) / sum(p)) / (1 + N), the sums over the visited moves
        mixed = (node.own * node.raw + visits * weighted / seen) / (node.own + visits)
    low, high = min(low, mixed), max(high, mixed)
    s.sign = -1 if node.kind else 1
    s.v_mix = s.sign * mixed
    s.best = -low if node.kind else high
    if c.path_bounds:
        low = bounds.low = min(low, bounds.low)
        high = bounds.high = max(high, bounds.high)
    s.spread = max(high - low, c.q_floor * stakes(c, mixed))
    s.visits = <float>(node.visits - node.own) / <float>UNIT
    s.most /= <float>UNIT
    return s


cdef inline float improve(
    const Node* node, const Edge* edges, const float* priors, const Constants* c,
    const Survey* s, float* policy
) noexcept nogil:
    """Write prior * exp(sigma(completed q)), Gumbel AlphaZero's policy, and return its sum."""
    cdef float sigma = (c.c_visit + s.most) * c.c_scale / s.spread
    cdef float unvisited = exp_negative(sigma * (s.v_mix - s.best)), summed = 0
    cdef int i
    for i in range(node.count):
        if edges[i].visits and priors[i] > 0:
            policy[i] = priors[i] * exp_negative(sigma * (s.sign * edges[i].q - s.best))
        else:
            policy[i] = priors[i] * unvisited
        summed += policy[i]
    return summed


cdef inline float chances_had(const Edge* edge, const Survey* s) noexcept nogil:
    """How many of the node's visits this move was available for."""
    return max(s.visits - edge.extra, <float>edge.visits / <float>UNIT)


cdef inline int follow_policy(
    const Node* node, const Edge* edges, const float* priors, const Constants* c,
    Bounds* bounds, float* policy
) noexcept nogil:
    """argmax policy(a) - n(a) / (1 + N): the move whose visits lag the improved policy most.

    A fading share of the bare prior is mixed in. Without it a move with one unlucky estimate is
    never tried again, and values need not converge.
    """
    cdef Survey s = survey(node, edges, priors, c, bounds)
    cdef float share = min(c.explore / sqrtf(1 + s.visits), <float>1)
    cdef float of_policy = (1 - share) / improve(node, edges, priors, c, &s, policy)
    cdef float of_prior = share / s.priors, per_visit = 1 / (1 + s.visits)
    cdef float score, best_score = -1e30
    cdef int i, best = 0
    for i in range(node.count):
        if node.private:
            if priors[i] == 0:
                continue
            per_visit = 1 / (1 + chances_had(&edges[i], &s))
        score = of_policy * policy[i] + of_prior * priors[i] - per_visit * (
            <float>edges[i].visits / <float>UNIT + edges[i].pending
        )
        if score > best_score:
            best_score, best = score, i
    return best


cdef inline int follow_puct(
    const Node* node, const Edge* edges, const float* priors, const Constants* c, Bounds* bounds
) noexcept nogil:
    """argmax q(a) + c * p(a) * sqrt(1 + N) / (1 + n(a)), with q rescaled to [-1, 0]."""
    cdef Survey s = survey(node, edges, priors, c, bounds)
    cdef float reach = sqrtf(1 + s.visits), weight = c.c_puct / s.priors, scale = 1 / s.spread
    cdef float q, visits, score, best_score = -1e30
    cdef int i, best = 0
    for i in range(node.count):
        if priors[i] == 0:
            continue
        if node.private:
            reach = sqrtf(1 + chances_had(&edges[i], &s))
        visits = <float>edges[i].visits / <float>UNIT
        q = ((s.sign * edges[i].q if edges[i].visits else s.v_mix) - s.best) * scale
        if edges[i].pending:
            q = (q * visits - edges[i].pending) / (visits + edges[i].pending)
        score = q + weight * priors[i] * reach / (1 + visits + edges[i].pending)
        if score > best_score:
            best_score, best = score, i
    return best


cdef inline float mean_by_visits(const Node* node, Edge* edges, const Node* nodes) noexcept nogil:
    """A child may have changed through another parent, so every q is read afresh."""
    cdef float summed = node.own * node.raw
    cdef int i
    for i in range(node.count):
        if edges[i].visits:
            if edges[i].child != NO_NODE:
                edges[i].q = nodes[edges[i].child].value
            summed += edges[i].visits * edges[i].q
    return summed / node.visits


cdef inline float focused_mean(
    const Node* node, const Edge* edges, const Constants* c
) noexcept nogil:
    """The mean by visits, with each weight cut by exp(-focus * loss against the most visited move).

    Visits spent on finding out that a move is bad say little about what the position is worth.
    """
    cdef float focus = c.focus / stakes(c, node.value)
    cdef float sign = -focus if node.kind else focus, weight, weights = node.own
    cdef float summed = node.own * node.raw
    cdef int i, main = 0
    for i in range(node.count):
        if edges[i].visits > edges[main].visits:
            main = i
    for i in range(node.count):
        if edges[i].visits:
            weight = edges[i].visits * exp_negative(
                min(<float>0, sign * (edges[i].q - edges[main].q))
            )
            weights += weight
            summed += weight * edges[i].q
    return summed / weights


cdef inline float mean_by_odds(const Node* node, Edge* edges, const Node* nodes) noexcept nogil:
    """The expectation over outcomes, exact once all have been tried.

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
            first += edges[i].prior * edges[i].extra
            change += edges[i].prior * (edges[i].q - edges[i].extra)
    covered = seen / odds
    covered *= covered
    covered *= covered
    return max(<float>-1, min(
        <float>1, node.raw + change / odds + covered * (first / seen - node.raw)
    ))
