"""Why one line is better than another, from facts about the positions that they reach.

It may import `catan.analysis.records` and `catan.engine`. It runs no search.
"""

from catan.analysis.review.reasons.explanation import Explanation, explain
from catan.analysis.review.reasons.lines import best_line, outcome_odds, own_run
from catan.analysis.review.reasons.races import likely_win

__all__ = ["Explanation", "best_line", "explain", "likely_win", "outcome_odds", "own_run"]
