"""How the reference opponents score each legal move. They are yardsticks, so they stay plain."""

from libc.stdint cimport uint8_t

from search.games.gomoku cimport Gomoku
from search.games.gomoku_lines cimport FIVE, FOUR, OPEN_FOUR, OPEN_THREE, SHAPES, Lines, read_lines
from search.games.onitama cimport (
    MOST_MOVES, Onitama, OnitamaState, count_bits, list_moves, make_move, mover_has_lost,
)

cdef enum:
    WIN = 100  # more than any lead in material


cdef int[SHAPES] WORTH = [0, 1, 2, 4, 12, 14, 60, 50, 0, 0]  # of each shape, DEAD first


cdef int threat(const uint8_t* shapes) noexcept:
    """The worth of one square to one side. A five comes first, then what forces one."""
    cdef int way, worth = 0, fours = 0, open_threes = 0
    for way in range(4):
        if shapes[way] == FIVE:
            return 1_000_000
        fours += (shapes[way] == FOUR) + 2 * (shapes[way] == OPEN_FOUR)
        open_threes += shapes[way] == OPEN_THREE
        worth += WORTH[shapes[way]]
    if fours >= 2:
        return worth + 100_000
    if fours and open_threes:
        return worth + 90_000
    return worth + 5_000 * (open_threes >= 2)


def threat_scores(Gomoku game not None):
    """By square: the threes and fours that the mover makes there, and those that it denies."""
    cdef Lines lines
    cdef int square
    read_lines(game, &lines)
    return {
        square: 4 * threat(lines.shapes[square][0]) + 3 * threat(lines.shapes[square][1])
        for square in (<object>game).actions()
    }


cdef int negamax(const OnitamaState* table, int depth, int alpha, int beta) noexcept nogil:
    cdef int[MOST_MOVES] actions
    cdef OnitamaState after
    cdef int i
    if mover_has_lost(table):
        return -WIN - depth  # so that it wins soon and loses late
    if depth <= 0:
        return (
            count_bits(table.sides[table.mover].pieces)
            - count_bits(table.sides[1 - table.mover].pieces)
        )
    for i in range(list_moves(table, actions)):
        after = table[0]
        make_move(&after, actions[i])
        alpha = max(alpha, -negamax(&after, depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


def alpha_beta_scores(Onitama game not None, int depth=4):
    """By move: the mover's lead in pieces after `depth` moves of best play, or over 99 to win."""
    cdef OnitamaState after
    scores = {}
    for action in (<object>game).actions():
        after = game.table
        make_move(&after, action)
        scores[action] = -negamax(&after, depth - 1, -2 * WIN, 2 * WIN)
    return scores
