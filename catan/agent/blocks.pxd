# The feature blocks. A released block never changes: to show the net more, add one.
#
# Each function writes its block for one seat, or for the table, and returns the end of what it
# wrote. None reads a card that the viewer cannot see: cards come through Scene.held alone.

from catan.agent.outlook cimport Outlook
from catan.engine.core cimport Core


cdef struct Scene:
    const Core* core
    const Outlook* outlook
    int side           # the seat that the features are written for, first in every block
    int viewer
    float held[2][5]   # development cards by seat and kind: exact if seen, otherwise expected
    float ready[2][5]  # those that the seat could play on its present or next turn
    float unseen[5]    # the odds of each kind for a card that the viewer has not seen
    float odds[13]     # of each total on the next roll


ctypedef float* (*SeatBlock)(const Scene* scene, int seat, float* out) noexcept nogil

cdef struct Block:
    const char* name
    SeatBlock write
    bint per_seat  # otherwise it is written once, for `side`
    bint settled   # it depends on the board, the rules and the pieces alone

cdef enum:
    BLOCKS = 10

cdef Block block(int index) noexcept nogil
cdef void set_scene(
    Scene* scene, const Core* core, const Outlook* outlook, int viewer
) noexcept nogil
