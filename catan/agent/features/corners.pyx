"""What the net is shown of each corner. See corners.pxd."""

from libc.string cimport memset

from catan.agent.features.outlook cimport Site, judge_site, tail
from catan.engine.bits cimport bit, count, lowest, popcount
from catan.engine.core cimport RESOURCES, Seat, buildings, free_edges, network, open_sites
from catan.engine.grid cimport GENERIC, Edges, grid, step


cdef void fill_survey(const Core* core, Survey* out) noexcept nogil:
    cdef Edges free = free_edges(core)
    cdef Bits barred, starts, reached
    cdef int seat, roads
    memset(out, 0, sizeof(Survey))
    for seat in range(2):
        barred, reached = buildings(&core.seats[1 - seat]), network(core, seat)
        starts = reached & step(grid.corners, free)
        for roads in range(REACH):
            out.within[seat][roads] = reached
            if roads < core.seats[seat].roads_left:
                reached |= step(reached, free) & ~barred
        while starts:
            out.tails[seat][lowest(starts)] = tail(core.seats[seat].roads, barred, starts & -starts)
            starts &= starts - 1


cdef void write_corner(
    const Core* core, const Outlook* outlook, const Survey* survey, int side, int cell, uint8_t* out
) noexcept nogil:
    cdef const Seat* owner
    cdef Bits here = bit(cell)
    cdef bint is_open = open_sites(core) & here != 0
    cdef Site site
    cdef int i, roads, nearness
    out[0] = CORNER_UNIT  # the net's only bias
    out[1] = CORNER_UNIT * is_open
    out[2] = 12 * popcount(step(here, free_edges(core)))
    for i in range(RESOURCES):
        out[3 + i] = 6 * count(core.layout.income[cell], i)
    for i in range(GENERIC + 1):
        out[8 + i] = CORNER_UNIT * (core.layout.ports[i] >> cell & 1)
    for i in range(2):
        owner = &core.seats[side ^ i]
        nearness = 0
        for roads in range(REACH):
            nearness += survey.within[side ^ i][roads] >> cell & 1
        site.quality = site.port = 0
        if is_open:
            site = judge_site(core, &outlook.seats[side ^ i], side ^ i, cell)
        out[14 + i] = CORNER_UNIT * (owner.settlements >> cell & 1)
        out[16 + i] = CORNER_UNIT * (owner.cities >> cell & 1)
        out[18 + i] = 16 * popcount(step(here, owner.roads))
        out[20 + i] = 6 * nearness
        out[22 + i] = 96 >> (REACH - nearness) if nearness else 0  # halved by each road
        out[24 + i] = min(<int>(4 * site.quality + <float>0.5), 255)
        out[26 + i] = min(<int>(8 * site.port + <float>0.5), 255)
        out[28 + i] = 6 * survey.tails[side ^ i][cell]
        out[30 + i] = 2 * owner.roads_left
