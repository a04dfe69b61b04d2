"""What a search hands out."""

from collections.abc import Sequence
from typing import NamedTuple

from search.game import Game

Chances = tuple[float, ...]  # the one kind of value: each seat's expected share of the win


class Branch(NamedTuple):
    """One move of a searched position, or one outcome of a chance node."""

    action: int
    visits: float
    prior: float  # an outcome's probability
    chances: Chances  # the parent's estimate while there are no visits
    policy: float  # the improved policy; an outcome's probability


class Leaf(NamedTuple):
    """A position that waits for its evaluation. `game` is valid until the backup."""

    game: Game
    viewer: int
    actions: list[int]  # to be given logits; none at a chance node


def scores_of(shares: Sequence[float]) -> Chances:
    """Each seat's score in a match, where those with the highest share divide a point."""
    top = max(shares)
    return tuple((share == top) / shares.count(top) for share in shares)


def value_of(shares: Sequence[float], seat: int = 0) -> float:
    """A seat's share on the scale from -1 to 1, which game logs and rewards use."""
    return 2 * shares[seat] - 1
