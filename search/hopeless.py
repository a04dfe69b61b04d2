"""Keeps play sensible in a game that is all but lost."""

from dataclasses import replace

from search.evaluator import Evaluator
from search.game import Game
from search.mcts import Search
from search.planner import Planner
from search.settings import Settings

HOPELESS = 0.96  # a value, which leaves the loser a chance of 2%
SLACK = 0.01  # the most value that a plan may cost
SIMULATIONS = 200
C_PUCT = 0.1  # values differ so little here that the policy would otherwise decide


def last_stand(search: Search, game: Game, evaluator: object, settings: Settings) -> int | None:
    """The move for a mover without hope, if the evaluator knows the margin of a defeat.

    The end of a game has no margin, so a search that reaches it prefers whatever pushes the loss
    out of its sight, such as idle trades. A plan stops at the next chance, and does not see it.
    """
    if not (isinstance(evaluator, Evaluator) and getattr(evaluator, "margin", None)):
        return None
    sign = 1 - 2 * game.turn()
    values = {branch.action: sign * branch.value for branch in search.branches() if branch.visits}
    best = max(values.values(), default=0)
    if best > -HOPELESS or len(values) < 2:
        return None
    planner = Planner(game._when_lost(evaluator), replace(settings, c_puct=C_PUCT))
    action = planner.plan(game, SIMULATIONS)
    return action if action in values and values[action] >= best - SLACK else None
