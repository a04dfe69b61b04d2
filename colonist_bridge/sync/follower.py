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

    def read(self, message: Message) -> None:
        """Take a message that the stream has put in order."""
        try:
            if message.type == Notice.SNAPSHOT:
                self._snapshot(Fields(message.payload, "snapshot"))
                self.problem = None
            elif self.mirror is None or self.mirror.ending or self.problem:
                return
            elif message.type == Notice.DIFF:
                self.mirror.update(Fields(message.payload, "payload").optional("diff"))
            elif message.type == Notice.RESULT:
                self.mirror.conclude(Fields(message.payload, "result").optional("endGameState"))
        except ValueError as error:
            self.problem = error

    def _snapshot(self, snapshot: Fields) -> None:
        table = SiteGame(snapshot, snapshot["gameState"])
        colour = snapshot.number("playerColor", 0)
        if colour not in table.colours:
            raise Unsupported("this game is being watched, not played; one seat's view is needed")
        old = self.mirror
        same = old and (old.table.board, old.table.colours) == (table.board, table.colours)
        if old is None or not same or (old.ending and table.turn_state != TurnState.OVER):
            self.mirror = Mirror(table)
        elif not old.ending:
            old.resync(table)
        self.seat = table.seat(colour)
