"""What a search hands out."""

from typing import NamedTuple

from search.game import Game


class Branch(NamedTuple):
    """One move of a searched position, or one outcome of a chance node."""

    action: int
    visits: float
    prior: float  # an outcome's probability
    value: float  # for seat 0; the parent's estimate while there are no visits
    policy: float  # the improved policy; an outcome's probability


class Leaf(NamedTuple):
    """A position that waits for its evaluation. `game` is valid until the backup."""

    game: Game
    viewer: int
    actions: list[int]  # to be given logits; none at a chance node


def chance_of(value: float, seat: int = 0) -> float:
    """A value for seat 0 as a seat's expected score, in which a draw counts half."""
    return (1 - value if seat else 1 + value) / 2


def result_for(game: Game, seat: int) -> float:
    """The result of `seat` if the game stopped here: 1 for a win and -1 for a loss."""
    return 2 * game.shares()[seat] - 1 if game.num_seats > 2 else game.value() * (1 - 2 * seat)
