"""What the net is shown of the pieces. See piece_blocks.pxd."""

from catan.agent.features.forecast cimport BUILDS, Forecast
from catan.agent.features.outlook cimport FAR, HORIZON, PLANNED, Prospects, Site, distance_to
from catan.agent.shopping cimport CITY, PURCHASES, SETTLEMENT
from catan.agent.features.writing cimport flag, put, put_lanes, put_ramp
from catan.engine.bits cimport Bits, Tally, count, excess, lowest, one, popcount, total
from catan.engine.core cimport ONE_OF_EACH, RESOURCES, Core, Seat, free_edges, open_sites
from catan.engine.dice cimport full_deck, nibble
from catan.engine.grid cimport GENERIC, HEXES, ROW, Edges, touching


cdef float* economy(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef float traded = 0
    cdef int i
    out = put_lanes(out, owner.income, 10, 60)
    out = put_lanes(out, excess(4 * ONE_OF_EACH, owner.income), 4, 4)  # what it lacks
    out = flag(out, not owner.rates & 4 * ONE_OF_EACH)  # a 3:1 port
    for i in range(RESOURCES):
        out = put(out, (count(owner.rates, i) == 2) * (4 + count(owner.income, i)), 12)
        traded += <float>count(owner.income, i) / count(owner.rates, i)
    out = put(out, traded, 12)
    out = put(out, total(owner.income), 36)
    out = put(out, total(owner.income) - total(scene.core.seats[1 - seat].income), 16)
    out = put(out, popcount(mine.totals), 8)
    for i in range(PURCHASES):
        out = put(out, mine.pace[i], 4 if i == SETTLEMENT or i == CITY else 7)
    out = put(out, mine.exposure[0], 12)
    return put(out, mine.exposure[1], 12)


cdef float* sites(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef const Site* site
    cdef Tally planned = 0, upgraded = 0
    cdef bint there
    cdef int i
    for i in range(HORIZON):
        out = put(out, min(mine.sites[i], 4), 3)
        out = put(out, mine.best[i], 10)
    for i in range(PLANNED):
        site = &mine.plan[i]
        there = site.cell >= 0
        out = put(out, site.quality, 10)
        out = put(out, there * (HORIZON - site.distance), 4)
        out = put(out, site.quality * (site.lead < 0), 10)
        out = put(out, site.quality * (site.lead == 0), 10)
        out = put(out, site.quality * (site.lead == 1), 10)
        if there:
            planned += scene.core.layout.income[site.cell] * (2 if i == 0 and site.lead >= 0 else 1)
    out = put_lanes(out, planned, 8, 30)
    out = put(out, mine.port_gain, 4)
    out = put(out, min(mine.room, 7), 4)
    for i in range(2):
        there = mine.upgrades[i] >= 0 and owner.cities_left > i
        out = put(out, scene.core.layout.worth[mine.upgrades[i]] if there else 0, 10)
        if there:
            upgraded += scene.core.layout.income[mine.upgrades[i]]
    out = put_lanes(out, upgraded, 8, 30)
    out = put(out, 5 - owner.settlements_left, 4)
    out = put(out, 4 - owner.cities_left, 3)
    out = flag(out, not owner.settlements_left)
    return flag(out, not owner.cities_left)


cdef float* roads(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef const Prospects* theirs = &scene.outlook.seats[1 - seat]
    cdef int i, lead = owner.road_length - scene.core.seats[1 - seat].road_length
    cdef int final_lead = mine.road_reach[HORIZON - 1] - theirs.road_reach[HORIZON - 1]
    out = put(out, owner.road_length, 8)
    out = put(out, 15 - owner.roads_left, 10)
    out = put_ramp(out, -owner.roads_left, -4, 4)
    out = put_ramp(out, lead, 0, 1)
    out = put_ramp(out, lead, 1, 4)
    for i in range(HORIZON):
        out = put(out, mine.road_reach[i] - owner.road_length, 3 + 2 * i)
        out = flag(out, 0 < mine.roads_to_lead <= i + 1)
    out = flag(out, mine.roads_to_lead == FAR)
    out = put_ramp(out, final_lead, -1, 1)
    return put_ramp(out, final_lead, 0, 4)


cdef float* expansion(const Scene* scene, int seat, float* out) noexcept nogil:
    """Where the seat would settle, how soon it would build, and what it would then produce."""
    cdef const Forecast* future = &scene.forecasts[seat]
    cdef const Site* site
    cdef Edges inside = touching(future.territory, free_edges(scene.core))
    cdef int i, roads_needed = 0
    for i in range(2):
        site = &future.route[i]
        out = put_lanes(out, scene.core.layout.income[site.cell] if i < future.stops else 0, 5, 15)
        out = put(out, HORIZON - site.distance if i < future.stops else 0, 4)
        out = put(out, site.port if i < future.stops else 0, 3)
    for i in range(future.stops):
        roads_needed += future.route[i].distance
    out = put(out, future.stops, 4)
    out = put(out, roads_needed, 8)
    out = put(out, popcount(future.territory), 24)
    out = put(out, min(popcount(inside.slanted) + popcount(inside.upright), 16), 12)
    out = put_lanes(out, future.income, 16, 60)
    for i in range(PURCHASES):
        out = put(out, future.pace[i], 6 if i == SETTLEMENT or i == CITY else 10)
    for i in range(3):
        out = put(out, future.delay[1 << i], 2)
    return put(out, future.delay[BUILDS], 2)


cdef float* access(const Scene* scene, int seat, float* out) noexcept nogil:
    """How near each resource and port is, and where the seat can be hurt."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef const Prospects* theirs = &scene.outlook.seats[1 - seat]
    cdef Bits free = open_sites(core), rest
    cdef Bits near = free & scene.forecasts[seat].territory
    cdef Tally richest, exposed = 0
    cdef int i, loss, worst = 0, swings = 0
    cdef float closeness
    for i in range(1, 3):
        richest, rest = 0, near & mine.within[i]
        while rest:
            richest += excess(core.layout.income[lowest(rest)], richest)
            rest &= rest - 1
        out = put_lanes(out, richest, 5, 15)
    for i in range(GENERIC + 1):
        closeness = max(0, HORIZON - distance_to(mine, near & core.layout.ports[i]))
        if i == GENERIC:
            out = put(out, closeness * (owner.rates & 4 * ONE_OF_EACH != 0), 4)
        else:
            out = put(out, closeness * count(owner.income, i) * (count(owner.rates, i) > 2), 30)
    for i in range(HEXES):
        loss = core.layout.pips[i] * (owner.yields[i] - core.seats[1 - seat].yields[i])
        if loss > worst:
            worst, exposed = loss, loss * one(core.layout.resource[i])
    out = put_lanes(out, exposed, 10, 30)
    for i in range(2, 13):
        swings += nibble(full_deck(), i) * total(mine.payouts[i]) * total(mine.payouts[i])
    out = put(out, <float>swings / max(1, total(owner.income)), 3)
    # An open site between two of its roads lets the other seat cut them.
    cdef Bits left = owner.roads.slanted, right = left << 1
    cdef Bits upright = owner.roads.upright | owner.roads.upright << ROW
    cdef Bits joints = free & (left & right | upright & (left | right))
    out = put_ramp(out, -distance_to(theirs, joints), -3, 3)
    out = put(out, min(popcount(free & mine.within[0] & theirs.within[1]), 2), 1)
    return put(out, min(popcount(free & mine.within[1] & theirs.within[1]), 3), 2)
