# How a seat would build on if it were left alone on its part of the island, with income flowing
# evenly. Like the outlook, it follows from the pieces.

from catan.agent.features.outlook cimport Outlook, Site
from catan.agent.shopping cimport PURCHASES
from catan.engine.bits cimport Bits, Tally
from catan.engine.core cimport Core


cdef enum:
    STOPS = 5    # settlements that are planned
    BUILDS = 10  # points that are planned
    SOON = 3     # builds after which its economy is noted


cdef struct Forecast:
    Bits territory           # the corners that it reaches no later than the other seat
    Site route[STOPS]        # each distance counts from the roads to the stops before
    int stops
    float delay[BUILDS + 1]  # log(1 + rolls / 4) until it has so many more points
    Tally income             # after SOON builds
    float pace[PURCHASES]    # then


cdef void foresee(const Core* core, const Outlook* outlook, int seat, Forecast* out) noexcept nogil
