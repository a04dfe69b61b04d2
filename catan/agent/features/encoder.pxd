# What the encoders for two seats and for more have in common.

from catan.agent.features.forecast cimport Forecast
from catan.agent.features.outlook cimport Outlook
from catan.agent.features.scene cimport Scene
from catan.engine.core cimport Core


cdef enum:
    BLOCKS = 14          # that a net reads by default
    MOST_BLOCKS = 18     # with the others, but without "corners"
    CACHED = 256         # arrangements of the pieces
    MOST_SETTLED = 160   # floats per seat in the settled blocks
    MOST_FEATURES = 1024
    AUX_SIZE = 12


cdef struct Block:
    const char* name
    float* (*write)(const Scene* scene, int seat, float* out) noexcept nogil
    bint per_seat  # otherwise it is written once, for the scene's side
    bint settled   # it is one of piece_blocks


cdef struct Entry:  # what follows from the pieces of two seats
    Outlook outlook
    Forecast forecasts[2]
    float settled[2][MOST_SETTLED]


cdef void study(const Core* core, Entry* entry) noexcept nogil
cdef Scene scene_of(const Core* core, const Entry* entry) noexcept nogil
cdef Block block_at(int index) noexcept  # in the order of EVERY_BLOCK
cdef tuple checked_names(object blocks, tuple known)
cdef list slot_scorers()
# Half of the auxiliary targets: how one seat ended the game.
cdef float* put_ending(const Core* core, int seat, float* out) noexcept nogil
