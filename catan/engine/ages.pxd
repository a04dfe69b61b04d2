# What a development card is likely to be, from how long it has gone unplayed. The net's input, the
# search's deals and everything that is shown to people use this one model.
#
# A card's age is the number of turns, up to OLDEST, that its owner has ended without playing any
# card although it could have played this one. Seat.idle keeps the ages.

from catan.engine.bits cimport Tally, count, total
from catan.engine.core cimport Core, Seat
from search.rng cimport Rng


cdef enum:
    OLDEST = 8


cdef inline int age_of(const Seat* owner, int rank) noexcept nogil:
    """Of the card that has `rank` older ones."""
    cdef int age = 0
    while age < OLDEST and count(owner.idle, age) > rank:
        age += 1
    return age


# By Card, how many `owner` is expected to hold, if all its cards come from `pile`. They are taken
# off the pile, which is five floats. Its new cards are left out of `ready`.
cdef void expect_cards(
    const Seat* owner, int target, float* pile, float* held, float* ready
) noexcept nogil
# Give `seat` random cards for its unknown ones, but none that would have won already.
cdef void deal_cards(Core* core, int seat, Rng* rng) noexcept nogil
