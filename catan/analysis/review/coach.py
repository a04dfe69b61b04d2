"""Reviews, advice and rollouts with one choice of net, budget and seed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from catan.analysis.records.record import Record
from catan.analysis.review.advice import Option, advise
from catan.analysis.review.game_review import review_game
from catan.analysis.review.grades import SIMULATIONS, Decision, GameReview, PlayedOut
from catan.analysis.review.judge import Judge
from catan.analysis.review.market import Suggestion, can_trade
from catan.analysis.review.panel import Panel, Progress
from catan.analysis.review.playout import play_out, play_out_worst
from catan.analysis.review.practice import Mark, mark_retry, mark_run
from catan.analysis.review.trades import suggest_offers
from catan.engine import Move, Phase, State
from search.support.errands import errand


@dataclass(frozen=True)
class Coach:
    checkpoint: Path | None = None
    simulations: int = SIMULATIONS
    seed: int = 0
    threads: int | None = None

    def judge(self) -> Judge:
        return Judge(self.checkpoint, self.simulations, self.seed)

    @errand
    def review(self, record: Record, progress: Progress | None = None) -> GameReview:
        return review_game(
            record,
            self.checkpoint,
            simulations=self.simulations,
            seed=self.seed,
            progress=progress,
            threads=self.threads,
        )

    def advise(self, state: State, names: Sequence[str] = ()) -> list[Option]:
        return advise(
            state, self.checkpoint, simulations=self.simulations, seed=self.seed, names=names
        )

    def offers(
        self, state: State, names: Sequence[str] = (), tried: Collection[Move] = ()
    ) -> list[Suggestion]:
        """Those worth making for the seat on turn, if it may make any now."""
        if not can_trade(state) or state.phase is not Phase.MAIN:
            return []
        return suggest_offers(
            state, state.turn, checkpoint=self.checkpoint, names=names, tried=tried
        )

    @errand
    def mark(
        self,
        state: State,
        answer: Sequence[Move],
        error: Decision | None = None,
        names: Sequence[str] = (),
        progress: Progress | None = None,
    ) -> Mark:
        """Grade a run from `state`, which is a second try if `error` was made there."""
        with self.panel() as panel:
            if error is None:
                return mark_run(panel, state, answer, names, progress)
            return mark_retry(panel, state, error, answer, names, progress)

    @errand
    def play_out(
        self, state: State, lines: Sequence[Sequence[Move]], progress: Progress | None = None
    ) -> PlayedOut:
        with self.panel() as panel:
            return play_out(panel, state, lines, progress)

    def play_out_worst(
        self, record: Record, review: GameReview, seats: Iterable[int], progress: Progress
    ) -> GameReview:
        with self.panel() as panel:
            return play_out_worst(panel, record, review, seats, progress)

    def panel(self) -> Panel:
        return Panel(self.checkpoint, self.simulations, self.seed, self.threads)
