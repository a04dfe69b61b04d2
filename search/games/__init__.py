"""Four reference games, and the way in for a game of your own."""

from search.games.loader import NAMES, load

__all__ = ["NAMES", "load"]
