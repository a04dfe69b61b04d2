"""Onitama as its players see it: material, threats, mobility and the way to the temple."""

from libc.stdint cimport uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from search.encoder cimport Encoder
from search.game cimport Game
from search.games.onitama cimport (
    AREA, CARD_OF, NUM_CARDS, NUM_STEPS, PASS, SIDE, TARGET, TEMPLE, Onitama, OnitamaState, Side,
    count_bits, make_move, mover_has_lost, opposite,
)

cdef enum:
    FACTS = 12  # written by write_facts
    SIDE_SIZE = 3 * AREA + NUM_CARDS + SIDE + FACTS
    SIZE = 2 * SIDE_SIZE + NUM_CARDS
    MOVE_SIZE = 2 * FACTS + 8

# Here both sides' squares are numbered as the mover sees them, and side 0 is the mover.
cdef uint32_t STEPS_FROM[2][NUM_CARDS][AREA]


cdef void fill_steps() noexcept:
    cdef int action, card, square
    for action in range(PASS):
        if TARGET[action] >= 0:
            card, square = CARD_OF[action % NUM_STEPS], action // NUM_STEPS
            STEPS_FROM[0][card][square] |= 1u << TARGET[action]
            STEPS_FROM[1][card][opposite(square)] |= 1u << opposite(TARGET[action])


fill_steps()


cdef struct Army:
    uint32_t pieces
    uint32_t master
    uint32_t temple
    uint32_t reach         # the squares that it attacks or defends
    uint32_t twice         # those that two pieces do
    uint32_t spare_reach   # those that the spare card would add
    uint32_t master_reach
    int rows_to_go         # for the master
    int files_to_go


cdef Army muster(const OnitamaState* table, int seat, int side) noexcept nogil:
    cdef const Side* own = &table.sides[seat]
    cdef Army army
    cdef int i, square
    cdef uint32_t steps
    memset(&army, 0, sizeof(Army))
    army.temple = 1u << (opposite(TEMPLE) if side else TEMPLE)
    for i in range(AREA):
        if own.pieces >> i & 1:
            square = opposite(i) if side else i
            steps = STEPS_FROM[side][own.cards[0]][square] | STEPS_FROM[side][own.cards[1]][square]
            army.pieces |= 1u << square
            army.twice |= army.reach & steps
            army.reach |= steps
            army.spare_reach |= STEPS_FROM[side][table.spare][square]
            if i == own.master:
                army.master, army.master_reach = 1u << square, steps
                army.rows_to_go, army.files_to_go = i // SIDE, abs(i % SIDE - TEMPLE)
    return army


cdef void write_facts(const Army* own, const Army* other, float* out) noexcept nogil:
    cdef uint32_t prey = own.reach & other.pieces, steps = own.master_reach & ~own.pieces
    out[0] = (prey & other.master) != 0
    out[1] = (steps & own.temple) != 0
    out[2] = count_bits(prey)
    out[3] = count_bits(prey & ~other.reach)
    out[4] = count_bits(prey & own.twice & ~other.twice)
    out[5] = count_bits(own.reach & ~own.pieces) / <float>8
    out[6] = count_bits(own.reach & ~own.pieces & ~other.reach) / <float>6
    out[7] = count_bits(steps & ~other.reach) / <float>3
    out[8] = count_bits(own.pieces & own.reach) / <float>3
    out[9] = count_bits(own.spare_reach & other.pieces & ~own.reach)
    out[10] = (own.spare_reach & other.master) != 0
    out[11] = (own.rows_to_go + own.files_to_go) / <float>4


cdef class TacticsEncoder(Encoder):
    """A position is, for each side, its pawns, master, attacked squares, cards, material and
    threats; and the spare card.

    A move's slot is its card and the square that it reaches. Its features are the threats of both
    sides after it, what moves and what it takes.
    """

    def __init__(self, Onitama game not None):
        slots = NUM_CARDS * AREA + 1  # the last is the pass
        super().__init__(game, (SIZE,), [("tactics", SIZE)], [0] * slots, MOVE_SIZE)

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef const OnitamaState* table = &(<Onitama>game).table
        cdef Army[2] armies
        cdef int side, i, material
        memset(out, 0, SIZE * sizeof(float))
        for side in range(2):
            armies[side] = muster(table, table.mover ^ side, side)
        for side in range(2):
            for i in range(AREA):
                out[i] = (armies[side].pieces ^ armies[side].master) >> i & 1
                out[AREA + i] = armies[side].master >> i & 1
                out[2 * AREA + i] = <float>0.5 * (armies[side].reach >> i & 1)
            for i in range(2):
                out[3 * AREA + table.sides[table.mover ^ side].cards[i]] = 1
            material = count_bits(armies[side].pieces)
            for i in range(material):
                out[3 * AREA + NUM_CARDS + i] = 1
            write_facts(&armies[side], &armies[1 - side], out + SIDE_SIZE - FACTS)
            out += SIDE_SIZE
        out[table.spare] = 1
        return table.mover

    cdef int encode_moves(
        self, Game game, int viewer, const int* actions, int count, int* slots, float* out
    ) except -1 nogil:
        cdef const OnitamaState* table = &(<Onitama>game).table
        cdef OnitamaState after
        cdef Army own, other, before = muster(table, 1 - table.mover, 1)
        cdef int i, square, target
        memset(out, 0, count * MOVE_SIZE * sizeof(float))
        for i in range(count):
            after = table[0]
            make_move(&after, actions[i])
            own, other = muster(&after, table.mover, 0), muster(&after, 1 - table.mover, 1)
            write_facts(&own, &other, out + 8)
            write_facts(&other, &own, out + 8 + FACTS)
            slots[i] = NUM_CARDS * AREA
            if actions[i] < PASS:
                square, target = actions[i] // NUM_STEPS, TARGET[actions[i]]
                slots[i] = CARD_OF[actions[i] % NUM_STEPS] * AREA + target
                out[0] = 2 * mover_has_lost(&after)
                out[1] = own.master >> target & 1
                out[2] = before.pieces >> target & 1
                out[3] = before.reach >> square & 1
                out[4] = other.reach >> target & 1
                out[5] = own.reach >> target & 1
                out[6] = square // SIDE - target // SIDE
                out[7] = abs(square % SIDE - TEMPLE) - abs(target % SIDE - TEMPLE)
            out += MOVE_SIZE
        return 0
