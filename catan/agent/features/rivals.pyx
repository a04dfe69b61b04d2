"""Duels, and the feature blocks for more than two seats. See rivals.pxd."""

from libc.math cimport expf
from libc.string cimport memcpy, memset

from catan.agent.features.scene cimport set_rolls
from catan.agent.features.writing cimport flag, put, put_ramp
from catan.engine cimport core as native
from catan.engine.bits cimport Tally, count, one, total
from catan.engine.core cimport (
    KNIGHT, NOBODY, ONE_OF_EACH, POINT, RESOURCES, UNKNOWN, Seat, seat_after
)
from catan.engine.dice cimport streak_of
from catan.engine.grid cimport HEXES, joined
from catan.engine.worlds cimport expected_hand, odds_of_holding


cdef float BY_POINTS[256]  # the two factors of a seat's weight as a rival
cdef float BY_PIPS[256]
BY_POINTS = [expf(0.35 * min(points, 99)) for points in range(256)]
BY_PIPS = [expf(0.03 * pips) for pips in range(256)]


cdef inline bint in_setup(const Core* core) noexcept nogil:
    return core.phase <= native.SETUP_ROAD


cdef inline int next_roller(const Core* core) noexcept nogil:
    return 0 if in_setup(core) else seat_after(core, core.turn) if core.rolled else core.turn


cdef void set_table(Table* table) noexcept nogil:
    cdef const Core* core = &table.core
    cdef const Seat* owner = &core.seats[table.viewer]
    cdef Tally cards, old, unseen = native.FULL_DECK - (owner.cards & 255 * ONE_OF_EACH)
    cdef int i, seat
    for seat in range(core.num_seats):
        unseen -= core.seats[seat].played
    for i in range(5):
        table.unseen[i] = <float>count(unseen, i) / max(total(unseen), 1)
    for seat in range(core.num_seats):
        owner = &core.seats[seat]
        cards, old = owner.cards, owner.cards - owner.new_cards
        if seat != table.viewer:
            cards, old = total(cards) * one(UNKNOWN), total(old) * one(UNKNOWN)
        for i in range(5):
            table.held[seat][i] = count(cards, i) + count(cards, UNKNOWN) * table.unseen[i]
            table.ready[seat][i] = count(old, i) + count(old, UNKNOWN) * table.unseen[i]
        if seat != table.viewer:  # it has not won yet
            table.held[seat][POINT] = min(
                table.held[seat][POINT], <float>0.7 * max(0, core.target - 1 - owner.points)
            )
        table.weights[seat] = BY_POINTS[owner.points] * BY_PIPS[total(owner.income)]
    set_rolls(&table.rolls, core, next_roller(core))


cdef int strongest_rival(const Core* core, int seat) noexcept nogil:
    cdef int best = seat_after(core, seat), other = seat_after(core, best)
    while other != seat:
        best = other if core.seats[other].points > core.seats[best].points else best
        other = seat_after(core, other)
    return best


cdef inline void roll_into(Seat* field, const Seat* rival) noexcept nogil:
    field.settlements |= rival.settlements
    field.cities |= rival.cities
    field.roads = joined(field.roads, rival.roads)
    field.road_ends |= rival.road_ends
    field.hand += rival.hand
    field.played = max(field.played, count(rival.played, KNIGHT) * one(KNIGHT))
    field.points = max(field.points, rival.points)
    field.road_length = max(field.road_length, rival.road_length)
    field.roads_left = max(field.roads_left, rival.roads_left)
    if total(rival.income) >= total(field.income):
        field.income, field.rates = rival.income, rival.rates


cdef inline int side_of(int other, int seat) noexcept nogil:
    return NOBODY if other == NOBODY else other != seat


cdef void make_duel(const Core* core, int seat, bint with_yields, Core* duel) noexcept nogil:
    cdef Seat* field = &duel.seats[1]
    cdef int hex, other = seat_after(core, seat), seats = core.num_seats
    memcpy(duel, core, <const char*>core.seats - <const char*>core)
    duel.seats[0], duel.num_seats = core.seats[seat], 2
    memset(field, 0, sizeof(Seat))
    while other != seat:
        roll_into(field, &core.seats[other])
        for hex in range(HEXES if with_yields else 0):
            field.yields[hex] += core.seats[other].yields[hex]
        other = seat_after(core, other)
    duel.turn, duel.mover = side_of(core.turn, seat), side_of(core.mover, seat)
    duel.longest_road = side_of(core.longest_road, seat)
    duel.largest_army = side_of(core.largest_army, seat)
    duel.dice.sevens[0], duel.dice.sevens[seat] = core.dice.sevens[seat], core.dice.sevens[0]
    duel.dice.streak = streak_of(&core.dice, seat)
    if core.phase > native.OVER:
        duel.phase = native.MAIN if native.is_talking(core) else native.STEALING
    # The four turns of a duel's setup stand for the halves of each round.
    duel.turns_done = 2 * core.turns_done // seats if in_setup(core) else native.SETUP_TURNS


cdef void set_scene(const Table* table, int seat, Scene* scene) noexcept nogil:
    cdef const Core* core = &table.core
    cdef float points = 0, knights = 0
    cdef int other = seat_after(core, seat)
    while other != seat:
        points = max(points, core.seats[other].points + table.held[other][POINT])
        knights = max(knights, count(core.seats[other].played, KNIGHT) + table.held[other][KNIGHT])
        other = seat_after(core, other)
    scene.side, scene.viewer, scene.face_up = 0, side_of(table.viewer, seat), False
    memcpy(scene.held[0], table.held[seat], sizeof(scene.unseen))
    memcpy(scene.ready[0], table.ready[seat], sizeof(scene.unseen))
    memcpy(scene.unseen, table.unseen, sizeof(scene.unseen))
    scene.rolls = table.rolls
    scene.held[1][POINT] = points - scene.core.seats[1].points
    scene.held[1][KNIGHT] = knights - count(scene.core.seats[1].played, KNIGHT)


cdef int placements_ahead(const Core* core, int seat) noexcept nogil:
    """How many starting settlements others place before the seat's next; 0 if it has none left."""
    cdef int done = core.turns_done + (core.phase == native.SETUP_ROAD)
    return max(0, (seat if seat >= done else 2 * core.num_seats - 1 - seat) - done)


cdef float* seat_block(const Table* table, int seat, float* out) noexcept nogil:
    """The seat's place in the order of play, whether it may be robbed, how sure its hand is."""
    cdef const Core* core = &table.core
    cdef const Seat* owner = &core.seats[seat]
    cdef int i, targets = 0, waits = seat - next_roller(core)
    cdef float expected[RESOURCES]
    waits += core.num_seats * (waits < 0)
    for i in range(MOST_SEATS):
        out = flag(out, waits == i)
    out = flag(out, seat == core.turn)
    out = flag(out, seat == core.mover)
    out = flag(out, seat == table.viewer)
    out = put(out, placements_ahead(core, seat) if in_setup(core) else 0, 4)
    out = put(out, 2 - owner.points if in_setup(core) else 0, 1)
    if core.phase == native.STEALING or core.phase == native.PICKING_VICTIM:
        targets = 1 << core.victim if core.phase == native.STEALING else native.victims(core)
    out = flag(out, targets == 1 << seat)
    out = flag(out, targets >> seat & 1)
    if table.belief.size == 1:
        memset(out, 0, (RESOURCES + 1) * sizeof(float))
        return out + RESOURCES + 1
    expected_hand(table.belief, seat, expected)
    for i in range(RESOURCES):
        out = put(out, expected[i] - count(owner.hand, i), 1)
    return put(out, 1 - <float>odds_of_holding(table.belief, seat, owner.hand), 1)


cdef float* rivals_block(const Table* table, int seat, float* out) noexcept nogil:
    """The other seats one by one in order of play, and the greatest threat among them."""
    cdef const Core* core = &table.core
    cdef const Seat* rival
    cdef float ahead, nearest = -99, own = core.seats[seat].points + table.held[seat][POINT]
    cdef int i, other = seat
    out = flag(out, core.num_seats == 3)
    for _ in range(core.num_seats - 1):
        other = seat_after(core, other)
        rival = &core.seats[other]
        ahead = rival.points + table.held[other][POINT]
        nearest = max(nearest, ahead - core.target)
        out = put(out, ahead - own, 4)
        out = put_ramp(out, ahead - core.target, -4, 3)
        out = put(out, total(rival.income) - total(core.seats[seat].income), 16)
        out = put(out, min(total(rival.hand), 16), 8)
        out = put(out, min(total(rival.cards), 5), 3)
        out = put(out, core.layout.pips[core.robber] * rival.yields[core.robber], 8)
    for _ in range(6 * (MOST_SEATS - core.num_seats)):
        out = flag(out, False)
    for i in range(4):
        out = put_ramp(out, nearest, -2 - i, 1)
    return out


cdef void describe_targets(const Table* table, int action, float* out) noexcept nogil:
    """Whom a move of the robber, or a choice of victim, would hurt."""
    cdef const Core* core = &table.core
    cdef const Seat* rival
    cdef int seat, blocked, hex = action - native.DO_ROBBER
    cdef float points, share, summed = 0
    cdef bint on_hex = 0 <= hex < HEXES, robbed
    memset(out, 0, MOVE_EXTRAS * sizeof(float))
    if not on_hex and action < native.DO_VICTIM:
        return
    for seat in range(core.num_seats):
        summed += table.weights[seat] * (seat != core.mover)
    for seat in range(core.num_seats):
        if seat == core.mover:
            continue
        rival = &core.seats[seat]
        share = table.weights[seat] / summed
        points = rival.points + table.held[seat][POINT]
        blocked = core.layout.pips[hex] * rival.yields[hex] if on_hex else 0
        robbed = rival.yields[hex] and rival.hand if on_hex else action == native.DO_VICTIM + seat
        out[0] += share * blocked / 3
        out[1] += <float>0.125 * blocked * (seat == strongest_rival(core, core.mover))
        out[2] += <float>0.125 * blocked * (table.ready[seat][KNIGHT] > 0.5)
        if robbed:
            out[3] += 0.5
            out[4] = max(out[4], 2 * share)
            out[5] = max(out[5], 2 * points / core.target - 1)
            out[6] = max(out[6], min(total(rival.hand), 12) / <float>6)
            out[7] = max(out[7], <float>total(rival.hand >> 8 * native.GRAIN) / total(rival.hand))
