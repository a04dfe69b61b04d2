"""The rules of the game. See core.pxd."""

from libc.string cimport memset

from catan.engine.awards cimport AWARD_POINTS, SHORTEST_LONGEST_ROAD, SMALLEST_LARGEST_ARMY
from catan.engine.bits cimport Bits, Tally, at_least, bit, count, covers, excess, lowest, one, total
from catan.engine.dice cimport dice_weights, full_deck, nibble, note_roll
from catan.engine.grid cimport GENERIC, HEXES, ROW, Edges, ends, grid, joined, touching

cdef enum:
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


cdef inline bint is_protected(const Core* core, int seat) noexcept nogil:
    return core.friendly_robber and core.seats[seat].points <= PROTECTED_POINTS


cdef inline int* list_robber_moves(const Core* core, int* out) noexcept nogil:
    cdef const int* first = out
    cdef Bits spared = 0
    cdef int seat, hex
    for seat in range(core.num_seats):
        if is_protected(core, seat):
            spared |= buildings(&core.seats[seat])
    for hex in range(HEXES):
        out = list_if(
            (hex != core.robber) & (grid.hex_corners[hex] & spared == 0), DO_ROBBER + hex, out
        )
    # More than two seats can bar every hex. By the rule book it then goes to the desert, or stays.
    for hex in range(HEXES if out == first else 0):
        out = list_if(not core.layout.pips[hex], DO_ROBBER + hex, out)
    return out


cdef int victims(const Core* core) noexcept nogil:
    cdef int seat, found = 0
    for seat in range(core.num_seats):
        if core.seats[seat].yields[core.robber] and core.seats[seat].hand:
            found |= (not is_protected(core, seat)) << seat
    return found & ~(1 << core.turn)


cdef int* list_dealings(const Core* core, int* out) noexcept nogil:
    """The moves that only more than two seats have."""
    cdef Tally hand = core.seats[core.mover].hand
    cdef int seat
    if core.phase == ANSWERING:
        out = list_if(True, DO_DECLINE, out)
        return list_if(covers(hand, core.talk.takes[core.turn]), DO_ACCEPT, out)
    out = list_if(core.phase == PICKING_PARTNER, DO_WITHDRAW, out)
    for seat in range(core.num_seats):
        if core.phase == PICKING_VICTIM:
            out = list_if(victims(core) >> seat & 1, DO_VICTIM + seat, out)
        elif seat != core.turn and core.talk.gives[seat]:
            out = list_if(covers(hand, core.talk.takes[seat]), DO_PARTNER + seat, out)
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
    elif core.phase > OVER:
        end = list_dealings(core, end)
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
        without(core.seats[seat].roads, edge), rival_buildings(core, seat), first, both ^ first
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


cdef inline void claim_longest_road(Core* core, int seat) noexcept nogil:
    cdef int other, length = core.seats[seat].road_length
    if length < SHORTEST_LONGEST_ROAD:
        return
    for other in range(core.num_seats):
        if other != seat and core.seats[other].road_length >= length:
            return
    hand_over(core, &core.longest_road, seat)


cdef void cut_road(Core* core, int victim) noexcept nogil:
    """A holder that falls behind loses the award, which goes to whoever then leads alone."""
    cdef int seat, least = SHORTEST_LONGEST_ROAD
    core.seats[victim].road_length = longest_road(core, victim)
    for seat in range(core.num_seats):
        least = max(least, core.seats[seat].road_length)
    if core.longest_road == victim and core.seats[victim].road_length < least:
        hand_over(core, &core.longest_road, NOBODY)
    for seat in range(core.num_seats):
        claim_longest_road(core, seat)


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
    core.built |= bit(cell)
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
    core.paved = joined(core.paved, grid.edge[edge])
    owner.road_ends |= ends(grid.edge[edge])
    owner.roads_left -= 1
    owner.road_length = max(owner.road_length, road_through(core, seat, grid.edge[edge]))


# Trades between seats

cdef Tally bundles[BUNDLES]


cdef void list_bundles() noexcept:
    cdef int first, second, third, listed = 0
    for first in range(RESOURCES):
        for second in range(-1, first + 1):  # -1 is no card
            for third in range(-1, second + 1):
                bundles[listed] = one(first) + (
                    (one(second) if second >= 0 else 0) + (one(third) if third >= 0 else 0)
                )
                listed += 1


list_bundles()


cdef Tally bundle(int number) noexcept nogil:
    return bundles[number]


cdef int offer_action(Tally give, Tally take) noexcept nogil:
    cdef int i, given = -1, taken = -1
    for i in range(BUNDLES):
        given = i if bundles[i] == give else given
        taken = i if bundles[i] == take else taken
    return -1 if min(given, taken) < 0 else DO_OFFER + BUNDLES * given + taken


cdef bint may_offer(const Core* core, int seat, Tally give, Tally take) noexcept nogil:
    return (
        core.num_seats > 2 and (core.phase == MAIN if seat == core.turn else is_talking(core))
        and give != 0 and take != 0 and covers(core.seats[seat].hand, give)
        and not at_least(give, ONE_OF_EACH) & at_least(take, ONE_OF_EACH) & ONE_OF_EACH << 7
    )


cdef void next_answer(Core* core) noexcept nogil:
    cdef int seat = seat_after(core, core.turn)
    while seat != core.turn and (core.talk.gives[seat] or core.talk.declined >> seat & 1):
        seat = seat_after(core, seat)
    core.mover = seat
    core.phase = PICKING_PARTNER if seat == core.turn else ANSWERING


cdef void make_offer(Core* core, Tally give, Tally take) noexcept nogil:
    core.talk.gives[core.mover], core.talk.takes[core.mover] = give, take
    core.talk.declined &= ~(1 << core.mover)
    next_answer(core)


cdef void deal_with(Core* core, int action) noexcept nogil:
    cdef Talk* talk = &core.talk
    cdef int partner = action - DO_PARTNER
    if action >= DO_OFFER:
        make_offer(core, offered(action), asked(action))
    elif action >= DO_WITHDRAW:
        if action != DO_WITHDRAW:
            core.seats[core.turn].hand += talk.gives[partner] - talk.takes[partner]
            core.seats[partner].hand += talk.takes[partner] - talk.gives[partner]
        memset(talk, 0, sizeof(Talk))
        core.phase, core.mover = MAIN, core.turn
    elif action == DO_ACCEPT:
        make_offer(core, talk.takes[core.turn], talk.gives[core.turn])
    elif action == DO_DECLINE:
        talk.gives[core.mover] = talk.takes[core.mover] = 0
        talk.declined |= 1 << core.mover
        next_answer(core)
    else:
        core.phase, core.victim = STEALING, action - DO_VICTIM


# Decisions

cdef inline void pay(Core* core, Seat* seat, Tally cards) noexcept nogil:
    seat.hand -= cards
    core.bank += cards


cdef inline void receive(Core* core, Seat* seat, Tally cards) noexcept nogil:
    seat.hand += cards
    core.bank -= cards


cdef void check_win(Core* core) noexcept nogil:
    cdef int seat
    if all_points(&core.seats[core.turn]) >= core.target:
        core.phase = OVER
        core.mover = core.turn
        core.free_roads = 0
        for seat in range(core.num_seats):
            core.seats[seat].owed = 0
        if core.num_seats > 2:
            memset(&core.talk, 0, sizeof(Talk))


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
    for _ in range(core.num_seats):
        if core.seats[core.mover].owed:
            core.phase = DISCARDING
            return
        core.mover = seat_after(core, core.mover)
    core.mover = core.turn
    core.phase = ROBBING


cdef inline void move_robber(Core* core, int hex) noexcept nogil:
    core.robber = hex
    cdef int found = victims(core)
    if not found:
        resume_turn(core)
    elif found & (found - 1):
        core.phase = PICKING_VICTIM
    else:
        core.phase, core.victim = STEALING, lowest(found)


cdef inline void build_road(Core* core, Seat* me, int edge) noexcept nogil:
    cdef int left
    put_road(core, core.turn, edge)
    claim_longest_road(core, core.turn)
    if core.phase == MAIN:
        pay(core, me, ROAD_COST)
    elif core.phase == FREE_ROAD:
        core.free_roads -= 1
        next_free_road(core)
    else:
        core.turns_done += 1
        left = 2 * core.num_seats - <int>core.turns_done  # there and back, and then seat 0 rolls
        core.turn = core.mover = max(0, min(<int>core.turns_done, left - 1))
        core.phase = SETUP_SETTLEMENT if left else PRE_ROLL


cdef inline void build_settlement(Core* core, Seat* me, int cell) noexcept nogil:
    cdef int i, hex, seat
    put_settlement(core, core.turn, cell)
    if core.phase == MAIN:
        pay(core, me, SETTLEMENT_COST)
    else:
        core.phase = SETUP_ROAD
        for i in range(3 if core.turns_done >= core.num_seats else 0):
            hex = grid.hexes[cell][i]
            if hex >= 0 and core.layout.pips[hex] and count(core.bank, core.layout.resource[hex]):
                receive(core, me, one(core.layout.resource[hex]))
    for seat in range(core.num_seats):
        if seat != core.turn and core.seats[seat].road_ends & bit(cell):
            cut_road(core, seat)


cdef inline void use_card(Core* core, Seat* me, int card) noexcept nogil:
    if count(me.cards - me.new_cards, card):
        me.cards -= one(card)
    else:
        me.cards -= one(UNKNOWN)
        core.unseen -= one(card)
    me.played += one(card)
    # Nobody sees which card it was, so it is taken to be the youngest.
    me.idle -= excess(me.idle, total(me.cards - me.new_cards) * 0x0101010101010101ULL)
    core.card_played = True


cdef inline void play_card(Core* core, Seat* me, int action) noexcept nogil:
    cdef Tally taken = 0
    cdef int seat, to_beat = SMALLEST_LARGEST_ARMY - 1
    if action == DO_KNIGHT:
        for seat in range(core.num_seats):
            to_beat = max(to_beat, count(core.seats[seat].played, KNIGHT))
        use_card(core, me, KNIGHT)
        if count(me.played, KNIGHT) > to_beat:
            hand_over(core, &core.largest_army, core.turn)
        core.phase = ROBBING
    elif action == DO_ROAD_BUILDING:
        use_card(core, me, ROAD_BUILDING)
        core.free_roads = 2
        next_free_road(core)
    elif action < DO_YEAR_OF_PLENTY:
        use_card(core, me, MONOPOLY)
        for seat in range(core.num_seats):
            taken += core.seats[seat].hand & lane(action - DO_MONOPOLY)
            core.seats[seat].hand &= ~lane(action - DO_MONOPOLY)
        me.hand += taken
    else:
        use_card(core, me, YEAR_OF_PLENTY)
        receive(core, me, plenty_cards(action))


cdef void apply_action(Core* core, int action) noexcept nogil:
    cdef Seat* me = &core.seats[core.mover]
    if action == DO_ROLL:
        core.phase = ROLLING
        return
    if action == DO_END_TURN:
        if not core.card_played:
            me.idle = me.idle << 8 | <Tally>total(me.cards - me.new_cards)
        me.new_cards = 0
        core.turn = core.mover = seat_after(core, core.turn)
        core.turns_done += 1
        core.rolled = core.card_played = False
        core.phase = PRE_ROLL
    elif action >= DO_ROAD:
        if action < ACTIONS:
            build_road(core, me, action - DO_ROAD)
        else:
            deal_with(core, action)
    elif action >= DO_CITY:
        pay(core, me, CITY_COST)
        put_city(core, core.turn, grid.cell[action - DO_CITY])
    elif action >= DO_SETTLEMENT:
        build_settlement(core, me, grid.cell[action - DO_SETTLEMENT])
    elif action >= DO_ROBBER:
        move_robber(core, action - DO_ROBBER)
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
        play_card(core, me, action)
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
    cdef Tally pile = core.unseen if core.phase == DRAWING else core.seats[core.victim].hand
    cdef float scale = <float>1 / total(pile)
    cdef int kind, listed = 0
    for kind in range(5):
        outcomes[listed] = kind
        odds[listed] = count(pile, kind) * scale
        listed += count(pile, kind) > 0
    return listed


cdef inline void produce(Core* core, int number, int seats) noexcept nogil:
    cdef Tally owed[MOST_SEATS]
    cdef Tally summed = 0, scarce
    cdef int i, hex, seat
    for seat in range(seats):
        owed[seat] = 0
        for i in range(2):
            hex = core.layout.rolled[number][i]
            if hex >= 0 and hex != core.robber:
                owed[seat] += core.seats[seat].yields[hex] * one(core.layout.resource[hex])
        summed += owed[seat]
    if not covers(core.bank, summed):
        # A seat that alone is owed a scarce resource gets what is left; several seats get none.
        for i in range(RESOURCES):
            scarce = lane(i) if count(summed, i) > count(core.bank, i) else 0
            for seat in range(seats):
                owed[seat] = owed[seat] & ~scarce | (
                    core.bank & scarce if owed[seat] & scarce == summed & scarce else 0
                )
    for seat in range(seats):
        receive(core, &core.seats[seat], owed[seat])


cdef void apply_outcome(Core* core, int outcome) noexcept nogil:
    cdef Seat* me = &core.seats[core.turn]
    cdef int seat, held
    if core.phase == ROLLING:
        core.rolled = True
        if core.balanced_dice:
            note_roll(&core.dice, core.turn, outcome)
        if outcome == 7:
            for seat in range(core.num_seats):
                held = total(core.seats[seat].hand)
                core.seats[seat].owed = held // 2 if held > core.discard_limit else 0
            next_discard(core)
        else:
            if core.num_seats == 2:  # a constant, for which the compiler unrolls the loops
                produce(core, outcome, 2)
            else:
                produce(core, outcome, core.num_seats)
            core.phase = MAIN
    elif core.phase == STEALING:
        core.seats[core.victim].hand -= one(outcome)
        me.hand += one(outcome)
        resume_turn(core)
    else:
        core.deck -= 1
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
