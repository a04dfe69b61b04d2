"""Gomoku and Onitama on the analysis board."""

from search.web.boards.views import view_of

__all__ = ["view_of"]
