"""Hand-made positions and random games for tests."""

import itertools
import random

from catan.engine import Board, Holdings, Kind, Move, Phase, Position, Rules, State
from catan.engine.geometry import EDGE_CORNERS

BOARD = Board.generate(1)
PLAIN = Rules(friendly_robber=False, balanced_dice=False)
RICH = (6, 6, 6, 6, 6)
ALL_RULES = [
    Rules(),
    PLAIN,
    Rules(points=10, discard_limit=7),
    Rules(points=10, discard_limit=7, friendly_robber=False, balanced_dice=False),
    Rules(points=13, discard_limit=18, balanced_dice=False),
]


def chain(*corners):
    """The edges of a path through these corners."""
    pairs = itertools.pairwise(corners)
    return tuple(EDGE_CORNERS.index((min(pair), max(pair))) for pair in pairs)


def position(a=None, b=None, *, rules=PLAIN, phase=Phase.MAIN, board=BOARD, **rest):
    """A state after the setup; `a` and `b` are the fields of each seat's Holdings."""
    seats = (Holdings(**a or {}), Holdings(**b or {}))
    return State.from_position(
        Position(board=board, rules=rules, seats=seats, phase=phase, turns_done=10, **rest)
    )


def rolled(state, total):
    return state.after(Move(Kind.ROLL)).after(Move(Kind.DICE, total))


def places(state, kind):
    return {move.value for move in state.legal_moves() if move.kind is kind}


def random_game(seed, rules=None, limit=1500):
    """Yield a copy of each state of a game whose players like to build."""
    rng = random.Random(seed)
    state = State(Board.generate(seed), rules)
    keen = {Kind.SETTLEMENT: 30, Kind.CITY: 30, Kind.BUY_CARD: 5}
    for _ in range(limit):
        yield state
        if state.winner is not None:
            return
        if state.is_chance:
            state = state.after(state.sample_outcome(rng))
        else:
            moves = state.legal_moves()
            state = state.after(rng.choices(moves, [keen.get(m.kind, 1) for m in moves])[0])
