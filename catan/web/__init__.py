"""Catan on the web analysis board.

It may import `catan.analysis`, the layers below that and `search.web`, but not `catan.terminal`.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
    from catan.web.live import LiveBoard
    from catan.web.view import CatanView

__all__ = ["CatanView", "LiveBoard"]
# The static site has no server to import.
__getattr__ = lazy.exports(__name__, {"CatanView": "view", "LiveBoard": "live"})
