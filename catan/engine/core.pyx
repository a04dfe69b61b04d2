"""The rules of the game. See core.pxd."""

from catan.engine.bits cimport Bits, Tally, at_least, bit, count, covers, lowest, one, total
from catan.engine.dice cimport dice_weights, full_deck, nibble, note_roll
from catan.engine.grid cimport GENERIC, HEXES, ROW, Edges, ends, grid, touching

cdef enum:
    AWARD_POINTS = 2
    SHORTEST_LONGEST_ROAD = 5
    SMALLEST_LARGEST_ARMY = 3
    PROTECTED_POINTS = 2  # the friendly robber spares a seat that shows no more


# Legal moves

cdef inline int* list_corners(Bits corners, int first, int* out) noexcept nogil:
    while corners:
        out[0] = first + grid.corner[lowest(corners)]
        out += 1
        corners &= corners - 1
    return out


cdef inline int* list_roads(Edges edges, int* out) noexcept nogil:
    while edges.slanted:
        out[0] = DO_ROAD + grid.slanted_edge[lowest(edges.slanted)]
        out += 1
        edges.slanted &= edges.slanted - 1
    while edges.upright:
        out[0] = DO_ROAD + grid.upright_edge[lowest(edges.upright)]
        out += 1
        edges.upright &= edges.upright - 1
    return out


cdef inline int* list_if(bint allowed, int action, int* out) noexcept nogil:
    out[0] = action  # written either way, which spares a branch
    return out + (allowed != 0)


cdef inline int* list_card_plays(const Core* core, const Seat* me, int* out) noexcept nogil:
    cdef Tally ready = me.cards - me.new_cards
    cdef int i
    if core.card_played or not ready & ~(255 * one(POINT)):
        return out
    if count(ready, UNKNOWN):
        ready += core.unseen
    out = list_if(count(ready, KNIGHT), DO_KNIGHT, out)
    out = list_if(count(ready, ROAD_BUILDING), DO_ROAD_BUILDING, out)
    if count(ready, MONOPOLY):
        for i in range(DO_MONOPOLY, DO_YEAR_OF_PLENTY):
            out = list_if(True, i, out)
    if count(ready, YEAR_OF_PLENTY):
        for i in range(DO_YEAR_OF_PLENTY, DO_DISCARD):
            out = list_if(covers(core.bank, plenty_cards(i)), i, out)
    return out


cdef inline int* list_purchases(const Core* core, const Seat* me, int* out) noexcept nogil:
    cdef Tally spare = at_least(me.hand, me.rates) & (ONE_OF_EACH << 7)
    cdef int give, take
    out = list_if(covers(me.hand, CARD_COST) and deck_size(core), DO_BUY_CARD, out)
    if covers(me.hand, ROAD_COST):
        out = list_roads(road_sites(core, core.turn), out)
        if covers(me.hand, SETTLEMENT_COST) and me.settlements_left:
            out = list_corners(me.road_ends & open_sites(core), DO_SETTLEMENT, out)
    if covers(me.hand, CITY_COST) and me.cities_left:
        out = list_corners(me.settlements, DO_CITY, out)
    while spare:
        give = lowest(spare) >> 3
        spare &= spare - 1
        for take in range(RESOURCES):
            out = list_if(
                (take != give) & (count(core.bank, take) != 0), trade_action(give, take), out
            )
    return out


cdef inline int* list_robber_moves(const Core* core, int* out) noexcept nogil:
    cdef Bits spared = 0
    cdef int seat, hex
    for seat in range(2):
        if core.friendly_robber and core.seats[seat].points <= PROTECTED_POINTS:
            spared |= buildings(&core.seats[seat])
    for hex in range(HEXES):
        out = list_if(
            (hex != core.robber) & (grid.hex_corners[hex] & spared == 0), DO_ROBBER + hex, out
        )
    return out


cdef int list_actions(const Core* core, int* out) noexcept nogil:
    cdef const Seat* me = &core.seats[core.mover]
    cdef int* end = out
    cdef int resource
    if core.phase == MAIN:
        end = list_if(True, DO_END_TURN, end)
        end = list_purchases(core, me, list_card_plays(core, me, end))
    elif core.phase == PRE_ROLL:
        end = list_card_plays(core, me, list_if(True, DO_ROLL, end))
    elif core.phase == ROBBING:
        end = list_robber_moves(core, end)
    elif core.phase == DISCARDING:
        for resource in range(RESOURCES):
            end = list_if(count(me.hand, resource), DO_DISCARD + resource, end)
    elif core.phase == FREE_ROAD:
        end = list_roads(road_sites(core, core.turn), end)
    elif core.phase == SETUP_SETTLEMENT:
        end = list_corners(open_sites(core), DO_SETTLEMENT, end)
    elif core.phase == SETUP_ROAD:
        end = list_roads(touching(me.settlements & ~me.road_ends, free_edges(core)), end)
    return <int>(end - out)


# Longest road

cdef int extend(Edges roads, Bits barred, Bits at, Bits far_end) noexcept nogil:
    """The most unused roads that lead on from `at`, and after that from `far_end` if given."""
    cdef int best = extend(roads, barred, far_end, 0) if far_end else 0
    cdef Edges ways = touching(at & ~barred, roads)
    cdef Bits way
    while ways.slanted:
        way = ways.slanted & -ways.slanted
        ways.slanted ^= way
        best = max(best, 1 + extend(
            Edges(roads.slanted ^ way, roads.upright), barred, (way | way << 1) ^ at, far_end
        ))
    way = ways.upright  # a corner has at most one
    if way:
        best = max(best, 1 + extend(
            Edges(roads.slanted, roads.upright ^ way), barred, (way | way << ROW) ^ at, far_end
        ))
    return best


cdef int road_through(const Core* core, int seat, Edges edge) noexcept nogil:
    cdef Bits both = ends(edge), first = both & -both
    return 1 + extend(
        without(core.seats[seat].roads, edge), buildings(&core.seats[1 - seat]), first, both ^ first
    )


cdef int longest_road(const Core* core, int seat) noexcept nogil:
    cdef Edges roads = core.seats[seat].roads
    cdef int best = 1 if roads.upright else 0  # any longer road has a slanted piece
    while roads.slanted:
        best = max(best, road_through(core, seat, Edges(roads.slanted & -roads.slanted, 0)))
        roads.slanted &= roads.slanted - 1
    return best


cdef inline void hand_over(Core* core, int8_t* holder, int seat) noexcept nogil:
    if holder[0] != NOBODY:
        core.seats[holder[0]].points -= AWARD_POINTS
    if seat != NOBODY:
        core.seats[seat].points += AWARD_POINTS
    holder[0] = seat


cdef inline void claim_longest_road(Core* core) noexcept nogil:
    cdef int length = core.seats[core.turn].road_length
    if length >= SHORTEST_LONGEST_ROAD and length > core.seats[1 - core.turn].road_length:
        hand_over(core, &core.longest_road, core.turn)


cdef void cut_road(Core* core, int victim) noexcept nogil:
    core.seats[victim].road_length = longest_road(core, victim)
    if core.longest_road == victim and core.seats[victim].road_length < SHORTEST_LONGEST_ROAD:
        hand_over(core, &core.longest_road, NOBODY)
    claim_longest_road(core)


# Pieces

cdef inline void add_yield(Core* core, Seat* owner, int cell) noexcept nogil:
    cdef int i
    owner.points += 1
    owner.income += core.layout.income[cell]
    for i in range(3):
        if grid.hexes[cell][i] >= 0:
            owner.yields[grid.hexes[cell][i]] += 1


cdef void put_settlement(Core* core, int seat, int cell) noexcept nogil:
    cdef Seat* owner = &core.seats[seat]
    cdef int resource, rate
    owner.settlements |= bit(cell)
    owner.settlements_left -= 1
    add_yield(core, owner, cell)
    if core.layout.any_port & bit(cell):
        rate = 3 if core.layout.ports[GENERIC] & buildings(owner) else 4
        owner.rates = 0
        for resource in range(RESOURCES):
            owner.rates += one(resource) * (
                2 if core.layout.ports[resource] & buildings(owner) else rate
            )


cdef void put_city(Core* core, int seat, int cell) noexcept nogil:
    cdef Seat* owner = &core.seats[seat]
    owner.settlements &= ~bit(cell)
    owner.cities |= bit(cell)
    owner.settlements_left += 1
    owner.cities_left -= 1
    add_yield(core, owner, cell)


cdef void put_road(Core* core, int seat, int edge) noexcept nogil:
    cdef Seat* owner = &core.seats[seat]
    owner.roads = joined(owner.roads, grid.edge[edge])
    owner.road_ends |= ends(grid.edge[edge])
    owner.roads_left -= 1
    owner.road_length = max(owner.road_length, road_through(core, seat, grid.edge[edge]))


# Decisions

cdef inline void pay(Core* core, Seat* seat, Tally cards) noexcept nogil:
    seat.hand -= cards
    core.bank += cards


cdef inline void receive(Core* core, Seat* seat, Tally cards) noexcept nogil:
    seat.hand += cards
    core.bank -= cards


cdef void check_win(Core* core) noexcept nogil:
    if all_points(&core.seats[core.turn]) >= core.target:
        core.phase = OVER
        core.mover = core.turn
        core.free_roads = core.seats[0].owed = core.seats[1].owed = 0


cdef inline void resume_turn(Core* core) noexcept nogil:
    core.phase = MAIN if core.rolled else PRE_ROLL


cdef inline void next_free_road(Core* core) noexcept nogil:
    cdef Edges sites = road_sites(core, core.turn)
    if core.free_roads and sites.slanted | sites.upright:
        core.phase = FREE_ROAD
    else:
        core.free_roads = 0
        resume_turn(core)


cdef inline void next_discard(Core* core) noexcept nogil:
    if not core.seats[core.mover].owed:
        core.mover = 1 - core.mover
    if core.seats[core.mover].owed:
        core.phase = DISCARDING
    else:
        core.mover = core.turn
        core.phase = ROBBING


cdef inline void build_road(Core* core, Seat* me, int edge) noexcept nogil:
    put_road(core, core.turn, edge)
    claim_longest_road(core)
    if core.phase == MAIN:
        pay(core, me, ROAD_COST)
    elif core.phase == FREE_ROAD:
        core.free_roads -= 1
        next_free_road(core)
    else:
        core.turns_done += 1
        core.turn = core.mover = core.turns_done < 3  # A, B, B, A, and then A rolls
        core.phase = SETUP_SETTLEMENT if core.turns_done < SETUP_TURNS else PRE_ROLL


cdef inline void build_settlement(Core* core, Seat* me, int cell) noexcept nogil:
    cdef int i, hex
    put_settlement(core, core.turn, cell)
    if core.phase == MAIN:
        pay(core, me, SETTLEMENT_COST)
    else:
        core.phase = SETUP_ROAD
        for i in range(3 if core.turns_done >= 2 else 0):
            hex = grid.hexes[cell][i]
            if hex >= 0 and core.layout.pips[hex] and count(core.bank, core.layout.resource[hex]):
                receive(core, me, one(core.layout.resource[hex]))
    if core.seats[1 - core.turn].road_ends & bit(cell):
        cut_road(core, 1 - core.turn)


cdef inline void use_card(Core* core, Seat* me, int card) noexcept nogil:
    if count(me.cards - me.new_cards, card):
        me.cards -= one(card)
    else:
        me.cards -= one(UNKNOWN)
        core.unseen -= one(card)
    me.played += one(card)
    core.card_played = True


cdef inline void play_card(Core* core, Seat* me, Seat* other, int action) noexcept nogil:
    cdef Tally taken
    if action == DO_KNIGHT:
        use_card(core, me, KNIGHT)
        if count(me.played, KNIGHT) > max(count(other.played, KNIGHT), SMALLEST_LARGEST_ARMY - 1):
            hand_over(core, &core.largest_army, core.turn)
        core.phase = ROBBING
    elif action == DO_ROAD_BUILDING:
        use_card(core, me, ROAD_BUILDING)
        core.free_roads = 2
        next_free_road(core)
    elif action < DO_YEAR_OF_PLENTY:
        use_card(core, me, MONOPOLY)
        taken = other.hand & (255 * one(action - DO_MONOPOLY))
        other.hand -= taken
        me.hand += taken
    else:
        use_card(core, me, YEAR_OF_PLENTY)
        receive(core, me, plenty_cards(action))


cdef void apply_action(Core* core, int action) noexcept nogil:
    cdef Seat* me = &core.seats[core.mover]
    cdef Seat* other = &core.seats[1 - core.mover]
    if action == DO_ROLL:
        core.phase = ROLLING
        return
    if action == DO_END_TURN:
        me.new_cards = 0
        core.turn = core.mover = 1 - core.turn
        core.turns_done += 1
        core.rolled = core.card_played = False
        core.phase = PRE_ROLL
    elif action >= DO_ROAD:
        build_road(core, me, action - DO_ROAD)
    elif action >= DO_CITY:
        pay(core, me, CITY_COST)
        put_city(core, core.turn, grid.cell[action - DO_CITY])
    elif action >= DO_SETTLEMENT:
        build_settlement(core, me, grid.cell[action - DO_SETTLEMENT])
    elif action >= DO_ROBBER:
        core.robber = action - DO_ROBBER
        if other.yields[core.robber] and other.hand:
            core.phase = STEALING
        else:
            resume_turn(core)
    elif action >= DO_TRADE:
        pay(core, me, me.rates & (255 * one(trade_give(action))))
        receive(core, me, one(trade_take(action)))
    elif action >= DO_DISCARD:
        pay(core, me, one(action - DO_DISCARD))
        me.owed -= 1
        next_discard(core)
    elif action == DO_BUY_CARD:
        pay(core, me, CARD_COST)
        core.phase = DRAWING
    else:
        play_card(core, me, other, action)
    check_win(core)


# Chance

cdef int dice_odds(const Core* core, int seat, int* outcomes, float* odds) noexcept nogil:
    cdef float weights[13]
    cdef float scale
    cdef int number, listed = 0
    if not core.balanced_dice:
        for number in range(2, 13):
            outcomes[number - 2] = number
            odds[number - 2] = nibble(full_deck(), number) / <float>36
        return 11
    scale = 1 / dice_weights(&core.dice, seat, weights)
    for number in range(2, 13):
        outcomes[listed] = number
        odds[listed] = weights[number] * scale
        listed += weights[number] > 0
    return listed


cdef int list_outcomes(const Core* core, int* outcomes, float* odds) noexcept nogil:
    if core.phase == ROLLING:
        return dice_odds(core, core.turn, outcomes, odds)
    cdef Tally pile = core.unseen if core.phase == DRAWING else core.seats[1 - core.turn].hand
    cdef float scale = <float>1 / total(pile)
    cdef int kind, listed = 0
    for kind in range(5):
        outcomes[listed] = kind
        odds[listed] = count(pile, kind) * scale
        listed += count(pile, kind) > 0
    return listed


cdef inline void produce(Core* core, int number) noexcept nogil:
    cdef Tally first = 0, second = 0, lane
    cdef int i, hex
    for i in range(2):
        hex = core.layout.rolled[number][i]
        if hex >= 0 and hex != core.robber:
            first += core.seats[0].yields[hex] * one(core.layout.resource[hex])
            second += core.seats[1].yields[hex] * one(core.layout.resource[hex])
    if not covers(core.bank, first + second):
        # A seat that alone is owed a scarce resource gets what is left; two seats get none.
        for i in range(RESOURCES):
            lane = 255 * one(i)
            if (first + second) & lane > core.bank & lane:
                first, second = (
                    first & ~lane | (0 if second & lane else core.bank & lane),
                    second & ~lane | (0 if first & lane else core.bank & lane),
                )
    receive(core, &core.seats[0], first)
    receive(core, &core.seats[1], second)


cdef void apply_outcome(Core* core, int outcome) noexcept nogil:
    cdef Seat* me = &core.seats[core.turn]
    cdef int seat, held
    if core.phase == ROLLING:
        core.rolled = True
        if core.balanced_dice:
            note_roll(&core.dice, core.turn, outcome)
        if outcome == 7:
            for seat in range(2):
                held = total(core.seats[seat].hand)
                core.seats[seat].owed = held // 2 if held > core.discard_limit else 0
            next_discard(core)
        else:
            produce(core, outcome)
            core.phase = MAIN
    elif core.phase == STEALING:
        core.seats[1 - core.turn].hand -= one(outcome)
        me.hand += one(outcome)
        resume_turn(core)
    else:
        me.cards += one(outcome)
        me.new_cards += one(outcome)
        if outcome != UNKNOWN:
            core.unseen -= one(outcome)
        core.phase = MAIN
        check_win(core)


cdef void hide_cards(Core* core, int seat) noexcept nogil:
    cdef Seat* owner = &core.seats[seat]
    core.unseen += owner.cards & (255 * ONE_OF_EACH)
    owner.cards = total(owner.cards) * one(UNKNOWN)
    owner.new_cards = total(owner.new_cards) * one(UNKNOWN)
