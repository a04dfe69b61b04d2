"""Catan's encoder: puts the named blocks together, and caches what depends on the pieces alone."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from catan.agent.features cimport odds_blocks, options, piece_blocks, turn_blocks
from catan.agent.features.budget cimport budget
from catan.agent.features.corners cimport (
    CORNER_SIZE, CORNER_UNIT, Survey, fill_survey, write_corner
)
from catan.agent.features.forecast cimport foresee
from catan.agent.game cimport CatanGame, fold, pieces_key
from catan.agent.features.options cimport MOVE_SIZE, Means, describe, means_of
from catan.agent.features.outlook cimport fill_outlook
from catan.agent.features.scene cimport MEMOS, Memo, Scene, memo_for, set_viewer
from catan.agent.features.writing cimport put
from catan.engine.bits cimport count, total
from catan.engine.core cimport DO_ROBBER, KNIGHT, SETUP_ROAD, Core, Seat, all_points
from catan.engine.grid cimport CORNERS, grid
from search.encoder cimport Encoder
from search.game cimport Game

from catan.engine.geometry import CORNER_NEIGHBOURS

cdef Block[MOST_BLOCKS] ALL_BLOCKS = [
    Block(b"economy", piece_blocks.economy, True, True),
    Block(b"sites", piece_blocks.sites, True, True),
    Block(b"roads", piece_blocks.roads, True, True),
    Block(b"expansion", piece_blocks.expansion, True, True),
    Block(b"access", piece_blocks.access, True, True),
    Block(b"hand", turn_blocks.hand, True, False),
    Block(b"purchases", turn_blocks.purchases, True, False),
    Block(b"score", turn_blocks.score, True, False),
    Block(b"cards", turn_blocks.cards, True, False),
    Block(b"luck", turn_blocks.luck, True, False),
    Block(b"tempo", turn_blocks.tempo, True, False),
    Block(b"race", turn_blocks.race, True, False),
    Block(b"phase", turn_blocks.phase, False, False),
    Block(b"table", turn_blocks.table, False, False),
    Block(b"numbers", odds_blocks.numbers, True, True),
    Block(b"coming", odds_blocks.coming, True, False),
    Block(b"ages", odds_blocks.ages, True, False),
    Block(b"budget", budget, True, False),
]
EVERY_BLOCK = (*[ALL_BLOCKS[i].name.decode() for i in range(MOST_BLOCKS)], "corners")
BLOCK_NAMES = EVERY_BLOCK[:BLOCKS]  # the default


cdef Block block_at(int index) noexcept:
    return ALL_BLOCKS[index]


cdef tuple checked_names(object blocks, tuple known):
    names = tuple(blocks)
    if not names or len(set(names)) < len(names):
        raise ValueError("name at least one feature block, and each only once")
    for name in names:
        if name not in known:
            raise ValueError(
                f"this version has no feature block {name!r}; it has {', '.join(known)}"
            )
    return names


cdef list slot_scorers():
    on_board = {options.ROBBER_SLOT: 1, options.ROAD_SLOT: 3, options.SETUP_ROAD_SLOT: 3,
                options.FREE_ROAD_SLOT: 3}
    return [0 if i < DO_ROBBER else on_board.get(i, 2) for i in range(options.SLOTS)]


cdef float* put_ending(const Core* core, int seat, float* out) noexcept nogil:
    cdef const Seat* owner = &core.seats[seat]
    out = put(out, min(all_points(owner) - core.target, 0) + 3, 5)
    out = put(out, 2 - owner.cities_left, 2)
    out = put(out, total(owner.income) - 55, 30)
    out = put(out, count(owner.played, KNIGHT) - 3, 4)
    out = put(out, 1 if core.longest_road == seat else -1, 1.5)
    return put(out, 1 if core.largest_army == seat else -1, 1.5)


cdef void study(const Core* core, Entry* entry) noexcept nogil:
    cdef int seat
    fill_outlook(core, &entry.outlook)
    for seat in range(2):
        foresee(core, &entry.outlook, seat, &entry.forecasts[seat])


cdef Scene scene_of(const Core* core, const Entry* entry) noexcept nogil:
    cdef Scene scene
    scene.core, scene.outlook = core, &entry.outlook
    scene.forecasts = &entry.forecasts[0]
    return scene


@cython.final
@cython.auto_pickle(False)
cdef class CatanEncoder(Encoder):
    cdef Block chosen[MOST_BLOCKS]
    cdef int widths[MOST_BLOCKS]  # per seat
    cdef int num_blocks  # all but "corners"
    cdef int rest        # and their floats
    cdef Entry* cache
    cdef Memo memos[2][MEMOS]

    def __cinit__(self):
        self.cache = <Entry*>calloc(CACHED, sizeof(Entry))
        if self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.cache)

    def __init__(self, CatanGame game not None, blocks=None):
        if self.size:
            raise TypeError("an encoder is set up once")
        if game.num_seats != 2:
            raise ValueError("this encoder reads only games of two seats")
        if blocks is not None and "rivals" in (blocks := tuple(blocks)):
            raise ValueError("a net with the block 'rivals' plays only with three or four seats")
        names = checked_names(BLOCK_NAMES if blocks is None else blocks, EVERY_BLOCK)
        if "corners" in names[:len(names) - 1]:
            raise ValueError("the block 'corners' must come last")
        self.num_blocks = len(names) - ("corners" in names)
        cdef float room[MOST_FEATURES]
        cdef Entry entry
        cdef Scene scene = scene_of(&game.core, &entry)
        cdef int i
        study(&game.core, &entry)
        set_viewer(&scene, 0, False)
        scene.memos[0] = self.memos[0]  # no key is 0, so this leaves no trace
        for i, name in enumerate(names[:self.num_blocks]):
            self.chosen[i] = ALL_BLOCKS[<int>EVERY_BLOCK.index(name)]
            self.widths[i] = <int>(self.chosen[i].write(&scene, 0, room) - room)
        widths = [self.widths[i] * (1 + self.chosen[i].per_seat) for i in range(self.num_blocks)]
        self.rest = sum(widths)
        widths += [CORNERS * CORNER_SIZE] * ("corners" in names)
        Encoder.__init__(
            self, game, [sum(widths)], list(zip(names, widths)), slot_scorers(), MOVE_SIZE,
            AUX_SIZE, links=CORNER_NEIGHBOURS * ("corners" in names),
        )

    cpdef check(self, Game game):
        Encoder.check(self, game)
        if game.num_seats != 2:
            raise ValueError(f"this net plays games of two seats, not {game.num_seats}")

    cdef const Entry* look_up(self, CatanGame game) noexcept nogil:
        cdef const Core* core = &game.core
        cdef uint64_t key = fold(pieces_key(core, game.setting), core.phase <= SETUP_ROAD)
        cdef Entry* entry = &self.cache[key % CACHED]
        cdef Scene scene
        cdef float* out
        cdef int i, seat
        if entry.outlook.key != key:
            study(core, entry)
            entry.outlook.key = key
            scene = scene_of(core, entry)
            for seat in range(2):
                out = entry.settled[seat]
                for i in range(self.num_blocks):
                    if self.chosen[i].settled:
                        out = self.chosen[i].write(&scene, seat, out)
        return entry

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef int side = self.encode_rest(game, viewer, out)
        if self.rest < self.size:
            self.encode_places(game, side, out + self.rest)
        return side

    cdef uint64_t places_key(self, Game game) except? 0 nogil:
        return pieces_key(&(<CatanGame>game).core, (<CatanGame>game).setting)

    cdef int encode_places(self, Game game, int side, float* out) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        cdef const Entry* entry = self.look_up(<CatanGame>game)
        cdef uint8_t levels[CORNERS * CORNER_SIZE]
        cdef Survey survey
        cdef int i
        fill_survey(core, &survey)
        for i in range(CORNERS):
            write_corner(
                core, &entry.outlook, &survey, side, grid.cell[i], &levels[i * CORNER_SIZE]
            )
        for i in range(CORNERS * CORNER_SIZE):
            out[i] = levels[i] * (<float>1 / CORNER_UNIT)
        return 0

    cdef int encode_rest(self, Game game, int viewer, float* out) except -1 nogil:
        cdef const Entry* entry = self.look_up(<CatanGame>game)
        cdef Scene scene = scene_of(&(<CatanGame>game).core, entry)
        cdef int i, width, copied = 0
        for i in range(2):
            scene.memos[i] = memo_for(scene.core, i, entry.outlook.key, self.memos[i])
        set_viewer(&scene, viewer, (<CatanGame>game).face_up)
        for i in range(self.num_blocks):
            if self.chosen[i].settled:
                width = self.widths[i]
                memcpy(out, &entry.settled[scene.side][copied], width * sizeof(float))
                memcpy(out + width, &entry.settled[1 - scene.side][copied], width * sizeof(float))
                out += 2 * width
                copied += width
            else:
                out = self.chosen[i].write(&scene, scene.side, out)
                if self.chosen[i].per_seat:
                    out = self.chosen[i].write(&scene, 1 - scene.side, out)
        return scene.side

    cdef int encode_moves(
        self, Game game, int viewer, const int* actions, int listed, int* slots, float* out
    ) except -1 nogil:
        cdef const Entry* entry = self.look_up(<CatanGame>game)
        cdef const Core* core = &(<CatanGame>game).core
        cdef Means means = means_of(core)
        cdef int i
        for i in range(listed):
            slots[i] = describe(core, &entry.outlook, &means, actions[i], out + i * MOVE_SIZE)
        return 0

    cdef int encode_outcome(self, Game game, int seat, float* out) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        put_ending(core, 1 - seat, put_ending(core, seat, out))
        return 0


def encode_many(CatanEncoder encoder not None, games):
    """Encode each position and drop the result. For timing."""
    cdef float room[MOST_FEATURES]
    for game in games:
        encoder.check(game)
        encoder.encode_rest(game, 0, room)
