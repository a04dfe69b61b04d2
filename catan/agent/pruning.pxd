# Legal moves that the search need not look at. OPTIMIZATIONS.md says what each rule gives up.

from catan.agent.shopping cimport CITY, PURCHASES, ROAD, SETTLEMENT, has_room, price, shortfall
from catan.engine cimport core as native
from catan.engine.bits cimport Bits, Tally, at_least, count, excess, total
from catan.engine.core cimport RESOURCES, Core, Seat
from catan.engine.grid cimport grid


cdef enum:
    IDLE_TRADES = 1
    IDLE_ROBBER = 2
    IDLE_CARDS = 4
    CROWDED_WITHIN = 2  # a hand this close to the discard limit may build, then trade to shrink


cdef inline bint can_get(const Core* core, int purchase) noexcept nogil:
    cdef const Seat* me = &core.seats[core.turn]
    cdef int short = shortfall(me.hand, me.rates, price(purchase))
    return short <= 0 and has_room(core, core.turn, purchase)


cdef inline int useful_trades(const Core* core) noexcept nogil:
    """A bit per trade action, set if it is a step to a purchase that trades can complete."""
    cdef const Seat* me = &core.seats[core.turn]
    cdef Tally missing, spare
    cdef int purchase, give, take, useful = 0
    if total(me.hand) > core.discard_limit - CROWDED_WITHIN:
        if not (can_get(core, CITY) or can_get(core, SETTLEMENT)):
            return -1
    for purchase in range(PURCHASES):
        missing = excess(price(purchase), me.hand)
        if not missing or not can_get(core, purchase):
            continue
        spare = at_least(excess(me.hand, price(purchase)), me.rates)
        for give in range(RESOURCES):
            for take in range(RESOURCES if count(spare, give) else 0):
                if count(missing, take):
                    useful |= 1 << (native.trade_action(give, take) - native.DO_TRADE)
    return useful


cdef inline Tally held_by_others(const Core* core) noexcept nogil:
    return native.FULL_BANK - core.bank - core.seats[core.turn].hand


cdef inline int prune_turn(const Core* core, int rules, int* actions, int listed) noexcept nogil:
    cdef int i, action, kept = 0, trades = -1
    cdef bint keep
    if rules & IDLE_TRADES and native.DO_TRADE <= actions[listed - 1] < native.DO_ROBBER:
        trades = useful_trades(core)  # trades are listed last
    for i in range(listed):
        action = actions[i]
        keep = True
        if native.DO_TRADE <= action < native.DO_ROBBER:
            keep = trades >> (action - native.DO_TRADE) & 1
        elif rules & IDLE_CARDS and native.DO_ROAD_BUILDING <= action < native.DO_DISCARD:
            if core.phase == native.PRE_ROLL:
                keep = False
            elif action == native.DO_ROAD_BUILDING:
                keep = has_room(core, core.turn, ROAD)
            elif action < native.DO_YEAR_OF_PLENTY:
                keep = count(held_by_others(core), action - native.DO_MONOPOLY) != 0
        actions[kept] = action
        kept += keep
    return kept


cdef inline int prune_robber(const Core* core, int* actions, int listed) noexcept nogil:
    """The opponents' hexes; and the best of the others, if each of those costs the mover too."""
    cdef const Seat* me = &core.seats[core.turn]
    cdef Bits theirs = native.rival_buildings(core, core.turn), their_roads = 0
    cdef int i, hex, score, kept = 0, harmless = -1, best = -1000
    cdef bint clean_hit = False
    for i in range(core.num_seats):
        their_roads |= core.seats[i].road_ends if i != core.turn else 0
    for i in range(listed):
        hex = actions[i] - native.DO_ROBBER
        if grid.hex_corners[hex] & theirs:
            clean_hit |= not me.yields[hex] or not core.layout.pips[hex]
            actions[kept] = actions[i]
            kept += 1
            continue
        score = core.layout.pips[hex] * (
            (grid.hex_corners[hex] & their_roads != 0)
            - (grid.hex_corners[hex] & me.road_ends != 0) - 8 * me.yields[hex]
        )
        if score > best:
            best, harmless = score, hex
    if harmless >= 0 and not clean_hit:
        actions[kept] = native.DO_ROBBER + harmless
        kept += 1
    return kept


cdef inline int list_pruned(const Core* core, int rules, int* out) noexcept nogil:
    cdef int listed = native.list_actions(core, out)
    if listed <= 1 or not rules:
        return listed
    if core.phase == native.MAIN or core.phase == native.PRE_ROLL:
        return prune_turn(core, rules, out, listed)
    if core.phase == native.ROBBING and rules & IDLE_ROBBER:
        return prune_robber(core, out, listed)
    return listed
