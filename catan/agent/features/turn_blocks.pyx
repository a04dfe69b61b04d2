"""What the net is shown of the cards, the score and the dice. See turn_blocks.pxd."""

from libc.string cimport memcpy

from catan.agent.features.forecast cimport BUILDS, Forecast
from catan.agent.features.outlook cimport FAR, Prospects
from catan.agent.features.scene cimport Memo, next_roller
from catan.agent.shopping cimport (
    CARD, CITY, PURCHASES, ROAD, SETTLEMENT, after_trading, has_room, lots, price, prices,
    shortfall,
)
from catan.agent.features.writing cimport clamped, flag, put, put_lanes, put_ramp
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, excess, one, total
from catan.engine.core cimport KNIGHT, ONE_OF_EACH, POINT, RESOURCES, Core, Seat
from catan.engine.dice cimport REFILL_BELOW, nibble, seven_factor
from search.core.lanes cimport (
    PLACES, Lanes, above, add, add_up, div, each, equal, greater, load, mul, only, store, sub
)


cdef float* hand(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef int size = total(owner.hand), spare = scene.core.discard_limit - size
    out = put_lanes(out, owner.hand, 1, 1)
    out = put_lanes(out, excess(owner.hand, ONE_OF_EACH), 1, 1)
    out = put_lanes(out, excess(owner.hand, 2 * ONE_OF_EACH), 1, 1)
    out = put_lanes(out, excess(owner.hand, 3 * ONE_OF_EACH), 3, 9)
    out = put(out, min(size, 24), 8)
    out = put(out, min(lots(owner.hand, owner.rates), 6), 2)
    out = put_ramp(out, -spare, -4, 4)
    out = flag(out, spare < 0)
    out = put(out, min(size // 2, 12) * (spare < 0) * scene.rolls.seven, 1)  # a 7's expected toll
    return put(out, min(owner.owed, 10), 4)


cdef int points_in_reach(
    const Scene* scene, int seat, Tally cards, int gifts, int picks
) noexcept nogil:
    """The most points that these cards, `gifts` free roads and `picks` of any card could build."""
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef int cities = 0, settlements, roads, best = 0
    cdef int for_award = FAR if scene.core.longest_road == seat else max(mine.roads_to_lead, 1)
    cdef int upgrades = min(<int>owner.cities_left, 5 - owner.settlements_left, 2)
    cdef Tally cost
    if total(cards) + picks < 4 and for_award > gifts + 1:  # too few for a building or two roads
        return 0
    while cities <= upgrades:
        roads = -gifts
        for settlements in range(min(owner.settlements_left + cities, 2) + 1):
            if settlements:
                if mine.plan[settlements - 1].cell < 0:
                    break
                roads += mine.plan[settlements - 1].distance
            cost = cities * native.CITY_COST + settlements * native.SETTLEMENT_COST
            if shortfall(cards, owner.rates, cost + max(roads, 0) * native.ROAD_COST) > picks:
                if not settlements:
                    return best
                break
            best = max(best, cities + settlements)
            if for_award < FAR and shortfall(
                cards, owner.rates, cost + max(roads, for_award - gifts, 0) * native.ROAD_COST
            ) <= picks:
                best = max(best, cities + settlements + 2)
        cities += 1
    return best


cdef inline int knights_to_lead(const Core* core, int seat) noexcept nogil:
    return max(
        0, max(3, count(core.seats[1 - seat].played, KNIGHT) + 1)
        - count(core.seats[seat].played, KNIGHT)
    )


cdef void note_purchases(const Scene* scene, int seat, Memo* memo) noexcept nogil:
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef float* out = memo.purchases
    cdef int purchase, short
    cdef bint room
    cdef Tally cost
    for purchase in range(PURCHASES):
        cost = price(purchase)
        if purchase == SETTLEMENT:  # with the roads to the best site
            room = owner.settlements_left != 0 and mine.plan[0].cell >= 0
            cost += (0 if mine.sites[0] else mine.plan[0].distance) * native.ROAD_COST
        elif purchase == CITY:
            room = owner.cities_left != 0 and owner.settlements != 0
        else:
            room = (owner.roads_left if purchase == ROAD else native.deck_size(core)) != 0
        short = shortfall(owner.hand, owner.rates, cost) if room else FAR
        out = flag(out, room and not excess(cost, owner.hand))
        out = flag(out, short <= 0)
        out = flag(out, short <= 1)
        out = put_ramp(out, -short, -5, 4)
    memo.points_in_reach, memo.has_purchases = points_in_reach(scene, seat, owner.hand, 0, 0), True


cdef float* purchases(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef Memo* memo = scene.memos[seat]
    cdef bint may_play = seat != core.turn or not core.card_played
    cdef int gifts = core.free_roads if core.free_roads and seat == core.turn else 2 * (
        may_play and scene.ready[seat][native.ROAD_BUILDING] >= 1
    )
    if not memo.has_purchases:
        note_purchases(scene, seat, memo)
    memcpy(out, memo.purchases, sizeof(memo.purchases))
    out += 4 * PURCHASES
    cdef int points = (
        points_in_reach(scene, seat, owner.hand, gifts, 0) if gifts else memo.points_in_reach
    )
    cdef float gain = points
    if may_play and core.largest_army != seat and knights_to_lead(core, seat) == 1:
        gain += 2 * clamped(scene.ready[seat][KNIGHT], 1)
    cdef float margin = owner.points + scene.held[seat][POINT] + gain - core.target
    out = put(out, gain, 2)
    out = put_ramp(out, margin, -2, 1)
    return put_ramp(out, margin, -1, 1)  # a win is there for the taking


cdef float* score(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef float points = owner.points + scene.held[seat][POINT], ahead = points - core.target
    cdef int knights = knights_to_lead(core, seat)
    cdef int buildable = owner.cities_left + min(
        owner.settlements_left + owner.cities_left, scene.outlook.seats[seat].room
    )
    out = put(out, -ahead, 8)
    out = put_ramp(out, ahead, -2, 1)
    out = put_ramp(out, ahead, -3, 1)
    out = put_ramp(out, ahead, -5, 2)
    out = put_ramp(out, ahead, -8, 3)
    out = put_ramp(out, ahead, -11, 3)
    out = put(out, points - core.seats[1 - seat].points - scene.held[1 - seat][POINT], 4)
    # What it must find in awards and cards, even with every building that it has room for.
    out = put_ramp(out, -ahead - buildable, 0, 6)
    out = flag(out, core.longest_road == seat)
    out = flag(out, core.largest_army == seat)
    out = put(out, count(owner.played, KNIGHT), 4)
    out = put_ramp(out, -knights, -4, 3)
    out = put_ramp(out, scene.held[seat][KNIGHT] - knights, -2, 1)
    out = put_ramp(out, scene.held[seat][KNIGHT] - knights, -1, 1)
    out = put_ramp(out, count(owner.played, KNIGHT) + scene.held[seat][KNIGHT] - (
        count(core.seats[1 - seat].played, KNIGHT) + scene.held[1 - seat][KNIGHT]
    ), 0, 4)
    return flag(out, core.friendly_robber and owner.points <= 2)


cdef float* cards(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* other = &scene.core.seats[1 - seat]
    cdef int i, richest = 0
    for i in range(5):
        out = put(out, clamped(scene.held[seat][i], 4), 1 if i > POINT else 2)
    for i in range(RESOURCES):
        richest = max(richest, count(other.hand, i))
    out = put(out, clamped(scene.held[seat][KNIGHT], 1), 1)
    out = put(out, clamped(scene.ready[seat][KNIGHT], 1), 1)
    out = put(out, clamped(scene.ready[seat][native.MONOPOLY], 1) * min(richest, 10), 4)
    out = put(out, clamped(scene.ready[seat][native.ROAD_BUILDING], 1), 1)
    return put(out, clamped(scene.ready[seat][native.YEAR_OF_PLENTY], 1), 1)


cdef void mark_affordable(
    const Scene* scene, int seat, const Lanes* gains, int purchase, Lanes* masks
) noexcept nogil:
    """The totals that touch the seat's hexes and leave it able to make a purchase.

    `gains` is [resource, total].
    """
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef Lanes balances[3]
    cdef Lanes spare
    cdef int i, k
    masks[0] = masks[1] = masks[2] = each(0)
    if not has_room(scene.core, seat, purchase):
        return
    for k in range(3):
        balances[k] = load(scene.outlook.seats[seat].barred + 4 * k)
    for i in range(RESOURCES):
        spare = each(count(owner.hand, i) - count(price(purchase), i))
        for k in range(3):
            balances[k] = add(
                balances[k], after_trading(add(spare, gains[3 * i + k]), count(owner.rates, i))
            )
    for k in range(3):
        masks[k] = above(balances[k], each(-1))


cdef void note_luck(const Scene* scene, int seat, Memo* memo) noexcept nogil:
    cdef const Core* core = scene.core
    cdef int i, k, robbed = core.seats[seat].yields[core.robber]
    cdef int resource = core.layout.resource[core.robber]
    cdef Lanes gains[3 * RESOURCES]
    memcpy(gains, scene.outlook.seats[seat].paid, sizeof(gains))
    for k in range(3):
        if robbed and core.layout.pips[core.robber]:
            gains[3 * resource + k] = sub(gains[3 * resource + k], only(
                each(robbed), equal(load(PLACES), each(core.layout.number[core.robber] - 4 * k - 1))
            ))
        memo.paid[k] = gains[k]
        for i in range(1, RESOURCES):
            memo.paid[k] = add(memo.paid[k], gains[3 * i + k])
    mark_affordable(scene, seat, gains, CITY, memo.affords[0])
    mark_affordable(scene, seat, gains, SETTLEMENT, memo.affords[1])
    memo.has_luck = True


cdef float* luck(const Scene* scene, int seat, float* out) noexcept nogil:
    """The robber, and how the coming rolls differ from plain dice for this seat."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef Memo* memo = scene.memos[seat]
    cdef int k, robbed = core.layout.pips[core.robber] * owner.yields[core.robber]
    cdef int resource = core.layout.resource[core.robber]
    cdef Lanes next_roll = each(0), whole_deck = each(0), city = each(0), settlement = each(0)
    cdef float sums[4]
    if not memo.has_luck:
        note_luck(scene, seat, memo)
    for k in range(3):
        next_roll = add(next_roll, mul(scene.rolls.odds[k], memo.paid[k]))
        whole_deck = add(whole_deck, mul(scene.rolls.pairs[k], memo.paid[k]))
        city = add(city, only(scene.rolls.odds[k], memo.affords[0][k]))
        settlement = add(settlement, only(scene.rolls.odds[k], memo.affords[1][k]))
    store(sums, add_up(each(0), next_roll, whole_deck, city, settlement))
    cdef float soon = sums[0], in_deck = sums[1]
    cdef float usual = total(owner.income) - robbed
    out = put_lanes(out, robbed * one(resource), 8, 30)
    out = put(out, robbed, 8)
    out = put(out, <float>robbed / max(1, count(owner.income, resource)), 1)
    out = put(out, 36 * soon - usual, 12)
    out = put(out, (36 * in_deck / core.dice.left - usual) * (core.dice.left - 12) / 12, 8)
    out = put(out, sums[2], 0.5)
    out = put(out, sums[3], 0.5)
    return put(out, seven_factor(&core.dice, seat) - 1 if core.balanced_dice else 0, 1)


cdef float[5] CARD_WORTH = [0, 0, 1.0 / 2, 1.0 / 3, 1.0 / 4]  # by trade rate


cdef inline Lanes rolls_to_cover(
    const Seat* owner, Tally income, int for_award, int to_site
) noexcept nogil:
    """By purchase, the rolls until the hand covers it. Newton's method, on all four at once."""
    cdef Lanes start[RESOURCES]
    cdef Lanes flow[RESOURCES]
    cdef Lanes worth[RESOURCES]
    cdef Lanes spare, weight, balance, slope, zero = each(0), rolls = zero
    cdef int i
    for i in range(RESOURCES):
        start[i] = sub(each(count(owner.hand, i)), prices(i, for_award, to_site))
        flow[i] = each(count(income, i) * <float>(1.0 / 36))
        worth[i] = each(CARD_WORTH[count(owner.rates, i)])
    for _ in range(2):
        balance, slope = zero, each(0.001)
        for i in range(RESOURCES):
            spare = add(start[i], mul(flow[i], rolls))
            weight = greater(worth[i], only(each(1), above(zero, spare)))
            balance, slope = add(balance, mul(weight, spare)), add(slope, mul(weight, flow[i]))
        rolls = greater(zero, sub(rolls, div(balance, slope)))
    return rolls


cdef float* put_tempo(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef Tally income = owner.income - (
        core.layout.pips[core.robber] * owner.yields[core.robber]
        * one(core.layout.resource[core.robber])
    )
    cdef int aim, for_award = min(max(mine.roads_to_lead, 1), 5)
    cdef Tally costs[PURCHASES]
    cdef bint wanted[PURCHASES]
    cdef float rolls[PURCHASES]
    costs[ROAD] = for_award * native.ROAD_COST
    wanted[ROAD] = mine.roads_to_lead != FAR and owner.roads_left != 0
    costs[SETTLEMENT] = native.SETTLEMENT_COST + mine.plan[0].distance * native.ROAD_COST
    wanted[SETTLEMENT] = owner.settlements_left != 0 and mine.plan[0].cell >= 0
    wanted[CITY], wanted[CARD] = has_room(core, seat, CITY), has_room(core, seat, CARD)
    store(rolls, rolls_to_cover(owner, income, for_award, mine.plan[0].distance))
    for aim in range(PURCHASES):
        out = put(out, <float>(wanted[aim] * 4) / (<float>4 + rolls[aim]), 1)
    out = flag(out, wanted[ROAD] and shortfall(owner.hand, owner.rates, costs[ROAD]) <= 0)
    out = flag(out, wanted[SETTLEMENT] and shortfall(
        owner.hand, owner.rates, costs[SETTLEMENT]
    ) <= 0 and mine.plan[0].lead <= 1)  # it can take a contested site first
    out = flag(out, wanted[CARD] and shortfall(owner.hand, owner.rates, 2 * native.CARD_COST) <= 0)
    return flag(out, wanted[CITY] and shortfall(
        owner.hand, owner.rates, native.CITY_COST + native.CARD_COST
    ) <= 0)


cdef float* tempo(const Scene* scene, int seat, float* out) noexcept nogil:
    """How soon the hand will cover each aim, if income flows evenly and the robber stays put."""
    cdef Memo* memo = scene.memos[seat]
    if not memo.has_tempo:
        put_tempo(scene, seat, memo.tempo)
        memo.has_tempo = True
    memcpy(out, memo.tempo, sizeof(memo.tempo))
    return out + 2 * PURCHASES


cdef inline float delay_for(const Forecast* future, float points) noexcept nogil:
    points = clamped(points, BUILDS)
    cdef int whole = min(<int>points, BUILDS - 1)
    return future.delay[whole] + (points - whole) * (future.delay[whole + 1] - future.delay[whole])


cdef float* race(const Scene* scene, int seat, float* out) noexcept nogil:
    """How far off the win is in time, and what cards could do about it."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Seat* other = &core.seats[1 - seat]
    cdef float needed = core.target - owner.points - scene.held[seat][POINT], with_card = 0
    cdef float knights = count(owner.played, KNIGHT) + scene.held[seat][KNIGHT]
    cdef float rival = count(other.played, KNIGHT) + scene.held[1 - seat][KNIGHT]
    cdef int i, richest = 0, deck = native.deck_size(core), held = total(owner.cards)
    cdef int awards = (core.longest_road == seat) + (core.largest_army == seat)
    cdef bint may_play = seat != core.turn or not core.card_played
    for i in range(3):  # with no award, one and both
        out = put(out, delay_for(&scene.forecasts[seat], needed + 2 * (awards - i)), 2)
    out = put(out, delay_for(&scene.forecasts[seat], needed), 2)
    out = put_ramp(out, knights - rival - deck * scene.unseen[KNIGHT], -4, 4)  # out of reach
    out = put(out, clamped(deck * scene.unseen[POINT], 2) / max(needed, <float>1), 1)
    for i in range(3):
        out = flag(out, seat != scene.viewer and held > i)
    out = put_ramp(out, owner.points + held - core.target if seat != scene.viewer else -9, -3, 3)
    if may_play and scene.ready[seat][native.YEAR_OF_PLENTY] >= 1:
        with_card = points_in_reach(scene, seat, owner.hand, 0, 2)
    if may_play and scene.ready[seat][native.MONOPOLY] >= 1:
        for i in range(RESOURCES):
            if count(other.hand, i) > count(other.hand, richest):
                richest = i
        with_card = max(with_card, points_in_reach(
            scene, seat, owner.hand + (other.hand & 255 * one(richest)), 0, 0
        ))
    out = put(out, with_card, 2)
    return flag(out, with_card > 0 and with_card >= needed)


cdef float* phase(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef int i
    for i in range(native.OVER):
        out = flag(out, core.phase == i)
    out = flag(out, core.turn != seat)
    out = flag(out, next_roller(core) == seat)
    out = flag(out, scene.viewer != seat)
    out = flag(out, core.card_played)
    out = put(out, core.free_roads, 2)
    for i in range(native.SETUP_TURNS):
        out = flag(out, core.turns_done == <unsigned int>i)
    return out


cdef float* table(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef int i, deck = native.deck_size(core)
    for i in range(5):
        out = put(out, scene.unseen[i] * (deck != 0), 1 if i == KNIGHT else <float>0.4)
    out = put(out, deck, 20)
    out = put_ramp(out, -deck, -5, 5)
    out = put_lanes(out, excess(5 * ONE_OF_EACH, core.bank), 5, 5)
    out = put(out, scene.rolls.seven, 0.2)
    out = put(out, nibble(core.dice.deck, 7) * <float>6 / core.dice.left - 1, 1)
    out = put(out, 36 - core.dice.left, 36 - REFILL_BELOW)
    # All four are 0 under ranked rules.
    out = put(out, core.target - 15, 5)
    out = put(out, min(core.discard_limit, 15) - 9, 3)
    out = flag(out, not core.friendly_robber)
    return flag(out, not core.balanced_dice)
