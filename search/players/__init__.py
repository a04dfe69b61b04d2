"""Players for any game, and the roster that makes them from names such as `rollout:800`.

It may import the search and its contract, but not `search.matches` or `search.web`.
"""

from search.decide.thinker import AnyEvaluator
from search.players.base import Player, RandomPlayer
from search.players.bots import Bot, PlayerError
from search.players.roster import Roster
from search.players.thinking import LookaheadPlayer, PolicyPlayer, ThinkerPlayer

__all__ = [
    "AnyEvaluator",
    "Bot",
    "LookaheadPlayer",
    "Player",
    "PlayerError",
    "PolicyPlayer",
    "RandomPlayer",
    "Roster",
    "ThinkerPlayer",
]
