"""The odds of each basket of purchases after the rolls before a seat's next turn.

A hand is tested for all baskets at once. Each has one byte in a few words, where the five
resources add up what they spare or lack, so that its top bit tells whether the hand pays.
A 7 counts as a roll that pays nothing.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from catan.agent cimport shopping
from catan.agent.features.outlook cimport HORIZON, Prospects
from catan.agent.features.scene cimport Memo, next_roller
from catan.agent.features.writing cimport clamped, put
from catan.engine.bits cimport Tally, count, excess, one, total
from catan.engine.core cimport (
    CARD_COST, CITY_COST, ONE_OF_EACH, POINT, RESOURCES, ROAD_BUILDING, ROAD_COST, SETTLEMENT_COST,
    YEAR_OF_PLENTY, Core, Seat,
)
from catan.engine.dice cimport damping_of_a_roll, nibble
from search.core.lanes cimport Lanes, add, each, from_bytes, mul, store
from search.rng cimport mix

cdef enum:  # the baskets
    ROADS = 0        # + one less than their number
    SETTLEMENT = 4   # + the roads to its site
    CITY = 8
    CARD, TWO_CARDS, CITY_AND_CARD, TWO_CITIES, SETTLEMENT_AND_CARD
    CITY_AND_SETTLEMENT  # + the roads to its site: none or one
    UNTRADED_ROAD = 16   # these five are paid without the bank
    UNTRADED_CARD, UNTRADED_CITY, UNTRADED_SETTLEMENT, UNTRADED_FAR_SETTLEMENT
    NEARLY_CITY, NEARLY_FAR_SETTLEMENT  # one card may be missing
    CROWDED              # no basket: the hand is over the discard limit
    BASKETS

cdef enum:
    WORDS = BASKETS // 8
    MOST_HELD = 19
    MOST_PAID = 6    # of one resource by one roll; more counts as so many
    BIAS = 25        # keeps a resource's byte above 0
    WHOLE = 248      # odds of 1 in a byte, with room for rounding


cdef struct Bytes:
    uint64_t words[WORDS]


cdef struct Purse:  # how a seat's hands are judged
    const Bytes* tables[RESOURCES]  # by its number of cards, at the seat's rate
    Bytes start
    int site, cities                # the roads to its nearest site; the cities that it has room for
    uint64_t picks                  # in each byte, the cards that a Year of Plenty would add
    uint64_t scoring[2][2]          # the top bits of the baskets that give one point; two


cdef struct Odds:  # in 1 / WHOLE
    Bytes baskets
    int points[2]


cdef uint64_t ONES = 0x0101010101010101
cdef float AGAIN[16]  # by a total's pairs in balanced dice, what one roll of it leaves of its odds
AGAIN = [(1 - damping_of_a_roll()) * (1 - 1.0 / max(pairs, 1)) for pairs in range(16)]
cdef Bytes TABLES[5][RESOURCES][MOST_HELD + 2 * MOST_PAID + 1]  # by rate


cdef void fill_tables() noexcept:
    cdef Tally far = SETTLEMENT_COST + ROAD_COST
    cdef Tally[BASKETS] costs = [
        ROAD_COST, 2 * ROAD_COST, 3 * ROAD_COST, 4 * ROAD_COST,
        SETTLEMENT_COST, far, far + ROAD_COST, far + 2 * ROAD_COST,
        CITY_COST, CARD_COST, 2 * CARD_COST, CITY_COST + CARD_COST,
        2 * CITY_COST, SETTLEMENT_COST + CARD_COST, CITY_COST + SETTLEMENT_COST, CITY_COST + far,
        ROAD_COST, CARD_COST, CITY_COST, SETTLEMENT_COST, far, CITY_COST, far, 0,
    ]
    cdef int rate, resource, held, basket, spare
    for rate in range(2, 5):
        for resource in range(RESOURCES):
            for held in range(MOST_HELD + 2 * MOST_PAID + 1):
                for basket in range(BASKETS):
                    spare = held - count(costs[basket], resource)
                    if basket == CROWDED:
                        spare = min(held, <int>MOST_HELD) - BIAS
                    elif spare > 0:
                        spare = 0 if UNTRADED_ROAD <= basket < NEARLY_CITY else spare // rate
                    TABLES[rate][resource][held].words[basket // 8] += (
                        (BIAS + spare) * one(basket % 8)
                    )


fill_tables()


cdef inline int nearest_site(const Seat* owner, const Prospects* mine) noexcept nogil:
    """The roads to it, or HORIZON."""
    cdef int roads = 0 if owner.settlements_left else HORIZON
    while roads < HORIZON and not mine.sites[roads]:
        roads += 1
    return roads


cdef inline uint64_t top(int basket, bint wanted) noexcept nogil:
    return 128 * one(basket & 7) * wanted


cdef void fill_purse(const Scene* scene, int seat, Purse* purse) noexcept nogil:
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef int i, cities = min(<int>owner.cities_left, 5 - owner.settlements_left)
    cdef int picks = 2 * (scene.ready[seat][YEAR_OF_PLENTY] >= 1)
    cdef int gifts = 2 * (scene.ready[seat][ROAD_BUILDING] >= 1 and not picks)
    cdef int site = nearest_site(owner, mine), paid = max(site - gifts, 0)
    cdef int award = max(mine.roads_to_lead - gifts, 1)
    cdef uint64_t longest = top(ROADS + award - 1, core.longest_road != seat and award <= 4)
    for i in range(RESOURCES):
        purse.tables[i] = TABLES[count(owner.rates, i)][i]
    for i in range(WORDS):
        purse.start.words[i] = (128 - RESOURCES * BIAS) * ONES
    purse.start.words[2] += (
        one(NEARLY_CITY & 7) + one(NEARLY_FAR_SETTLEMENT & 7)
        + (RESOURCES * BIAS - 1 - min(core.discard_limit, 99)) * one(CROWDED & 7)
    )
    purse.site, purse.cities, purse.picks = site, cities, picks * ONES
    purse.scoring[0][0] = longest | top(SETTLEMENT + paid, site < HORIZON)
    purse.scoring[0][1] = top(CITY, cities > 0)
    purse.scoring[1][0] = longest
    purse.scoring[1][1] = top(TWO_CITIES, cities > 1) | top(
        CITY_AND_SETTLEMENT + paid, cities > 0 and site < HORIZON and paid < 2
    )


cdef inline void add_hand(const Purse* purse, Tally hand, int weight, Odds* odds) noexcept nogil:
    cdef Bytes sums = purse.start
    cdef const Bytes* part
    cdef int i, k
    for i in range(RESOURCES):
        part = purse.tables[i] + count(hand, i)
        for k in range(WORDS):
            sums.words[k] += part.words[k]
    for k in range(WORDS):
        odds.baskets.words[k] += weight * (sums.words[k] >> 7 & ONES)
    for i in range(2):
        odds.points[i] += weight * <bint>(
            (sums.words[0] + purse.picks) & purse.scoring[i][0]
            | (sums.words[1] + purse.picks) & purse.scoring[i][1] != 0
        )


cdef inline Lanes four_baskets(const Odds* odds, int group) noexcept nogil:
    return from_bytes(<unsigned int>(odds.baskets.words[group >> 1] >> 32 * (group & 1)))


cdef inline void clear(Odds* odds) noexcept nogil:
    odds.baskets.words[0] = odds.baskets.words[1] = odds.baskets.words[2] = 0
    odds.points[0] = odds.points[1] = 0


cdef int list_payouts(
    const Scene* scene, int seat, Tally* payouts, float* odds, float* repeats
) noexcept nogil:
    """What the next roll may pay, with nothing first; its odds, and those of getting it again."""
    cdef const Core* core = scene.core
    cdef const Tally* by_total = scene.outlook.seats[seat].payouts
    cdef Tally paid, blocked = (
        core.seats[seat].yields[core.robber] * one(core.layout.resource[core.robber])
    )
    cdef float by_roll[13]
    cdef int i, number, listed = 1
    for i in range(3):
        store(by_roll + 4 * i + 1, scene.rolls.odds[i])
    payouts[0], odds[0] = 0, 0
    for number in range(2, 13):
        paid = by_total[number] - blocked * (number == core.layout.number[core.robber])
        odds[0] += by_roll[number] * (paid == 0)
        payouts[listed] = paid - excess(paid, MOST_PAID * ONE_OF_EACH)
        odds[listed] = repeats[listed] = by_roll[number]
        if core.balanced_dice:
            repeats[listed] *= AGAIN[nibble(core.dice.deck, number)]
        listed += (paid != 0) & (by_roll[number] > 0)
    repeats[0] = odds[0]
    return listed


cdef float foresee_hands(
    const Scene* scene, int seat, const Purse* purse, Tally hand, float* found
) noexcept nogil:
    """Write the odds of each basket, then those of one point and of two. Returns the odds that the
    hand is over the limit after one roll."""
    cdef Tally payouts[13]
    cdef float odds[13]
    cdef float repeats[13]
    cdef int weights[13]
    cdef Lanes sums[2 * WORDS]
    cdef Odds after
    cdef int i, k, listed = list_payouts(scene, seat, payouts, odds, repeats)
    cdef bint rolls_next = next_roller(scene.core) == seat
    cdef float weight, whole = 0, crowded = 0
    for i in range(listed):
        weights[i] = <int>(WHOLE * odds[i] + <float>0.5)
        crowded += odds[i] * (total(hand + payouts[i]) > scene.core.discard_limit)
    for k in range(2 * WORDS):
        sums[k] = each(0)
    found[BASKETS] = found[BASKETS + 1] = 0
    # The order of two rolls does not matter, so each pair is taken once and a double at half.
    for i in range(1 if rolls_next else listed):
        clear(&after)
        if not rolls_next:
            weights[i] = <int>(WHOLE / 2 * repeats[i] + <float>0.5)
        weight = 1 if rolls_next else odds[i]
        for k in range(i, listed):
            add_hand(purse, hand + payouts[i] + payouts[k], weights[k], &after)
            whole += weight * weights[k]
        for k in range(2 * WORDS):
            sums[k] = add(sums[k], mul(each(weight), four_baskets(&after, k)))
        for k in range(2):
            found[BASKETS + k] += weight * after.points[k]
    for k in range(2 * WORDS):
        store(found + 4 * k, mul(sums[k], each(1 / whole)))
    for k in range(2):
        found[BASKETS + k] /= whole
    return crowded


cdef inline float* put_baskets(
    const Scene* scene, int seat, const Purse* purse, const float* odds, float* out
) noexcept nogil:
    """Those of several purchases, as far as the seat has room for them, and the points."""
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef int site = purse.site, cities = purse.cities, deck = scene.core.deck
    cdef float needed = scene.core.target - owner.points - scene.held[seat][POINT]
    out = put(out, odds[ROADS + 1] * (owner.roads_left > 1), 1)
    out = put(out, odds[TWO_CARDS] * (deck > 1), 1)
    out = put(out, odds[CITY_AND_CARD] * (cities > 0 and deck > 0), 1)
    out = put(out, odds[TWO_CITIES] * (cities > 1), 1)
    out = put(out, odds[SETTLEMENT_AND_CARD] * (site == 0 and deck > 0), 1)
    out = put(out, odds[CITY_AND_SETTLEMENT + (site > 0)] * (cities > 0 and site < 2), 1)
    out = put(out, odds[SETTLEMENT + min(site, 3)] * (site < HORIZON), 1)
    out = put(out, odds[BASKETS], 1)
    out = put(out, odds[BASKETS + 1], 1)
    return put(  # a win
        out,
        (odds[BASKETS] - odds[BASKETS + 1]) * clamped(2 - needed, 1)
        + odds[BASKETS + 1] * clamped(3 - needed, 1),
        1,
    )


cdef float* put_budget(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef Tally hand = owner.hand - excess(owner.hand, MOST_HELD * ONE_OF_EACH)
    cdef float odds[BASKETS + 2]
    cdef Purse purse
    cdef Odds now
    cdef int k
    fill_purse(scene, seat, &purse)
    clear(&now)
    add_hand(&purse, hand, 1, &now)
    for k in range(4):
        store(odds + 4 * k, four_baskets(&now, k))
    odds[BASKETS], odds[BASKETS + 1] = now.points[0], now.points[1]
    out = put_baskets(scene, seat, &purse, odds, out)

    cdef float crowded = foresee_hands(scene, seat, &purse, hand, odds)
    cdef int site = purse.site, award = max(mine.roads_to_lead, 1)
    cdef bint road = owner.roads_left > 0, card = shopping.has_room(scene.core, seat, shopping.CARD)
    cdef bint city = shopping.has_room(scene.core, seat, shopping.CITY)
    cdef bint planned = site < HORIZON and mine.plan[0].cell >= 0
    cdef float best_site = odds[SETTLEMENT + mine.plan[0].distance] if planned else 0
    out = put_baskets(scene, seat, &purse, odds, out)
    out = put(out, odds[ROADS] * road, 1)
    out = put(out, odds[CARD] * card, 1)
    out = put(out, odds[CITY] * city, 1)
    out = put(out, best_site, 1)
    out = put(out, best_site * (mine.plan[0].lead <= 1), 1)
    out = put(out, odds[ROADS + min(award, 4) - 1] * (road and award <= 4), 1)
    out = put(out, odds[UNTRADED_ROAD] * road, 1)
    out = put(out, odds[UNTRADED_CARD] * card, 1)
    out = put(out, odds[UNTRADED_CITY] * city, 1)
    out = put(out, odds[UNTRADED_SETTLEMENT + (site > 0)] * (site < 2), 1)
    out = put(out, odds[NEARLY_CITY] * city, 1)
    out = put(out, odds[NEARLY_FAR_SETTLEMENT] * (site < 3), 1)
    out = put(out, odds[CROWDED], 1)
    return put(out, crowded, 1)


cdef float* budget(const Scene* scene, int seat, float* out) noexcept nogil:
    """Ending a turn changes none of this, and the other seat's moves seldom do."""
    cdef const Core* core = scene.core
    cdef Memo* memo = scene.memos[seat]
    cdef uint64_t fractions, rest = (
        <uint64_t>core.dice.recent << 16 | core.seats[seat].points << 8 | min(core.deck, 2) << 3
        | (next_roller(core) == seat) << 2 | (scene.ready[seat][YEAR_OF_PLENTY] >= 1) << 1
        | (scene.ready[seat][ROAD_BUILDING] >= 1)
    )
    cdef float[2] floats = [scene.rolls.seven, scene.held[seat][POINT]]
    memcpy(&fractions, floats, sizeof(fractions))
    cdef uint64_t key = mix(mix(mix(fractions) + core.dice.deck) + rest) | 1
    if memo.budget_key != key:
        put_budget(scene, seat, memo.budget)
        memo.budget_key = key
    memcpy(out, memo.budget, sizeof(memo.budget))
    return out + sizeof(memo.budget) // sizeof(float)
