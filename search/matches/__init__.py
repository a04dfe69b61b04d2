"""Seat-swapped matches and tournaments for any game, with their statistics, command and console.

It may import the rest of `search`, apart from `search.web`.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
    from search.matches.referee import Played, play_game
    from search.matches.scores import Sprt, Tally
    from search.matches.tournament import Tournament

__all__ = ["Played", "Sprt", "Tally", "Tournament", "play_game"]

__getattr__ = lazy.exports(
    __name__,
    {
        "Played": "referee",
        "play_game": "referee",
        "Sprt": "scores",
        "Tally": "scores",
        "Tournament": "tournament",
    },
)
