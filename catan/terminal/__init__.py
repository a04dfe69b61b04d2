"""The terminal's view of a game."""

from catan.terminal.island import Island
from catan.terminal.view import GameView

__all__ = ["GameView", "Island"]
