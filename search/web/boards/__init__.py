"""Any game on the analysis board: Gomoku and Onitama drawn, and the others as their text.

It may import `search.web`, the games, the players and the matches.
"""

from search.web.boards.views import view_of

__all__ = ["view_of"]
