"""Games for the tests of the terminal."""

import random
from functools import cache

from catan.analysis import Record
from catan.engine import Board, Kind, Move, Phase, Resource, Rules, State
from catan.engine.terms import count_up
from tests.catan.analysis.games import FOUR, table

LUMBER, BRICK, WOOL, GRAIN, ORE = map(count_up, Resource)
HANDS = (0, 0, 2, 0, 0), (0, 0, 0, 0, 2), (0, 1, 0, 0, 1), (1, 0, 0, 0, 0)


@cache
def wild_game(seats):
    """Random moves, offers and answers."""
    rng, state, moves = random.Random(seats), State(Board.generate(1), Rules(seats=seats)), []
    start = state.position()
    while state.winner is None and len(moves) < 1500:
        legal = state.legal_moves()
        keen = [move for move in legal if move.kind in (Kind.CITY, Kind.SETTLEMENT)]
        if state.phase is Phase.ROBBER:
            keen = [move for move in legal if state.after(move).phase is Phase.VICTIM]
        give, take = rng.sample(list(Resource), 2)
        may_offer = seats > 2 and state.phase in (Phase.MAIN, Phase.ANSWER)
        if may_offer and state.hand(state.to_move)[give]:
            legal.append(Move(Kind.OFFER, None, count_up(give), count_up(take), state.to_move))
        moves.append(state.sample_outcome(rng) if state.is_chance else rng.choice(keen or legal))
        state.apply(moves[-1])
    return Record(start, FOUR[:seats], tuple(moves))


def robbery(stolen):
    """Bo robs Cy, who has one brick and one ore."""
    state = table(*HANDS, turn=1, phase=Phase.ROBBER)
    robber = next(move for move in state.legal_moves() if state.after(move).position().victim == 2)
    return Record(state.position(), FOUR, (robber, Move(Kind.STEAL, stolen)))


def offer(seat, give, take):
    return Move(Kind.OFFER, give=give, take=take, seat=seat)
