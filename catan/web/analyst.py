"""The agent, in the shapes that the board asks for."""

from collections.abc import Sequence
from pathlib import Path

from catan.agent import CatanGame, Player, Thinker
from catan.agent.players import load_native
from catan.analysis.records.record import Event
from catan.analysis.review.advice import ADVICE_SETTINGS, options_of
from catan.analysis.review.deals import TALKING
from catan.analysis.review.reasons import best_line
from catan.analysis.review.trades import Market
from catan.engine import Move, State
from search.evaluator import Evaluator
from search.web.view import BySeat, Candidate, Report

EXPLAINED = 4  # candidates; each of the rest would take room from the better ones


class CatanAnalyst:
    """The opponent has a search of its own, so the advice never rests on the opponent's cards."""

    def __init__(self, checkpoint: Path | None, seed: int, names: Sequence[str] = ()) -> None:
        self._checkpoint = checkpoint
        self._seed = seed
        self._names = names
        self._nets: dict[int, Evaluator] = {}  # by the number of seats
        self._bots: dict[tuple[int | None, str], Player] = {}  # by seat and level
        self._answers: Report[Event] | None = None  # to an open offer, which are not searched
        self._decision: State | None = None  # the position, if the choice there is the viewer's
        self._thinker = Thinker(checkpoint, seed=seed, settings=ADVICE_SETTINGS, threads=None)

    def set_position(self, state: State, seat: int) -> None:
        self._thinker.set_position(state, seat)
        self._answers = None
        is_own = state.to_move == seat and len(state.view(seat).hand_odds(seat)) == 1
        self._decision = state if is_own else None
        if is_own and state.phase in TALKING:
            self._answers = self._judge_offer(state, seat)

    def _judge_offer(self, state: State, seat: int) -> Report[Event]:
        now = self._judge(state).chances(CatanGame(state), seat)
        candidates = [
            Candidate[Event](r.move, 1, 0, [*now[:seat], r.win_chance, *now[seat + 1 :]], (), r.why)
            for r in Market(self._judge(state), state, seat, self._names).replies()
        ]
        return Report(now, 0, candidates)

    def _judge(self, state: State) -> Evaluator:
        if (seats := state.rules.seats) not in self._nets:
            self._nets[seats] = load_native(self._checkpoint, seats)
        return self._nets[seats]

    def run(self, seconds: float) -> None:
        if self._answers is None:
            self._thinker.run(seconds=seconds)

    def stop(self) -> None:
        self._thinker.stop()

    def report(self, path: Sequence[Event]) -> Report[Event]:
        if self._answers is not None:
            return self._answers
        found = self._thinker.report([move for move in path if isinstance(move, Move)])
        reasons = {}
        if self._decision is not None and not path:
            options = options_of(self._decision, found.candidates, EXPLAINED, self._names)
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
        return self._judge(state).chances(CatanGame(state), seat)

    def choose(self, state: State, level: str) -> Event:
        self._seed += 1
        key = state.to_move, level
        # A bot that trades must remember its offers, or it would make the same one for ever.
        if key not in self._bots or state.rules.seats == 2:
            self._bots[key] = Player(level, self._seed, checkpoint=self._checkpoint)
        return self._bots[key].choose(state)
