"""The terminal's view of a game.

It may import `catan.analysis` and the layers below that, but not `catan.web`.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
    from catan.terminal.drawing.island import Island
    from catan.terminal.view import GameView

__all__ = ["GameView", "Island"]
__getattr__ = lazy.exports(__name__, {"GameView": "view", "Island": "drawing.island"})
