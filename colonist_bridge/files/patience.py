"""A bound on the work that a file may cause without getting anywhere."""

import time
from collections.abc import Iterator

from colonist_bridge.site.fields import SiteError
from search.support import reading

RESERVE = 1.0  # seconds of this thread's processor time
PER_MOVE = 0.004  # about ten times what a move of a real game costs, with the messages around it
PER_CHARACTER = 6e-8  # of a HAR export; about three times what a real one costs
USUAL_PACKING = 8  # characters that a byte of gzip data can earn for


class Patience:
    """Work drains a reserve, and moves fill it again, so a real file of any length opens.

    Limits on counts cannot do this: there are too many ways to make one message expensive.
    """

    def __init__(self) -> None:
        self.in_har = False
        self.renew()

    def renew(self) -> None:
        """Forgive the work so far, which other limits have bounded."""
        self._left, self._since = RESERVE, time.thread_time()

    def through(self, text: reading.Text) -> Iterator[str]:
        """The pieces of a text, for as long as there is patience."""
        stored = credit = 0  # credit: characters that the stored bytes so far can still earn for
        for piece in text:
            before, stored = stored, text.stored_bytes
            credit += USUAL_PACKING * (stored - before)
            characters = min(len(piece), credit)
            credit -= characters
            self.spend(characters=characters * self.in_har)
            yield piece

    def spend(self, moves: int = 0, characters: int = 0) -> None:
        """Charge the time since the last call, less what `moves` and `characters` have earned."""
        now = time.thread_time()
        earned = moves * PER_MOVE + characters * PER_CHARACTER
        self._left, self._since = min(self._left + earned - (now - self._since), RESERVE), now
        if self._left < 0:
            raise SiteError("the file goes on for far longer than a real game does without a move")
