# What a seat can tell apart in a game of more than two. CatanGame has tuned versions for two.

from libc.stdint cimport uint64_t

from catan.agent.pruning cimport list_pruned
from catan.engine cimport core as native
from catan.engine.bits cimport total
from catan.engine.core cimport Core, Seat
from catan.engine.witness cimport sees_outcome
from catan.engine.worlds cimport Belief, belief_key, is_known, list_for_any_hand
from search.rng cimport mix


cdef inline void hide_rivals(Core* core, int viewer) noexcept nogil:
    cdef int seat
    for seat in range(core.num_seats):
        if seat != viewer:
            native.hide_cards(core, seat)


cdef inline uint64_t all_pieces_key(const Core* core, uint64_t key) noexcept nogil:
    cdef const Seat* owner
    cdef uint64_t own, summed = 0
    cdef int seat
    key = mix(key)
    for seat in range(core.num_seats):  # a chain for each seat, so that they run side by side
        owner = &core.seats[seat]
        own = key * (2 * seat + 1) + seat
        own = mix(mix(own + owner.settlements) + owner.cities)
        summed += mix(mix(own + owner.roads.slanted) + owner.roads.upright)
    return summed


cdef inline uint64_t knowledge_key(
    const Core* core, const Belief* belief, int viewer, uint64_t setting
) noexcept nogil:
    cdef uint64_t own, key = all_pieces_key(core, setting + viewer) + belief_key(belief)
    cdef const Seat* owner
    cdef int seat
    for seat in range(core.num_seats):
        owner = &core.seats[seat]
        own = mix(  # tallies leave their top lanes free, and small numbers ride there
            owner.played | <uint64_t>owner.owed << 40 | <uint64_t>total(owner.cards) << 48
            | <uint64_t>total(owner.new_cards) << 56 | <uint64_t>(seat + 1) << 61
        )
        own = mix(own + (core.talk.gives[seat] | <uint64_t>core.dice.sevens[seat] << 40))
        key += mix(own + core.talk.takes[seat])
    key = mix(mix(key + core.seats[viewer].cards) + core.seats[viewer].new_cards)
    key = mix(key + (
        core.turn | core.mover << 2 | core.rolled << 4 | core.card_played << 5
        | core.free_roads << 6 | core.phase << 8 | core.robber << 12 | core.talk.declined << 17
        | (core.victim if core.phase == native.STEALING else 0) << 21
        | (core.longest_road + 1) << 23 | (core.largest_army + 1) << 26
    ))
    key = mix(mix(key + core.dice.deck) + (
        core.dice.recent | <uint64_t>(core.dice.streak & 0xFFFF) << 20
        | <uint64_t>core.dice.streak_seat << 36
    ))
    return key | <uint64_t>1 << 31


cdef inline bint depends_on_deal(const Core* core, const Belief* belief, int viewer) noexcept nogil:
    cdef const Seat* mover = &core.seats[core.mover]
    if core.phase == native.DRAWING:
        return core.turn != viewer or rivals_hold_cards(core, viewer)
    if core.phase == native.STEALING:
        return not sees_outcome(core, viewer) or not is_known(belief, core.victim)
    if core.phase in (native.MAIN, native.PRE_ROLL) and core.mover != viewer:
        if not core.card_played and mover.cards != mover.new_cards:
            return True
    return (
        core.phase in (native.MAIN, native.DISCARDING) or native.is_talking(core)
    ) and not is_known(belief, core.mover)


cdef inline bint rivals_hold_cards(const Core* core, int viewer) noexcept nogil:
    cdef int seat
    for seat in range(core.num_seats):
        if seat != viewer and core.seats[seat].cards:
            return True
    return False


cdef inline int list_possible(
    const Core* core, const Belief* belief, int viewer, int pruning, int* out
) noexcept nogil:
    cdef Core view = core[0]
    hide_rivals(&view, viewer)
    return list_for_any_hand(&view, belief, list_pruned, pruning, out)
