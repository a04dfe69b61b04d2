"""The terminal's view of a game.

It may import `catan.analysis` and the layers below that, but not `catan.web`.
"""

from catan.terminal.drawing.island import Island
from catan.terminal.view import GameView

__all__ = ["GameView", "Island"]
