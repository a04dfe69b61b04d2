"""Free-style Gomoku, the reference game for many moves: five or more in a row win."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from search.encoder cimport Encoder
from search.game cimport TERMINAL, Game, award
from search.rng cimport mix

from search.games.board import draw, on_planes, square_name, turns_and_mirrors

cdef enum:
    PLANES = 3


cdef class Gomoku(Game):
    """Seat 0 is black. Action = row * size + column. A full board is a draw."""

    name = "gomoku"
    how_to_win = "Five or more of your stones in a row win, across, down or slanting."

    def __init__(self, int size=15):
        if not ROW <= size <= MAX_SIZE:
            raise ValueError(f"the size of a Gomoku board must be from 5 to 19, not {size}")
        super().__init__(2, size * size, max_moves=size * size)
        self.size = size
        self.reset(0)

    cdef int turn(self) except -1 nogil:
        if self.state.won or self.state.stones == self.num_actions:
            return TERMINAL
        return self.state.stones & 1

    cdef int actions(self, int* out) except -1 nogil:
        cdef int square, count = 0
        for square in range(self.num_actions):
            out[count] = square
            count += self.state.squares[square] == 0
        return count

    cdef int run(self, int down, int right) noexcept nogil:
        """How many stones continue the last one in a direction."""
        cdef int last = self.state.last, length = 0
        cdef int row = last // self.size + down, column = last % self.size + right
        while 0 <= row < self.size and 0 <= column < self.size:
            if self.state.squares[row * self.size + column] != self.state.squares[last]:
                break
            row, column, length = row + down, column + right, length + 1
        return length

    cdef int play(self, int action) except -1 nogil:
        cdef int right, stone = 1 + (self.state.stones & 1)
        self.state.squares[action] = stone
        self.state.key ^= mix(2 * action + stone)
        self.state.stones += 1
        self.state.last = action
        self.state.won = self.run(0, 1) + self.run(0, -1) + 1 >= ROW
        for right in range(-1, 2):
            self.state.won |= self.run(1, right) + self.run(-1, -right) + 1 >= ROW
        return 0

    cdef int copy_from(self, Game other) except -1 nogil:
        self.state = (<Gomoku>other).state
        return 0

    cdef int shares(self, float* out) except -1 nogil:
        return award(self, 1 - (self.state.stones & 1) if self.state.won else -1, out)

    cdef uint64_t position_key(self, int viewer) except? 0 nogil:
        return self.state.key

    @property
    def board(self):
        """The seat whose stone is on each square, or None."""
        return tuple([(None, 0, 1)[self.state.squares[i]] for i in range(self.num_actions)])

    @property
    def last_move(self):
        return self.state.last if self.state.stones else None

    def copy(self):
        cdef Gomoku other = Gomoku(self.size)
        other.copy_from(self)
        return other

    def reset(self, seed):
        memset(&self.state, 0, sizeof(Board))
        self.state.key = self.size

    def encoder(self, blocks=None):
        """The planes, or with the block "lines" the patterns that an MLP reads."""
        if blocks and "lines" in blocks:
            from search.games.gomoku_lines import LinesEncoder  # which imports this module

            return LinesEncoder(self)
        return GomokuEncoder(self, (PLANES, self.size, self.size))

    def action_name(self, int action):
        return square_name(action, self.size)

    def __str__(self):
        marks = [".xo"[self.state.squares[i]] for i in range(self.num_actions)]
        if self.state.stones:
            marks[self.state.last] = marks[self.state.last].upper()
        return draw(marks, self.size) + "\nseat 0 is x, seat 1 is o"


cdef class GomokuEncoder(Encoder):
    """Three planes: the mover's stones, the opponent's, and ones."""

    cpdef check(self, Game game):
        Encoder.check(self, game)
        if not isinstance(game, Gomoku) or PLANES * game.num_actions != self.size:
            raise TypeError(f"this encoder reads Gomoku boards of size {self.shape[1]}")

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef Board* state = &(<Gomoku>game).state
        cdef int square, mover = state.stones & 1, area = game.num_actions
        for square in range(area):
            out[square] = state.squares[square] == 1 + mover
            out[area + square] = state.squares[square] == 2 - mover
            out[2 * area + square] = 1
        return mover

    def symmetries(self):
        return [(on_planes(image, PLANES), image) for image in turns_and_mirrors(self.shape[1])]
