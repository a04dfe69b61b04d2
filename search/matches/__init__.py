"""Seat-swapped matches and tournaments for any game, with their statistics."""

from search.matches.referee import Played, play_game
from search.matches.scores import Sprt, Tally
from search.matches.tournament import Tournament

__all__ = ["Played", "Sprt", "Tally", "Tournament", "play_game"]
