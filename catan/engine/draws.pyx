"""Whether a game can still be won. See draws.pxd.

Each bound supposes that a seat gets every resource that it wants, and that the others help it.
"""

from catan.engine cimport core as native
from catan.engine.awards cimport AWARD_POINTS, SHORTEST_LONGEST_ROAD, SMALLEST_LARGEST_ARMY
from catan.engine.bits cimport Bits, count, lowest, popcount
from catan.engine.core cimport KNIGHT, POINT, UNKNOWN, Seat
from catan.engine.grid cimport EDGES, ROW, Edges, ends, grid, joined, step, touching

cdef enum:
    FEW_ROADS = 3  # with no more pieces left, each way to lay them is tried


cdef bint is_drawn(const Core* core) noexcept nogil:
    cdef int seat
    cdef const Seat* me
    for seat in range(core.num_seats):  # most often a seat needs no new site
        me = &core.seats[seat]
        if may_build(me, 0, core.target - me.points - from_cards(core, seat)):
            return False
    for seat in range(core.num_seats):  # and nearly always one seat settles it, at little cost
        if core.seats[seat].roads_left > FEW_ROADS and is_within_bounds(core, seat, core.target):
            return False
    for seat in range(core.num_seats):
        if may_reach(core, seat, core.target):
            return False
    return core.phase != native.OVER


cdef bint may_reach(const Core* core, int seat, int points) noexcept nogil:
    if not is_within_bounds(core, seat, points):
        return False
    if not 0 < core.seats[seat].roads_left <= FEW_ROADS:
        return True
    # The bounds let each site, and the longest road, have all the pieces that are left.
    cdef Edges sites = native.road_sites(core, seat)
    cdef Core laid
    cdef int edge
    native.copy_core(&laid, core)
    laid.seats[seat].roads_left = 0
    if is_within_bounds(&laid, seat, points):
        return True
    for edge in range(EDGES):
        if grid.edge[edge].slanted & sites.slanted or grid.edge[edge].upright & sites.upright:
            native.copy_core(&laid, core)
            native.put_road(&laid, seat, edge)
            if may_reach(&laid, seat, points):
                return True
    return False


cdef bint is_within_bounds(const Core* core, int seat, int points) noexcept nogil:
    cdef const Seat* me = &core.seats[seat]
    if core.phase <= native.SETUP_ROAD:  # a starting settlement needs no road
        return True
    cdef int lacking = points - me.points - from_cards(core, seat)
    cdef Bits reach = within_reach(core, seat)
    cdef Bits sites = reach & native.open_sites(core)
    if may_build(me, sites, lacking):
        return True
    return (
        core.longest_road != seat and may_build(me, sites, lacking - AWARD_POINTS)
        and may_take_longest_road(core, seat, reach)
    )


# Development cards

cdef int from_cards(const Core* core, int seat) noexcept nogil:
    """The most points that cards may add to those on show, with the largest army."""
    cdef const Seat* me = &core.seats[seat]
    cdef int unseen = core.deck + count(me.cards, UNKNOWN)
    cdef int other, knights, points = min(unseen, count(core.unseen, POINT))
    cdef int to_beat = SMALLEST_LARGEST_ARMY - 1
    for other in range(core.num_seats):
        to_beat = max(to_beat, count(core.seats[other].played, KNIGHT))
    knights = max(0, to_beat + 1 - count(me.played + me.cards, KNIGHT))  # that it must still find
    if core.largest_army != seat and knights <= min(unseen, count(core.unseen, KNIGHT)):
        points = max(points, AWARD_POINTS + min(points, unseen - knights))
    return count(me.cards, POINT) + points


# Buildings

cdef Bits within_reach(const Core* core, int seat) noexcept nogil:
    """The corners at which a road of `seat` ends, or may come to end."""
    cdef Bits barred = native.rival_buildings(core, seat), before = 0
    cdef Bits reach = core.seats[seat].road_ends | native.buildings(&core.seats[seat])
    cdef int roads = core.seats[seat].roads_left
    while roads and reach != before:
        before, roads = reach, roads - 1
        reach |= step(reach & ~barred, native.free_edges(core))
    return reach


cdef bint may_build(const Seat* me, Bits sites, int points) noexcept nogil:
    """Whether settlements on `sites`, and cities, may add so many points."""
    cdef int new, settlements = popcount(me.settlements)
    for new in range(me.settlements_left + me.cities_left + 1):  # a city gives a piece back
        if new + min(settlements + new, <int>me.cities_left) >= points:
            return has_room(sites, new)
    return False


cdef bint has_room(Bits sites, int settlements) noexcept nogil:
    """Whether so many fit on `sites` by the distance rule."""
    if not settlements or popcount(sites) < settlements:
        return not settlements
    cdef Bits others = sites & (sites - 1)
    return (
        has_room(others & ~grid.neighbours[lowest(sites)], settlements - 1)
        or has_room(others, settlements)
    )


# The longest road

cdef bint may_take_longest_road(const Core* core, int seat, Bits reach) noexcept nogil:
    cdef const Seat* me = &core.seats[seat]
    cdef Bits barred = native.rival_buildings(core, seat)
    cdef int other, length = SHORTEST_LONGEST_ROAD
    for other in range(core.num_seats):
        if other != seat:
            length = max(length, shortest_after_cuts(core, other) + 1)
    if length > popcount(me.roads.slanted) + popcount(me.roads.upright) + me.roads_left:
        return False
    cdef Edges ways = joined(me.roads, touching(reach & ~barred, native.free_edges(core)))
    cdef Bits starts = ends(ways)
    while starts:
        if has_trail(ways, &me.roads, barred, starts & -starts, length, me.roads_left):
            return True
        starts &= starts - 1
    return False


cdef int shortest_after_cuts(const Core* core, int seat) noexcept nogil:
    """The longest road of `seat` if the others settled on every open site that they may reach."""
    cdef Core cut
    cdef int other
    native.copy_core(&cut, core)
    for other in range(core.num_seats):
        if other != seat and core.seats[other].settlements_left + core.seats[other].cities_left:
            cut.built |= within_reach(core, other) & native.open_sites(core)
    return native.longest_road(&cut, seat)


cdef bint has_trail(
    Edges ways, const Edges* built, Bits barred, Bits at, int length, int spare
) noexcept nogil:
    """Whether `length` of `ways` lead on from `at`, at most `spare` of them not yet `built`."""
    cdef Edges onward = touching(at, ways), rest
    cdef Bits way, there
    cdef int cost
    while onward.slanted | onward.upright:
        rest = ways
        if onward.slanted:
            way = onward.slanted & -onward.slanted
            onward.slanted ^= way
            rest.slanted ^= way
            there, cost = (way | way << 1) ^ at, not way & built.slanted
        else:
            way, onward.upright = onward.upright, 0  # a corner has at most one
            rest.upright ^= way
            there, cost = (way | way << ROW) ^ at, not way & built.upright
        if cost <= spare and (
            length == 1
            or not there & barred
            and has_trail(rest, built, barred, there, length - 1, spare - cost)
        ):
            return True
    return False
