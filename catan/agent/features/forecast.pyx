"""A greedy plan of settlements and cities, and how long it takes. See forecast.pxd."""

from libc.math cimport logf
from libc.string cimport memset

from catan.agent.features.outlook cimport HORIZON, Prospects, judge_site
from catan.agent.shopping cimport CARD, CITY, SETTLEMENT, paces
from catan.engine.bits cimport bit, count, excess, lowest, one
from catan.engine.core cimport ONE_OF_EACH, RESOURCES, Seat, free_edges, open_sites
from catan.engine.grid cimport GENERIC, Edges, grid, step
from search.core.lanes cimport div, each, greater, store

cdef enum:
    CARDS_PER_POINT = 4  # once there is nothing left to build
    POINT_IN_PIPS = 4    # what a building is worth apart from its production


cdef Bits territory(Edges free, Bits mine, Bits theirs) noexcept nogil:
    cdef Bits grown
    while True:
        grown = mine | step(mine, free) & ~theirs
        if grown == mine:
            return mine
        theirs |= step(theirs, free) & ~mine
        mine = grown


cdef inline float leaning(const Core* core, int cell) noexcept nogil:
    """A trifle that settles ties by what a corner yields, and not by where it lies."""
    cdef int i, weight = 0
    for i in range(RESOURCES):
        weight += count(core.layout.income[cell], i) << 2 * i
    return <float>weight / 65536


cdef void plan_route(
    const Core* core, const Prospects* mine, int seat, Forecast* out
) noexcept nogil:
    cdef Edges free = free_edges(core)
    cdef Bits sites = open_sites(core) & out.territory, reached = mine.within[0], seen, front, rest
    cdef int distance, roads = core.seats[seat].roads_left
    cdef float score, top
    cdef Site site
    while out.stops < STOPS and sites:
        top = 0
        seen = front = reached
        for distance in range(min(<int>HORIZON, roads + 1)):
            rest = front & sites
            while rest:
                site = judge_site(core, mine, seat, lowest(rest))
                rest &= rest - 1
                score = site.quality + POINT_IN_PIPS + leaning(core, site.cell)
                score /= 4 + 2 * distance
                if score > top:
                    top, site.distance = score, distance
                    out.route[out.stops] = site
            front = step(front, free) & out.territory & ~seen
            seen |= front
        if top == 0:
            return
        site = out.route[out.stops]
        out.stops += 1
        roads -= site.distance
        reached |= bit(site.cell)
        sites &= ~(bit(site.cell) | grid.neighbours[site.cell])


cdef Tally rates_with(const Core* core, Tally rates, int cell) noexcept nogil:
    cdef Tally offered = (3 if core.layout.ports[GENERIC] & bit(cell) else 4) * ONE_OF_EACH
    cdef int i
    for i in range(RESOURCES):
        offered -= 2 * one(i) * (core.layout.ports[i] >> cell & 1)
    return rates - excess(rates, offered)


cdef int richest(const Core* core, Bits corners) noexcept nogil:
    cdef int best = 0
    cdef float worth, top = -1
    while corners:
        worth = core.layout.worth[lowest(corners)] + leaning(core, lowest(corners))
        if worth > top:
            best, top = lowest(corners), worth
        corners &= corners - 1
    return best


cdef void build_on(const Core* core, int seat, Forecast* out) noexcept nogil:
    """Take the next stop or the best city, whichever pays more for the wait."""
    cdef const Seat* owner = &core.seats[seat]
    cdef Tally income = owner.income, rates = owner.rates
    cdef Bits settlements = owner.settlements
    cdef int built, town = 0, stop = 0
    cdef int settlements_left = owner.settlements_left, cities_left = owner.cities_left
    cdef float rolls = 0, city_gain, stop_gain
    cdef float rolls_for[PURCHASES]
    cdef const Site* site
    for built in range(1, BUILDS + 1):
        site = &out.route[min(stop, STOPS - 1)]
        store(rolls_for, div(each(36), greater(paces(income, rates, site.distance), each(0.2))))
        city_gain = stop_gain = 0
        if cities_left and settlements:
            town = richest(core, settlements)
            city_gain = (core.layout.worth[town] + POINT_IN_PIPS) / rolls_for[CITY]
        if settlements_left and stop < out.stops:
            stop_gain = (site.quality + POINT_IN_PIPS) / rolls_for[SETTLEMENT]
        if stop_gain > city_gain:
            rolls += rolls_for[SETTLEMENT]
            income += core.layout.income[site.cell]
            rates = rates_with(core, rates, site.cell)
            settlements |= bit(site.cell)
            settlements_left, stop = settlements_left - 1, stop + 1
        elif city_gain:
            rolls += rolls_for[CITY]
            income += core.layout.income[town]
            settlements ^= bit(town)
            settlements_left, cities_left = settlements_left + 1, cities_left - 1
        else:
            rolls += CARDS_PER_POINT * rolls_for[CARD]
        income -= excess(income, 100 * ONE_OF_EACH)  # so that no lane overflows
        out.delay[built] = logf(1 + rolls / 4)
        if built == SOON:
            out.income = income
            store(out.pace, paces(income, rates, 0))


cdef void foresee(const Core* core, const Outlook* outlook, int seat, Forecast* out) noexcept nogil:
    memset(out, 0, sizeof(Forecast))
    out.territory = territory(
        free_edges(core), outlook.seats[seat].within[0], outlook.seats[1 - seat].within[0]
    )
    plan_route(core, &outlook.seats[seat], seat, out)
    build_on(core, seat, out)
