# The block "corners": what the net is shown of each corner of the board, from one seat's side.
# It follows from the pieces alone. The net reads all corners with the same weights.

from libc.stdint cimport uint8_t

from catan.agent.features.outlook cimport Outlook
from catan.engine.bits cimport Bits
from catan.engine.core cimport Core
from catan.engine.grid cimport CELLS


cdef enum:
    CORNER_SIZE = 32
    CORNER_UNIT = 32  # the byte that stands for 1
    REACH = 7         # corners are followed up to six roads away


cdef struct Survey:
    Bits within[2][REACH]     # by seat, the corners that so many roads or fewer reach
    uint8_t tails[2][CELLS]   # its longest road that ends at a corner from which it can build on


cdef void fill_survey(const Core* core, Survey* out) noexcept nogil
cdef void write_corner(
    const Core* core, const Outlook* outlook, const Survey* survey, int side, int cell, uint8_t* out
) noexcept nogil
