"""The base class of whatever deals with other seats for a player. See negotiator.pxd."""

from search.game cimport CHANCE


cdef class Negotiator:
    """Makes one player's offers and answers, in one game at a time."""

    cpdef restart(self):
        pass

    cpdef prepare(self, Game game):
        pass

    cdef int negotiate(self, Game game) except -2 nogil:
        return NO_DEAL

    def choose(self, Game game not None):
        """The action of the seat to move, or None to leave the choice to its player."""
        if game.status() >= CHANCE:
            return None
        self.prepare(game)
        cdef int action = self.negotiate(game)
        return None if action == NO_DEAL else action
