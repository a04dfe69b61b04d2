"""The server's messages in order."""

from colonist_bridge.site.protocol import Notice
from colonist_bridge.site.wire import Message

MAX_HELD = 1000


class Stream:
    """Holds early messages back and drops repeated ones.

    Numbers start again after a reconnect. Only a snapshot moves the count, since nothing before
    one is needed, so a late or repeated greeting does no harm.
    """

    def __init__(self) -> None:
        self.expected: int | None = None
        self._held: dict[int, Message] = {}
        self._snapshot: Message | None = None
        self._rejoining = False

    @property
    def has_gap(self) -> bool:
        return self.expected is not None and any(n > self.expected for n in self._held)

    @property
    def held(self) -> list[Message]:
        """The messages that wait behind a gap, in order."""
        return [self._held[n] for n in sorted(self._held) if n > (self.expected or n)]

    def skip_to(self, message: Message) -> list[Message]:
        """Stop waiting for what is missing before a held message. Returns what is then due."""
        number = message.sequence or 0
        due = [self._held.pop(n) for n in sorted(self._held) if (self.expected or 0) < n < number]
        self.expected = number
        return due + self._release()

    def accept(self, message: Message) -> list[Message]:
        """The messages that are now due."""
        number = message.sequence
        if number is None:
            return [message]
        if message.type == Notice.JOINED:
            self._held.clear()
            self._rejoining = True
            if number == self.expected:
                self.expected = number + 1
            return [message]
        is_ahead_of_snapshot = self._rejoining or number < (self.expected or number + 1)
        if message.type == Notice.SETTINGS and is_ahead_of_snapshot:
            return [message]
        if message.type == Notice.SNAPSHOT:
            if message == self._snapshot and not self._rejoining:
                return []
            if number < (self.expected or 0) and not self._rejoining:
                self._held.clear()  # the numbers have started again, with no greeting
            self._snapshot, self.expected = message, number
        elif self.expected is not None and number < self.expected and not self._rejoining:
            return []
        if len(self._held) < MAX_HELD or number == self.expected:
            self._held[number] = message
        return self._release()

    def _release(self) -> list[Message]:
        due = []
        while self.expected is not None and self.expected in self._held:
            due.append(self._held.pop(self.expected))
            self.expected += 1
        if due and self.expected is not None:
            self._rejoining = False
            self._held = {n: held for n, held in self._held.items() if n > self.expected}
        return due
