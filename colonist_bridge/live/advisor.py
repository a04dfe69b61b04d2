"""Thinking in short slices, on any seat's time, within the server's clock."""

import math
from dataclasses import replace

from catan.agent import Limit, Report, Thinker
from catan.engine import Move, Phase, Resource, State

SLICE = 0.02  # seconds between looks at the socket
MARGIN = 1.0  # seconds of the clock that are left for the network
LINES = 4  # the moves that the screen lists
IDLE_SIMULATIONS = 1_000_000  # on a position that awaits no decision; then the processor rests
# One clock covers a whole main phase, and a roll needs time to be sent again if it is lost.
SHARES = {Phase.ROLL: 4, Phase.MAIN: 8}
DEFAULT_SHARE = 3


def allowance(state: State, time_left: float) -> float:
    """The seconds that the clock allows for the decision in `state`."""
    share = SHARES.get(state.phase, DEFAULT_SHARE)
    if state.phase is Phase.DISCARD and state.to_move is not None:
        share = 2 * state.holdings(state.to_move).discards_owed
    return max(time_left - MARGIN, 0.0) / share


class Advisor:
    """`decision` is the move for our seat, once `limit` is spent, or what the clock allows.

    With `revise` and a limit of time alone, it then thinks once more and for longer, as advice
    should; a move being sent must not change.
    """

    def __init__(self, thinker: Thinker, limit: Limit, seat: int, revise: bool = False) -> None:
        self._thinker, self._limit, self._seat = thinker, limit, seat
        self._revise = revise and limit.simulations is None
        self.decision: Move | None = None
        self._asked: tuple[State, list[Move] | None] | None = None
        self._root: State | None = None  # the position asked about, less the discards chosen
        self._discards: list[Resource] = []
        self._is_thinking = False

    def consider(self, state: State, only: list[Move] | None, time_left: float) -> None:
        """Turn to a position, unless it is the one at hand."""
        if self._asked and self._asked[0] == state:
            still_open = self.decision is not None and (only is None or self.decision in only)
            if still_open or only == self._asked[1]:
                return
        self._asked, self.decision, self._discards = (state, only), None, []
        if state.holdings(self._seat).discards_owed:
            state = state.with_mover(self._seat)
        self._begin(state, only, time_left)

    def think(self, time_left: float) -> bool:
        """Think for one slice. False if there was nothing left to do."""
        if self._root is None or not self._is_thinking:
            return False
        self._is_thinking = self._thinker.step(SLICE)
        is_open = self.decision is None or self._revise
        if not self._is_thinking and is_open and self._root.to_move == self._seat:
            is_first, root = self.decision is None, self._root
            if is_first or root.phase is not Phase.DISCARD:
                self._decide(root, self._thinker.best_move(), time_left)
            if is_first and self._revise and root.phase is not Phase.DISCARD:
                self._thinker.start(Limit(IDLE_SIMULATIONS), LINES)
                self._is_thinking = True
        return True

    @property
    def root(self) -> State | None:
        """The position that report() is about."""
        return self._root

    def report(self) -> Report | None:
        return None if self._root is None or self._root.is_over else self._thinker.report()

    def _begin(self, root: State, only: list[Move] | None, time_left: float) -> None:
        self._root, self._is_thinking = root, not root.is_over
        if root.is_over:
            return
        thinker, limit = self._thinker, self._limit
        thinker.set_position(root, self._seat, only)
        if root.to_move != self._seat:
            thinker.start(Limit(min(limit.simulations or IDLE_SIMULATIONS, IDLE_SIMULATIONS)))
            return
        if (seconds := allowance(root, time_left)) < (limit.seconds or math.inf):
            limit = replace(limit, seconds=seconds)
        thinker.start(limit, LINES)
        if thinker.is_settled:
            self._decide(root, thinker.best_move(), time_left)

    def _decide(self, root: State, move: Move, time_left: float) -> None:
        """The search discards a card at a time, and the site takes them all at once."""
        if root.phase is not Phase.DISCARD:
            self.decision = move
            return
        self._discards.append(Resource(move.give.index(1)))
        if root.holdings(self._seat).discards_owed == 1:
            self.decision = Move.discard(self._seat, *self._discards)
        else:
            self._begin(root.after(move), None, time_left)
