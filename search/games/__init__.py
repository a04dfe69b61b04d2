"""Four reference games, and the way in for a game of your own.

It may import the contracts and `search.support`.
"""

from search.games.loader import HELP, KNOWN, NAMES, load

__all__ = ["HELP", "KNOWN", "NAMES", "load"]
