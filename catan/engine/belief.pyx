"""The hands that are possible, and their odds. See belief.pxd."""

cimport cython
from libc.math cimport fabs
from libc.stdlib cimport free, qsort, realloc
from libc.string cimport memcmp, memcpy, memset

from catan.engine cimport core as native
from catan.engine.bits cimport Bits, bit, count, covers, excess, lowest, one, total
from catan.engine.core cimport ACTIONS, DO_OFFER, NOBODY, ONE_OF_EACH, RESOURCES, UNKNOWN, lane
from catan.engine.witness cimport sees_outcome
from search.rng cimport mix

cdef enum:
    REMEMBERED_HANDS = 32
    ACTION_WORDS = (DO_OFFER >> 6) + 1  # a bit for each action that is ever listed
    WORTH_SHARING = 16  # worlds


# One observer's belief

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


cdef inline World world_at(const Belief* belief, int index) noexcept nogil:
    cdef World world = belief.worlds[index]
    cdef int seat
    for seat in range(MOST_SEATS):
        world.hands[seat] += belief.shift[seat]
    return world


cdef inline Tally together(const Tally* hands) noexcept nogil:
    return hands[0] + hands[1] + hands[2] + hands[3]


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


cdef inline void add_to_hand(Belief* belief, int seat, Tally change) noexcept nogil:
    belief.floors[seat] += change
    belief.shift[seat] += change
    belief.ceiling += change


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


@cython.final
@cython.auto_pickle(False)
cdef class Beliefs:
    def __dealloc__(self):
        for seat in range(MOST_SEATS):
            if self.by_seat[seat].room:
                free(self.by_seat[seat].worlds)

    def __reduce__(self):
        cdef Belief* belief
        stored = []
        for seat in range(self.size):
            belief = &self.by_seat[seat]
            worlds = [world_at(belief, i) for i in range(belief.size)]
            stored.append((belief.floors, belief.cut, belief.ceiling if belief.cut else 0, worlds))
        return restore, (self.partial, stored)

    def worlds(self):
        """For each seat, or for the one observer of a view: the weight of each way in which the
        hands may lie. There are always four hands."""
        cdef const Belief* belief
        cdef int i, r
        cdef Tally h
        found = []
        for observer in range(self.size):
            belief = &self.by_seat[<int>observer]
            found.append({})
            for i in range(belief.size):
                hands = [hand_in(belief, i, r) for r in range(MOST_SEATS)]
                key = tuple([tuple([count(h, r) for r in range(RESOURCES)]) for h in hands])
                found[observer][key] = belief.worlds[i].weight
        return found

    def recall(self, Beliefs earlier not None, sure, Tally pool):
        """After start(): take on the worlds of `earlier` that fit the hands.

        `sure` has the cards that each seat surely holds, and `pool` the others.
        """
        cdef Belief* belief
        cdef const Belief* source
        cdef World known, now, world
        cdef int observer, i, seat
        cdef bint fits, is_true
        if not (earlier.partial or earlier.size == self.size):
            return
        known.hands = sure
        for observer in range(self.size):
            belief, source = &self.by_seat[observer], earlier.of(observer)
            now, kept, is_true = world_at(belief, 0), [], source.cut
            for seat in range(MOST_SEATS):
                is_true &= covers(now.hands[seat], source.floors[seat])
            for i in range(source.size):
                world = world_at(source, i)
                fits = covers(together(known.hands) + pool, together(world.hands))
                for seat in range(MOST_SEATS):
                    fits &= total(world.hands[seat]) == total(now.hands[seat])
                    if self.partial or seat == observer:
                        fits &= covers(world.hands[seat], known.hands[seat])
                if fits:
                    kept.append(i)
                    is_true |= not memcmp(world.hands, now.hands, sizeof(now.hands))
            if not kept or not (self.partial or is_true):
                continue
            clear(belief)
            reserve(belief, len(kept))
            belief.size, belief.cut, belief.ceiling = 0, source.cut, together(known.hands) + pool
            for i in kept:
                belief.worlds[belief.size] = world_at(source, i)
                belief.size += 1
            for seat in range(MOST_SEATS):
                belief.floors[seat] = known.hands[seat] if self.partial else source.floors[seat]

    cdef int start(self, Core* core, Tally pool, const int* unknown) except -1 nogil:
        cdef int seat
        self.partial, self.size = False, core.num_seats
        for seat in range(self.size):
            be_certain(&self.by_seat[seat], core)
        if pool:
            self.narrow(core, NOBODY)
            scatter(self.by_seat, world_at(self.by_seat, 0), pool, unknown)
            set_hands(core, likeliest(self.by_seat))
        return 0

    cdef int copy_from(self, Beliefs other) except -1 nogil:
        cdef int i
        self.partial, self.size = other.partial, other.size
        for i in range(self.size):
            copy_belief(&self.by_seat[i], &other.by_seat[i])
        return 0

    cdef int seal(self) except -1:
        cdef Belief* belief
        cdef bytes worlds
        cdef int i
        for i in range(self.size):
            belief = &self.by_seat[i]
            if belief.room and belief.size >= WORTH_SHARING:
                worlds = (<char*>belief.worlds)[:belief.size * sizeof(World)]
                sealed = list(self.sealed or [None] * MOST_SEATS)
                sealed[i] = worlds
                self.sealed = tuple(sealed)
                free(belief.worlds)
                belief.worlds, belief.room = <World*><char*>worlds, 0
        return 0

    cdef int share(self, Beliefs other) except -1:
        cdef int i
        self.partial, self.size, self.sealed = other.partial, other.size, other.sealed
        for i in range(self.size):
            if other.by_seat[i].room:
                copy_belief(&self.by_seat[i], &other.by_seat[i])
            else:
                self.by_seat[i] = other.by_seat[i]
        return 0

    cdef Belief* of(self, int viewer) noexcept nogil:
        return &self.by_seat[0 if self.partial else viewer]

    cdef int narrow(self, Core* core, int viewer) except -1 nogil:
        if viewer != NOBODY:
            copy_belief(self.by_seat, self.of(viewer))
        elif not self.partial:
            be_certain(self.by_seat, core)
        self.partial, self.size = True, 1
        set_hands(core, likeliest(self.by_seat))
        return 0

    cdef int deal(self, Core* core, int viewer, double point) except -1 nogil:
        cdef Belief* belief = &self.by_seat[viewer]
        cdef int i = 0
        copy_belief(belief, self.of(viewer))
        self.partial, self.size = False, core.num_seats
        point *= total_weight(belief)
        while i < belief.size - 1 and point >= belief.worlds[i].weight:
            point -= belief.worlds[i].weight
            i += 1
        return self.adopt(core, viewer, world_at(belief, i))

    cdef int adopt(self, Core* core, int viewer, World world) except -1 nogil:
        cdef int seat
        set_hands(core, world)
        for seat in range(self.size):
            if seat != viewer:
                be_certain(&self.by_seat[seat], core)
        return 0

    cdef int apply(self, Core* core, int step) except -1 nogil:
        cdef Tally before[MOST_SEATS]
        cdef int mover = core.mover
        if core.phase == native.STEALING:
            return self.follow_steal(core, step)
        if core.phase == native.DISCARDING and step == UNKNOWN:
            split(self.by_seat, NOBODY, mover)
            native.apply_action(core, native.DO_DISCARD + lowest(core.seats[mover].hand) // 8)
            set_hands(core, likeliest(self.by_seat))
            return 0
        get_hands(core, before)
        if native.is_chance(core):
            native.apply_outcome(core, step)
            return self.follow(core, before)
        native.apply_action(core, step)
        self.follow(core, before)
        if native.DO_MONOPOLY <= step < native.DO_YEAR_OF_PLENTY:
            if not self.partial or is_bank_known(self.by_seat):
                self.show(core, mover, core.seats[mover].hand & lane(step - native.DO_MONOPOLY))
        elif step == native.DO_ACCEPT or step >= DO_OFFER:
            self.show(core, mover, core.talk.gives[mover])
        return 0

    cdef bint show(self, Core* core, int seat, Tally cards) except -1 nogil:
        cdef int i
        if self.partial:
            if not require(self.by_seat, seat, cards):
                return False
            set_hands(core, likeliest(self.by_seat))
        elif not covers(core.seats[seat].hand, cards):
            return False
        else:
            for i in range(self.size):
                must_hold(&self.by_seat[i], seat, cards)
        return True

    cdef int follow(self, const Core* core, const Tally* before) except -1 nogil:
        cdef Tally paid, got
        cdef int i, seat
        for seat in range(core.num_seats):
            paid = excess(before[seat], core.seats[seat].hand)
            for i in range(self.size if paid else 0):
                must_hold(&self.by_seat[i], seat, paid)
                add_to_hand(&self.by_seat[i], seat, -paid)
        for seat in range(core.num_seats):
            got = excess(core.seats[seat].hand, before[seat])
            for i in range(self.size if got else 0):
                add_to_hand(&self.by_seat[i], seat, got)
        if self.partial and not is_bank_known(self.by_seat):  # it had what it paid out
            keep_within(self.by_seat, no_limit(), native.FULL_BANK)
        return 0

    cdef bint count_out(self, Core* core, int resource, Tally counts) except -1 nogil:
        cdef Tally out = in_play(self.by_seat) if self.partial else native.FULL_BANK - core.bank
        cdef int seat, left = count(out, resource) - total(counts)
        if left < 0 or left and count(counts, core.mover) or counts >> 8 * core.num_seats:
            return False
        if self.partial and not is_bank_known(self.by_seat):
            return count_rivals(self.by_seat, core, resource, counts)
        counts += left * one(core.mover)
        for seat in range(core.num_seats):  # each has at least its count, and the sum is exact
            if not self.show(core, seat, count(counts, seat) * one(resource)):
                return False
        return True

    cdef int follow_steal(self, Core* core, int resource) except -1 nogil:
        cdef int i, j, thief = core.turn, victim = core.victim
        cdef Belief* belief
        cdef double scale
        for i in range(self.size):
            belief = &self.by_seat[i]
            if resource == UNKNOWN if self.partial else not sees_outcome(core, i):
                split(belief, thief, victim)
                continue
            must_hold(belief, victim, one(resource))
            reserve(belief, belief.size)
            scale = 1 / total_weight(belief)
            for j in range(belief.size if belief.size > 1 else 0):
                # The more of them a hand has, the likelier it is that one was drawn.
                belief.worlds[j].weight *= scale * count(hand_in(belief, j, victim), resource)
            add_to_hand(belief, victim, -one(resource))
            add_to_hand(belief, thief, one(resource))
        native.apply_outcome(core, 0 if self.partial else resource)
        if self.partial:
            set_hands(core, likeliest(self.by_seat))
        return 0


def beliefs_in(worlds):
    """The reverse of Beliefs.worlds(), for a Position."""
    stored = []
    for odds in worlds:
        listed = []
        for hands, weight in odds.items():
            if not (0 < weight < 1e30 and len(hands) <= MOST_SEATS and len(odds) <= MOST_WORLDS):
                raise ValueError("odds are positive weights for a limited list of hands")
            if any([sum(cards) > 19 or min(cards) < 0 for cards in zip(*hands)]):
                raise ValueError("the odds name hands with more cards than there are")
            tallies = [int.from_bytes(bytes(hand[:RESOURCES]), "little") for hand in hands]
            listed.append({"hands": tallies + [0] * (MOST_SEATS - len(hands)), "weight": weight})
        listed.sort(key=lambda world: world["hands"])
        stored.append(([0] * MOST_SEATS, False, 0, listed))
    return restore(len(stored) == 1, stored)


def restore(partial, stored):
    cdef Beliefs beliefs = Beliefs.__new__(Beliefs)
    cdef Belief* belief
    beliefs.partial = partial
    for floors, cut, ceiling, worlds in stored[:MOST_SEATS]:
        belief = &beliefs.by_seat[beliefs.size]
        beliefs.size += 1
        reserve(belief, len(worlds))
        belief.floors, belief.cut, belief.ceiling, belief.size = floors, cut, ceiling, len(worlds)
        for i, world in enumerate(worlds):
            belief.worlds[<int>i] = world
    return beliefs
