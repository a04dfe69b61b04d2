"""Sites, road races and the pace of each economy. See outlook.pxd."""

from libc.string cimport memset

from catan.agent.shopping cimport paces
from catan.engine.bits cimport Tally, bit, count, lowest, one, popcount, total
from catan.engine.core cimport (
    ONE_OF_EACH, RESOURCES, SETUP_ROAD, Seat, buildings, free_edges, network, open_sites
)
from catan.engine.grid cimport CELLS, GENERIC, HEXES, ROW, Edges, grid, step, touching
from search.core.lanes cimport store

cdef enum:
    LONGEST_RUN = 8  # of new roads that a race is followed for


cdef int distance_to(const Prospects* prospects, Bits corners) noexcept nogil:
    cdef int distance
    for distance in range(HORIZON):
        if prospects.within[distance] & corners:
            return distance
    return FAR


cdef Site judge_site(const Core* core, const Prospects* mine, int seat, int cell) noexcept nogil:
    cdef const Seat* owner = &core.seats[seat]
    cdef Tally income = core.layout.income[cell]
    cdef Site site = Site(0, 0, cell, 0, 0)
    cdef int i, resource, rate
    for i in range(3):
        site.quality += mine.hex_quality[grid.hexes[cell][i] + 1]
    if core.layout.any_port & bit(cell):
        income += owner.income
        if core.layout.ports[GENERIC] & bit(cell):
            site.port = total(income & 255 * (owner.rates >> 2 & ONE_OF_EACH)) * <float>0.12
        else:
            resource = 0
            for i in range(1, RESOURCES):
                resource += i * <int>(core.layout.ports[i] >> cell & 1)
            rate = count(owner.rates, resource)
            site.port = count(income, resource) * (rate + 1) * (rate > 2) * <float>0.1
        site.quality += site.port
    return site


cdef void spread(const Core* core, int seat, Prospects* mine) noexcept nogil:
    cdef const Seat* owner = &core.seats[seat]
    cdef Bits barred = buildings(&core.seats[1 - seat])
    cdef Edges free = free_edges(core)
    cdef float appetite[RESOURCES]
    cdef int i
    mine.within[0] = network(core, seat)
    for i in range(1, HORIZON):
        mine.within[i] = mine.within[i - 1]
        if i <= owner.roads_left:
            mine.within[i] |= step(mine.within[i], free) & ~barred
    for i in range(RESOURCES):
        appetite[i] = <float>0.8 + <float>2.4 / (3 + count(owner.income, i))
    for i in range(HEXES):
        mine.hex_quality[i + 1] = core.layout.pips[i] * appetite[core.layout.resource[i]]


cdef void plan_sites(
    const Core* core, int seat, Prospects* mine, const Prospects* theirs
) noexcept nogil:
    cdef Site sites[CELLS]
    cdef float scores[CELLS]
    cdef float top
    cdef Bits left = 0, safe = 0, layer, rest, free = open_sites(core)
    cdef int i, cell, best, distance
    # A seat with a starting settlement still to place can have any site at once.
    cdef bint anywhere = core.phase <= SETUP_ROAD and core.seats[seat].points < 2
    for distance in range(HORIZON):
        layer = free & (mine.within[distance] if not anywhere else grid.corners) & ~left
        left |= layer
        mine.sites[distance] = popcount(layer)
        while layer:
            cell = lowest(layer)
            layer &= layer - 1
            sites[cell] = judge_site(core, mine, seat, cell)
            sites[cell].distance = distance
            sites[cell].lead = (
                distance_to(theirs, bit(cell) | grid.neighbours[cell] & free) - distance
            )
            mine.best[distance] = max(mine.best[distance], sites[cell].quality)
            mine.port_gain = max(mine.port_gain, sites[cell].port * (1 - <float>0.2 * distance))
            scores[cell] = (sites[cell].quality + 4) / (4 + distance)
            if sites[cell].lead >= 0:
                safe |= bit(cell)
            else:
                scores[cell] *= <float>0.6
    for i in range(PLANNED):
        best, top, rest = -1, 0, left
        while rest:
            cell = lowest(rest)
            rest &= rest - 1
            best = cell if scores[cell] > top else best
            top = max(top, scores[cell])
        mine.plan[i].cell = -1
        if best >= 0:
            mine.plan[i] = sites[best]
            left &= ~(bit(best) | grid.neighbours[best])
    for distance in range(0 if anywhere else HORIZON):
        while safe & mine.within[distance]:
            cell = lowest(safe & mine.within[distance])
            safe &= ~(bit(cell) | grid.neighbours[cell])
            mine.room += 1


cdef int tail(Edges roads, Bits barred, Bits at) noexcept nogil:
    cdef Edges ways = touching(at & ~barred, roads)
    cdef Bits way
    cdef int best = 0
    while ways.slanted:
        way = ways.slanted & -ways.slanted
        ways.slanted ^= way
        best = max(best, 1 + tail(
            Edges(roads.slanted ^ way, roads.upright), barred, (way | way << 1) ^ at
        ))
    way = ways.upright
    if way:
        best = max(best, 1 + tail(
            Edges(roads.slanted, roads.upright ^ way), barred, (way | way << ROW) ^ at
        ))
    return best


cdef void race_roads(const Core* core, int seat, Prospects* mine) noexcept nogil:
    """How long the road could grow: straight on from any corner, or by a link to another chain."""
    cdef const Seat* owner = &core.seats[seat]
    cdef Edges free = free_edges(core)
    cdef Bits barred = buildings(&core.seats[1 - seat]), own = mine.within[0]
    cdef Bits starts = own & step(grid.corners, free), rest = starts
    cdef Bits chain = own & -own, grown, seen, front, met
    cdef int tails[CELLS]
    cdef int reach[LONGEST_RUN + 1]
    cdef int cell, built, most = min(<int>owner.roads_left, <int>LONGEST_RUN)
    cdef int goal = max(5, core.seats[1 - seat].road_length + 1)
    while True:
        grown = chain | step(chain, owner.roads) & own
        if grown == chain:
            break
        chain = grown
    while rest:
        tails[lowest(rest)] = tail(owner.roads, barred, rest & -rest)
        rest &= rest - 1
    for built in range(LONGEST_RUN + 1):
        reach[built] = owner.road_length
    while starts:
        cell = lowest(starts)
        starts &= starts - 1
        seen = front = bit(cell)
        for built in range(1, most + 1):
            front = step(front, free) & ~seen
            if not front:
                break
            seen |= front
            reach[built] = max(reach[built], tails[cell] + built)
            met = front & own & (~chain if chain & bit(cell) else chain)
            while met:
                reach[built] = max(reach[built], tails[cell] + built + tails[lowest(met)])
                met &= met - 1
            front &= ~(barred | own)
    mine.roads_to_lead = 0 if owner.road_length >= goal else FAR
    for built in range(1, LONGEST_RUN + 1):
        reach[built] = max(reach[built], reach[built - 1])
        if reach[built] >= goal:
            mine.roads_to_lead = min(mine.roads_to_lead, built)
    for built in range(HORIZON):
        mine.road_reach[built] = reach[built + 1 if built + 1 < HORIZON else LONGEST_RUN]


cdef void weigh_buildings(const Core* core, int seat, Prospects* mine) noexcept nogil:
    cdef const Seat* owner = &core.seats[seat]
    cdef Bits rest = buildings(owner)
    cdef int cell, hex, number, resource, loss
    cdef int* top = mine.upgrades
    top[0] = top[1] = -1
    while rest:
        cell = lowest(rest)
        rest &= rest - 1
        mine.totals |= core.layout.totals[cell]
        if owner.settlements & bit(cell):
            if top[0] < 0 or core.layout.worth[cell] > core.layout.worth[top[0]]:
                top[0], top[1] = cell, top[0]
            elif top[1] < 0 or core.layout.worth[cell] > core.layout.worth[top[1]]:
                top[1] = cell
    top = mine.exposure
    for hex in range(HEXES):
        loss = core.layout.pips[hex] * (owner.yields[hex] - core.seats[1 - seat].yields[hex])
        top[0], top[1] = max(top[0], loss), max(top[1], min(top[0], loss))
        number, resource = core.layout.number[hex], core.layout.resource[hex]
        if core.layout.pips[hex]:
            mine.payouts[number] += owner.yields[hex] * one(resource)
            mine.paid[resource][number - 1] += owner.yields[hex]
    for number in range(1, 13):
        mine.barred[number - 1] = 0 if mine.totals >> number & 1 else -99
    store(mine.pace, paces(owner.income, owner.rates, 0))


cdef void fill_outlook(const Core* core, Outlook* out) noexcept nogil:
    cdef int seat
    memset(out, 0, sizeof(Outlook))
    for seat in range(2):
        spread(core, seat, &out.seats[seat])
    for seat in range(2):
        plan_sites(core, seat, &out.seats[seat], &out.seats[1 - seat])
        race_roads(core, seat, &out.seats[seat])
        weigh_buildings(core, seat, &out.seats[seat])


cdef void fill_first_outlook(const Core* core, Outlook* out) noexcept nogil:
    memset(out, 0, sizeof(Outlook))
    spread(core, 0, &out.seats[0])
    spread(core, 1, &out.seats[1])
    plan_sites(core, 0, &out.seats[0], &out.seats[1])
    race_roads(core, 0, &out.seats[0])
    weigh_buildings(core, 0, &out.seats[0])
