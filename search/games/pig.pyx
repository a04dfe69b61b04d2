"""Pig, the reference game for chance.

Roll a die as often as you dare, then hold to bank the total. A one loses the total and the turn.
"""

from libc.stdint cimport uint64_t

from search.encoder cimport Encoder
from search.game cimport CHANCE, MOST_SEATS, TERMINAL, Game, award
from search.rng cimport Rng, below, mix

cdef enum:
    KNOTS = 11
    NUMBERS = 4  # own score, the other's, the turn's total, and own score on holding
    FEATURES = 1 + NUMBERS * (1 + KNOTS)
    SIDE_FEATURES = 1 + MOST_SEATS + (MOST_SEATS + 2) * (1 + KNOTS)


cdef class Pig(Game):
    """Action 0 rolls and 1 holds. A turn opens with a roll, and reaching the target wins."""

    name = "pig"
    how_to_win = "Be the first to reach the target. A 1 loses the points of the turn."

    def __init__(self, int target=100, int seats=2):
        if not 2 <= target <= 10000:
            raise ValueError(f"the target of Pig must be from 2 to 10,000, not {target}")
        if not 2 <= seats <= MOST_SEATS:
            raise ValueError(f"Pig has 2 to 4 seats, not {seats}")
        super().__init__(seats, 2, FACES, max_moves=(500 + 10 * target) * seats)
        self.target = target
        self.reset(0)

    cdef int turn(self) except -1 nogil:
        if self.table.scores[self.table.mover] + self.table.total >= self.target:
            return TERMINAL
        return CHANCE if self.table.rolling else self.table.mover

    cdef int actions(self, int* out) except -1 nogil:
        out[0], out[1] = ROLL, HOLD
        return 2 if self.table.total else 1

    cdef int play(self, int action) except -1 nogil:
        cdef PigState* table = &self.table
        if table.rolling:
            table.rolling = False
            if action > 0:
                table.total += action + 1
                return 0
        elif action == ROLL:
            table.rolling = True
            return 0
        else:
            table.scores[table.mover] += table.total
        table.total = 0
        table.mover = 0 if table.mover + 1 == self.num_seats else table.mover + 1
        return 0

    cdef int copy_from(self, Game other) except -1 nogil:
        self.table = (<Pig>other).table
        return 0

    cdef int shares(self, float* out) except -1 nogil:
        return award(self, self.table.mover if self.turn() == TERMINAL else -1, out)

    cdef int outcomes(self, int* outcomes, float* odds) except -1 nogil:
        cdef int face
        for face in range(FACES):
            outcomes[face], odds[face] = face, 1.0 / FACES
        return FACES

    cdef int sample_outcome(self, Rng* rng) except -1 nogil:
        return below(rng, FACES)

    cdef uint64_t position_key(self, int viewer) except? 0 nogil:
        cdef PigState* table = &self.table
        cdef uint64_t bits = <uint64_t>self.target << 16 | table.scores[0]
        bits = (bits << 16 | table.scores[1]) << 16 | table.total
        if self.num_seats > 2:
            bits = mix(mix(bits) + (table.scores[2] << 16 | table.scores[3])) << 1
        return mix(bits << 2 | table.mover << 1 | table.rolling)

    @property
    def scores(self):
        """What each seat has banked."""
        return tuple([self.table.scores[seat] for seat in range(self.num_seats)])

    @property
    def total(self):
        """The points at stake in this turn."""
        return self.table.total

    def copy(self):
        cdef Pig other = Pig(self.target, self.num_seats)
        other.copy_from(self)
        return other

    def reset(self, seed):
        self.table.scores = [0, 0, 0, 0]
        self.table.total = self.table.mover = 0
        self.table.rolling = False

    def encoder(self, blocks=None):
        if self.num_seats > 2:
            return SidesEncoder(self, (SIDE_FEATURES,))
        return PigEncoder(self, (FEATURES,))

    def action_name(self, int action):
        if self.table.rolling:
            return f"rolls {action + 1}"
        return "hold" if action == HOLD else "roll"

    def __str__(self):
        lines = [f"seat {seat}: {score} of {self.target}" for seat, score in enumerate(self.scores)]
        lines[self.table.mover] += f", and {self.table.total} this turn"
        return "\n".join(lines)


cdef inline void spread(float share, float* out) noexcept nogil:
    cdef int knot
    for knot in range(KNOTS):
        out[knot] = max(0, 1 - abs(share * (KNOTS - 1) - knot))


cdef class PigEncoder(Encoder):
    """Each number as a share of the target, and again spread over its two nearest knots."""

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef PigState* table = &(<Pig>game).table
        cdef int own = table.scores[table.mover], other = table.scores[1 - table.mover]
        cdef int[NUMBERS] numbers = [own, other, table.total, own + table.total]
        cdef float share
        cdef int i
        out[0] = table.rolling
        for i in range(NUMBERS):
            share = numbers[i] / <float>(<Pig>game).target
            out[1 + i] = share
            spread(share, out + 1 + NUMBERS + i * KNOTS)
        return table.mover


cdef class SidesEncoder(Encoder):
    """For more than two seats: who moves, and the scores in order of play from each side."""

    cdef int encode_sides(
        self, Game game, int viewer, int sides, float* out, int stride
    ) except -1 nogil:
        cdef PigState* table = &(<Pig>game).table
        cdef int numbers[MOST_SEATS + 2]
        cdef int i, side, seats = game.num_seats
        cdef float* number
        numbers[MOST_SEATS] = table.total
        numbers[MOST_SEATS + 1] = table.total + table.scores[table.mover]
        for side in range(seats):
            if not sides >> side & 1:
                continue
            out[0] = table.rolling
            for i in range(MOST_SEATS):
                out[1 + i] = i < seats and (side + i) % seats == table.mover
                numbers[i] = table.scores[(side + i) % seats] if i < seats else -(<Pig>game).target
            for i in range(MOST_SEATS + 2):
                number = out + 1 + MOST_SEATS + i * (1 + KNOTS)
                number[0] = numbers[i] / <float>(<Pig>game).target
                spread(number[0], number + 1)
            out += stride
        return 0
