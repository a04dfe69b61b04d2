"""What the net is shown of the dice and of the ages of cards. See odds_blocks.pxd."""

from libc.string cimport memcpy

from catan.agent.features.outlook cimport Prospects
from catan.agent.features.writing cimport clamped, put, put_lanes, put_ramp
from catan.engine.ages cimport expect_cards
from catan.engine.bits cimport Tally, count, excess, one, total
from catan.engine.core cimport KNIGHT, POINT, RESOURCES, Core, Seat
from catan.engine.dice cimport full_deck, nibble, nibbles
from catan.engine.grid cimport HEXES
from search.core.lanes cimport (
    Lanes, add, add_up, each, greater, lesser, load, mul, store, sub, zip_low
)


cdef float* numbers(const Scene* scene, int seat, float* out) noexcept nogil:
    """Which resources come together, and how much of each hangs on one hex."""
    cdef const Core* core = scene.core
    cdef const Tally* payouts = &scene.outlook.seats[seat].payouts[0]
    cdef Tally richest = 0
    cdef int i, j, number, together
    for i in range(RESOURCES):
        for j in range(i + 1):
            together = 0
            for number in range(2, 13):
                together += (
                    nibble(full_deck(), number)
                    * count(payouts[number], i) * count(payouts[number], j)
                )
            out = put(out, min(together, 90), 30 if i == j else 15)
    for i in range(HEXES):
        richest += excess(
            core.layout.pips[i] * core.seats[seat].yields[i] * one(core.layout.resource[i]), richest
        )
    return put_lanes(out, richest, 10, 30)


cdef float* coming(const Scene* scene, int seat, float* out) noexcept nogil:
    """By resource, how the next roll and the rest of balanced dice differ from plain ones."""
    cdef const Core* core = scene.core
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef Lanes soon[RESOURCES]
    cdef Lanes later[RESOURCES]
    cdef Lanes plain, paid, next_roll, in_deck, zero = each(0)
    cdef float sums[12]
    cdef float early = (core.dice.left - 12) / <float>96
    cdef int i, k
    for i in range(RESOURCES):
        soon[i] = later[i] = zero
    for k in range(3 if core.balanced_dice else 0):
        plain = nibbles(full_deck(), 4 * k + 1)
        next_roll = sub(mul(each(36), scene.rolls.odds[k]), plain)
        in_deck = sub(mul(each(<float>36 / core.dice.left), scene.rolls.pairs[k]), plain)
        for i in range(RESOURCES):
            paid = load(&mine.paid[i][4 * k])
            soon[i] = add(soon[i], mul(next_roll, paid))
            later[i] = add(later[i], mul(in_deck, paid))
    cdef Lanes units = zip_low(each(1.0 / 8), each(early))
    for k in range(3):
        i = min(2 * k + 1, RESOURCES - 1)
        paid = add_up(zero, soon[2 * k], later[2 * k], soon[i], later[i])
        store(sums + 4 * k, mul(lesser(greater(paid, each(-24)), each(24)), units))
    memcpy(out, sums, 2 * RESOURCES * sizeof(float))
    return out + 2 * RESOURCES


cdef float* ages(const Scene* scene, int seat, float* out) noexcept nogil:
    """What the ages of the seat's cards tell. Of the viewer's own cards they tell nothing."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef bint hidden = seat != scene.viewer and owner.cards != 0 and not scene.face_up
    cdef int i, unseen = core.deck + total(owner.cards)
    cdef float pile[5]
    cdef float held[5]
    cdef float ready[5]
    if not hidden:
        for i in range(13):
            out[i] = 0
        return out + 13
    for i in range(5):
        pile[i] = scene.unseen[i] * unseen
    expect_cards(owner, core.target, pile, held, ready)
    for i in range(5):
        out = put(out, held[i] - scene.held[seat][i], 1)
    for i in range(4):
        out = put(out, min(count(owner.idle, (1 << i) - 1), 6), 2)
    out = put(out, clamped(ready[KNIGHT], 1), 1)
    out = put_ramp(out, owner.points + held[POINT] - core.target, -4, 3)
    for i in range(POINT + 1):  # the odds of the next card from the deck
        out = put(out, pile[i] / core.deck - scene.unseen[i] if core.deck else <float>0, 0.2)
    return out
