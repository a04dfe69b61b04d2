# What a node is worth to each of three or four seats. These are the means of backup.pxd with a
# lane for each seat. Each mover follows its own value, as in max^n (Luckhardt and Irani 1986).
#
# Nothing is proven: a seat that cannot win decides between the others as it likes.

from search.core.lanes cimport (
    Lanes, add, div, each, exp_negative, first_lane, greater, lesser, load, mul, store, sub
)
from search.core.selection cimport Constants, value_slope
from search.core.tree cimport NO_NODE, Edge, Node, SeatValues


cdef inline Lanes values_of(const float* chances) noexcept nogil:
    return sub(mul(each(2), load(chances)), each(1))


cdef inline void set_values(Node* node, SeatValues* own, Lanes values) noexcept nogil:
    store(own.value, values)
    node.value = own.value[0]
    if not own.valued:
        store(own.raw, values)
        node.raw, own.valued = own.raw[own.mover], True


cdef inline bint counts(const Edge* edge) noexcept nogil:
    return edge.visits != 0 and edge.child != NO_NODE


cdef inline Lanes seats_by_visits(
    const Node* node, const SeatValues* own, Edge* edges, const SeatValues* seats,
    const Constants* c, bint focused,
) noexcept nogil:
    cdef Edge* most = edges
    cdef float focus
    cdef Lanes weight, summed = each(node.own), sums = mul(summed, load(own.raw))
    cdef int i
    for i in range(node.count):
        if counts(&edges[i]):
            edges[i].q = seats[edges[i].child].value[own.mover]
        most = &edges[i] if edges[i].visits > most.visits else most
    focus = c.focus / value_slope(c, most.q) if focused else 0
    for i in range(node.count):
        if counts(&edges[i]):
            weight = exp_negative(lesser(each(0), each(focus * (edges[i].q - most.q))))
            weight = mul(weight, each(<int>edges[i].visits))
            sums = add(sums, mul(weight, load(seats[edges[i].child].value)))
            summed = add(summed, weight)
    return div(sums, summed) if first_lane(summed) else load(own.value)


cdef inline Lanes seats_by_odds(
    const Node* node, const SeatValues* own, const Edge* edges, const SeatValues* seats
) noexcept nogil:
    cdef float odds = 0, seen = 0, covered
    cdef Lanes first = each(0), now = each(0), raw = load(own.raw)
    cdef int i
    for i in range(node.count):
        odds += edges[i].prior
        if counts(&edges[i]):
            seen += edges[i].prior
            first = add(first, mul(each(edges[i].prior), load(seats[edges[i].child].raw)))
            now = add(now, mul(each(edges[i].prior), load(seats[edges[i].child].value)))
    if not seen:
        return load(own.value)
    covered = seen / odds
    covered *= covered
    covered *= covered
    return greater(each(-1), lesser(each(1), add(
        add(raw, mul(sub(now, first), each(1 / odds))),
        mul(each(covered), sub(mul(first, each(1 / seen)), raw)),
    )))
