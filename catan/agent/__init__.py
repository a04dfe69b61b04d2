"""Catan as a game for the search, and the players that result.

It may import `catan.engine`, `nn` and `search`.
"""

from catan.agent.game import CatanGame
from catan.agent.heuristic import Heuristic
from catan.agent.players import ROSTER, Player, default_checkpoint
from catan.agent.thinker import Candidate, Report, Thinker
from search.decide import Limit

__all__ = [
    "ROSTER",
    "Candidate",
    "CatanGame",
    "Heuristic",
    "Limit",
    "Player",
    "Report",
    "Thinker",
    "default_checkpoint",
]
