"""What the policy is shown of each move. See options.pxd."""

from libc.string cimport memcpy

from catan.agent.features.outlook cimport (
    FAR, HORIZON, PLANNED, Prospects, Site, distance_to, judge_site
)
from catan.agent.shopping cimport PURCHASES, after_trading, has_room, price, prices
from catan.agent.features.writing cimport flag, put, put_lanes, put_ramp
from catan.engine cimport core as native
from catan.engine.bits cimport (
    Bits, Tally, at_least, bit, count, excess, lowest, one, popcount, total
)
from catan.engine.core cimport ORE, RESOURCES, Seat
from catan.engine.dice cimport nibble
from catan.engine.grid cimport Edges, ends, grid, step, without
from search.core.lanes cimport (
    Square, above, add, each, from_bytes, greater, lesser, mul, only, sub, transposed, unless
)


cdef inline Tally lanes_of(Tally cards) noexcept nogil:
    """A mask of the resources among these cards."""
    return (at_least(cards, native.ONE_OF_EACH) >> 7 & native.ONE_OF_EACH) * 255


cdef Means means_of(const Core* core) noexcept nogil:
    cdef Tally hand = core.seats[core.mover].hand
    cdef unsigned int room = 0, lacking = 0
    cdef Means means
    cdef int i
    for i in range(PURCHASES):
        room |= has_room(core, core.mover, i) << 8 * i
        lacking |= total(excess(price(i), hand)) << 8 * i
    means.room, means.lacking = above(from_bytes(room), each(0)), sub(each(0), from_bytes(lacking))
    return means


cdef void describe_cards(
    const Core* core, const Means* means, int action, float* out
) noexcept nogil:
    """A move that changes the hand, or leaves it as it is."""
    cdef const Seat* me = &core.seats[core.mover]
    cdef Tally given = 0, taken = 0, after
    cdef Lanes spare, lacking = each(0), balance = each(0)
    cdef int i
    if action >= native.DO_TRADE:
        given = me.rates & 255 * one(native.trade_give(action))
        taken = one(native.trade_take(action))
    elif action >= native.DO_DISCARD:
        given = one(action - native.DO_DISCARD)
    elif action >= native.DO_YEAR_OF_PLENTY:
        taken = native.plenty_cards(action)
    elif action >= native.DO_MONOPOLY:
        taken = core.seats[1 - core.mover].hand & 255 * one(action - native.DO_MONOPOLY)
    elif action == native.DO_BUY_CARD:
        given = native.CARD_COST
    after = me.hand - given + taken
    for i in range(RESOURCES):
        spare = sub(each(count(after, i)), prices(i, 1, 0))
        lacking = add(lacking, lesser(spare, each(0)))
        balance = add(balance, after_trading(spare, count(me.rates, i)))
    cdef Square by_purchase = transposed(
        unless(only(each(1), means.room), above(each(0), lacking)),
        unless(only(each(1), means.room), above(each(0), balance)),
        only(sub(lacking, means.lacking), means.room),
        only(mul(lesser(greater(add(balance, each(3)), each(0)), each(4)), each(0.25)), means.room),
    )
    memcpy(out, &by_purchase, sizeof(Square))
    out += 4 * PURCHASES
    cdef Tally paid = lanes_of(given), got = lanes_of(taken)
    out = put(out, total(me.income & paid), 10)
    out = put(out, total(me.income & got), 10)
    out = put(out, min(total(after & paid), 6), 3)
    out = put(out, count(me.rates, ORE) if given == native.CARD_COST else total(me.rates & paid), 4)
    out = put(out, min(total(taken), 10), 3)
    out = put(out, min(total(me.hand & got), 6), 3)
    out = put_ramp(out, total(after) - core.discard_limit, -3, 3)
    put_ramp(out, total(after) - core.discard_limit, 0, 2)


cdef void describe_hex(const Core* core, int hex, float* out) noexcept nogil:
    cdef const Seat* me = &core.seats[core.mover]
    cdef const Seat* other = &core.seats[1 - core.mover]
    cdef int pips = core.layout.pips[hex], resource = core.layout.resource[hex]
    cdef int theirs = pips * other.yields[hex], mine = pips * me.yields[hex]
    cdef float heat = nibble(core.dice.deck, core.layout.number[hex]) * <float>36 / core.dice.left
    cdef Bits sites = grid.hex_corners[hex] & native.open_sites(core)
    cdef int i, repeats = 0
    for i in range(4):
        repeats += nibble(core.dice.recent, i) == core.layout.number[hex]
    out = put(out, theirs, 8)
    out = put(out, mine, 8)
    out = put_lanes(out, theirs * one(resource), 8, 30)
    out = put_lanes(out, mine * one(resource), 8, 30)
    out = put(out, heat * other.yields[hex], 8)
    out = put(out, heat * me.yields[hex], 8)
    out = put(out, repeats * (theirs - mine), 8)
    out = put(out, <float>theirs / max(1, count(other.income, resource)), 1)
    out = put(out, <float>mine / max(1, count(me.income, resource)), 1)
    out = flag(out, other.yields[hex] and other.hand)
    out = put(out, theirs * (count(other.rates, resource) == 2), 8)
    out = put(out, theirs * min(count(other.hand, resource), 4), 24)
    out = put(out, theirs * (count(other.hand, resource) == 0), 8)
    out = put(out, pips * popcount(grid.hex_corners[hex] & other.settlements), 5)
    out = put(out, pips * (sites & other.road_ends != 0), 5)
    put(out, pips * (sites & me.road_ends != 0), 5)


cdef float spoilt(const Prospects* prospects, Bits corners, int cell) noexcept nogil:
    """The quality of the planned sites on these corners, apart from `cell`."""
    cdef float quality = 0
    cdef int i
    for i in range(PLANNED):
        if prospects.plan[i].cell not in (-1, cell) and corners & bit(prospects.plan[i].cell):
            quality += prospects.plan[i].quality / (1 + i)
    return quality


cdef float best_site(const Core* core, const Prospects* mine, Bits corners) noexcept nogil:
    cdef float best = 0
    while corners:
        best = max(best, judge_site(core, mine, core.mover, lowest(corners)).quality)
        corners &= corners - 1
    return best


cdef void describe_corner(
    const Core* core, const Outlook* outlook, int cell, float* out
) noexcept nogil:
    cdef const Seat* me = &core.seats[core.mover]
    cdef const Seat* other = &core.seats[1 - core.mover]
    cdef const Prospects* mine = &outlook.seats[core.mover]
    cdef const Prospects* theirs = &outlook.seats[1 - core.mover]
    cdef Site site = judge_site(core, mine, core.mover, cell)
    cdef Tally income = core.layout.income[cell]
    cdef Tally lacking = excess(4 * native.ONE_OF_EACH, me.income)
    cdef Bits near = bit(cell) | grid.neighbours[cell], sites = native.open_sites(core) & ~near
    cdef Bits next_sites = step(grid.neighbours[cell], native.free_edges(core)) & sites
    cdef int i, shared = 0, crowded = 0
    for i in range(3):
        if grid.hexes[cell][i] >= 0:
            shared += core.layout.pips[grid.hexes[cell][i]] * other.yields[grid.hexes[cell][i]]
            crowded += core.layout.pips[grid.hexes[cell][i]] * me.yields[grid.hexes[cell][i]]
    out = put_lanes(out, income, 4, 15)
    out = put_lanes(out, income - excess(income, lacking), 4, 4)
    out = put(out, core.layout.worth[cell], 8)
    out = put(out, site.quality - mine.best[0], 4)
    out = put(out, site.port, 3)
    out = put(out, popcount(core.layout.totals[cell] & ~mine.totals), 3)
    out = put(out, shared, 8)
    out = put(out, crowded, 8)
    out = put_ramp(out, -distance_to(theirs, near), -3, 3)
    out = put(out, spoilt(theirs, near, -1), 10)
    out = put(out, spoilt(mine, near, cell), 10)
    out = flag(out, other.road_ends & bit(cell) != 0)
    out = put(out, popcount(next_sites), 4)
    out = put(out, best_site(core, mine, next_sites), 10)
    out = flag(out, next_sites & core.layout.any_port != 0)
    put_ramp(out, -distance_to(mine, bit(cell)), -HORIZON, HORIZON)


cdef void describe_edge(
    const Core* core, const Outlook* outlook, int edge, float* out
) noexcept nogil:
    cdef const Seat* me = &core.seats[core.mover]
    cdef const Seat* other = &core.seats[1 - core.mover]
    cdef const Prospects* mine = &outlook.seats[core.mover]
    cdef const Prospects* theirs = &outlook.seats[1 - core.mover]
    cdef Edges free = without(native.free_edges(core), grid.edge[edge])
    cdef Bits sites = native.open_sites(core), barred = native.buildings(other), nearer
    cdef Bits tip = ends(grid.edge[edge]) & ~mine.within[0] & ~barred, front = tip, seen = tip
    cdef int distance, length = native.road_through(core, core.mover, grid.edge[edge])
    cdef int goal = max(5, other.road_length + 1), link = FAR
    for distance in range(3):
        nearer = front & sites & ~mine.within[distance]  # the sites that it brings closer
        out = put(out, best_site(core, mine, nearer), 10)
        out = put(out, best_site(core, mine, nearer & ~theirs.within[distance]), 10)
        out = put(out, spoilt(theirs, front | step(nearer, grid.edges), -1), 10)
        out = put(out, spoilt(mine, nearer, -1), 10)
        front = step(front, free) & ~seen & ~barred
        seen |= front
        if front & mine.within[0]:
            link = min(link, distance)
        front &= ~mine.within[0]
    out = put(out, popcount(seen), 10)
    out = put(out, popcount(seen & sites), 4)
    out = put_ramp(out, -link, -3, 3)
    out = flag(out, not tip)
    out = flag(out, ends(grid.edge[edge]) & barred != 0)
    out = flag(out, tip & theirs.within[0] != 0)
    out = flag(out, tip & theirs.within[1] != 0)
    out = put_ramp(out, length - me.road_length, -3, 3)
    out = put(out, max(0, length - me.road_length), 2)
    out = flag(out, length >= goal and core.longest_road != core.mover)
    out = put_ramp(out, length - goal, -4, 4)
    flag(out, seen & sites & core.layout.any_port != 0)


cdef int describe(
    const Core* core, const Outlook* outlook, const Means* means, int action, float* out
) noexcept nogil:
    if action >= native.DO_ROAD:
        describe_edge(core, outlook, action - native.DO_ROAD, out)
        if core.phase == native.MAIN:
            return ROAD_SLOT
        return FREE_ROAD_SLOT if core.phase == native.FREE_ROAD else SETUP_ROAD_SLOT
    if action >= native.DO_CITY:
        describe_corner(core, outlook, grid.cell[action - native.DO_CITY], out)
        return CITY_SLOT
    if action >= native.DO_SETTLEMENT:
        describe_corner(core, outlook, grid.cell[action - native.DO_SETTLEMENT], out)
        if core.phase == native.MAIN:
            return SETTLEMENT_SLOT
        return FIRST_SETTLEMENT_SLOT if core.turns_done < 2 else SECOND_SETTLEMENT_SLOT
    if action >= native.DO_ROBBER:
        describe_hex(core, action - native.DO_ROBBER, out)
        return ROBBER_SLOT
    describe_cards(core, means, action, out)
    return action
