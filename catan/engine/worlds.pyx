"""The hands that one observer thinks possible, and their odds. See worlds.pxd."""

from libc.math cimport fabs
from libc.stdlib cimport qsort, realloc
from libc.string cimport memcmp, memcpy, memset

from catan.engine cimport core as native
from catan.engine.bits cimport Bits, bit, count, covers, excess, lowest, one, total
from catan.engine.core cimport ACTIONS, DO_OFFER, NOBODY, ONE_OF_EACH, RESOURCES, lane
from search.rng cimport mix

cdef enum:
    REMEMBERED_HANDS = 32
    ACTION_WORDS = (DO_OFFER >> 6) + 1  # a bit for each action that is ever listed


cdef int reserve(Belief* belief, int size) except -1 nogil:
    """Make the worlds its own to change, with room for `size`, which is no less than it has."""
    cdef World* moved
    if size > belief.room:
        moved = <World*>realloc(belief.worlds if belief.room else NULL, size * sizeof(World))
        if moved == NULL:
            with gil:
                raise MemoryError
        if belief.size and not belief.room:
            memcpy(moved, belief.worlds, belief.size * sizeof(World))
        belief.worlds, belief.room = moved, size
    return 0


cdef int copy_belief(Belief* copy, const Belief* belief) except -1 nogil:
    if copy != belief:
        copy.size = 0
        reserve(copy, belief.size)
        memcpy(copy.worlds, belief.worlds, belief.size * sizeof(World))
        copy.size, copy.cut, copy.ceiling = belief.size, belief.cut, belief.ceiling
        memcpy(copy.shift, belief.shift, sizeof(copy.shift))
        memcpy(copy.floors, belief.floors, sizeof(copy.floors))
    return 0


cdef inline Tally all_hands(const Belief* belief, int index) noexcept nogil:
    return together(belief.worlds[index].hands) + together(belief.shift)


cdef int clear(Belief* belief) except -1 nogil:
    """Leave one world, to be filled in."""
    belief.size = 0
    reserve(belief, 1)
    memset(belief.shift, 0, sizeof(belief.shift))
    belief.size, belief.cut = 1, False
    return 0


cdef int be_certain(Belief* belief, const Core* core) except -1 nogil:
    clear(belief)
    get_hands(core, belief.worlds.hands)
    belief.worlds.weight = 1
    belief.floors = belief.worlds.hands
    return 0


cdef int by_hands(const void* first, const void* second) noexcept nogil:
    cdef const World* a = <const World*>first
    cdef const World* b = <const World*>second
    cdef int seat
    for seat in range(MOST_SEATS):
        if a.hands[seat] != b.hands[seat]:
            return -1 if a.hands[seat] < b.hands[seat] else 1
    return (a.weight > b.weight) - (a.weight < b.weight)  # so that any qsort adds up alike


cdef int by_weight(const void* first, const void* second) noexcept nogil:
    cdef double a = (<const World*>first).weight, b = (<const World*>second).weight
    return (a < b) - (a > b) if a != b else by_hands(first, second)


cdef double total_weight(const Belief* belief) noexcept nogil:
    cdef double summed = 0
    cdef int i
    for i in range(belief.size):
        summed += belief.worlds[i].weight
    return summed


cdef int split(Belief* belief, int thief, int victim) except -1 nogil:
    """One card of the victim's, any as likely as the next, goes to the thief, or to NOBODY."""
    reserve(belief, (1 + RESOURCES) * belief.size)
    cdef World* worlds = belief.worlds
    cdef World* new = worlds + belief.size
    cdef double scale = 1 / (total_weight(belief) * total(hand_in(belief, 0, victim)))
    cdef int i, resource, made = 0
    for i in range(belief.size):
        worlds[i] = world_at(belief, i)
    memset(belief.shift, 0, sizeof(belief.shift))
    for i in range(belief.size):
        for resource in range(RESOURCES):
            if count(worlds[i].hands[victim], resource):
                new[made] = worlds[i]
                new[made].weight *= scale * count(worlds[i].hands[victim], resource)
                new[made].hands[victim] -= one(resource)
                if thief != NOBODY:
                    new[made].hands[thief] += one(resource)
                made += 1
    qsort(new, made, sizeof(World), by_hands)
    belief.size = 0
    for i in range(made):
        if i and not memcmp(new[i].hands, worlds[belief.size - 1].hands, sizeof(worlds.hands)):
            worlds[belief.size - 1].weight += new[i].weight
        else:
            worlds[belief.size] = new[i]
            belief.size += 1
    belief.floors[victim] = excess(belief.floors[victim], ONE_OF_EACH)
    if belief.size > MOST_WORLDS:
        belief.ceiling = in_play(belief)
        for i in range(MOST_SEATS):
            belief.floors[i] = surely_held(belief, i)
        qsort(worlds, belief.size, sizeof(World), by_weight)
        belief.size, belief.cut = MOST_WORLDS, True
    return 0


cdef int scatter(Belief* belief, World known, Tally pool, const int* unknown) except -1 nogil:
    """Deal `pool` at random on top of the `known` hands, `unknown[seat]` cards to each seat.

    Any that are left over were discarded face down.
    """
    cdef int seat, holder = 0, left = total(pool)
    for seat in range(MOST_SEATS):
        left -= unknown[seat]
        holder = seat if unknown[seat] > unknown[holder] else holder
    clear(belief)
    belief.worlds[0] = known
    belief.worlds.hands[holder], belief.worlds.weight = pool, 1
    belief.floors = belief.worlds.hands
    for _ in range(left):
        split(belief, NOBODY, holder)
    for seat in range(MOST_SEATS):
        for _ in range(0 if seat == holder else unknown[seat]):
            split(belief, seat, holder)
    add_to_hand(belief, holder, known.hands[holder])
    belief.floors = known.hands
    belief.ceiling = together(known.hands) + pool
    return 0


cdef Tally above_floors(const Belief* belief) noexcept nogil:
    """The cards of all seats together that the floors leave open."""
    return in_play(belief) - together(belief.floors)


cdef bint start_over(Belief* belief, int holder, Tally cards) except -1 nogil:
    """Forget all but the floors, the sizes, the sums, and that `holder` has `cards`."""
    cdef World known
    cdef int unknown[MOST_SEATS]
    cdef Tally pool = above_floors(belief), news = excess(cards, belief.floors[holder])
    cdef int seat, open_cards = total(all_hands(belief, 0) - together(belief.floors))
    known.hands = belief.floors
    known.hands[holder] += news
    for seat in range(MOST_SEATS):
        unknown[seat] = total(hand_in(belief, 0, seat)) - total(known.hands[seat])
    if unknown[holder] < 0 or not covers(pool, news) or total(pool) < open_cards:
        return False
    scatter(belief, known, pool - news, unknown)
    return True


cdef bint require(Belief* belief, int seat, Tally cards) except -1 nogil:
    cdef int i, kept = 0
    for i in range(belief.size):
        if covers(hand_in(belief, i, seat), cards):
            if kept != i:
                reserve(belief, belief.size)
                belief.worlds[kept] = belief.worlds[i]
            kept += 1
    if not kept:
        return belief.cut and start_over(belief, seat, cards)
    belief.size = kept
    belief.floors[seat] += excess(cards, belief.floors[seat])
    if kept == 1:
        reserve(belief, 1)
        belief.worlds.weight = 1
    return True


cdef int keep_within(Belief* belief, World most, Tally supply) except -1 nogil:
    """Drop the worlds with more than `most` in a hand or `supply` in all. Returns how many fit.

    If none does, nothing changes.
    """
    cdef int i, seat, kept = 0
    cdef bint fits
    for i in range(belief.size):
        fits = covers(supply, all_hands(belief, i))
        for seat in range(MOST_SEATS):
            fits &= covers(most.hands[seat], hand_in(belief, i, seat))
        if fits:
            if kept != i:
                reserve(belief, belief.size)
                belief.worlds[kept] = belief.worlds[i]
            kept += 1
    belief.size = kept or belief.size
    return kept


cdef World no_limit() noexcept nogil:
    cdef World most
    cdef int seat
    for seat in range(MOST_SEATS):
        most.hands[seat] = native.FULL_BANK
    most.weight = 1
    return most


cdef bint is_bank_known(const Belief* belief) noexcept nogil:
    return in_play(belief) == all_hands(belief, 0)


cdef int must_hold(Belief* belief, int seat, Tally cards) except -1 nogil:
    if not require(belief, seat, cards):
        with gil:
            raise ValueError("the move does not fit what is known of the hands")
    return 0


cdef bint count_rivals(Belief* belief, Core* core, int resource, Tally counts) except -1 nogil:
    """As Beliefs.count_out(), where the mover's own count does not follow from the others'."""
    cdef World most = no_limit()
    cdef Tally ceiling
    cdef int seat
    for seat in range(core.num_seats):
        if seat != core.mover:
            if not require(belief, seat, count(counts, seat) * one(resource)):
                return False
            most.hands[seat] -= (19 - count(counts, seat)) * one(resource)
    if not keep_within(belief, most, native.FULL_BANK):
        if not belief.cut:
            return False
        # Start over with worlds in which no open card is of this resource. The rest are dropped.
        ceiling = in_play(belief)
        belief.ceiling = ceiling - (above_floors(belief) & lane(resource))
        if not (start_over(belief, core.mover, 0) and keep_within(belief, most, native.FULL_BANK)):
            return False
        belief.ceiling, belief.cut = ceiling, True
    set_hands(core, likeliest(belief))
    return True


# What a belief says

cdef World likeliest(const Belief* belief) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, belief.size):
        best = i if belief.worlds[i].weight > belief.worlds[best].weight else best
    return world_at(belief, best)


cdef World typical_haul(const Belief* belief, int seat, int resource) noexcept nogil:
    cdef float own[RESOURCES]  # the sum is exact, so the haul is all that the seat does not hold
    cdef double miss, least = 99
    cdef int i, best = 0
    expected_hand(belief, seat, own)
    for i in range(belief.size):
        miss = fabs(count(hand_in(belief, i, seat), resource) - own[resource])
        if miss < least or miss == least and belief.worlds[i].weight > belief.worlds[best].weight:
            best, least = i, miss
    return world_at(belief, best)


cdef void set_hands(Core* core, World world) noexcept nogil:
    cdef int seat
    for seat in range(core.num_seats):
        core.seats[seat].hand = world.hands[seat]
    core.bank = excess(native.FULL_BANK, together(world.hands))


cdef void get_hands(const Core* core, Tally* hands) noexcept nogil:
    cdef int seat
    for seat in range(MOST_SEATS):
        hands[seat] = core.seats[seat].hand if seat < core.num_seats else 0


cdef Tally surely_held(const Belief* belief, int seat) noexcept nogil:
    cdef Tally pool, sure = hand_in(belief, 0, seat)
    cdef int i, others
    if belief.cut:  # the floor, and those of the open cards for which the others have no room
        pool = above_floors(belief)
        others = total(pool) - total(sure - belief.floors[seat])
        return belief.floors[seat] + excess(pool, others * ONE_OF_EACH)
    for i in range(1, belief.size):
        sure -= excess(sure, hand_in(belief, i, seat))
    return sure


cdef Tally most_held(const Belief* belief, int seat) noexcept nogil:
    cdef Tally most = 0
    cdef int i
    for i in range(belief.size):
        most += excess(hand_in(belief, i, seat), most)
    return most


cdef Tally in_play(const Belief* belief) noexcept nogil:
    cdef Tally sure, most = 0
    cdef int i
    if belief.cut:  # no resource has more open cards than there are open cards in all
        sure = together(belief.floors)
        most = sure + min(total(all_hands(belief, 0) - sure), 19) * ONE_OF_EACH
        most -= excess(most, belief.ceiling)
    else:
        for i in range(belief.size):
            most += excess(all_hands(belief, i), most)
    return most - excess(most, native.FULL_BANK)


cdef bint is_known(const Belief* belief, int seat) noexcept nogil:
    cdef int i
    for i in range(1, belief.size):
        if hand_in(belief, i, seat) != hand_in(belief, 0, seat):
            return False
    return True


cdef double odds_of_holding(const Belief* belief, int seat, Tally cards) noexcept nogil:
    cdef double summed = 0
    cdef int i
    for i in range(belief.size):
        summed += belief.worlds[i].weight * covers(hand_in(belief, i, seat), cards)
    return summed / total_weight(belief)


cdef void expected_hand(const Belief* belief, int seat, float* counts) noexcept nogil:
    cdef double summed, scale = 1 / total_weight(belief)
    cdef int i, resource
    for resource in range(RESOURCES):
        summed = 0
        for i in range(belief.size):
            summed += belief.worlds[i].weight * count(hand_in(belief, i, seat), resource)
        counts[resource] = <float>(summed * scale)


cdef uint64_t belief_key(const Belief* belief) noexcept nogil:
    cdef uint64_t weight = 0, key = 0
    cdef World world
    cdef const Tally* hands = world.hands
    cdef int i
    for i in range(belief.size):
        world = world_at(belief, i)
        memcpy(&weight, &world.weight, sizeof(weight))
        key += mix(mix(mix(mix(hands[0] + weight) + hands[1]) + hands[2]) + hands[3])
    return key


cdef int list_for_any_hand(
    const Core* core, const Belief* belief, Lister lister, int setting, int* out
) noexcept nogil:
    cdef Core supposed = core[0]
    cdef Tally tried[REMEMBERED_HANDS]
    cdef Bits found[ACTION_WORDS]
    cdef int actions[ACTIONS]
    cdef int i, j, hands = 0, listed = 0
    cdef Tally hand
    memset(found, 0, sizeof(found))
    for i in range(belief.size):
        hand = supposed.seats[core.mover].hand = hand_in(belief, i, core.mover)
        for j in range(min(hands, <int>REMEMBERED_HANDS)):
            if tried[j] == hand:
                break
        else:
            tried[hands % REMEMBERED_HANDS] = hand
            hands += 1
            for j in range(lister(&supposed, setting, actions)):
                found[actions[j] >> 6] |= bit(actions[j] & 63)
    for i in range(ACTION_WORDS):
        while found[i]:
            out[listed] = 64 * i + lowest(found[i])
            found[i] &= found[i] - 1
            listed += 1
    return listed
