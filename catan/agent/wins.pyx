"""Finds a certain win within the turn, by an exhaustive search of the legal moves.

The seat on turn needs one move that wins, and each outcome of chance must leave it one. What it
cannot see is taken at its worst, so the answer does not depend on the deal.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from catan.agent.secrets cimport all_pieces_key, hide_rivals
from catan.agent.shopping cimport CARD, PURCHASES, price, shortfall
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, excess, one, popcount, total
from catan.engine.core cimport ACTIONS, KNIGHT, MOST_SEATS, OUTCOMES, POINT, RESOURCES, Core, Seat
from catan.engine.worlds cimport likeliest, most_held, set_hands, surely_held
from search.rng cimport mix

cdef enum:
    LONGEST = 60  # moves in a line
    SLOTS = 1 << 15
    MOST_POSITIONS = 1 << 21  # about a fifth of a second; only a made-up hand comes near it


cdef struct Proof:
    uint64_t* failures  # [SLOTS] a position's key, and in its lowest byte the moves that it had
    int positions
    Tally stealable[MOST_SEATS]  # the cards that a seat with an unknown hand may hold, or 0


cdef inline bint can_play(const Core* core, int card) noexcept nogil:
    cdef const Seat* me = &core.seats[core.turn]
    return not core.card_played and count(me.cards - me.new_cards, card) != 0


cdef inline bint deck_is_points(const Core* core) noexcept nogil:
    return core.deck != 0 and count(core.unseen, POINT) == total(core.unseen)


cdef int leanest_roll(const Core* core) noexcept nogil:
    """A bound on the cards that the seat gets from its worst roll."""
    cdef int totals[OUTCOMES]
    cdef float odds[OUTCOMES]
    cdef int i, j, hex, cards, least = 99
    for i in range(native.dice_odds(core, core.turn, totals, odds)):
        cards = 0
        for j in range(0 if totals[i] == 7 else 2):
            hex = core.layout.rolled[totals[i]][j]
            cards += core.seats[core.turn].yields[hex] if hex >= 0 else 0
        least = min(least, cards)
    return least


cdef int most_cards(const Core* core) noexcept nogil:
    """A bound on the resources that the seat can be sure to have in this turn."""
    cdef const Seat* me = &core.seats[core.turn]
    cdef int i, haul = 2 * can_play(core, native.YEAR_OF_PLENTY) + can_play(core, KNIGHT)
    cdef Tally theirs = native.FULL_BANK - (core.bank if core.rolled else 0) - me.hand
    cdef bint may_steal = core.phase != native.MAIN
    for i in range(RESOURCES if can_play(core, native.MONOPOLY) else 0):
        haul = max(haul, count(theirs, i))
    return total(me.hand) - me.owed + haul + may_steal + (0 if core.rolled else leanest_roll(core))


cdef bint may_win(const Core* core) noexcept nogil:
    """False only where no line can reach the target. Most positions end here."""
    cdef const Seat* me = &core.seats[core.turn]
    cdef int cards = most_cards(core), points = native.all_points(me)
    cdef int seat, to_beat = 4, knights = 2
    cdef int roads = cards // 2 + core.free_roads + 2 * can_play(core, native.ROAD_BUILDING)
    cdef int built = popcount(me.roads.slanted) + popcount(me.roads.upright)
    cdef bint can_cut = cards >= 4 and me.settlements_left + me.cities_left != 0
    points += cards // (3 if deck_is_points(core) else 4) + (core.phase == native.DRAWING)
    for seat in range(core.num_seats):
        if seat != core.turn:
            knights = max(knights, count(core.seats[seat].played, KNIGHT))
            to_beat = max(to_beat, 0 if can_cut else core.seats[seat].road_length)
    if core.largest_army != core.turn and can_play(core, KNIGHT):
        points += 2 * (count(me.played, KNIGHT) >= knights)
    if core.longest_road != core.turn and built + min(roads, <int>me.roads_left) > to_beat:
        points += 2
    return points >= core.target


cdef bint is_useful(const Core* core, int action) noexcept nogil:
    """Whether a move can be a step to a win. A trade must bring a card that a purchase lacks."""
    cdef const Seat* me = &core.seats[core.turn]
    cdef int purchase
    if action == native.DO_BUY_CARD:
        return deck_is_points(core)
    if not native.DO_TRADE <= action < native.DO_ROBBER:
        return action != native.DO_END_TURN
    if can_play(core, native.YEAR_OF_PLENTY) and count(core.bank, native.trade_give(action)) < 2:
        return True  # it may fill the bank for that card
    for purchase in range(PURCHASES if deck_is_points(core) else CARD):
        if count(excess(price(purchase), me.hand), native.trade_take(action)):
            if shortfall(me.hand, me.rates, price(purchase)) <= 0:
                return True
    return False


cdef inline uint64_t key_of(const Core* core) noexcept nogil:
    cdef const Seat* me = &core.seats[core.turn]
    cdef uint64_t key = mix(all_pieces_key(core, me.cards) + core.bank)
    cdef int seat
    for seat in range(core.num_seats):
        key = mix(key + core.seats[seat].hand)
    return mix(key + (
        core.phase | core.free_roads << 4 | core.rolled << 6 | core.card_played << 7
        | me.owed << 8 | core.victim * (core.phase == native.STEALING) << 16
        | (0 if core.rolled else core.robber) << 20 | (core.longest_road + 1) << 28
    )) & ~<uint64_t>255


cdef void take_unseen(Core* core, int resource) noexcept nogil:
    """Swap a card with another rival, so that the victim holds this resource."""
    cdef Tally* hand = &core.seats[core.victim].hand
    cdef int seat, spare = 0
    while not count(hand[0], spare):
        spare += 1
    for seat in range(core.num_seats):
        if seat != core.turn and count(core.seats[seat].hand, resource):
            if not count(hand[0], resource):
                core.seats[seat].hand += one(spare) - one(resource)
                hand[0] += one(resource) - one(spare)


cdef bint survives_chance(Proof* proof, const Core* core, int moves) noexcept nogil:
    cdef int outcomes[OUTCOMES]
    cdef float odds[OUTCOMES]
    cdef int i, listed = native.list_outcomes(core, outcomes, odds)
    cdef Tally unseen = proof.stealable[core.victim] if core.phase == native.STEALING else 0
    cdef Core after
    for i in range(RESOURCES if unseen else listed):
        native.copy_core(&after, core)
        if unseen:
            if not count(unseen, i):
                continue
            take_unseen(&after, i)
            if not count(after.seats[after.victim].hand, i):
                return False
        native.apply_outcome(&after, i if unseen else outcomes[i])
        if not wins(proof, &after, moves):
            return False
    return True


cdef void discard_everything(Core* core) noexcept nogil:
    """At worst, a rival's discard leaves nothing that the seat on turn can use."""
    cdef int seat
    for seat in range(core.num_seats):
        if seat != core.turn and core.seats[seat].owed:
            core.seats[seat].hand = core.seats[seat].owed = 0
    core.mover = core.turn
    core.phase = native.DISCARDING if core.seats[core.turn].owed else native.ROBBING


cdef bint wins(Proof* proof, Core* core, int moves) noexcept nogil:
    """Whether the seat on turn can be sure to win with so many more `moves` of its own."""
    if core.phase == native.OVER:
        return True
    if core.phase == native.DISCARDING:
        discard_everything(core)
    if not may_win(core) or proof.positions >= MOST_POSITIONS:
        return False
    if native.is_chance(core):
        return survives_chance(proof, core, moves)
    return winning_move(proof, core, moves) >= 0


cdef int winning_move(Proof* proof, const Core* core, int moves) noexcept nogil:
    cdef uint64_t key = key_of(core)
    cdef uint64_t* failure = &proof.failures[key >> 8 & SLOTS - 1]
    if moves == 0 or failure[0] >> 8 == key >> 8 and <uint8_t>failure[0] >= moves:
        return -1
    cdef int actions[ACTIONS]
    cdef int i, listed = native.list_actions(core, actions)
    cdef Core after
    proof.positions += 1
    for i in range(listed):
        if is_useful(core, actions[i]):
            native.copy_core(&after, core)
            native.apply_action(&after, actions[i])
            if wins(proof, &after, moves - 1):
                return actions[i]
    failure[0] = key | moves
    return -1


cdef int find_win(const Core* core, const Belief* belief) except -2:
    cdef Core view = core[0]
    cdef Proof proof
    cdef int seat, moves, shorter, action
    hide_rivals(&view, view.turn)
    if view.phase <= native.SETUP_ROAD or not may_win(&view):
        return -1
    if native.is_talking(&view):  # a trade cannot improve on a win
        native.apply_action(&view, native.DO_WITHDRAW)
        return -1 if find_win(&view, belief) < 0 else native.DO_WITHDRAW
    if belief != NULL:
        set_hands(&view, likeliest(belief))
    for seat in range(view.num_seats):
        proof.stealable[seat] = 0
        if belief != NULL and most_held(belief, seat) != surely_held(belief, seat):
            proof.stealable[seat] = most_held(belief, seat)
    proof.failures, proof.positions = <uint64_t*>calloc(SLOTS, sizeof(uint64_t)), 0
    if proof.failures == NULL:
        raise MemoryError
    with nogil:
        action = winning_move(&proof, &view, LONGEST)
        for moves in range(1, LONGEST if action >= 0 else 0):
            shorter = winning_move(&proof, &view, moves)
            if shorter >= 0:
                action = shorter
                break
    free(proof.failures)
    return action
