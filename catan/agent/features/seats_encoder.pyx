"""Catan's encoder for three and four seats.

Each seat is described once, as rivals.pxd tells. A side's observation has that seat where a game of
two has the side, and the weighted mean of its rivals where that has the opponent. So all seats
share the net's weights, one net serves three and four, and it can be grown from a net for two.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from catan.agent.features cimport options
from catan.agent.features.encoder cimport (
    AUX_SIZE, BLOCKS, CACHED, MOST_BLOCKS, MOST_FEATURES, MOST_SETTLED, Block, block_at,
    checked_names, put_ending, slot_scorers,
)
from catan.agent.features.forecast cimport Forecast, foresee
from catan.agent.features.options cimport MOVE_SIZE, Means, describe, means_of
from catan.agent.features.outlook cimport HORIZON, PLANNED, Outlook, Prospects, fill_first_outlook
from catan.agent.features.rivals cimport (
    MOVE_EXTRAS, Table, describe_targets, make_duel, rivals_block, seat_block, set_scene, set_table,
    strongest_rival,
)
from catan.agent.features.scene cimport MEMOS, Memo, Scene, memo_for
from catan.agent.game cimport CatanGame, guess_for_moves, guess_hands
from catan.agent.secrets cimport all_pieces_key
from catan.engine.core cimport DO_DECLINE, DO_VICTIM, MOST_SEATS, SETUP_ROAD, Core, seat_after
from search.core.lanes cimport Lanes, add, each, load, mul, store
from search.encoder cimport Encoder
from search.game cimport Game

from catan.agent.features.encoder import EVERY_BLOCK as DUEL_BLOCKS

cdef enum:
    SEAT_BLOCK = MOST_BLOCKS  # these two follow the blocks of a duel
    RIVALS_BLOCK
    ALL_BLOCKS

cdef enum:
    VICTIM_SLOT = options.SLOTS
    TALK_SLOT  # for answers and partners, which a Trader chooses without the policy
    VICTIM_SCORER = 4

EVERY_BLOCK = (*DUEL_BLOCKS[:MOST_BLOCKS], "seat", "rivals")
BLOCK_NAMES = (*DUEL_BLOCKS[:BLOCKS], "seat", "rivals")  # the default


cdef struct Entry:  # what follows from the pieces alone, by seat
    uint64_t key
    Outlook outlooks[MOST_SEATS]
    Forecast forecasts[MOST_SEATS]
    float settled[MOST_SEATS][MOST_SETTLED]


cdef struct Blend:  # by seat; a seat that is not in the game weighs 0
    Lanes weights[MOST_SEATS]
    Lanes scales[MOST_SEATS]  # the inverse of what its rivals weigh together


cdef inline Blend blend_of(const Table* table) noexcept nogil:
    cdef Blend blend
    cdef float weight, summed = 0
    cdef int seat
    for seat in range(table.core.num_seats):
        summed += table.weights[seat]
    for seat in range(MOST_SEATS):
        weight = table.weights[seat] if seat < table.core.num_seats else 0
        blend.weights[seat], blend.scales[seat] = each(weight), each(1 / (summed - weight))
    return blend


cdef inline void spread(
    const Blend* blend, const float** rows, int width, float** outs, int at
) noexcept nogil:
    """Give each side its own row of a block, and then the weighted mean of its rivals' rows."""
    cdef Lanes own[MOST_SEATS]
    cdef Lanes parts[MOST_SEATS]
    cdef Lanes pairs[2]
    cdef int seat, start, j
    for start in range(0, width, 4):
        j = min(start, width - 4)
        for seat in range(MOST_SEATS):
            own[seat] = load(rows[seat] + j)
            parts[seat] = mul(blend.weights[seat], own[seat])
        pairs[0], pairs[1] = add(parts[2], parts[3]), add(parts[0], parts[1])
        for seat in range(MOST_SEATS):
            store(outs[seat] + at + j, own[seat])
            store(outs[seat] + at + width + j, mul(
                blend.scales[seat], add(parts[seat ^ 1], pairs[seat >> 1])
            ))


cdef void study(const Core* core, const Core* duels, Entry* entry) noexcept nogil:
    cdef Prospects* field
    cdef const Prospects* rival
    cdef int i, seat, other, rivals
    for seat in range(core.num_seats):
        fill_first_outlook(&duels[seat], &entry.outlooks[seat])
        foresee(&duels[seat], &entry.outlooks[seat], 0, &entry.forecasts[seat])
    for seat in range(core.num_seats):  # the field plans each rival's best site
        field, other = &entry.outlooks[seat].seats[1], seat
        field.plan[PLANNED - 1].cell = -1
        for rivals in range(core.num_seats - 1):
            other = seat_after(core, other)
            rival = &entry.outlooks[other].seats[0]
            field.plan[rivals] = rival.plan[0]
            for i in range(HORIZON):
                field.road_reach[i] = max(field.road_reach[i], rival.road_reach[i])


@cython.final
@cython.auto_pickle(False)
cdef class SeatsEncoder(Encoder):
    cdef int kinds[ALL_BLOCKS]  # of the chosen blocks
    cdef Block chosen[ALL_BLOCKS]
    cdef int widths[ALL_BLOCKS]  # per seat
    cdef int num_blocks
    cdef Entry* cache
    cdef Memo memos[MOST_SEATS][MEMOS]
    # The position that is being encoded.
    cdef Table table
    cdef Core duels[MOST_SEATS]
    cdef Scene scenes[MOST_SEATS]
    cdef float rows[MOST_SEATS][MOST_FEATURES]  # each seat's own blocks that are not settled
    cdef float unwanted[MOST_FEATURES]  # stands in for a side that is not asked for

    def __cinit__(self):
        self.cache = <Entry*>calloc(CACHED, sizeof(Entry))
        if self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.cache)

    def __init__(self, CatanGame game not None, blocks=None):
        if self.num_blocks:
            raise TypeError("an encoder is set up once")
        names = checked_names(BLOCK_NAMES if blocks is None else blocks, EVERY_BLOCK)
        if game.num_seats == 2 or "rivals" not in names:
            raise ValueError("a net plays three or four seats only if it has the block 'rivals'")
        cdef int i
        guess_hands(game, 0, &self.table.core)
        self.look_up(game, 0).key = 0  # which has no blocks yet
        for i, name in enumerate(names):
            self.kinds[i] = EVERY_BLOCK.index(name)
            if self.kinds[i] < SEAT_BLOCK:
                self.chosen[i] = block_at(self.kinds[i])
            else:
                self.chosen[i] = Block(NULL, NULL, self.kinds[i] == SEAT_BLOCK, False)
            self.widths[i] = <int>(self.write(i, 0, self.rows[0]) - self.rows[0])
        self.num_blocks = len(names)
        widths = [self.widths[i] * (1 + self.chosen[i].per_seat) for i in range(len(names))]
        Encoder.__init__(
            self, game, [sum(widths)], list(zip(names, widths)),
            [*slot_scorers(), VICTIM_SCORER, 0], MOVE_SIZE + MOVE_EXTRAS, AUX_SIZE,
        )

    cpdef check(self, Game game):
        Encoder.check(self, game)
        if game.num_seats == 2:
            raise ValueError("this net plays games of three or four seats, not 2")

    cdef inline float* write(self, int block, int seat, float* out) noexcept nogil:
        if self.kinds[block] < SEAT_BLOCK:
            return self.chosen[block].write(&self.scenes[seat], 0, out)
        if self.kinds[block] == SEAT_BLOCK:
            return seat_block(&self.table, seat, out)
        return rivals_block(&self.table, seat, out)

    cdef Entry* look_up(self, CatanGame game, int viewer) noexcept nogil:
        """Set the table, whose core is filled in, and each seat's scene."""
        cdef const Core* core = &self.table.core
        cdef uint64_t key = all_pieces_key(core, game.setting + (core.phase <= SETUP_ROAD))
        cdef Entry* entry = &self.cache[key % CACHED]
        cdef Scene* scene
        cdef float* out
        cdef int i, seat
        self.table.belief, self.table.viewer = game.beliefs.of(viewer), viewer
        set_table(&self.table)
        for seat in range(core.num_seats):
            make_duel(core, seat, False, &self.duels[seat])
            scene = &self.scenes[seat]
            scene.core, scene.outlook = &self.duels[seat], &entry.outlooks[seat]
            scene.forecasts = &entry.forecasts[seat]
            scene.memos[0] = memo_for(core, seat, key, self.memos[seat])
            set_scene(&self.table, seat, scene)
        if entry.key != key:
            study(core, self.duels, entry)
            entry.key = key
            for seat in range(core.num_seats):
                out = entry.settled[seat]
                for i in range(self.num_blocks):
                    if self.chosen[i].settled:
                        out = self.write(i, seat, out)
        return entry

    cdef int encode_sides(
        self, Game game, int viewer, int sides, float* out, int stride
    ) except -1 nogil:
        guess_hands(<CatanGame>game, viewer, &self.table.core)
        cdef const Entry* entry = self.look_up(<CatanGame>game, viewer)
        cdef const float* rows[MOST_SEATS]
        cdef float* outs[MOST_SEATS]
        cdef Blend blend = blend_of(&self.table)
        cdef float* row
        cdef int i, seat, at = 0, settled = 0, fresh = 0
        for seat in range(MOST_SEATS):
            outs[seat] = out if sides >> seat & 1 else self.unwanted
            out += stride * (sides >> seat & 1)
        for seat in range(game.num_seats):
            row = self.rows[seat]
            for i in range(self.num_blocks):
                if self.chosen[i].per_seat and not self.chosen[i].settled:
                    row = self.write(i, seat, row)
        for i in range(self.num_blocks):
            for seat in range(MOST_SEATS):
                if self.chosen[i].settled:
                    rows[seat] = entry.settled[seat] + settled
                elif self.chosen[i].per_seat:
                    rows[seat] = self.rows[seat] + fresh
                elif sides >> seat & 1:
                    self.write(i, seat, outs[seat] + at)
            if self.chosen[i].per_seat:
                spread(&blend, rows, self.widths[i], outs, at)
                settled += self.widths[i] * self.chosen[i].settled
                fresh += self.widths[i] * (not self.chosen[i].settled)
            at += self.widths[i] * (1 + self.chosen[i].per_seat)
        return 0

    cdef int encode_moves(
        self, Game game, int viewer, const int* actions, int listed, int* slots, float* out
    ) except -1 nogil:
        guess_for_moves(<CatanGame>game, viewer, &self.table.core)
        cdef const Entry* entry = self.look_up(<CatanGame>game, viewer)
        cdef int i, mover = self.table.core.mover
        cdef Core duel
        make_duel(&self.table.core, mover, True, &duel)
        cdef Means means = means_of(&duel)
        for i in range(listed):
            if actions[i] < DO_VICTIM:
                slots[i] = describe(&duel, &entry.outlooks[mover], &means, actions[i], out)
            else:
                slots[i] = VICTIM_SLOT if actions[i] < DO_DECLINE else TALK_SLOT
                memset(out, 0, MOVE_SIZE * sizeof(float))
            describe_targets(&self.table, actions[i], out + MOVE_SIZE)
            out += MOVE_SIZE + MOVE_EXTRAS
        return 0

    cdef int encode_outcome(self, Game game, int seat, float* out) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        put_ending(core, strongest_rival(core, seat), put_ending(core, seat, out))
        return 0
