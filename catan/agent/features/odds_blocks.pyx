"""What the net is shown of the dice and of the ages of cards. See odds_blocks.pxd."""

from catan.agent.features.outlook cimport Prospects
from catan.agent.features.writing cimport clamped, put, put_lanes, put_ramp
from catan.engine.ages cimport expect_cards
from catan.engine.bits cimport Tally, count, excess, one, total
from catan.engine.core cimport KNIGHT, POINT, RESOURCES, Core, Seat
from catan.engine.dice cimport full_deck, nibble
from catan.engine.grid cimport HEXES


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
    cdef float soon[RESOURCES]
    cdef float later[RESOURCES]
    cdef float plain, next_roll, in_deck, per_pair = <float>36 / core.dice.left
    cdef int i, number
    for i in range(RESOURCES):
        soon[i] = later[i] = 0
    for number in range(2, 13 if core.balanced_dice else 0):
        if mine.payouts[number]:
            plain = nibble(full_deck(), number)
            next_roll = 36 * scene.odds[number] - plain
            in_deck = per_pair * nibble(core.dice.deck, number) - plain
            for i in range(RESOURCES):
                soon[i] += next_roll * count(mine.payouts[number], i)
                later[i] += in_deck * count(mine.payouts[number], i)
    for i in range(RESOURCES):
        out = put(out, clamped(soon[i] + 24, 48) - 24, 8)
        out = put(out, (clamped(later[i] + 24, 48) - 24) * (core.dice.left - 12), 96)
    return out


cdef float* ages(const Scene* scene, int seat, float* out) noexcept nogil:
    """What the ages of the seat's cards tell. Of the viewer's own cards they tell nothing."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef bint hidden = seat != scene.viewer and owner.cards != 0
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
