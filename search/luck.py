"""The luck in one outcome of chance, as an evaluator sees it."""

from search.batch import BatchEvaluator
from search.evaluator import Evaluator
from search.game import GAME_OVER, Game
from search.results import Leaf


def luck_of(evaluator: Evaluator | BatchEvaluator, game: Game, viewer: int, outcome: int) -> float:
    """Seat 0's value after `outcome` of this chance node, less the average over its outcomes.

    That is zero on average however poor the evaluator is, so it can be subtracted from a result
    without bias, as a control variate. It is 0 if the game lists no odds.
    """
    luck, leaves, weights = 0.0, [], []
    for other, odds in game.outcomes():
        after = game.copy()
        after.play(other)
        if after.turn() == GAME_OVER:
            luck += ((other == outcome) - odds) * after.value()
        else:
            leaves.append(Leaf(after, viewer, []))
            weights.append((other == outcome) - odds)
    if isinstance(evaluator, Evaluator):
        values = [evaluator.value(leaf.game, viewer) for leaf in leaves]
    else:
        values = list(evaluator.evaluate_batch(leaves)[0]) if leaves else []
    return luck + sum(weight * value for weight, value in zip(weights, values, strict=True))


def seat_luck(
    evaluator: Evaluator | BatchEvaluator, game: Game, viewer: int, outcome: int
) -> list[float]:
    """As luck_of() with more than two seats: what `outcome` adds to each seat's win chance."""
    luck = [0.0] * game.num_seats
    for other, odds in game.outcomes():
        after = game.copy()
        after.play(other)
        if after.turn() == GAME_OVER:
            chances = after.shares()
        elif isinstance(evaluator, Evaluator):
            chances = evaluator.chances(after, viewer)
        else:
            (chances,) = evaluator.evaluate_batch([Leaf(after, viewer, [])])[0]
        for seat, chance in enumerate(chances):
            luck[seat] += ((other == outcome) - odds) * chance
    return luck
