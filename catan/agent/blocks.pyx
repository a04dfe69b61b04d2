"""What the net is shown of a position. See blocks.pxd."""

from catan.agent.outlook cimport FAR, HORIZON, PLANNED, Prospects, Site
from catan.agent.shopping cimport (
    CITY, PURCHASES, ROAD, SETTLEMENT, has_room, lots, price, shortfall
)
from catan.agent.writing cimport flag, put, put_lanes, put_ramp
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, excess, lowest, one, popcount, total
from catan.engine.core cimport KNIGHT, ONE_OF_EACH, POINT, RESOURCES, UNKNOWN, Seat
from catan.engine.dice cimport REFILL_BELOW, dice_weights, full_deck, nibble, seven_factor


cdef inline int next_roller(const Core* core) noexcept nogil:
    return 0 if core.phase <= native.SETUP_ROAD else core.turn ^ core.rolled


cdef inline bint between_turns(const Core* core) noexcept nogil:
    return (core.phase == native.PRE_ROLL or core.phase == native.ROLLING) and not core.card_played


cdef void set_scene(
    Scene* scene, const Core* core, const Outlook* outlook, int viewer
) noexcept nogil:
    cdef const Seat* owner = &core.seats[viewer]
    cdef const Seat* other = &core.seats[1 - viewer]
    cdef Tally unseen = native.FULL_DECK - owner.played - other.played - (
        owner.cards & 255 * ONE_OF_EACH
    )
    cdef Tally old = owner.cards - owner.new_cards
    cdef float share, scale = <float>1 / max(total(unseen), 1)
    cdef int i
    scene.core, scene.outlook, scene.viewer = core, outlook, viewer
    # A seat stays the subject until the next roll, so that ending its turn is compared with its
    # other moves in the same terms, and the net's errors on them mostly cancel.
    scene.side = core.mover ^ between_turns(core)
    for i in range(5):
        share = scene.unseen[i] = count(unseen, i) * scale
        scene.held[viewer][i] = count(owner.cards, i) + count(owner.cards, UNKNOWN) * share
        scene.ready[viewer][i] = count(old, i) + count(old, UNKNOWN) * share
        scene.held[1 - viewer][i] = total(other.cards) * share
        scene.ready[1 - viewer][i] = total(other.cards - other.new_cards) * share
    scene.held[1 - viewer][POINT] = min(  # it has not won yet
        scene.held[1 - viewer][POINT], <float>0.7 * max(0, core.target - 1 - other.points)
    )
    if core.balanced_dice:
        scale = 1 / dice_weights(&core.dice, next_roller(core), scene.odds)
        for i in range(2, 13):
            scene.odds[i] *= scale
    else:
        for i in range(2, 13):
            scene.odds[i] = nibble(full_deck(), i) / <float>36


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
    out = put(out, min(size // 2, 12) * (spare < 0) * scene.odds[7], 1)  # a 7's expected toll
    return put(out, min(owner.owed, 10), 4)


cdef int points_in_reach(const Scene* scene, int seat, Tally cards, int gifts) noexcept nogil:
    """The most points that `seat` could build with these cards and `gifts` free roads."""
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef int cities = 0, settlements, roads, best = 0
    cdef int for_award = FAR if scene.core.longest_road == seat else max(mine.roads_to_lead, 1)
    cdef int upgrades = min(<int>owner.cities_left, 5 - owner.settlements_left, 2)
    cdef Tally cost
    if total(cards) < 4 and for_award > gifts + 1:  # too few for any building, or two roads
        return 0
    while cities <= upgrades:
        roads = -gifts
        for settlements in range(min(owner.settlements_left + cities, 2) + 1):
            if settlements:
                if mine.plan[settlements - 1].cell < 0:
                    break
                roads += mine.plan[settlements - 1].distance
            cost = cities * native.CITY_COST + settlements * native.SETTLEMENT_COST
            if shortfall(cards, owner.rates, cost + max(roads, 0) * native.ROAD_COST) > 0:
                if not settlements:
                    return best
                break
            best = max(best, cities + settlements)
            if for_award < FAR and shortfall(
                cards, owner.rates, cost + max(roads, for_award - gifts, 0) * native.ROAD_COST
            ) <= 0:
                best = max(best, cities + settlements + 2)
        cities += 1
    return best


cdef inline int knights_to_lead(const Core* core, int seat) noexcept nogil:
    return max(
        0, max(3, count(core.seats[1 - seat].played, KNIGHT) + 1)
        - count(core.seats[seat].played, KNIGHT)
    )


cdef float* purchases(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef int purchase, short, points
    cdef bint room, may_play = seat != core.turn or not core.card_played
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
    points = points_in_reach(
        scene, seat, owner.hand,
        core.free_roads if core.free_roads and seat == core.turn
        else 2 * (may_play and scene.ready[seat][native.ROAD_BUILDING] >= 1),
    )
    cdef float gain = points
    if may_play and core.largest_army != seat and knights_to_lead(core, seat) == 1:
        gain += 2 * min(scene.ready[seat][KNIGHT], <float>1)
    cdef float margin = owner.points + scene.held[seat][POINT] + gain - core.target
    out = put(out, gain, 2)
    out = put_ramp(out, margin, -2, 1)
    return put_ramp(out, margin, -1, 1)  # a win is there for the taking


cdef float* economy(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef float traded = 0
    cdef int i
    out = put_lanes(out, owner.income, 10, 60)
    out = put_lanes(out, excess(4 * ONE_OF_EACH, owner.income), 4, 4)  # what it lacks
    out = flag(out, not owner.rates & 4 * ONE_OF_EACH)  # a 3:1 port
    for i in range(RESOURCES):
        out = put(out, (count(owner.rates, i) == 2) * (4 + count(owner.income, i)), 12)
        traded += <float>count(owner.income, i) / count(owner.rates, i)
    out = put(out, traded, 12)
    out = put(out, total(owner.income), 36)
    out = put(out, total(owner.income) - total(scene.core.seats[1 - seat].income), 16)
    out = put(out, popcount(mine.totals), 8)
    for i in range(PURCHASES):
        out = put(out, mine.pace[i], 4 if i == SETTLEMENT or i == CITY else 7)
    out = put(out, mine.exposure[0], 12)
    return put(out, mine.exposure[1], 12)


cdef float* sites(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef const Site* site
    cdef Tally planned = 0, upgraded = 0
    cdef bint there
    cdef int i
    for i in range(HORIZON):
        out = put(out, min(mine.sites[i], 4), 3)
        out = put(out, mine.best[i], 10)
    for i in range(PLANNED):
        site = &mine.plan[i]
        there = site.cell >= 0
        out = put(out, site.quality, 10)
        out = put(out, there * (HORIZON - site.distance), 4)
        out = put(out, site.quality * (site.lead < 0), 10)
        out = put(out, site.quality * (site.lead == 0), 10)
        out = put(out, site.quality * (site.lead == 1), 10)
        if there:
            planned += scene.core.layout.income[site.cell] * (2 if i == 0 and site.lead >= 0 else 1)
    out = put_lanes(out, planned, 8, 30)
    out = put(out, mine.port_gain, 4)
    out = put(out, min(mine.room, 7), 4)
    for i in range(2):
        there = mine.upgrades[i] >= 0 and owner.cities_left > i
        out = put(out, scene.core.layout.worth[mine.upgrades[i]] if there else 0, 10)
        if there:
            upgraded += scene.core.layout.income[mine.upgrades[i]]
    out = put_lanes(out, upgraded, 8, 30)
    out = put(out, 5 - owner.settlements_left, 4)
    out = put(out, 4 - owner.cities_left, 3)
    out = flag(out, not owner.settlements_left)
    return flag(out, not owner.cities_left)


cdef float* roads(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef const Prospects* theirs = &scene.outlook.seats[1 - seat]
    cdef int i, lead = owner.road_length - scene.core.seats[1 - seat].road_length
    cdef int final_lead = mine.road_reach[HORIZON - 1] - theirs.road_reach[HORIZON - 1]
    out = put(out, owner.road_length, 8)
    out = put(out, 15 - owner.roads_left, 10)
    out = put_ramp(out, -owner.roads_left, -4, 4)
    out = put_ramp(out, lead, 0, 1)
    out = put_ramp(out, lead, 1, 4)
    for i in range(HORIZON):
        out = put(out, mine.road_reach[i] - owner.road_length, 3 + 2 * i)
        out = flag(out, 0 < mine.roads_to_lead <= i + 1)
    out = flag(out, mine.roads_to_lead == FAR)
    out = put_ramp(out, final_lead, -1, 1)
    return put_ramp(out, final_lead, 0, 4)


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
        out = put(out, min(scene.held[seat][i], <float>4), 1 if i > POINT else 2)
    for i in range(RESOURCES):
        richest = max(richest, count(other.hand, i))
    out = put(out, min(scene.held[seat][KNIGHT], <float>1), 1)
    out = put(out, min(scene.ready[seat][KNIGHT], <float>1), 1)
    out = put(out, min(scene.ready[seat][native.MONOPOLY], <float>1) * min(richest, 10), 4)
    out = put(out, min(scene.ready[seat][native.ROAD_BUILDING], <float>1), 1)
    return put(out, min(scene.ready[seat][native.YEAR_OF_PLENTY], <float>1), 1)


cdef inline float odds_of_affording(
    const Scene* scene, int seat, const Tally* gains, int purchase
) noexcept nogil:
    """The odds of a roll that touches the seat's hexes and leaves it able to make a purchase."""
    cdef const Seat* owner = &scene.core.seats[seat]
    cdef int i, totals = scene.outlook.seats[seat].totals
    cdef Tally cost = price(purchase)
    cdef float odds = 0
    if not has_room(scene.core, seat, purchase):
        return 0
    if shortfall(owner.hand, owner.rates, cost) > scene.outlook.seats[seat].best_payout:
        return 0
    while totals:
        i = lowest(totals)
        totals &= totals - 1
        odds += scene.odds[i] * (shortfall(owner.hand + gains[i], owner.rates, cost) <= 0)
    return odds


cdef float* luck(const Scene* scene, int seat, float* out) noexcept nogil:
    """The robber, and how the coming rolls differ from plain dice for this seat."""
    cdef const Core* core = scene.core
    cdef const Seat* owner = &core.seats[seat]
    cdef const Prospects* mine = &scene.outlook.seats[seat]
    cdef int i, paid, robbed = core.layout.pips[core.robber] * owner.yields[core.robber]
    cdef int resource = core.layout.resource[core.robber], in_deck = 0
    cdef float soon = 0
    cdef Tally gains[13]
    for i in range(2, 13):
        gains[i] = mine.payouts[i]
    if robbed:
        gains[core.layout.number[core.robber]] -= owner.yields[core.robber] * one(resource)
    for i in range(2, 13):
        paid = total(gains[i])
        soon += scene.odds[i] * paid
        in_deck += nibble(core.dice.deck, i) * paid
    cdef float usual = total(owner.income) - robbed
    out = put_lanes(out, robbed * one(resource), 8, 30)
    out = put(out, robbed, 8)
    out = put(out, <float>robbed / max(1, count(owner.income, resource)), 1)
    out = put(out, 36 * soon - usual, 12)
    out = put(out, (36 * <float>in_deck / core.dice.left - usual) * (core.dice.left - 12) / 12, 8)
    out = put(out, odds_of_affording(scene, seat, gains, CITY), 0.5)
    out = put(out, odds_of_affording(scene, seat, gains, SETTLEMENT), 0.5)
    return put(out, seven_factor(&core.dice, seat) - 1 if core.balanced_dice else 0, 1)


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
        out = flag(out, core.turns_done == i)
    return out


cdef float* table(const Scene* scene, int seat, float* out) noexcept nogil:
    cdef const Core* core = scene.core
    cdef int i, deck = native.deck_size(core)
    for i in range(5):
        out = put(out, scene.unseen[i] * (deck != 0), 1 if i == KNIGHT else <float>0.4)
    out = put(out, deck, 20)
    out = put_ramp(out, -deck, -5, 5)
    out = put_lanes(out, excess(5 * ONE_OF_EACH, core.bank), 5, 5)
    out = put(out, scene.odds[7], 0.2)
    out = put(out, nibble(core.dice.deck, 7) * <float>6 / core.dice.left - 1, 1)
    out = put(out, 36 - core.dice.left, 36 - REFILL_BELOW)
    # All four are 0 under ranked rules.
    out = put(out, core.target - 15, 5)
    out = put(out, min(core.discard_limit, 15) - 9, 3)
    out = flag(out, not core.friendly_robber)
    return flag(out, not core.balanced_dice)


cdef Block block(int index) noexcept nogil:
    cdef Block[BLOCKS] blocks = [
        Block(b"economy", economy, True, True),
        Block(b"sites", sites, True, True),
        Block(b"roads", roads, True, True),
        Block(b"hand", hand, True, False),
        Block(b"purchases", purchases, True, False),
        Block(b"score", score, True, False),
        Block(b"cards", cards, True, False),
        Block(b"luck", luck, True, False),
        Block(b"phase", phase, False, False),
        Block(b"table", table, False, False),
    ]
    return blocks[index]
