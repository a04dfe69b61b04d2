"""A bound on the work that a file may cause without getting anywhere."""

import time

from colonist_bridge.site.fields import SiteError

RESERVE = 1.0  # seconds of this thread's processor time
PER_MOVE = 0.004  # about ten times what a move of a real game costs, with the messages around it
PER_CHARACTER = 2e-8  # of a response in a HAR export


class Patience:
    """Work drains a reserve, and moves fill it again, so a real file of any length opens.

    Limits on counts cannot do this: there are too many ways to make one message expensive.
    """

    def __init__(self) -> None:
        self._left, self._since = RESERVE, time.thread_time()

    def spend(self, moves: int = 0, characters: int = 0) -> None:
        """Charge the time since the last call, less what `moves` and `characters` have earned."""
        now = time.thread_time()
        earned = moves * PER_MOVE + characters * PER_CHARACTER
        self._left, self._since = min(self._left + earned - (now - self._since), RESERVE), now
        if self._left < 0:
            raise SiteError("the file goes on for far longer than a real game does without a move")
