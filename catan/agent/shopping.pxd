# What a hand can buy, with the bank's help.

from catan.engine.bits cimport Tally, count, excess, total
from catan.engine.core cimport (
    CARD_COST, CITY_COST, ONE_OF_EACH, RESOURCES, ROAD_COST, SETTLEMENT_COST, Core, Seat,
    deck_size, open_sites, road_sites
)
from catan.engine.grid cimport Edges
from search.core.lanes cimport (
    Lanes, above, add, div, each, from_bytes, from_ints, lesser, mul, to_ints, where
)


cdef enum:
    ROAD, SETTLEMENT, CITY, CARD, PURCHASES


cdef inline Tally price(int purchase) noexcept nogil:
    if purchase < CITY:
        return ROAD_COST if purchase == ROAD else SETTLEMENT_COST
    return CITY_COST if purchase == CITY else CARD_COST


cdef inline Lanes prices(int resource, int roads, int to_site) noexcept nogil:
    """By purchase, the cards of one resource for `roads` roads, a settlement `to_site` roads away,
    a city and a card."""
    return from_bytes(
        count(ROAD_COST, resource) * (roads | to_site << 8 * SETTLEMENT)
        + (count(SETTLEMENT_COST, resource) << 8 * SETTLEMENT)
        + (count(CITY_COST, resource) << 8 * CITY) + (count(CARD_COST, resource) << 8 * CARD)
    )


cdef inline int lots(Tally cards, Tally rates) noexcept nogil:
    """How many cards the bank would give for these: cards // rate, summed over the lanes.

    A rate is 2, 3 or 4, and n // 3 is 11 * n >> 5 for every n up to 19.
    """
    cdef Tally threes = rates & ONE_OF_EACH, fours = rates >> 2 & ONE_OF_EACH
    cdef Tally twos = ONE_OF_EACH ^ threes ^ fours
    return total(cards >> 1 & 15 * twos | (11 * cards) >> 5 & 7 * threes | cards >> 2 & 7 * fours)


cdef inline int shortfall(Tally hand, Tally rates, Tally cost) noexcept nogil:
    """How many cards are still missing after trading every spare one; 0 or less if none."""
    return total(excess(cost, hand)) - lots(excess(hand, cost), rates)


cdef inline Lanes after_trading(Lanes spare, int rate) noexcept nogil:
    """What the bank would give for spare cards of one resource. Those below 0 stay as they are."""
    cdef float[5] share = [0, 0, 0.5, 0.3334, 0.25]
    return lesser(spare, from_ints(to_ints(mul(spare, each(share[rate])))))


cdef inline Lanes paces(Tally income, Tally rates, int to_site) noexcept nogil:
    """By purchase, the x at which spare income, traded, just covers what x purchases lack.

    Newton's method, on all four at once. A settlement is `to_site` roads away.
    """
    cdef Lanes x = each(99), worth, supply, demand
    cdef Lanes traded[RESOURCES]
    cdef Lanes flow[RESOURCES]
    cdef Lanes cost[RESOURCES]
    cdef int i
    for i in range(RESOURCES):
        traded[i], flow[i] = each(<float>1 / count(rates, i)), each(count(income, i))
        cost[i] = prices(i, 1, to_site)
    for _ in range(3):
        supply = demand = each(0)
        for i in range(RESOURCES):
            worth = where(above(mul(x, cost[i]), flow[i]), each(1), traded[i])
            supply, demand = add(supply, mul(worth, flow[i])), add(demand, mul(worth, cost[i]))
        x = div(supply, demand)
    return x


cdef inline bint has_room(const Core* core, int seat, int purchase) noexcept nogil:
    """Whether `seat` could make this purchase if it had the cards."""
    cdef const Seat* owner = &core.seats[seat]
    cdef Edges sites
    if purchase == ROAD:
        sites = road_sites(core, seat)
        return sites.slanted | sites.upright != 0
    if purchase == SETTLEMENT:
        return owner.settlements_left != 0 and owner.road_ends & open_sites(core) != 0
    if purchase == CITY:
        return owner.cities_left != 0 and owner.settlements != 0
    return deck_size(core) != 0
