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
