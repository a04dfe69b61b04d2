"""Thinking in short slices, on any seat's time, within the server's clock."""

import math
import time
from dataclasses import dataclass

from catan.agent import Report, Thinker
from catan.engine import Move, Phase, Resource, State

SLICE = 0.02  # seconds between looks at the socket
MARGIN = 1.0  # seconds of the clock that are left for the network
UNLIMITED = 10**9  # simulations
IDLE_SIMULATIONS = 1_000_000  # on a position that awaits no decision; then the processor rests
# One clock covers a whole main phase, and a roll needs time to be sent again if it is lost.
SHARES = {Phase.ROLL: 4, Phase.MAIN: 8}
DEFAULT_SHARE = 3
SEARCH_SHARE = 0.2  # of a decision's time, if rollouts may have the rest


@dataclass(frozen=True)
class Budget:
    """The most that one decision may take. The clock may allow less."""

    seconds: float = math.inf
    simulations: int = UNLIMITED


def allowance(state: State, time_left: float) -> float:
    """The seconds that the clock allows for the decision in `state`."""
    share = SHARES.get(state.phase, DEFAULT_SHARE)
    if state.phase is Phase.DISCARD and state.to_move is not None:
        share = 2 * state.holdings(state.to_move).discards_owed
    return max(time_left - MARGIN, 0.0) / share


class Advisor:
    """`decision` is the move for our seat, once its time has been spent.

    With `revise` it follows the search after that, as advice should; a move being sent must not.
    """

    def __init__(self, thinker: Thinker, budget: Budget, seat: int, revise: bool = False) -> None:
        self._thinker, self._budget, self._seat, self._revise = thinker, budget, seat, revise
        self.decision: Move | None = None
        self._asked: tuple[State, list[Move] | None] | None = None
        self._root: State | None = None  # the position asked about, less the discards chosen
        self._discards: list[Resource] = []
        self._simulations = 0
        self._decide_at = self._search_until = 0.0

    def consider(self, state: State, only: list[Move] | None, time_left: float) -> None:
        """Turn to a position, unless it is the one at hand."""
        if self._asked and self._asked[0] == state:
            still_open = self.decision is not None and (only is None or self.decision in only)
            if still_open or only == self._asked[1]:
                return
        self._asked, self.decision, self._discards = (state, only), None, []
        if state.holdings(self._seat).discards_owed:
            state = state.with_discarder(self._seat)
        self._begin(state, only, time_left)

    def think(self, time_left: float) -> bool:
        """Search for one slice. False if there was nothing left to do."""
        root = self._root
        if root is None or root.winner is not None:
            return False
        deciding = self.decision is None and root.to_move == self._seat
        if deciding and self._simulations and time.monotonic() >= self._search_until:
            if not self._thinker.play_off(SLICE) or time.monotonic() >= self._decide_at:
                self._decide(root, self._thinker.best_move(), time_left)
            return True
        most = min(self._budget.simulations, UNLIMITED if deciding else IDLE_SIMULATIONS)
        left, done = most - self._simulations, 0
        if left > 0:
            seconds = min(SLICE, self._decide_at - time.monotonic()) if deciding else SLICE
            done = self._thinker.run(simulations=left, seconds=max(seconds, 0.001))
            self._simulations += done
        due = deciding and (done >= left or time.monotonic() >= self._decide_at)
        if deciding and not due and self._simulations == done:  # pruning may have left one move
            due = done > 0 and len(self._thinker.report().candidates) == 1
        if due or (self._revise and done and self.decision and root.phase is not Phase.DISCARD):
            self._decide(root, self._thinker.best_move(), time_left)
        return deciding or done > 0

    @property
    def root(self) -> State | None:
        """The position that report() is about."""
        return self._root

    def report(self) -> Report | None:
        return (
            None if self._root is None or self._root.winner is not None else self._thinker.report()
        )

    def _begin(self, root: State, only: list[Move] | None, time_left: float) -> None:
        self._root, self._simulations = root, 0
        if root.winner is not None:
            return
        self._thinker.set_position(root, self._seat, only)
        now, seconds = time.monotonic(), min(self._budget.seconds, allowance(root, time_left))
        plays_off = root.rules.seats == 2 and self._budget.simulations == UNLIMITED
        self._decide_at = now + seconds
        self._search_until = now + SEARCH_SHARE * seconds if plays_off else math.inf
        if root.to_move == self._seat and len(moves := only or root.legal_moves()) == 1:
            self._decide(root, moves[0], time_left)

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
