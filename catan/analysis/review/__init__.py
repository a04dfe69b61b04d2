"""Grading a game: what each decision cost and why, and what each roll, draw and steal was worth.

It may import `catan.analysis.records`, `catan.agent` and the layers below them.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
    from catan.analysis.review.advice import advise
    from catan.analysis.review.game_review import review_game
    from catan.analysis.review.trades import judge_trade, suggest_offers

__all__ = ["advise", "judge_trade", "review_game", "suggest_offers"]

__getattr__ = lazy.exports(
    __name__,
    {
        "advise": "advice",
        "judge_trade": "trades",
        "review_game": "game_review",
        "suggest_offers": "trades",
    },
)
