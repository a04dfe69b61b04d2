"""Catan's encoder: puts the named blocks together, and caches what depends on the pieces alone."""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from catan.agent cimport options
from catan.agent.blocks cimport BLOCKS, Block, Scene, block, set_scene
from catan.agent.game cimport CatanGame, fold, pieces_key
from catan.agent.options cimport MOVE_SIZE, describe
from catan.agent.outlook cimport Outlook, survey
from catan.agent.writing cimport put
from catan.engine.bits cimport count, total
from catan.engine.core cimport DO_ROBBER, KNIGHT, SETUP_ROAD, Core, Seat, all_points
from search.encoder cimport Encoder
from search.game cimport Game

BLOCK_NAMES = tuple([block(i).name.decode() for i in range(BLOCKS)])

cdef enum:
    CACHED = 256         # arrangements of the pieces
    MOST_SETTLED = 128   # floats per seat in the settled blocks
    MOST_FEATURES = 1024
    AUX_SIZE = 12


cdef struct Entry:
    Outlook outlook
    float settled[2][MOST_SETTLED]


@cython.final
@cython.auto_pickle(False)
cdef class CatanEncoder(Encoder):
    cdef Block chosen[BLOCKS]
    cdef int widths[BLOCKS]  # per seat
    cdef int num_blocks
    cdef Entry* cache

    def __cinit__(self):
        self.cache = <Entry*>calloc(CACHED, sizeof(Entry))
        if self.cache == NULL:
            raise MemoryError

    def __dealloc__(self):
        free(self.cache)

    def __init__(self, CatanGame game not None, blocks=None):
        names = BLOCK_NAMES if blocks is None else tuple(blocks)
        if self.num_blocks:
            raise TypeError("an encoder is set up once")
        if not names or len(set(names)) < len(names):
            raise ValueError("name at least one feature block, and each only once")
        for name in names:
            if name not in BLOCK_NAMES:
                raise ValueError(
                    f"this version has no feature block {name!r}; it has {', '.join(BLOCK_NAMES)}"
                )
        cdef float room[MOST_FEATURES]
        cdef Outlook outlook
        cdef Scene scene
        cdef int i
        survey(&game.core, &outlook)
        set_scene(&scene, &game.core, &outlook, 0)
        for i, name in enumerate(names):
            self.chosen[i] = block(BLOCK_NAMES.index(name))
            self.widths[i] = <int>(self.chosen[i].write(&scene, 0, room) - room)
        self.num_blocks = len(names)
        widths = [self.widths[i] * (1 + self.chosen[i].per_seat) for i in range(len(names))]
        on_board = {options.ROBBER_SLOT: 1, options.ROAD_SLOT: 3, options.SETUP_ROAD_SLOT: 3,
                    options.FREE_ROAD_SLOT: 3}
        scorers = [0 if i < DO_ROBBER else on_board.get(i, 2) for i in range(options.SLOTS)]
        Encoder.__init__(
            self, game, [sum(widths)], list(zip(names, widths)), scorers, MOVE_SIZE, AUX_SIZE
        )

    cdef const Entry* look_up(self, CatanGame game) noexcept nogil:
        cdef const Core* core = &game.core
        cdef uint64_t key = fold(pieces_key(core, game.setting), core.phase <= SETUP_ROAD)
        cdef Entry* entry = &self.cache[key % CACHED]
        cdef Scene scene
        cdef float* out
        cdef int i, seat
        if entry.outlook.key != key:
            survey(core, &entry.outlook)
            entry.outlook.key = key
            scene.core, scene.outlook = core, &entry.outlook
            for seat in range(2):
                out = entry.settled[seat]
                for i in range(self.num_blocks):
                    if self.chosen[i].settled:
                        out = self.chosen[i].write(&scene, seat, out)
        return entry

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef const Entry* entry = self.look_up(<CatanGame>game)
        cdef Scene scene
        cdef int i, width, copied = 0
        set_scene(&scene, &(<CatanGame>game).core, &entry.outlook, viewer)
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
        cdef int i
        for i in range(listed):
            slots[i] = describe(
                &(<CatanGame>game).core, &entry.outlook, actions[i], out + i * MOVE_SIZE
            )
        return 0

    cdef int encode_outcome(self, Game game, int seat, float* out) except -1 nogil:
        cdef const Core* core = &(<CatanGame>game).core
        cdef const Seat* owner
        cdef int i
        for i in range(2):
            owner = &core.seats[seat ^ i]
            out = put(out, all_points(owner) - core.target + 3, 5)
            out = put(out, 2 - owner.cities_left, 2)
            out = put(out, total(owner.income) - 55, 30)
            out = put(out, count(owner.played, KNIGHT) - 3, 4)
            out = put(out, 1 if core.longest_road == seat ^ i else -1, 1.5)
            out = put(out, 1 if core.largest_army == seat ^ i else -1, 1.5)
        return 0


def encode_many(CatanEncoder encoder not None, games):
    """Encode each position and drop the result. For timing."""
    cdef float room[MOST_FEATURES]
    for game in games:
        encoder.check(game)
        encoder.encode(game, 0, room)
