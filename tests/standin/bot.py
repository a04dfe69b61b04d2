"""A quick player that uses every kind of move: the stand-in's bot, and its timer's choice."""

import random

from catan.engine import Kind, Move, Phase
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES

CARD_PLAYS = (Kind.ROAD_BUILDING, Kind.MONOPOLY, Kind.YEAR_OF_PLENTY, Kind.KNIGHT)
WISHES = (*CARD_PLAYS, Kind.CITY, Kind.SETTLEMENT, Kind.BUY_CARD, Kind.ROAD, Kind.TRADE)


def choose(state, rng, moves=None):
    """One of `moves`, by default the legal ones."""
    moves, hand = moves or state.legal_moves(), state.hand(state.to_move)
    if state.phase is Phase.SETUP_SETTLEMENT:
        numbers = state.board.numbers
        return max(moves, key=lambda m: sum(pips(numbers[h]) for h in CORNER_HEXES[m.value]))
    useful = [move for move in moves if move.kind is not Kind.TRADE or not hand[move.take.index(1)]]
    for kind in WISHES:
        if wished := [move for move in useful if move.kind is kind]:
            return rng.choice(wished)
    return rng.choice(useful or moves)


def whole_move(state, seat, rng):
    """As choose(), but with all that is owed in one discard."""
    if state.phase is not Phase.DISCARD:
        return choose(state, rng)
    cards = [kind for kind, count in enumerate(state.hand(seat)) for _ in range(count)]
    return Move.discard(seat, *rng.sample(cards, state.holdings(seat).discards_owed))


def least_move(state, seat, rng):
    """What the server does when a player's time is up."""
    idle = {Phase.ROLL: Kind.ROLL, Phase.MAIN: Kind.END_TURN}.get(state.phase)
    return Move(idle) if idle else whole_move(state, seat, rng)


class QuickThinker:
    """Stands in for the search where a test needs certain moves to be made."""

    def __init__(self):
        self.rng = random.Random(0)

    def set_position(self, state, seat, only=None):
        self.state, self.only = state, only

    def start(self, limit, lines=1):
        self.limit = limit

    def step(self, seconds):
        return self.limit.is_endless

    @property
    def is_settled(self):
        return len(self.only or self.state.legal_moves()) == 1

    def best_move(self):
        return choose(self.state, self.rng, self.only)

    def report(self):
        return None
