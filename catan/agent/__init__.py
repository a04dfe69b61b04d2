"""Catan as a game for the search, and the players that result.

It may import `catan.engine`, `nn` and `search`.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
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

__getattr__ = lazy.exports(
    __name__,
    {
        "CatanGame": "game",
        "Heuristic": "heuristic",
        **dict.fromkeys(("ROSTER", "Player", "default_checkpoint"), "players"),
        **dict.fromkeys(("Candidate", "Limit", "Report", "Thinker"), "thinker"),
    },
)
