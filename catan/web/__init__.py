"""Catan on the web analysis board.

It may import `catan.analysis`, the layers below that and `search.web`, but not `catan.terminal`.
"""

from catan.web.live import LiveBoard
from catan.web.view import CatanView

__all__ = ["CatanView", "LiveBoard"]
