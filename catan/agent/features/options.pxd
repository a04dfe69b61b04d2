# What the policy is shown of each move. Moves on the board share a slot by sort and differ only
# in these features, so the policy does not depend on how the board is turned.

from catan.agent.features.outlook cimport Outlook
from catan.engine.core cimport Core
from search.core.lanes cimport Lanes


cdef enum:
    MOVE_SIZE = 24

cdef enum:  # every action before DO_ROBBER has a slot of its own
    ROBBER_SLOT = 50
    SETTLEMENT_SLOT, FIRST_SETTLEMENT_SLOT, SECOND_SETTLEMENT_SLOT, CITY_SLOT
    ROAD_SLOT, SETUP_ROAD_SLOT, FREE_ROAD_SLOT, SLOTS


cdef struct Means:  # the mover's, by purchase
    Lanes room     # a mask: it could make the purchase if it had the cards
    Lanes lacking  # the cards that it lacks, as a number below 0


cdef Means means_of(const Core* core) noexcept nogil
# Write MOVE_SIZE floats for one of the mover's actions, and return its slot.
cdef int describe(
    const Core* core, const Outlook* outlook, const Means* means, int action, float* out
) noexcept nogil
