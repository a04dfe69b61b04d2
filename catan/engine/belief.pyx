"""What each seat knows of the hands, move by move. See belief.pxd."""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcmp

from catan.engine cimport core as native
from catan.engine.bits cimport count, covers, excess, lowest, one, total
from catan.engine.core cimport DO_OFFER, NOBODY, RESOURCES, UNKNOWN, lane
from catan.engine.witness cimport sees_outcome
from catan.engine.worlds cimport (
    MOST_WORLDS, add_to_hand, be_certain, clear, copy_belief, count_rivals, get_hands, hand_in,
    in_play, is_bank_known, keep_within, likeliest, must_hold, no_limit, require, reserve, scatter,
    set_hands, split, together, total_weight, world_at,
)

cdef enum:
    WORTH_SHARING = 16  # worlds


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
