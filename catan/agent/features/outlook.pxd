# What the pieces alone say about each seat's prospects. It is costly to work out and changes
# only when something is built, so the encoder keeps it in a cache.

from libc.stdint cimport uint8_t, uint64_t

from catan.agent.shopping cimport PURCHASES
from catan.engine.bits cimport Bits, Tally
from catan.engine.core cimport RESOURCES, Core
from catan.engine.grid cimport HEXES, Edges


cdef enum:
    HORIZON = 4  # sites are followed up to three roads away
    PLANNED = 3  # the best sites that can be settled together
    FAR = 9      # a distance or a number of roads that is out of reach


cdef struct Site:
    float quality   # pips, weighted toward what the seat lacks, plus what its port would save
    float port      # the port's part of that
    int cell        # -1 if there is none
    int distance    # roads to build first
    int lead        # how many more roads the other seat needs to take or spoil it


cdef struct Prospects:
    Bits within[HORIZON]         # the corners that so many roads or fewer reach
    float hex_quality[HEXES + 1]  # by hex + 1: pips, worth more where it has few; 0 is the sea
    float best[HORIZON]          # the quality of the best site at each distance
    uint8_t sites[HORIZON]       # and how many there are
    Site plan[PLANNED]
    int room                     # settlements that fit on sites where it is not behind
    float port_gain              # of the best port, less for each road on the way
    int upgrades[2]              # the cells of its two richest settlements, or -1
    int road_reach[HORIZON]      # its longest road after 1, 2, 3 and all its remaining roads
    int roads_to_lead            # to outdo the other seat's road, or FAR
    float pace[PURCHASES]        # purchases per 36 rolls if it bought nothing else
    int totals                   # a bit for each dice total that pays it
    Tally payouts[13]            # what each total pays it, whatever the robber blocks
    float paid[RESOURCES][12]    # the same by resource, for the totals from 1 on
    float barred[12]             # for those totals: 0 if it pays, and otherwise far below
    int exposure[2]              # the most that a robber on one hex would cost it, net; the next


cdef struct Outlook:
    uint64_t key
    Prospects seats[2]


cdef void fill_outlook(const Core* core, Outlook* out) noexcept nogil
# Seat 0's prospects, and of seat 1's only where it can reach.
cdef void fill_first_outlook(const Core* core, Outlook* out) noexcept nogil
cdef Site judge_site(const Core* core, const Prospects* mine, int seat, int cell) noexcept nogil
# The longest run of these roads that starts at a corner.
cdef int tail(Edges roads, Bits barred, Bits at) noexcept nogil
cdef int distance_to(const Prospects* prospects, Bits corners) noexcept nogil  # or FAR
