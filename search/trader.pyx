"""The base class of whatever trades with other seats for a player. See trader.pxd."""

from search.game cimport CHANCE


cdef class Trader:
    """Finds one player's offers and answers, in one game at a time."""

    cpdef restart(self):
        pass

    cpdef prepare(self, Game game):
        pass

    cdef int trade(self, Game game) except -2 nogil:
        return NO_TRADE

    cdef int remember(self, Game game, int action) except -1 nogil:
        return 0

    def is_asked(self, Game game not None):
        """Whether an offer is open, about which the seat to move must decide."""
        return False

    def replies(self, Game game not None):
        """What the seat to move can do about the open offer, and each seat's chances after it."""
        return {}

    def suggest(self, Game game not None):
        """The action of the seat to move, or None to leave the choice to the search."""
        if game.turn() >= CHANCE:
            return None
        self.prepare(game)
        cdef int action = self.trade(game)
        return None if action == NO_TRADE else action

    def note(self, Game game not None, int action):
        """Learn that the seat to move in `game` makes `action`."""
        if game.turn() < CHANCE:
            self.prepare(game)
            self.remember(game, action)

    def choose(self, game):
        """suggest(), for a seat that then makes the action."""
        if (action := self.suggest(game)) is not None:
            self.note(game, action)
        return action
