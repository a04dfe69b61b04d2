"""Between the native struct and the plain values of position.py."""

import functools

from libc.stdint cimport uint64_t
from libc.string cimport memset

from catan.engine cimport core as native
from catan.engine.ages cimport OLDEST, age_of
from catan.engine.belief cimport Beliefs
from catan.engine.bits cimport Bits, Tally, bit, count, one, total
from catan.engine.core cimport MOST_SEATS, NOBODY, UNKNOWN, Core, Seat
from catan.engine.dice cimport MEMORY, Dice, nibble, start_dice
from catan.engine.grid cimport CORNERS, EDGES, Layout, grid
from catan.engine.worlds cimport in_play, likeliest, set_hands, surely_held

from catan.engine.position import USUAL_AGE, DiceState, Holdings, Position
from catan.engine.terms import DECK, MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, Phase, Rules

cdef object make_rules = functools.cache(Rules)


cdef tuple counts_of(Tally tally):
    return count(tally, 0), count(tally, 1), count(tally, 2), count(tally, 3), count(tally, 4)


cdef Tally tally_of(object counts) except? 0:
    cdef Tally tally = 0
    cdef int lane
    for lane in range(5):
        tally += <int>counts[lane] * one(lane)
    return tally


cdef tuple corners_of(Bits bits):
    cdef int corner
    return tuple([corner for corner in range(CORNERS) if bits & bit(grid.cell[corner])])


cdef object rules_of(const Core* core):
    return make_rules(
        points=core.target,
        discard_limit=core.discard_limit,
        friendly_robber=core.friendly_robber != 0,
        balanced_dice=core.balanced_dice != 0,
        seats=core.num_seats,
    )


cdef object dice_state(const Dice* dice):
    recent = [nibble(dice.recent, i) for i in reversed(range(MEMORY))]
    sevens = tuple([dice.sevens[i] for i in range(dice.seats)])
    return DiceState(
        deck=tuple([nibble(dice.deck, number) for number in range(2, 13)]),
        recent=tuple(filter(None, recent)),
        sevens=sevens if any(sevens) else (0, 0),
        streak=dice.streak,
        streak_seat=dice.streak_seat,
    )


cdef Tally known_hand(const Core* core, Beliefs beliefs, int seat) noexcept:
    if beliefs is None or not beliefs.partial:
        return core.seats[seat].hand
    return surely_held(beliefs.of(0), seat)


cdef object holdings_of(const Core* core, Beliefs beliefs, int index):
    cdef const Seat* seat = &core.seats[index]
    cdef Tally hand = known_hand(core, beliefs, index)
    cdef bint talking = native.is_talking(core)
    cdef int edge
    offer = None
    if talking and core.talk.gives[index]:
        offer = counts_of(core.talk.gives[index]), counts_of(core.talk.takes[index])
    return Holdings(
        settlements=corners_of(seat.settlements),
        cities=corners_of(seat.cities),
        roads=tuple([
            edge for edge in range(EDGES)
            if grid.edge[edge].slanted & seat.roads.slanted
            or grid.edge[edge].upright & seat.roads.upright
        ]),
        hand=counts_of(hand),
        cards=counts_of(seat.cards),
        new_cards=counts_of(seat.new_cards),
        unknown_cards=count(seat.cards, UNKNOWN),
        new_unknown_cards=count(seat.new_cards, UNKNOWN),
        played=counts_of(seat.played),
        discards_owed=seat.owed,
        unknown_resources=total(seat.hand - hand),
        offer=offer,
        declined=talking and core.talk.declined >> index & 1 != 0,
        card_ages=tuple([age_of(seat, rank) for rank in range(total(seat.cards - seat.new_cards))]),
    )


cdef object position_of(const Core* core, Beliefs beliefs, object board):
    cdef Tally unseen = 0
    cdef int seat
    if beliefs is not None and beliefs.partial:
        unseen = in_play(beliefs.of(0))
        for seat in range(core.num_seats):
            unseen -= known_hand(core, beliefs, seat)
    return Position(
        board=board,
        rules=rules_of(core),
        seats=tuple([holdings_of(core, beliefs, seat) for seat in range(core.num_seats)]),
        phase=Phase(core.phase),
        turn=core.turn,
        turns_done=core.turns_done,
        rolled=core.rolled != 0,
        card_played=core.card_played != 0,
        free_roads=core.free_roads,
        robber=core.robber,
        longest_road=None if core.longest_road == NOBODY else core.longest_road,
        largest_army=None if core.largest_army == NOBODY else core.largest_army,
        dice=dice_state(&core.dice),
        victim=core.victim if core.phase == native.STEALING and core.num_seats > 2 else None,
        unseen_resources=counts_of(unseen),
        beliefs=doubts_of(beliefs),
    )


cdef Beliefs doubts_of(Beliefs beliefs):
    """A copy, unless every hand is known to all."""
    cdef Beliefs copy
    cdef int i
    for i in range(0 if beliefs is None else beliefs.size):
        if beliefs.by_seat[i].size > 1:
            copy = Beliefs.__new__(Beliefs)
            copy.share(beliefs)
            return copy
    return None


cdef Tally idle_of(object ages, int cards) except? 0:
    cdef Tally idle = 0
    cdef int lane
    for age in [*ages, *[USUAL_AGE] * cards][:cards]:
        for lane in range(max(0, min(age, OLDEST))):
            idle += one(lane)
    return idle


cdef int set_holdings(Core* core, int seat, object holdings) except -1:
    cdef Seat* owner = &core.seats[seat]
    cdef int corner, edge
    owner.roads_left = MAX_ROADS
    owner.settlements_left = MAX_SETTLEMENTS
    owner.cities_left = MAX_CITIES
    owner.rates = 4 * native.ONE_OF_EACH
    for corner in holdings.cities:
        native.put_settlement(core, seat, grid.cell[corner])
        native.put_city(core, seat, grid.cell[corner])
    for corner in holdings.settlements:
        native.put_settlement(core, seat, grid.cell[corner])
    for edge in holdings.roads:
        native.put_road(core, seat, edge)
    owner.hand = tally_of(holdings.hand)
    owner.cards = tally_of(holdings.cards)
    owner.played = tally_of(holdings.played)
    core.bank -= owner.hand
    core.unseen -= owner.cards + owner.played
    owner.cards += <int>holdings.unknown_cards * one(UNKNOWN)
    owner.new_cards = tally_of(holdings.new_cards) + <int>holdings.new_unknown_cards * one(UNKNOWN)
    core.deck -= total(owner.cards + owner.played)
    owner.idle = idle_of(holdings.card_ages or (), total(owner.cards - owner.new_cards))
    owner.owed = holdings.discards_owed
    if holdings.offer is not None:
        core.talk.gives[seat] = tally_of(holdings.offer[0])
        core.talk.takes[seat] = tally_of(holdings.offer[1])
    core.talk.declined |= <int>holdings.declined << seat
    owner.points += 2 * ((core.longest_road == seat) + (core.largest_army == seat))
    return 0


cdef int set_dice(Dice* dice, object state) except -1:
    cdef int number, pairs
    dice.deck = 0
    dice.left = sum(state.deck)
    for number, pairs in enumerate(state.deck, 2):
        dice.deck += <uint64_t>pairs << (4 * number)
    for number in state.recent:
        dice.recent = dice.recent << 4 | number
    for seat, sevens in enumerate(state.sevens):
        dice.sevens[<int>seat] = sevens
    dice.streak = state.streak
    dice.streak_seat = state.streak_seat if state.streak < 0 else 1
    return 0


cdef int set_position(Core* core, const Layout* layout, object position) except -1:
    cdef int seat
    memset(core, 0, sizeof(Core))
    core.layout = layout
    core.target = position.rules.points
    core.discard_limit = position.rules.discard_limit
    core.friendly_robber = position.rules.friendly_robber
    core.balanced_dice = position.rules.balanced_dice
    core.num_seats = position.rules.seats
    core.phase = position.phase
    core.turn = core.mover = position.turn
    core.turns_done = position.turns_done
    core.victim = native.seat_after(core, core.turn) if position.victim is None else position.victim
    if core.phase in (
        native.ROBBING, native.PICKING_VICTIM, native.FREE_ROAD, native.STEALING, native.OVER
    ):
        core.rolled = position.rolled
    else:
        core.rolled = core.phase >= native.MAIN and core.phase != native.ROLLING
    core.card_played = position.card_played
    core.free_roads = position.free_roads
    core.robber = position.board.desert if position.robber is None else position.robber
    core.longest_road = NOBODY if position.longest_road is None else position.longest_road
    core.largest_army = NOBODY if position.largest_army is None else position.largest_army
    core.bank = native.FULL_BANK - tally_of(position.unseen_resources)
    core.unseen, core.deck = native.FULL_DECK, sum(DECK)
    for seat in range(core.num_seats):
        set_holdings(core, seat, position.seats[seat])
    for seat in range(core.num_seats):
        core.seats[seat].road_length = native.longest_road(core, seat)
    while core.phase == native.DISCARDING and not core.seats[core.mover].owed:
        core.mover = native.seat_after(core, core.mover)
    if native.is_talking(core):
        native.next_answer(core)
    start_dice(&core.dice, core.num_seats)
    if core.balanced_dice:
        set_dice(&core.dice, position.dice)
    return 0


cdef Beliefs beliefs_at(Core* core, object position):
    if core.num_seats == 2:
        return None
    cdef Beliefs beliefs = Beliefs.__new__(Beliefs)
    cdef int unknown[MOST_SEATS]
    cdef int seat
    for seat in range(MOST_SEATS):
        unknown[seat] = position.seats[seat].unknown_resources if seat < core.num_seats else 0
    beliefs.start(core, tally_of(position.unseen_resources), unknown)
    if position.beliefs is not None:
        sure = [tally_of(own.hand) for own in position.seats] + [0] * (MOST_SEATS - core.num_seats)
        beliefs.recall(position.beliefs, sure, tally_of(position.unseen_resources))
        if beliefs.partial:
            set_hands(core, likeliest(beliefs.of(0)))
    return beliefs
