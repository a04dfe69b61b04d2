"""2048, the reference game for one seat, a score, and many paths to one position."""

import numpy as np

from libc.math cimport logf
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from search.encoder cimport Encoder
from search.game cimport CHANCE, TERMINAL, Game
from search.rng cimport mix

from search.games.board import on_planes, square_name, turns_and_mirrors

cdef enum:
    SIDE = 4
    AREA = 16
    DIRECTIONS = 4
    RANKS = 13  # planes for nothing, 2, 4, ... 2048, and all larger tiles
    MEASURES = 8
    FEATURES = RANKS * AREA + 2 * RANKS + MEASURES
    PAR = 20000  # the score whose result is 0

NAMES = ("left", "right", "up", "down")
# By direction: the corner that tiles slide to, the step along a line, and that to the next line.
cdef int[DIRECTIONS] CORNER = [0, 3, 0, 12]
cdef int[DIRECTIONS] ALONG = [1, -1, 4, -4]
cdef int[DIRECTIONS] ACROSS = [4, 4, 1, 1]


cdef struct Grid:
    uint8_t ranks[AREA]  # a tile is 2 ** rank; 0 is empty
    int score
    int owed  # tiles that chance has yet to add


cdef void slide(Grid* grid, int direction) noexcept nogil:
    cdef int line, i, rank, filled, open_rank, step = ALONG[direction]
    cdef uint8_t* first
    for line in range(SIDE):
        first = grid.ranks + CORNER[direction] + line * ACROSS[direction]
        filled = open_rank = 0
        for i in range(SIDE):
            rank, first[i * step] = first[i * step], 0
            if rank == 0:
                continue
            if rank == open_rank:
                first[(filled - 1) * step] = rank + 1
                grid.score += 2 << rank
                open_rank = 0  # a tile merges once per move
            else:
                first[filled * step] = open_rank = rank
                filled += 1


cdef bint can_slide(const Grid* grid, int direction) noexcept nogil:
    cdef Grid after = grid[0]
    slide(&after, direction)
    return memcmp(after.ranks, grid.ranks, AREA) != 0


cdef class Twenty48(Game):
    """Actions slide left, right, up and down. Outcome 2 * square adds a 2; the next adds a 4.

    Play goes on past the 2048 tile. The result is (score - 20000) / (score + 20000).
    """

    cdef Grid grid

    name = "2048"
    how_to_win = "Merge equal tiles for the highest score."
    search_settings = {"q_floor": 0.02}  # one move changes the final score very little

    def __init__(self):
        super().__init__(1, DIRECTIONS, 2 * AREA, max_moves=140000)  # more than any game can take
        self.reset(0)

    cdef int turn(self) except -1 nogil:
        cdef int direction
        if self.grid.owed:
            return CHANCE
        for direction in range(DIRECTIONS):
            if can_slide(&self.grid, direction):
                return 0
        return TERMINAL

    cdef int actions(self, int* out) except -1 nogil:
        cdef int direction, count = 0
        for direction in range(DIRECTIONS):
            out[count] = direction
            count += can_slide(&self.grid, direction)
        return count

    cdef int play(self, int action) except -1 nogil:
        if self.grid.owed:
            self.grid.ranks[action >> 1] = 1 + (action & 1)
            self.grid.owed -= 1
        else:
            slide(&self.grid, action)
            self.grid.owed = 1
        return 0

    cdef int copy_from(self, Game other) except -1 nogil:
        self.grid = (<Twenty48>other).grid
        return 0

    cdef int shares(self, float* out) except -1 nogil:
        out[0] = self.grid.score / (self.grid.score + <float>PAR)
        return 0

    cdef int outcomes(self, int* outcomes, float* odds) except -1 nogil:
        cdef int i, count = 0
        for i in range(2 * AREA):
            outcomes[count] = i
            count += self.grid.ranks[i >> 1] == 0
        for i in range(count):
            odds[i] = (0.2 if i & 1 else 1.8) / count
        return count

    cdef uint64_t position_key(self, int viewer) except? 0 nogil:
        cdef uint64_t halves[2]
        memcpy(halves, self.grid.ranks, AREA)
        return mix(mix(mix(4 * self.grid.score + self.grid.owed) ^ halves[0]) ^ halves[1])

    @property
    def board(self):
        """The tile on each square, row by row; 0 for none."""
        return tuple([1 << rank if rank else 0 for rank in self.grid.ranks[:AREA]])

    @property
    def score(self):
        return self.grid.score

    def summary(self):
        largest = max(self.board)
        return {"score": self.score, "largest tile": largest, "reached 2048": largest >= 2048}

    def copy(self):
        cdef Twenty48 other = Twenty48()
        other.copy_from(self)
        return other

    def reset(self, seed):
        memset(&self.grid, 0, sizeof(Grid))
        self.grid.owed = 2

    def encoder(self, blocks=None):
        return Twenty48Encoder(self, (FEATURES,))

    def action_name(self, int action):
        if self.grid.owed:
            return f"{2 << (action & 1)} on {square_name(action >> 1, SIDE)}"
        if not 0 <= action < DIRECTIONS:
            raise ValueError(f"2048 has no move {action}")
        return NAMES[action]

    def __str__(self):
        tiles = [f"{tile or '.':>6}" for tile in self.board]
        rows = ["".join(tiles[start:start + SIDE]) for start in range(0, AREA, SIDE)]
        return "\n".join([*rows, f"score {self.score}"])


cdef class Twenty48Encoder(Encoder):
    """A plane per rank, then facts that no turn or mirror of the board changes."""

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef Grid* grid = &(<Twenty48>game).grid
        cdef float* counts = out + RANKS * AREA
        cdef float* empties = counts + RANKS
        cdef float* measures = empties + RANKS
        cdef int square, rank, line, empty = 0, top = 0, total = 0
        memset(out, 0, FEATURES * sizeof(float))
        for square in range(AREA):
            rank = min(grid.ranks[square], RANKS - 1)
            out[rank * AREA + square] = 1
            counts[rank] += 0.25
            empty += rank == 0
            top = max(top, rank)
            total += 1 << grid.ranks[square]
        empties[min(empty, RANKS - 1)] = 1
        measures[0] = grid.owed
        measures[1] = logf((grid.score + 100) / <float>PAR) / 2
        measures[2] = logf(total) / 4
        measures[3] = top == max(grid.ranks[0], grid.ranks[3], grid.ranks[12], grid.ranks[15])
        for line in range(SIDE):
            measure_line(grid.ranks + line * SIDE, 1, measures + 4)
            measure_line(grid.ranks + line, SIDE, measures + 4)
        return 0

    def symmetries(self):
        pairs = []
        for image in turns_and_mirrors(SIDE):
            features = np.arange(FEATURES)
            features[:RANKS * AREA] = on_planes(image, RANKS)
            steps = [ALONG[direction] for direction in range(DIRECTIONS)]
            inner = SIDE + 1  # a square with a neighbour on every side
            actions = [steps.index(image[inner + step] - image[inner]) for step in steps]
            pairs.append((features, np.array(actions, np.intp)))
        return pairs


cdef void measure_line(const uint8_t* ranks, int step, float* out) noexcept nogil:
    """Add a line's equal neighbours, near ones, rank gaps, and departure from sorted order."""
    cdef int i, rank, previous = 0, rise = 0, fall = 0, change
    for i in range(SIDE):
        rank = ranks[i * step]
        if i:
            change = rank * rank - ranks[(i - 1) * step] * ranks[(i - 1) * step]
            rise, fall = rise + max(change, 0), fall + max(-change, 0)
        if rank and previous:
            out[0] += (rank == previous) / 4.0
            out[1] += (abs(rank - previous) == 1) / 8.0
            out[2] += abs(rank - previous) / 32.0
        previous = rank or previous
    out[3] += min(rise, fall) / 64.0
