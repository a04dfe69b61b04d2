"""The games in a stream of messages, as one seat sees them, live or from a capture."""

from colonist_bridge.site.fields import Fields
from colonist_bridge.site.game import SiteGame, Unsupported
from colonist_bridge.site.protocol import Notice, TurnState
from colonist_bridge.site.stream import Stream
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.mirror import Mirror


class Follower:
    """While there is a `problem` the mirror stands still, until a snapshot mends it."""

    def __init__(self) -> None:
        self.stream = Stream()
        self.mirror: Mirror | None = None
        self.seat = 0
        self.problem: ValueError | None = None
        self._settings: object = None

    def read(self, message: Message) -> bool:
        """Take a message that the stream has put in order. False if it was a stale snapshot."""
        try:
            if message.type == Notice.SNAPSHOT:
                if not self._snapshot(Fields(message.payload, "snapshot")):
                    return False
                self.problem = None
            elif message.type == Notice.SETTINGS:
                self._settings = message.payload
            elif self.mirror is None or self.mirror.ending or self.problem:
                pass
            elif message.type == Notice.DIFF:
                self.mirror.update(Fields(message.payload, "payload").optional("diff"))
            elif message.type == Notice.RESULT:
                self.mirror.conclude(Fields(message.payload, "result").optional("endGameState"))
        except ValueError as error:
            self.problem = error
        return True

    def _snapshot(self, snapshot: Fields) -> bool:
        header = Fields({"gameSettings": self._settings, **snapshot.raw}, snapshot.path)
        site = SiteGame(header, snapshot["gameState"])
        colour = snapshot.number("playerColor", 0)
        if colour not in site.colours:
            raise Unsupported("this game is being watched, not played; one seat's view is needed")
        old = self.mirror
        same = old and (old.site.board, old.site.colours) == (site.board, site.colours)
        if old is None or not same or (old.ending and site.turn_state != TurnState.OVER):
            self.mirror = Mirror(site)
        elif not old.ending:
            if old.is_ahead_of(site):
                return False
            old.resync(site)
        self.seat = site.seat(colour)
        return True
