"""From a position and a limit to a move: the thinker, and the tools that it decides with.

It may import the tree and the contract, but no player.
"""

from search.decide.limit import Limit
from search.decide.profile import Profile
from search.decide.thinker import Thinker

__all__ = ["Limit", "Profile", "Thinker"]
