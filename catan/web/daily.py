"""The opening puzzle of a date.

The earlier seats place by a plain rule and not by the net, so that the puzzle is the same with any
net, in any release.
"""

import random
from datetime import date

from catan.engine import Board, Move, Rules, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES, CORNER_NEIGHBOURS, EDGE_CORNERS

_NEW_RESOURCE = 2  # pips that it is worth


def daily_opening(day: date) -> State:
    """A game of two on one day and of four on the next, at some seat's placement."""
    rng = random.Random(day.toordinal())
    seats = 4 if day.toordinal() % 2 else 2
    state = State(Board.generate(rng.getrandbits(64)), Rules(seats=seats))
    for _ in range(rng.randrange(2 * seats)):
        corner = max(state.legal_moves(), key=lambda move: (_worth(state, move.value), move.value))
        state.apply(corner)
        state.apply(max(state.legal_moves(), key=lambda move: (_prospect(state, move), move.value)))
    return state


def _worth(state: State, corner: int | None) -> int:
    board, hexes = state.board, CORNER_HEXES[corner or 0]
    kinds = {kind for hex in hexes if (kind := board.terrain[hex]) is not None}
    new = sum(not state.production(state.turn)[kind] for kind in kinds)
    return sum(pips(board.numbers[hex]) for hex in hexes) + _NEW_RESOURCE * new


def _prospect(state: State, road: Move) -> int:
    """The best open site that one more road would reach."""
    built = {c for seat in range(state.rules.seats) for c in state.holdings(seat).settlements}
    beyond = (c for end in EDGE_CORNERS[road.value or 0] for c in CORNER_NEIGHBOURS[end])
    sites = (c for c in beyond if built.isdisjoint((c, *CORNER_NEIGHBOURS[c])))
    return max((_worth(state, site) for site in sites), default=0)
