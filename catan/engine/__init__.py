"""The rules of base Catan for two to four seats, which count from 0 in order of play.

It may import only `search.support` and the random numbers of `search.rng`.
"""

from catan.engine.board import Board
from catan.engine.moves import Kind, Move
from catan.engine.position import DiceState, Holdings, Position
from catan.engine.state import State
from catan.engine.terms import Card, DiceWarning, IllegalMove, Phase, Resource, Rules

__all__ = [
    "Board",
    "Card",
    "DiceState",
    "DiceWarning",
    "Holdings",
    "IllegalMove",
    "Kind",
    "Move",
    "Phase",
    "Position",
    "Resource",
    "Rules",
    "State",
]
