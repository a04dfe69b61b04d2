"""The agent, in the shapes that the board asks for."""

from collections.abc import Sequence
from pathlib import Path

from catan.agent import Player, Thinker
from catan.analysis.records.record import Event
from catan.analysis.review.advice import ADVICE_SETTINGS, options_of
from catan.analysis.review.reasons import best_line
from catan.engine import Move, State
from search.web.view import Candidate, Report

EXPLAINED = 4  # candidates; each of the rest would take room from the better ones


class CatanAnalyst:
    """The opponent has a search of its own, so the advice never rests on the opponent's cards."""

    def __init__(self, checkpoint: Path | None, seed: int) -> None:
        self._checkpoint = checkpoint
        self._seed = seed
        self._decision: State | None = None  # the position, if the choice there is the viewer's
        self._thinker = Thinker(checkpoint, seed=seed, settings=ADVICE_SETTINGS, threads=None)

    def set_position(self, state: State, seat: int) -> None:
        self._thinker.set_position(state, seat)
        self._decision = state if state.to_move == seat else None

    def run(self, seconds: float) -> None:
        self._thinker.run(seconds=seconds)

    def stop(self) -> None:
        self._thinker.stop()

    def report(self, path: Sequence[Event]) -> Report[Event]:
        found = self._thinker.report([move for move in path if isinstance(move, Move)])
        reasons = {}
        if self._decision is not None and not path:
            options = options_of(self._decision, found.candidates, EXPLAINED)
            reasons = {option.move: option.why for option in options}
        candidates = [
            Candidate[Event](
                c.move,
                c.visits,
                c.prior,
                c.win_chance,
                best_line(c.line) if c.move.is_chance else best_line((c.move, *c.line))[1:],
                reasons.get(c.move, ""),
                has_replies=bool(c.line),
            )
            for c in found.candidates
        ]
        return Report(found.win_chance, found.simulations, candidates)

    def estimate(self, state: State, seat: int) -> float:
        return self._thinker.win_chance(state, seat)

    def choose(self, state: State, level: str) -> Event:
        self._seed += 1
        return Player(level, self._seed, checkpoint=self._checkpoint).choose(state)
