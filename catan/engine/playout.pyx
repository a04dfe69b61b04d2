"""Uniformly random play at full speed, to time the rules and to test them."""

from libc.stdint cimport uint64_t

from catan.engine cimport core as native
from catan.engine.bits cimport Bits, Tally, count, covers, lowest, popcount, total
from catan.engine.core cimport ACTIONS, KNIGHT, UNKNOWN, Core, Seat
from catan.engine.grid cimport ends, grid, step
from catan.engine.state cimport State
from search.rng cimport Rng, below, mix


cdef inline bint random_step(Core* core, Rng* rng) noexcept nogil:
    """False if there was no legal move."""
    cdef int actions[ACTIONS]
    cdef int listed = 1
    if native.is_chance(core):
        native.apply_outcome(core, sample_outcome(core, rng))
    else:
        listed = native.list_actions(core, actions)
        if listed:
            native.apply_action(core, actions[below(rng, listed)])
    return listed != 0


def random_play(State start not None, long long steps, seed):
    """Make `steps` moves and chance steps, starting again after a win or MAX_MOVES steps.

    Returns how many games were won.
    """
    cdef Core core = start.core
    cdef Rng rng = Rng(mix(<uint64_t>(seed & 0xFFFFFFFFFFFFFFFF)))
    cdef long long won = 0
    cdef int length = 0
    with nogil:
        for _ in range(steps):
            random_step(&core, &rng)
            length += 1
            if core.phase == native.OVER or length == MAX_MOVES:
                won += core.phase == native.OVER
                core, length = start.core, 0
    return won


cdef const char* fault_in_cards(const Core* core) noexcept nogil:
    cdef const Seat* a = &core.seats[0]
    cdef const Seat* b = &core.seats[1]
    cdef Tally known = (a.cards + b.cards) & 255 * native.ONE_OF_EACH
    if core.bank + a.hand + b.hand != native.FULL_BANK or not (
        covers(native.FULL_BANK, core.bank) and covers(native.FULL_BANK, a.hand)
        and covers(native.FULL_BANK, b.hand)
    ):
        return "the bank and the hands do not hold 19 of each resource"
    if core.unseen + known + a.played + b.played != native.FULL_DECK or not (
        covers(native.FULL_DECK, core.unseen) and covers(a.cards, a.new_cards)
        and covers(b.cards, b.new_cards) and total(core.unseen) >= count(a.cards + b.cards, UNKNOWN)
    ):
        return "the development cards are not all accounted for"
    if (core.phase == native.OVER) != (native.all_points(&core.seats[core.turn]) >= core.target):
        return "the game's end and the points disagree"
    if (core.phase == native.DISCARDING) != (a.owed + b.owed != 0):
        return "the discards owed and the phase disagree"
    return NULL


cdef const char* fault_in_pieces(const Core* core, int seat) noexcept nogil:
    cdef const Seat* me = &core.seats[seat]
    cdef const Seat* other = &core.seats[1 - seat]
    cdef Bits mine = native.buildings(me), built = mine | native.buildings(other), rest = mine
    cdef int roads = popcount(me.roads.slanted) + popcount(me.roads.upright)
    cdef int awards = (core.longest_road == seat) + (core.largest_army == seat)
    cdef int knights = count(me.played, KNIGHT), rival_knights = count(other.played, KNIGHT)
    cdef Tally income = 0
    while rest:
        income += core.layout.income[lowest(rest)] * (1 + (me.cities & rest & -rest != 0))
        rest &= rest - 1
    if step(mine, grid.edges) & built or mine & native.buildings(other) or (
        me.roads.slanted & other.roads.slanted or me.roads.upright & other.roads.upright
    ):
        return "pieces are too close"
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
    if misplaced(core.longest_road == seat, me.road_length, other.road_length, 5):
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


def audited_game(State start not None, seed):
    """Play to a win or MAX_MOVES steps. Raises AssertionError if a step breaks an invariant."""
    cdef State state = start.copy()
    cdef Core* core = &state.core
    cdef Rng rng = Rng(mix(<uint64_t>(seed & 0xFFFFFFFFFFFFFFFF)))
    cdef const char* fault = NULL
    cdef Seat before
    cdef int seat, mover
    with nogil:
        for _ in range(MAX_MOVES):
            if fault or core.phase == native.OVER:
                break
            mover = core.mover
            before = core.seats[mover]
            if not random_step(core, &rng):
                fault = "there is no legal move"
                break
            fault = fault_in_cards(core)
            for seat in range(0 if same_pieces(&before, &core.seats[mover]) else 2):
                if not fault:
                    fault = fault_in_pieces(core, seat)
    if fault:
        raise AssertionError(f"{fault.decode()}: seed {seed}, {state!r}")
    return state
