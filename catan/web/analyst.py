"""The thinker, in the shapes that the board asks for."""

import time
from collections.abc import Iterator, Sequence

from catan.agent import Limit, Player, Thinker
from catan.analysis.records.record import Event
from catan.analysis.review.advice import advice_limit, explained
from catan.analysis.review.coach import Coach
from catan.analysis.review.reasons import best_line
from catan.engine import Move, State
from search.web.messages import MOST_CANDIDATES
from search.web.view import BySeat, Candidate, Report

EXPLAINED = 4  # candidates; each of the rest would take room from the better ones
LONGER = (1, 2, 4, 8, 16, 32, 64)  # seconds for each further decision, while the page waits


class CatanAnalyst:
    """Each opponent has a thinker of its own, so the advice never rests on an opponent's cards."""

    def __init__(self, coach: Coach, seed: int, names: Sequence[str] = ()) -> None:
        self._coach, self._seed, self._names = coach, seed, names
        self._players: dict[tuple[int | None, str], Player] = {}  # by seat and level
        self._thinker = Thinker(coach.checkpoint, seed=seed, threads=None)
        self._position: tuple[State, int] | None = None
        self._decision: State | None = None  # the position, if the choice there is the viewer's
        self._limits: Iterator[Limit] = iter(())
        self._stopped = False

    def set_position(self, state: State, seat: int) -> None:
        """It first decides as advice does anywhere, and then again with more and more time."""
        if self._position and self._position[0] is state and self._position[1] == seat:
            return
        self._thinker.set_position(state, seat)
        self._position = state, seat
        is_own = state.to_move == seat and len(state.view(seat).hand_odds(seat)) == 1
        self._decision = state if is_own else None
        self._limits = (Limit(seconds=seconds) for seconds in LONGER)
        self._thinker.start(advice_limit(self._coach.simulations), MOST_CANDIDATES)

    def run(self, seconds: float) -> None:
        self._stopped, deadline = False, time.monotonic() + seconds
        while not (self._thinker.step(deadline - time.monotonic()) or self._stopped):
            if (limit := next(self._limits, None)) is None:
                return
            self._thinker.start(limit, MOST_CANDIDATES)

    def stop(self) -> None:
        self._stopped = True
        self._thinker.stop()

    def report(self, path: Sequence[Event]) -> Report[Event]:
        thinker, reasons = self._thinker, {}
        found = thinker.report([move for move in path if isinstance(move, Move)])
        if self._decision is not None and not path:
            options = explained(thinker, self._decision, found.candidates, EXPLAINED, self._names)
            reasons = {option.move: option.why for option in options}
        candidates = [
            Candidate[Event](
                c.move,
                c.visits,
                c.prior,
                c.chances,
                best_line(c.line) if c.move.is_chance else best_line((c.move, *c.line))[1:],
                reasons.get(c.move, ""),
                has_replies=bool(c.line),
            )
            for c in found.candidates
        ]
        return Report(found.chances, found.simulations, candidates)

    def estimate(self, state: State, seat: int) -> BySeat:
        return self._thinker.chances(state, seat)

    def choose(self, state: State, level: str) -> Event:
        """A player lasts, since it keeps its tree, its time bank and the offers that it made."""
        if (key := (state.to_move, level)) not in self._players:
            checkpoint, seats = self._coach.checkpoint, state.rules.seats
            self._players[key] = Player(level, self._seed, checkpoint=checkpoint, seats=seats)
        return self._players[key].choose(state)
