# What the feature blocks are written from. A released block never changes: to show the net more,
# add one.
#
# A block's function writes it for one seat, or for the table, and returns the end of what it
# wrote. None reads a card that the viewer cannot see: cards come through Scene.held alone.

from libc.stdint cimport uint64_t

from catan.agent.features.forecast cimport Forecast
from catan.agent.features.outlook cimport Outlook
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, total
from catan.engine.core cimport ONE_OF_EACH, POINT, UNKNOWN, Core, Seat
from catan.engine.dice cimport dice_weights, full_deck, nibbles
from search.core.lanes cimport Lanes, each, load, mul, store
from search.rng cimport mix


cdef enum:
    MEMOS = 256  # that an encoder keeps for each seat


cdef struct Rolls:  # by total, four at a time from 1 on
    Lanes odds[3]   # of the next roll
    Lanes pairs[3]  # that are left in the deck of balanced dice
    float seven     # its odds


# The costly facts that follow from the pieces, a seat's hand and little else. A search meets the
# same hand again and again. Each block fills in its part when it first needs it.
cdef struct Memo:
    uint64_t key
    bint has_purchases, has_luck, has_tempo
    int points_in_reach  # without free roads
    float purchases[16]
    float tempo[8]
    Lanes paid[3]        # by total, the cards that the seat gets
    Lanes affords[2][3]  # masks by total: it then could build a city; a settlement
    uint64_t budget_key  # a hash of the dice and cards for which `budget` holds, or 0
    float budget[34]


cdef struct Scene:
    const Core* core
    const Outlook* outlook
    const Forecast* forecasts  # by seat
    Memo* memos[2]
    int side           # the seat that the features are written for, first in every block
    int viewer
    bint face_up       # the viewer sees the other seat's cards too
    float held[2][5]   # development cards by seat and kind: exact if seen, otherwise expected
    float ready[2][5]  # those that the seat could play on its present or next turn
    float unseen[5]    # the odds of each kind for a card that the viewer has not seen
    Rolls rolls


cdef inline int next_roller(const Core* core) noexcept nogil:
    return 0 if core.phase <= native.SETUP_ROAD else core.turn ^ core.rolled


cdef inline bint between_turns(const Core* core) noexcept nogil:
    return (core.phase == native.PRE_ROLL or core.phase == native.ROLLING) and not core.card_played


cdef inline Memo* memo_for(const Core* core, int seat, uint64_t pieces, Memo* memos) noexcept nogil:
    """The seat's, among its own MEMOS. `pieces` is a hash of the board and the pieces."""
    cdef const Seat* owner = &core.seats[seat]
    cdef uint64_t rest = (
        (core.robber + 1) * (owner.yields[core.robber] != 0) << 2
        | (core.longest_road == seat) << 1 | (core.deck != 0)
    )
    cdef uint64_t key = mix(pieces + (owner.hand | rest << 40)) | <uint64_t>1 << 63
    cdef Memo* memo = memos + key % MEMOS
    if memo.key != key:
        memo.key = key
        memo.has_purchases = memo.has_luck = memo.has_tempo = False
        memo.budget_key = 0
    return memo


cdef inline void set_rolls(Rolls* rolls, const Core* core, int roller) noexcept nogil:
    cdef float weights[13]
    cdef float scale = 1 / <float>36
    cdef int i
    if core.balanced_dice:
        scale = 1 / dice_weights(&core.dice, roller, weights)
    for i in range(3):
        if not core.balanced_dice:
            store(weights + 4 * i + 1, nibbles(full_deck(), 4 * i + 1))
        rolls.odds[i] = mul(each(scale), load(weights + 4 * i + 1))
        rolls.pairs[i] = nibbles(core.dice.deck, 4 * i + 1)
    rolls.seven = scale * weights[7]


cdef inline void see_cards(Scene* scene, int seat) noexcept nogil:
    cdef Tally held = scene.core.seats[seat].cards, old = held - scene.core.seats[seat].new_cards
    cdef int i
    for i in range(5):
        scene.held[seat][i] = count(held, i) + count(held, UNKNOWN) * scene.unseen[i]
        scene.ready[seat][i] = count(old, i) + count(old, UNKNOWN) * scene.unseen[i]


cdef inline void guess_cards(Scene* scene, int seat) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef int i
    for i in range(5):
        scene.held[seat][i] = total(owner.cards) * scene.unseen[i]
        scene.ready[seat][i] = total(owner.cards - owner.new_cards) * scene.unseen[i]
    scene.held[seat][POINT] = min(  # it has not won yet
        scene.held[seat][POINT], <float>0.7 * max(0, scene.core.target - 1 - owner.points)
    )


cdef inline void set_viewer(Scene* scene, int viewer, bint face_up) noexcept nogil:
    """Fill in the cards and the dice of a scene that has its core."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[viewer]
    cdef const Seat* other = &core.seats[1 - viewer]
    cdef Tally seen = owner.cards + other.cards * face_up
    cdef Tally unseen = native.FULL_DECK - owner.played - other.played - (seen & 255 * ONE_OF_EACH)
    cdef float scale = <float>1 / max(total(unseen), 1)
    cdef int i
    scene.viewer, scene.face_up = viewer, face_up
    # A seat stays the subject until the next roll, so that ending its turn is compared with its
    # other moves in the same terms, and the net's errors on them mostly cancel.
    scene.side = core.mover ^ between_turns(core)
    for i in range(5):
        scene.unseen[i] = count(unseen, i) * scale
    see_cards(scene, viewer)
    if face_up:
        see_cards(scene, 1 - viewer)
    else:
        guess_cards(scene, 1 - viewer)
    set_rolls(&scene.rolls, core, next_roller(core))
