"""Four reference games, and the way in for a game of your own."""

from search.games.loader import HELP, NAMES, load

__all__ = ["HELP", "NAMES", "load"]
