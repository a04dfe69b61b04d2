"""Hand-made positions and random games for tests."""

import contextlib
import itertools
import random
from pathlib import Path

from catan.engine import Board, Holdings, IllegalMove, Kind, Move, Phase, Position, Rules, State
from catan.engine.geometry import EDGE_CORNERS
from catan.engine.terms import count_up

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
THREE, FOUR = Rules(seats=3), Rules(seats=4)
MORE_SEATS = [THREE, FOUR, Rules(seats=4, points=8, friendly_robber=True, balanced_dice=True)]
DEAD = Path(__file__).with_name("dead-15-points.txt")  # four seats, and none can reach 15


def chain(*corners):
    """The edges of a path through these corners."""
    pairs = itertools.pairwise(corners)
    return tuple(EDGE_CORNERS.index((min(pair), max(pair))) for pair in pairs)


def position(a=None, b=None, c=None, d=None, *, rules=PLAIN, phase=Phase.MAIN, board=BOARD, **rest):
    """A state after the setup; `a` to `d` are the fields of each seat's Holdings."""
    seats = tuple(Holdings(**fields or {}) for fields in (a, b, c, d)[: rules.seats])
    return State.from_position(
        Position(board=board, rules=rules, seats=seats, phase=phase, turns_done=10, **rest)
    )


def four(*seats, rules=FOUR, **rest):
    return position(*seats, rules=rules, **rest)


def played(state, *moves):
    for move in moves:
        state = state.after(move)
    return state


def rolled(state, total):
    return state.after(Move(Kind.ROLL)).after(Move(Kind.DICE, total))


def places(state, kind):
    return {move.value for move in state.legal_moves() if move.kind is kind}


def hands(state):
    return [state.hand(seat) for seat in range(state.rules.seats)]


def all_odds(state):
    return [state.hand_odds(seat) for seat in range(state.rules.seats)]


def hand_sizes(state):
    return [sum(next(iter(state.hand_odds(seat)))) for seat in range(state.rules.seats)]


def seen_by(seat, state, move):
    """`move`, which happens in `state`, as `seat` sees it."""
    if move.kind is Kind.MONOPOLY and state.rules.seats > 2:
        held = [state.hand(other)[move.value] for other in range(state.rules.seats)]
        return Move(move.kind, move.value, take=(*held, 0, 0)[:5])
    if move.kind not in (Kind.DRAW, Kind.STEAL) or seat == state.turn:
        return move
    is_robbed = move.kind is Kind.STEAL and state.position().victim in (None, seat)
    return move if is_robbed else Move(move.kind)


def look_alikes(state, seen, after):
    """Yield each way in which `state` can go on by the move `seen`, with its odds.

    `after` is where the true game goes, and the sizes of the hands must agree with it.
    """
    options = [pair for pair in state.outcomes() if seen.value in (None, pair[0].value)]
    for move, odds in options if seen.is_chance else [(seen, 1)]:
        with contextlib.suppress(IllegalMove):
            world = state.after(move)
            if (hand_sizes(world), world.winner) == (hand_sizes(after), after.winner):
                yield world, odds


def random_offer(state, rng):
    """An offer or a counter-offer of the seat to move, or None if it can make none."""
    hand = state.hand(state.to_move)
    if state.rules.seats == 2 or state.phase not in (Phase.MAIN, Phase.ANSWER) or not any(hand):
        return None
    give = rng.sample(range(5), min(sum(hand), rng.randint(1, 2)), counts=hand)
    take = rng.choices([kind for kind in range(5) if kind not in give], k=rng.randint(1, 2))
    return Move(Kind.OFFER, None, count_up(*give), count_up(*take), state.to_move)


def random_steps(seed, rules=None, limit=1500, offers=True):
    """Yield each state of a game whose players like to build, with the move that follows it."""
    rng = random.Random(seed)
    state = State(Board.generate(seed), rules)
    keen = {Kind.SETTLEMENT: 30, Kind.CITY: 30, Kind.BUY_CARD: 5}
    for _ in range(limit):
        if state.winner is not None:
            yield state, None
            return
        if state.is_chance:
            move = state.sample_outcome(rng)
        elif not (move := offers and random_offer(state, rng)) or rng.random() > 0.15:
            moves = state.legal_moves()
            move = rng.choices(moves, [keen.get(m.kind, 1) for m in moves])[0]
        yield state, move
        state = state.after(move)


def random_game(seed, rules=None, limit=1500, offers=False):
    """Yield a copy of each state of such a game."""
    return (state for state, _ in random_steps(seed, rules, limit, offers))
