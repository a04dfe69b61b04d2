"""Gomoku as its players see it: the threes and fours that a stone on each square would make."""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from search.encoder cimport Encoder
from search.game cimport Game
from search.games.gomoku cimport MAX_SIZE, ROW, Gomoku

cdef enum:
    REACH = 4       # squares on either side that can share a five with a stone
    MIDDLE = 16     # the stone's own bit in a window of nine squares
    WINDOW = 511
    UNKNOWN = 255
    PAIRS = 55      # of shapes, in either order
    SIZE = 4 * PAIRS + 2 * SHAPES + 2
    SIDE_SIZE = 14  # move features of one side
    MOVE_SIZE = 2 * SIDE_SIZE + 2

cdef int[4] DOWN = [0, 1, 1, 1]
cdef int[4] RIGHT = [1, 0, 1, -1]
cdef uint8_t SHAPE_OF[512][512]  # by a window's own stones and its blocked squares


cdef int classify(int own, int blocked) noexcept:
    """The shape that the middle stone of a window belongs to."""
    cdef int i, after, fives = 0, best = DEAD
    if SHAPE_OF[own][blocked] != UNKNOWN:
        return SHAPE_OF[own][blocked]
    for i in range(ROW):
        if own >> i & 31 == 31:
            SHAPE_OF[own][blocked] = FIVE
            return FIVE
    for i in range(2 * REACH + 1):
        if not (own | blocked) >> i & 1:
            after = classify(own | 1 << i, blocked)
            fives += after == FIVE
            best = max(best, after)
    if fives:
        best = OPEN_FOUR if fives > 1 else FOUR
    else:
        best = max(<int>DEAD, best - 2)
    SHAPE_OF[own][blocked] = best
    return best


cdef void fill_shapes() noexcept:
    cdef int own, blocked
    memset(SHAPE_OF, UNKNOWN, sizeof(SHAPE_OF))
    for own in range(WINDOW + 1):
        for blocked in range(WINDOW + 1):
            if own & MIDDLE and not own & blocked:
                classify(own, blocked)


fill_shapes()


cdef void read_lines(Gomoku game, Lines* lines) noexcept nogil:
    # Every line of the board as bits, with a margin of REACH that counts as blocked.
    cdef uint32_t stones[2][4][2 * MAX_SIZE]
    cdef uint32_t empty[4][2 * MAX_SIZE]
    cdef int[4] line
    cdef int row, column, way, at, stone, own, other, free
    cdef int size = game.size, mover = game.state.stones & 1
    cdef uint32_t* bits
    cdef uint8_t* shapes
    memset(stones, 0, sizeof(stones))
    memset(empty, 0, sizeof(empty))
    for row in range(size):
        for column in range(size):
            stone = game.state.squares[row * size + column]
            line[:] = [row, column, row - column + size, row + column]
            for way in range(4):
                bits = &stones[(stone - 1) ^ mover][way][0] if stone else &empty[way][0]
                bits[line[way]] |= 1u << (REACH + (row if way else column))
    for row in range(size):
        for column in range(size):
            if game.state.squares[row * size + column]:
                continue
            shapes = lines.shapes[row * size + column][0]
            line[:] = [row, column, row - column + size, row + column]
            for way in range(4):
                at = row if way else column
                own = stones[0][way][line[way]] >> at & WINDOW
                other = stones[1][way][line[way]] >> at & WINDOW
                free = empty[way][line[way]] >> at & WINDOW
                shapes[way] = SHAPE_OF[own | MIDDLE][WINDOW ^ (own | free)]
                shapes[4 + way] = SHAPE_OF[other | MIDDLE][WINDOW ^ (other | free)]


cdef inline int strongest(const uint8_t* shapes) noexcept nogil:
    return max(max(shapes[0], shapes[1]), max(shapes[2], shapes[3]))


cdef inline int best_pair(const uint8_t* shapes) noexcept nogil:
    """A number below PAIRS for the two strongest of a square's four shapes."""
    cdef int one = max(shapes[0], shapes[1]), other = max(shapes[2], shapes[3])
    cdef int first = max(one, other)
    return first * (first + 1) // 2 + max(
        min(one, other), max(min(shapes[0], shapes[1]), min(shapes[2], shapes[3]))
    )


cdef void count_crossings(
    Gomoku game, const Lines* lines, int square, int side, int way, float* out
) noexcept nogil:
    """Count the squares along a line that make an open three, and a four, in another direction."""
    cdef int sign, across, row, column, shape, stone, size = game.size
    cdef int foe = 2 - ((game.state.stones ^ side) & 1)
    for sign in range(-1, 2, 2):
        row, column = square // size, square % size
        for _ in range(REACH - 1):
            row, column = row + sign * DOWN[way], column + sign * RIGHT[way]
            if not (0 <= row < size and 0 <= column < size):
                break
            stone = game.state.squares[row * size + column]
            if stone == foe:
                break
            for across in range(0 if stone else 4):
                shape = lines.shapes[row * size + column][side][across]
                if across != way and shape >= OPEN_THREE:
                    out[shape >= FOUR] += <float>0.5


cdef class LinesEncoder(Encoder):
    """Features that are the same in all eight images of a board, and on boards of any size.

    A position is, for each side, how many squares offer each pair of shapes; what the mover makes
    on the squares that stop a five or an open four; its colour; and how full the board is.

    A move's slot is the strongest shape that it makes and the strongest that it denies. Its
    features are, for each side, its shapes, the threats that cross them and the stones beside
    it; and how central it is.
    """

    def __init__(self, Gomoku game not None):
        super().__init__(game, (SIZE,), [("lines", SIZE)], [0] * (SHAPES * SHAPES), MOVE_SIZE)

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef Lines lines
        cdef int i, threat, stones = (<Gomoku>game).state.stones
        cdef float* replies = out + 4 * PAIRS
        read_lines(<Gomoku>game, &lines)
        memset(out, 0, SIZE * sizeof(float))
        for i in range(game.num_actions):
            if (<Gomoku>game).state.squares[i]:
                continue
            out[best_pair(lines.shapes[i][0])] += 1
            out[PAIRS + best_pair(lines.shapes[i][1])] += 1
            threat = strongest(lines.shapes[i][1])
            if threat >= OPEN_FOUR:
                replies[(threat - OPEN_FOUR) * SHAPES + strongest(lines.shapes[i][0])] = 1
        for i in range(2 * PAIRS):
            if i % PAIRS < TWO * (TWO + 1) // 2:
                out[i] = 0  # squares far from every stone, whose number depends on the board's size
            out[2 * PAIRS + i] = out[i] > 0
            out[i] = <float>0.5 * sqrtf(out[i])
        out[SIZE - 2] = stones & 1
        out[SIZE - 1] = <float>stones / game.num_actions
        return stones & 1

    cdef int encode_moves(
        self, Game game, int viewer, const int* actions, int count, int* slots, float* out
    ) except -1 nogil:
        cdef Lines lines
        cdef int i, side, way, shape, square, row, column, r, c, stone
        cdef int size = (<Gomoku>game).size, mover = (<Gomoku>game).state.stones & 1
        cdef float* part
        read_lines(<Gomoku>game, &lines)
        memset(out, 0, count * MOVE_SIZE * sizeof(float))
        for i in range(count):
            square = actions[i]
            row, column = square // size, square % size
            slots[i] = (
                SHAPES * strongest(lines.shapes[square][0]) + strongest(lines.shapes[square][1])
            )
            for side in range(2):
                part = out + side * SIDE_SIZE
                for way in range(4):
                    shape = lines.shapes[square][side][way]
                    if shape != DEAD:
                        part[shape - 1] += 1 if shape > OPEN_ONE else <float>0.25
                    if OPEN_TWO <= shape <= OPEN_THREE:
                        count_crossings(
                            <Gomoku>game, &lines, square, side, way,
                            part + SHAPES - 1 + 2 * (shape > OPEN_TWO),
                        )
            for r in range(max(row - 1, 0), min(row + 2, size)):
                for c in range(max(column - 1, 0), min(column + 2, size)):
                    stone = (<Gomoku>game).state.squares[r * size + c]
                    if stone:
                        out[(((stone - 1) ^ mover) + 1) * SIDE_SIZE - 1] += <float>0.5
            row, column = min(row, size - 1 - row), min(column, size - 1 - column)
            out[MOVE_SIZE - 2] = min(row, column, 7) / <float>7
            out[MOVE_SIZE - 1] = min(max(row, column), 7) / <float>7
            out += MOVE_SIZE
        return 0
