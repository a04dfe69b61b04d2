"""A baseline that needs no training: points, production, cards and room to grow."""

from libc.math cimport tanhf

from catan.agent.game cimport CatanGame
from catan.engine.bits cimport Bits, count, popcount, total
from catan.engine.core cimport (
    KNIGHT, POINT, RESOURCES, Core, Seat, free_edges, network, open_sites
)
from catan.engine.grid cimport step
from search.evaluator cimport Estimate, Evaluator
from search.game cimport Game


cdef float standing(const Core* core, int seat, int viewer) noexcept nogil:
    """Roughly in points."""
    cdef const Seat* owner = &core.seats[seat]
    cdef Bits sites = open_sites(core), reached = network(core, seat)
    cdef int resource, held = total(owner.hand)
    cdef double worth = owner.points + 0.55 * total(owner.cards)
    if seat == viewer:
        worth += 0.45 * count(owner.cards, POINT)
    for resource in range(RESOURCES):
        worth += 0.05 * min(count(owner.income, resource), 4)
        worth += count(owner.income, resource) * (0.07 + 0.08 / count(owner.rates, resource))
        worth += 0.02 * min(count(owner.hand, resource), 2)
    worth -= 0.03 * core.layout.pips[core.robber] * owner.yields[core.robber]
    worth += 0.09 * min(held, <int>core.discard_limit)
    worth += 0.45 * count(owner.played, KNIGHT) + 0.08 * owner.road_length
    worth += 0.4 * (reached & sites != 0) + 0.04 * popcount(step(reached, free_edges(core)) & sites)
    return <float>worth


cdef class Heuristic(Evaluator):
    cpdef prepare(self, Game game):
        if not isinstance(game, CatanGame):
            raise TypeError("the heuristic evaluates only Catan")

    cdef int evaluate(self, Game game, int viewer, Estimate* out, float* memo) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        out[0] = Estimate(tanhf((standing(core, 0, viewer) - standing(core, 1, viewer)) / 8), 0)
        return 0
