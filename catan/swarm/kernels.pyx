"""One step of many games, as functions that each do one item and share nothing.

The same functions run in a loop on the CPU and, through transcribe.py, as threads on a GPU. They
may therefore call only code that needs no Python. See tables.pxd for the terms.
"""

from libc.math cimport fabsf, logf, tanhf
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from catan.agent.features cimport odds_blocks, piece_blocks, turn_blocks
from catan.agent.features.corners cimport CORNER_SIZE, CORNER_UNIT, fill_survey, write_corner
from catan.agent.features.encoder cimport AUX_SIZE, put_ending, scene_of, study
from catan.agent.features.options cimport MOVE_SIZE, describe
from catan.agent.features.scene cimport Scene, between_turns, set_viewer
from catan.agent.game cimport CatanGame
from catan.agent.pruning cimport BUILD_FIRST, IDLE_CARDS, IDLE_ROBBER, IDLE_TRADES, list_pruned
from catan.engine cimport core as native
from catan.engine.core cimport ACTIONS, Core, copy_core
from catan.engine.grid cimport CORNERS, HEXES, PORTS, Grid, grid, lay_out
from catan.swarm.tables cimport (
    FEATURES, NO_STEP, OUTPUTS, ROW_MOVES, VALUES, Manner, Play, Study, Tables, Task
)
from search.rng cimport Rng, below, mix, next_bits, pick, uniform


cdef extern from "catan/swarm/storing.h" nogil:
    void store_features(void* table, int64_t at, const float* source, int count)


cdef enum:
    SETTLED = 139  # floats per seat in the blocks of piece_blocks
    NUMBERS = 20   # and in "numbers"
    BEST_MOVES = 8  # of a row's moves; the rest are drawn at random
    CORNER_WORDS = CORNER_SIZE >> 3
    ENDING = AUX_SIZE >> 1


# New games

cdef void shuffle(uint8_t* items, int count, Rng* rng) noexcept nogil:
    cdef int i, other
    for i in range(count - 1):
        other = i + below(rng, count - i)
        items[i], items[other] = items[other], items[i]


cdef void deal_board(const Tables* t, Play* play) noexcept nogil:
    """As Board.generate(), but some boards have their numbers shuffled."""
    cdef uint8_t tokens[2 * HEXES - 1 + PORTS]
    cdef uint8_t numbers[HEXES]
    cdef uint8_t* terrain = &tokens[HEXES - 1]
    cdef int i, hex, laid = 0, start = below(&play.rng, 6), way = 1 + 10 * below(&play.rng, 2)
    memcpy(tokens, t.tokens, sizeof(tokens))
    if uniform(&play.rng) < t.manner.other_numbers:
        shuffle(tokens, HEXES - 1, &play.rng)
    shuffle(terrain, HEXES, &play.rng)
    shuffle(terrain + HEXES, PORTS, &play.rng)
    for i in range(HEXES):
        hex = (2 * start + way * i) % 12 if i < 12 else 12 + (start + way * i) % 6 if i < 18 else i
        if terrain[hex] == native.RESOURCES:
            numbers[hex], play.core.robber = 0, hex
        else:
            numbers[hex] = tokens[laid]
            laid += 1
    lay_out(&play.layout, terrain, numbers, terrain + HEXES)


cdef inline int any_of(uint64_t choices, Rng* rng) noexcept nogil:
    """One of eight bytes."""
    return choices >> 8 * below(rng, 8) & 255


cdef void start_game(const Tables* t, Play* play) noexcept nogil:
    cdef Core* core = &play.core
    cdef int i
    copy_core(core, t.start)
    deal_board(t, play)
    if uniform(&play.rng) < t.manner.other_rules:
        core.target = any_of(0x0A0A0C0D0F0F0F12ULL, &play.rng)
        core.discard_limit = any_of(0x070707090909090DULL, &play.rng)
        core.friendly_robber = uniform(&play.rng) < 0.7
        core.balanced_dice = uniform(&play.rng) < 0.25
    for i in range(3):
        play.chance[i].state = next_bits(&play.rng)
    play.viewer, play.stale, play.decided, play.last = below(&play.rng, 2), True, False, False


# What the net is to value

cdef inline bint builds(const Core* core, int step) noexcept nogil:
    return step >= native.DO_SETTLEMENT and not native.is_chance(core)


cdef inline void make_step(Core* core, int step) noexcept nogil:
    if native.is_chance(core):
        native.apply_outcome(core, step)
    else:
        native.apply_action(core, step)


cdef void list_steps(const Tables* t, int game) noexcept nogil:
    """Make the step that was chosen, or start a new game, and list what can follow."""
    cdef Play* play = &t.plays[game]
    cdef Core* core = &play.core
    cdef int steps[ACTIONS]
    cdef int i, jobs = 0
    core.layout = &play.layout
    if not play.last and play.chosen != NO_STEP:
        play.stale |= builds(core, play.chosen)
        make_step(core, play.chosen)
        play.last = core.phase == native.OVER or uniform(&play.rng) < (
            t.manner.give_up if play.decided else t.manner.cut
        )
    elif play.last and t.manner.restart:
        start_game(t, play)
        core.layout = &play.layout
    play.count, play.chosen = 0, NO_STEP
    if native.is_chance(core) and not play.last:
        play.count = native.list_outcomes(core, steps, play.odds)
    elif not play.last:
        play.count = list_pruned(
            core, IDLE_TRADES | IDLE_ROBBER | IDLE_CARDS | BUILD_FIRST, 0, steps
        )
    if play.count == 1:
        play.count, play.chosen = 0, steps[0]
    for i in range(play.count):
        play.steps[i] = steps[i]
        jobs += builds(core, steps[i])
    t.counts[game], t.counts[t.games + game] = 1 + play.count, jobs + 2 * play.stale
    t.appeal[game] = (
        0 if play.last else t.manner.opening_rows if core.turns_done <= native.SETUP_TURNS
        else 0.5 if play.decided else 1
    )


cdef inline int first_node(const Tables* t, int game) noexcept nogil:
    return t.ends[game] - t.counts[game]


cdef void list_tasks(const Tables* t, int game) noexcept nogil:
    cdef Play* play = &t.plays[game]
    cdef Task* nodes = t.nodes + first_node(t, game)
    cdef int i, job = first_node(t, t.games + game)
    for i in range(2 * play.stale):
        t.jobs[job] = Task(game, NO_STEP, 2 * game + i, i)
        job += 1
    play.stale = False
    nodes[0] = Task(game, NO_STEP, 2 * game, 0)
    for i in range(play.count):
        nodes[1 + i] = Task(game, play.steps[i], 2 * game, 0)
        if builds(&play.core, play.steps[i]):
            nodes[1 + i].study = 2 * t.games + job
            t.jobs[job] = nodes[1 + i]
            job += 1


cdef void make_study(const Tables* t, int index) noexcept nogil:
    cdef Task job = t.jobs[index]
    cdef Study made
    cdef Scene scene
    cdef float* out
    cdef int seat
    copy_core(&made.core, &t.plays[job.game].core)
    made.side = job.side
    if job.step != NO_STEP:
        native.apply_action(&made.core, job.step)
        made.side = made.core.mover ^ between_turns(&made.core)
    study(&made.core, &made.entry)
    fill_survey(&made.core, &made.survey)
    scene = scene_of(&made.core, &made.entry)
    for seat in range(2):
        out = piece_blocks.economy(&scene, seat, made.entry.settled[seat])
        out = piece_blocks.roads(&scene, seat, piece_blocks.sites(&scene, seat, out))
        out = piece_blocks.access(&scene, seat, piece_blocks.expansion(&scene, seat, out))
        odds_blocks.numbers(&scene, seat, out)
    t.studies[job.study] = made


cdef inline void put_corner(const Study* made, int index, uint8_t* table) noexcept nogil:
    cdef uint64_t words[CORNER_WORDS]
    cdef int i
    write_corner(
        &made.core, &made.entry.outlook, &made.survey, made.side, grid.cell[index % CORNERS],
        <uint8_t*>words,
    )
    for i in range(CORNER_WORDS):
        (<uint64_t*>table)[<int64_t>index * CORNER_WORDS + i] = words[i]


cdef void encode_corner(const Tables* t, int index) noexcept nogil:
    put_corner(&t.studies[t.jobs[index // CORNERS].study], index, t.corners)


cdef inline float* put_settled(
    const Study* made, int side, int start, int width, float* out
) noexcept nogil:
    cdef int i
    for i in range(width):
        out[i] = made.entry.settled[side][start + i]
        out[width + i] = made.entry.settled[1 - side][start + i]
    return out + 2 * width


cdef void put_features(const Scene* scene, const Study* made, float* out) noexcept nogil:
    """As CatanEncoder.encode_rest() with every block, which calls them through pointers."""
    cdef int seat, side = scene.side
    out = put_settled(made, side, 26, 41, put_settled(made, side, 0, 26, out))
    out = put_settled(made, side, 83, 31, put_settled(made, side, 67, 16, out))
    out = put_settled(made, side, 114, 25, out)
    for seat in range(2):
        out = turn_blocks.hand(scene, side ^ seat, out)
    for seat in range(2):
        out = turn_blocks.purchases(scene, side ^ seat, out)
    for seat in range(2):
        out = turn_blocks.score(scene, side ^ seat, out)
    for seat in range(2):
        out = turn_blocks.cards(scene, side ^ seat, out)
    for seat in range(2):
        out = turn_blocks.luck(scene, side ^ seat, out)
    for seat in range(2):
        out = turn_blocks.tempo(scene, side ^ seat, out)
    for seat in range(2):
        out = turn_blocks.race(scene, side ^ seat, out)
    out = turn_blocks.table(scene, side, turn_blocks.phase(scene, side, out))
    out = put_settled(made, side, SETTLED, NUMBERS, out)
    for seat in range(2):
        out = odds_blocks.coming(scene, side ^ seat, out)
    for seat in range(2):
        out = odds_blocks.ages(scene, side ^ seat, out)


cdef void encode_node(const Tables* t, int index) noexcept nogil:
    """A move is valued from the mover's view, and all else from the viewer's."""
    cdef Task* node = &t.nodes[index]
    cdef const Play* play = &t.plays[node.game]
    cdef const Study* made = &t.studies[node.study]
    cdef bint built = node.study >= 2 * t.games
    cdef bint moved = node.step != NO_STEP and not native.is_chance(&play.core)
    cdef float features[FEATURES]
    cdef float* ending = t.endings + <int64_t>index * VALUES
    cdef Core core
    copy_core(&core, &made.core if built else &play.core)
    if node.step != NO_STEP and not built:
        make_step(&core, node.step)
    if core.phase == native.OVER:
        ending[0], node.side = 1 - 2 * core.turn, -1
        put_ending(&core, 1, put_ending(&core, 0, ending + 1))
        return
    cdef Scene scene = scene_of(&core, &made.entry)
    set_viewer(&scene, play.core.mover if moved else play.viewer)
    node.side = scene.side
    node.study += 0 if built else scene.side
    put_features(&scene, made, features)
    store_features(t.features, index * t.stride, features, FEATURES)


# Choosing

cdef float value_at(const Tables* t, int node, int which) noexcept nogil:
    """One of a node's VALUES."""
    cdef const float* found = t.outputs + <int64_t>node * OUTPUTS
    cdef int side = t.nodes[node].side
    if side < 0:
        return t.endings[<int64_t>node * VALUES + which]
    if which == 0:
        return (1 - 2 * side) * tanhf(found[0] / 2)
    return found[1 + (which - 1 + ENDING * side) % AUX_SIZE]


cdef float worth_of(const Tables* t, int node, int mover, float settled) noexcept nogil:
    """The log-odds of winning and the margin, which takes over as the game is `settled`."""
    cdef const float* found = t.outputs + <int64_t>node * OUTPUTS
    cdef int side = t.nodes[node].side
    if side < 0:
        return 99 * (1 - 2 * mover) * t.endings[<int64_t>node * VALUES]
    cdef float points = 5 * (found[1] - found[1 + ENDING])
    return (1 - 2 * (side ^ mover)) * (
        (1 - <float>0.8 * settled) * found[0] + (t.manner.margin + <float>0.7 * settled) * points
    )


cdef void keep_policy(const Tables* t, Play* play, int row, float* worths) noexcept nogil:
    cdef int i, k, best
    for k in range(min(play.count, <int>ROW_MOVES)):
        best = k + below(&play.rng, play.count - k)
        for i in range(k, play.count if k < BEST_MOVES else 0):
            best = i if worths[i] > worths[best] else best
        t.row_slots[row * ROW_MOVES + k] = play.steps[best]
        t.row_logits[row * ROW_MOVES + k] = worths[best] / t.manner.policy_temperature
        worths[best], play.steps[best] = worths[k], play.steps[k]


cdef inline float gumbel(Rng* rng) noexcept nogil:
    return -logf(max(-logf(uniform(rng) + <float>1e-8), <float>1e-8))


cdef void decide(const Tables* t, int game, float* shifts) noexcept nogil:
    cdef Play* play = &t.plays[game]
    cdef const Manner* manner = t.manner
    cdef bint opening = play.core.phase <= native.SETUP_ROAD
    cdef float worths[ACTIONS]
    cdef float drawn, top = -1e9, size = fabsf(t.values[game * VALUES])
    cdef float settled = max(size - <float>0.9, <float>0) * 10
    cdef float temperature = manner.opening_temperature if opening else manner.temperature
    cdef int i, best = 0, chosen = 0, first = first_node(t, game) + 1
    for i in range(play.count):
        worths[i] = worth_of(t, first + i, play.core.mover, settled)
        drawn = worths[i] + temperature * gumbel(&play.rng)
        best = i if worths[i] > worths[best] else best
        if drawn > top:
            top, chosen = drawn, i
    if uniform(&play.rng) < (manner.opening_epsilon if opening else manner.epsilon):
        chosen = below(&play.rng, play.count)
    for i in range(VALUES if chosen != best else 0):
        shifts[i] = value_at(t, first + best, i) - value_at(t, first + chosen, i)
    play.chosen = play.steps[chosen]
    if t.row_of[game] >= 0:
        keep_policy(t, play, t.row_of[game], worths)


cdef void roll(const Tables* t, int game, float* shifts) noexcept nogil:
    cdef Play* play = &t.plays[game]
    cdef int i, k, first = first_node(t, game) + 1
    cdef int taken = pick(
        play.odds, play.count, uniform(&play.chance[play.core.phase - native.ROLLING])
    )
    for i in range(play.count):
        for k in range(VALUES):
            shifts[k] += (play.odds[i] - (i == taken)) * value_at(t, first + i, k)
    play.chosen = play.steps[taken]


cdef void choose(const Tables* t, int game) noexcept nogil:
    cdef Play* play = &t.plays[game]
    cdef float shifts[VALUES]
    cdef int i, row = t.row_of[game]
    for i in range(VALUES):
        t.values[game * VALUES + i], shifts[i] = value_at(t, first_node(t, game), i), 0
    for i in range(ROW_MOVES if row >= 0 else 0):
        t.row_slots[row * ROW_MOVES + i], t.row_logits[row * ROW_MOVES + i] = NO_STEP, -1e9
    if play.count and native.is_chance(&play.core):
        roll(t, game, shifts)
    elif play.count:
        decide(t, game, shifts)
    for i in range(VALUES):
        t.shifts[game * VALUES + i] = shifts[i]
    t.decays[game] = 0 if play.last else t.manner.td_lambda if play.count else 1
    play.decided = fabsf(t.values[game * VALUES]) > 0.9


# Rows

cdef void record_corner(const Tables* t, int index) noexcept nogil:
    cdef int node = first_node(t, t.row_games[index // CORNERS])
    put_corner(&t.studies[t.nodes[node].study], index, t.row_corners)


cdef void record_move(const Tables* t, int index) noexcept nogil:
    cdef int game = t.row_games[index // ROW_MOVES], action = t.row_slots[index]
    cdef float features[MOVE_SIZE]
    memset(features, 0, sizeof(features))
    t.row_slots[index] = index % native.DO_ROBBER if action == NO_STEP else describe(
        &t.plays[game].core, &t.studies[2 * game].entry.outlook, action, features
    )
    store_features(t.row_moves, <int64_t>index * MOVE_SIZE, features, MOVE_SIZE)


# For Python

ctypedef void (*Kernel)(const Tables* t, int index) noexcept nogil

cdef Kernel[8] FUNCTIONS = [
    list_steps, list_tasks, make_study, encode_corner, encode_node, choose, record_corner,
    record_move,
]
KERNELS = (
    "list_steps", "list_tasks", "make_study", "encode_corner", "encode_node", "choose",
    "record_corner", "record_move",
)
SIZES = {
    "play": sizeof(Play), "study": sizeof(Study), "tables": sizeof(Tables),
    "manner": sizeof(Manner), "rng": <size_t>&(<Play*>NULL).rng,
    "stale": <size_t>&(<Play*>NULL).stale, "last": <size_t>&(<Play*>NULL).last,
    "features": FEATURES,
    "values": VALUES, "outputs": OUTPUTS, "row_moves": ROW_MOVES, "move": MOVE_SIZE,
    "corner": CORNER_SIZE, "corner_unit": CORNER_UNIT,
}


def run(str name, size_t tables, int count):
    """Call a kernel for each of `count` items, on the CPU. `tables` is an address."""
    cdef Kernel kernel = FUNCTIONS[<int>KERNELS.index(name)]
    cdef int i
    with nogil:
        for i in range(count):
            kernel(<const Tables*>tables, i)


def grid_bytes():
    return (<char*>&grid)[:sizeof(Grid)]


def core_bytes(CatanGame game not None):
    return (<char*>&game.core)[:sizeof(Core)]


def play_bytes(CatanGame game not None, int viewer, uint64_t seed):
    """A Play that goes on from `game`, which has two seats and no unknown cards."""
    cdef Play play
    cdef int i
    memset(&play, 0, sizeof(Play))
    play.core, play.layout, play.rng = game.core, game.core.layout[0], Rng(mix(seed))
    for i in range(3):
        play.chance[i].state = next_bits(&play.rng)
    play.viewer, play.chosen, play.stale = viewer, NO_STEP, True
    play.last = game.core.phase == native.OVER
    return (<char*>&play)[:sizeof(Play)]
