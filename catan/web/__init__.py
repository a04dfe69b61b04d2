"""Catan on the web analysis board."""

from catan.web.live import LiveBoard
from catan.web.view import CatanView

__all__ = ["CatanView", "LiveBoard"]
