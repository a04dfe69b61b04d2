# cython: language_level=3, cdivision=True
"""Random games at native speed that check the invariants at each step. audit.py compiles it."""

from libc.stdint cimport uint64_t
from libc.string cimport memcmp

from catan.engine cimport core as native
from catan.engine.belief cimport Beliefs
from catan.engine.bits cimport Bits, Tally, count, covers, lowest, popcount, total
from catan.engine.core cimport ACTIONS, KNIGHT, UNKNOWN, Core, Seat
from catan.engine.draws cimport may_reach
from catan.engine.grid cimport Edges, ends, grid, joined, step
from catan.engine.playout cimport MAX_MOVES, sample_outcome
from catan.engine.state cimport State
from catan.engine.worlds cimport Belief, get_hands, hand_in, is_known
from search.rng cimport Rng, below, mix


cdef bint random_step(Core* core, Beliefs beliefs, Rng* rng) except -1 nogil:
    """False if there was no legal move. It may be an offer, and each seat's belief follows."""
    cdef int actions[ACTIONS]
    cdef int listed, chosen = native.DO_OFFER + below(rng, native.BUNDLES * native.BUNDLES)
    cdef bint by_chance = native.is_chance(core)
    if by_chance:
        chosen = sample_outcome(core, rng)
    elif not native.may_offer(core, core.mover, native.offered(chosen), native.asked(chosen)):
        listed = native.list_actions(core, actions)
        if not listed:
            return False
        chosen = actions[below(rng, listed)]
    if beliefs is not None:
        beliefs.apply(core, chosen)
    elif by_chance:
        native.apply_outcome(core, chosen)
    else:
        native.apply_action(core, chosen)
    return True


cdef const char* fault_in_beliefs(const Core* core, Beliefs beliefs) noexcept nogil:
    cdef const Belief* belief
    cdef Tally hands[native.MOST_SEATS]
    cdef Tally supposed[native.MOST_SEATS]
    cdef int i, seat, other, found
    get_hands(core, hands)
    for seat in range(beliefs.size):
        belief, found = beliefs.of(seat), 0
        for i in range(belief.size):
            for other in range(native.MOST_SEATS):
                supposed[other] = hand_in(belief, i, other)
            found += not memcmp(supposed, hands, sizeof(hands))
        if found != 1 and not belief.cut or not is_known(belief, seat):
            return "a seat's belief has lost the true hands"
    return NULL


cdef const char* fault_in_cards(const Core* core) noexcept nogil:
    cdef const Seat* owner
    cdef Tally resources = core.bank, cards = core.unseen
    cdef int seat, unknown = 0, owed = 0
    cdef bint sound = covers(native.FULL_BANK, core.bank) and covers(native.FULL_DECK, core.unseen)
    for seat in range(core.num_seats):
        owner = &core.seats[seat]
        resources += owner.hand
        cards += (owner.cards & 255 * native.ONE_OF_EACH) + owner.played
        unknown, owed = unknown + count(owner.cards, UNKNOWN), owed + owner.owed
        sound &= covers(native.FULL_BANK, owner.hand) and covers(owner.cards, owner.new_cards)
    if not sound:
        return "a count of cards is out of range"
    if resources != native.FULL_BANK:
        return "the bank and the hands do not hold 19 of each resource"
    if cards != native.FULL_DECK or total(core.unseen) != unknown + core.deck:
        return "the development cards are not all accounted for"
    if (core.phase == native.OVER) != (native.all_points(&core.seats[core.turn]) >= core.target):
        return "the game's end and the points disagree"
    if (core.phase == native.DISCARDING) != (owed != 0):
        return "the discards owed and the phase disagree"
    return NULL


cdef const char* fault_in_pieces(const Core* core, int seat) noexcept nogil:
    cdef const Seat* me = &core.seats[seat]
    cdef const Seat* other
    cdef Bits mine = native.buildings(me), theirs = 0, rest = mine
    cdef Edges their_roads = Edges(0, 0)
    cdef int roads = popcount(me.roads.slanted) + popcount(me.roads.upright)
    cdef int awards = (core.longest_road == seat) + (core.largest_army == seat)
    cdef int i, knights = count(me.played, KNIGHT), rival_knights = 0, rival_length = 0
    cdef Tally income = 0
    for i in range(1, core.num_seats):
        other = &core.seats[(seat + i) % core.num_seats]
        theirs, their_roads = theirs | native.buildings(other), joined(their_roads, other.roads)
        rival_knights = max(rival_knights, count(other.played, KNIGHT))
        rival_length = max(rival_length, other.road_length)
    while rest:
        income += core.layout.income[lowest(rest)] * (1 + (me.cities & rest & -rest != 0))
        rest &= rest - 1
    if step(mine, grid.edges) & (mine | theirs) or mine & theirs or (
        me.roads.slanted & their_roads.slanted or me.roads.upright & their_roads.upright
    ):
        return "pieces are too close"
    if core.built != mine | theirs or core.paved.slanted != (
        me.roads.slanted | their_roads.slanted
    ) or core.paved.upright != me.roads.upright | their_roads.upright:
        return "the map of all pieces is out of date"
    if (
        popcount(me.settlements) + me.settlements_left != 5
        or popcount(me.cities) + me.cities_left != 4 or roads + me.roads_left != 15
    ):
        return "pieces are lost"
    if me.points != popcount(me.settlements) + 2 * (popcount(me.cities) + awards):
        return "the points are wrong"
    if me.income != income or me.road_ends != ends(me.roads):
        return "the production or the road ends are out of date"
    if me.road_length != native.longest_road(core, seat):
        return "the road length is out of date"
    if misplaced(core.longest_road == seat, me.road_length, rival_length, 5):
        return "the longest road is with the wrong seat"
    if misplaced(core.largest_army == seat, knights, rival_knights, 3):
        return "the largest army is with the wrong seat"
    return NULL


cdef inline bint misplaced(bint held, int mine, int theirs, int least) noexcept nogil:
    return mine < max(theirs, least) if held else mine > max(theirs, least - 1)


cdef inline bint same_pieces(const Seat* a, const Seat* b) noexcept nogil:
    return (
        a.points == b.points and a.played == b.played and a.settlements == b.settlements
        and a.roads.slanted == b.roads.slanted and a.roads.upright == b.roads.upright
    )


cdef const char* fault_in_ceiling(const Core* core, int seat, int* ceiling) noexcept nogil:
    """`ceiling` is the fewest points that the test for a draw has ever called out of reach."""
    if native.all_points(&core.seats[seat]) >= ceiling[0]:
        return "a seat has points that were called out of its reach"
    while not may_reach(core, seat, ceiling[0] - 1):
        ceiling[0] -= 1
    return NULL


def audited_game(State start not None, seed):
    """Play to a win or MAX_MOVES steps. Raises AssertionError if a step breaks an invariant."""
    cdef State state = start.copy()
    cdef Core* core = &state.core
    cdef Beliefs beliefs = state.beliefs
    cdef Rng rng = Rng(mix(<uint64_t>(seed & 0xFFFFFFFFFFFFFFFF)))
    cdef const char* fault = NULL
    cdef Seat before
    cdef int seat, mover
    cdef int[4] ceilings = [23, 23, 23, 23]
    with nogil:
        for _ in range(MAX_MOVES):
            if fault or core.phase == native.OVER:
                break
            mover = core.mover
            before = core.seats[mover]
            if not random_step(core, beliefs, &rng):
                fault = "there is no legal move"
                break
            fault = fault_in_cards(core)
            if not fault and beliefs is not None and not beliefs.partial:
                fault = fault_in_beliefs(core, beliefs)
            for seat in range(0 if same_pieces(&before, &core.seats[mover]) else core.num_seats):
                if not fault:
                    fault = fault_in_pieces(core, seat)
                if not fault:
                    fault = fault_in_ceiling(core, seat, &ceilings[seat])
    if fault:
        raise AssertionError(f"{fault.decode()}: seed {seed}, {state!r}")
    return state
