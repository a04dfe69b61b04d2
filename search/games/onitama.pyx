"""Onitama, the reference game for a random setup and positions that repeat.

Move a piece as one of your two cards shows, then swap that card for the spare one. Take the other
master, or bring yours to the square where it began, to win.
"""

import numpy as np

from libc.stdint cimport uint64_t
from libc.string cimport memset

from search.encoder cimport Encoder
from search.game cimport TERMINAL, Game, award, seeded
from search.rng cimport Rng, below, mix

from search.games.board import draw, on_planes, square_name

# Steps as (right, forward), seen by the card's holder.
CARDS = {
    "tiger": ((0, 2), (0, -1)),
    "dragon": ((-2, 1), (2, 1), (-1, -1), (1, -1)),
    "frog": ((-1, 1), (-2, 0), (1, -1)),
    "rabbit": ((1, 1), (2, 0), (-1, -1)),
    "crab": ((0, 1), (-2, 0), (2, 0)),
    "elephant": ((-1, 1), (1, 1), (-1, 0), (1, 0)),
    "goose": ((-1, 1), (-1, 0), (1, 0), (1, -1)),
    "rooster": ((1, 1), (-1, 0), (1, 0), (-1, -1)),
    "monkey": ((-1, 1), (1, 1), (-1, -1), (1, -1)),
    "mantis": ((-1, 1), (1, 1), (0, -1)),
    "horse": ((0, 1), (-1, 0), (0, -1)),
    "ox": ((0, 1), (1, 0), (0, -1)),
    "crane": ((0, 1), (-1, -1), (1, -1)),
    "boar": ((0, 1), (-1, 0), (1, 0)),
    "eel": ((-1, 1), (1, 0), (-1, -1)),
    "cobra": ((1, 1), (-1, 0), (1, -1)),
}
NAMES = tuple(CARDS)
STEPS = tuple([(name, step) for name in NAMES for step in CARDS[name]])  # the policy's planes

cdef enum:
    CENTRE = 12
    PLANES = 10

cdef int FIRST_STEP[NUM_CARDS + 1]


cdef fill_tables():
    for plane, (name, (right, forward)) in enumerate(STEPS):
        CARD_OF[plane] = NAMES.index(name)
        FIRST_STEP[NAMES.index(name) + 1] = plane + 1
        for square in range(AREA):
            row, column = square // SIDE - forward, square % SIDE + right
            inside = 0 <= row < SIDE and 0 <= column < SIDE
            TARGET[square * NUM_STEPS + plane] = row * SIDE + column if inside else -1


fill_tables()


cdef inline void hold(Side* side, int one, int other) noexcept nogil:
    side.cards[0], side.cards[1] = min(one, other), max(one, other)


cdef int list_moves(const OnitamaState* table, int* out) noexcept nogil:
    cdef const Side* own = &table.sides[table.mover]
    cdef int square, held, card, plane, target, count = 0
    for square in range(AREA):
        if not own.pieces >> square & 1:
            continue
        for held in range(2):
            card = own.cards[held]
            for plane in range(FIRST_STEP[card], FIRST_STEP[card + 1]):
                target = TARGET[square * NUM_STEPS + plane]
                if target >= 0 and not own.pieces >> target & 1:
                    out[count] = square * NUM_STEPS + plane
                    count += 1
    if count == 0:
        out[0], out[1], count = PASS, PASS + 1, 2
    return count


cdef void make_move(OnitamaState* table, int action) noexcept nogil:
    cdef Side* own = &table.sides[table.mover]
    cdef Side* other = &table.sides[1 - table.mover]
    cdef int card, square = action // NUM_STEPS, target
    if action >= PASS:
        card = own.cards[action - PASS]
    else:
        card, target = CARD_OF[action % NUM_STEPS], TARGET[action]
        own.pieces ^= 1u << square | 1u << target
        other.pieces &= ~(1u << opposite(target))
        if own.master == square:
            own.master = target
        if other.master == opposite(target):
            other.master = -1
    hold(own, own.cards[own.cards[0] == card], table.spare)
    table.spare = card
    table.mover ^= 1


cdef class Onitama(Game):
    """Action = square * 52 + card step, from the mover's side; 1300 + n passes with card n.

    `cards` names seat 0's two, seat 1's two and the spare; by default reset() deals them.
    """

    name = "onitama"
    how_to_win = "Win by taking the other master, or by moving yours to the other temple."

    def __cinit__(self):
        self.num_seats, self.num_actions, self.max_moves = 2, PASS + 2, 200

    def __init__(self, cards=None):
        if cards is not None:
            self.deal = tuple(cards.lower().split() if isinstance(cards, str) else cards)
            if not len(self.deal) == len(set(self.deal) & set(NAMES)) == 5:
                raise ValueError(f"Onitama takes five different cards of: {' '.join(NAMES)}")
        self.reset(0)

    cdef int turn(self) except -1 nogil:
        return TERMINAL if mover_has_lost(&self.table) else self.table.mover

    cdef int actions(self, int* out) except -1 nogil:
        return list_moves(&self.table, out)

    cdef int play(self, int action) except -1 nogil:
        make_move(&self.table, action)
        return 0

    cdef int copy_from(self, Game other) except -1 nogil:
        self.table = (<Onitama>other).table
        return 0

    cdef int shares(self, float* out) except -1 nogil:
        return award(self, 1 - self.table.mover if self.turn() == TERMINAL else -1, out)

    cdef uint64_t position_key(self, int viewer) except? 0 nogil:
        cdef uint64_t bits, key = 1 + 2 * self.table.spare + self.table.mover
        cdef Side side
        for side in self.table.sides:
            bits = <uint64_t>side.pieces << 16 | (side.master + 1) << 8
            key = mix(mix(key) ^ (bits | side.cards[0] << 4 | side.cards[1]))
        return key

    @property
    def board(self):
        """Each square as seat 0 sees it: "." or its "p" and "m", or seat 1's "P" and "M"."""
        marks = ["."] * AREA
        cdef int seat, square
        for seat in range(2):
            for square in range(AREA):
                if self.table.sides[seat].pieces >> square & 1:
                    mark = ("pm", "PM")[seat][square == self.table.sides[seat].master]
                    marks[opposite(square) if seat else square] = mark
        return "".join(marks)

    @property
    def hands(self):
        """The names of each seat's two cards."""
        return tuple([
            (NAMES[self.table.sides[seat].cards[0]], NAMES[self.table.sides[seat].cards[1]])
            for seat in range(2)
        ])

    @property
    def spare(self):
        return NAMES[self.table.spare]

    def move(self, int action):
        """An action as (card, from, to), with the squares of `board`; None for both on a pass."""
        if not 0 <= action < PASS + 2 or (action < PASS and TARGET[action] < 0):
            raise ValueError(f"Onitama has no move {action}")
        if action >= PASS:
            return self.hands[self.table.mover][action - PASS], None, None
        cdef int square = action // NUM_STEPS, target = TARGET[action]
        if self.table.mover:
            square, target = opposite(square), opposite(target)
        return STEPS[action % NUM_STEPS][0], square, target

    def copy(self):
        cdef Onitama other = Onitama.__new__(Onitama)  # dealing cards would be most of the work
        other.table, other.deal = self.table, self.deal
        return other

    def reset(self, seed):
        cdef Rng rng = seeded(seed)
        deck = list(NAMES)
        deal = self.deal or [deck.pop(below(&rng, len(deck))) for _ in range(5)]
        cards = [NAMES.index(name) for name in deal]
        for seat in range(2):
            self.table.sides[seat].pieces = 0b11111 << (AREA - SIDE)
            self.table.sides[seat].master = HOME
            hold(&self.table.sides[seat], cards[2 * seat], cards[2 * seat + 1])
        self.table.spare = cards[4]
        self.table.mover = 0

    def encoder(self, blocks=None):
        """The planes, or with the block "tactics" the features that an MLP reads."""
        if blocks and "tactics" in blocks:
            from search.games.onitama_tactics import TacticsEncoder  # which imports this module

            return TacticsEncoder(self)
        return OnitamaEncoder(self, (PLANES, SIDE, SIDE))

    def action_name(self, int action):
        card, square, target = self.move(action)
        if square is None:
            return f"{card} pass"
        return f"{card} {square_name(square, SIDE)}{square_name(target, SIDE)}"

    def __str__(self):
        south, north = self.hands
        return "\n\n".join([
            "seat 1 has M and P\n" + draw_cards(north, -1),
            draw(self.board, SIDE),
            "seat 0 has m and p\n" + draw_cards(south, 1),
            "spare\n" + draw_cards([self.spare], 1 - 2 * self.table.mover),
        ])


def draw_cards(names, facing):
    """Cards side by side, turned as they move on the drawn board."""
    lines = ["".join([f"   {name:9}" for name in names]).rstrip()]
    for forward in range(2, -3, -1):
        steps = [(right * facing, forward * facing) for right in range(-2, 3)]
        rows = [["o" if s == (0, 0) else ".x"[s in CARDS[name]] for s in steps] for name in names]
        lines.append("".join(["   " + " ".join(row) for row in rows]))
    return "\n".join(lines)


cdef class OnitamaEncoder(Encoder):
    """Planes from the mover's side: own pawns and master, the opponent's, own two cards, the
    opponent's two, the spare card, and +1 or -1 for the first player.

    A card's plane marks where it would take a piece from the centre, if the mover held it.
    """

    cdef int encode(self, Game game, int viewer, float* out) except -1 nogil:
        cdef OnitamaState* table = &(<Onitama>game).table
        cdef Side* own = &table.sides[table.mover]
        cdef Side* other = &table.sides[1 - table.mover]
        cdef int[5] cards
        cdef int i, plane
        cards[:] = [own.cards[0], own.cards[1], other.cards[0], other.cards[1], table.spare]
        memset(out, 0, PLANES * AREA * sizeof(float))
        for i in range(AREA):
            out[(i == own.master) * AREA + i] = own.pieces >> i & 1
            out[(2 + (i == other.master)) * AREA + opposite(i)] = other.pieces >> i & 1
            out[(PLANES - 1) * AREA + i] = 1 - 2 * table.mover
        for i in range(5):
            for plane in range(FIRST_STEP[cards[i]], FIRST_STEP[cards[i] + 1]):
                out[(4 + i) * AREA + TARGET[CENTRE * NUM_STEPS + plane]] = 1
        return table.mover

    def symmetries(self):
        """The identity, and the mirror that swaps frog for rabbit, horse for ox, and so on."""
        by_steps = {frozenset(steps): name for name, steps in CARDS.items()}
        planes = [
            STEPS.index((by_steps[frozenset([(-r, f) for r, f in CARDS[name]])], (-right, forward)))
            for name, (right, forward) in STEPS
        ]
        squares = np.arange(AREA).reshape(SIDE, SIDE)[:, ::-1].ravel()
        actions = np.append(NUM_STEPS * squares[:, None] + planes, [PASS, PASS + 1])
        return [(np.arange(self.size), np.arange(PASS + 2)), (on_planes(squares, PLANES), actions)]
