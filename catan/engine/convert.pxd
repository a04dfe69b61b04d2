# Between the native struct and the plain values of position.py.

from catan.engine.belief cimport Beliefs
from catan.engine.bits cimport Tally
from catan.engine.core cimport Core
from catan.engine.dice cimport Dice
from catan.engine.grid cimport Layout

cdef tuple counts_of(Tally tally)
cdef Tally tally_of(object counts) except? 0
cdef object rules_of(const Core* core)
cdef object dice_state(const Dice* dice)
cdef object holdings_of(const Core* core, Beliefs beliefs, int seat)
cdef object position_of(const Core* core, Beliefs beliefs, object board)
# The position must have passed validate.check_position.
cdef int set_position(Core* core, const Layout* layout, object position) except -1
# What is known of the hands of a core that was set to `position`; None with two seats.
cdef Beliefs beliefs_at(Core* core, object position)
