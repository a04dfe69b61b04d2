"""Positions to practise on, and the marking of an answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import accumulate

from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.game_review import grade
from catan.analysis.review.grades import Decision, Severity, severity_of
from catan.analysis.review.judge import Judge, ready_for
from catan.analysis.review.knowledge import is_shown
from catan.analysis.review.panel import Panel, Progress
from catan.analysis.review.playout import contest_of, decide
from catan.analysis.review.runs import SearchedRun, explained, search_run
from catan.analysis.review.trade_grades import TurnTrades, search_trades
from catan.engine import Board, Move, Rules, State
from catan.engine.moves import TRADING


@dataclass(frozen=True)
class Mark:
    loss: float
    best: tuple[Move, ...]
    why: str  # how the best line differs from the answer; "" where nothing was lost

    @property
    def severity(self) -> Severity:
        return severity_of(self.loss)

    @property
    def solved(self) -> bool:
        return self.severity is Severity.FINE

    @property
    def words(self) -> str:
        return "Well found" if self.solved else f"That loses {self.loss:.1%}"


def fresh_opening(judge: Judge, seed: int, seats: int = 2) -> tuple[State, list[Move]]:
    """A new board, and the judge's own placements before one that is left to you."""
    rng = random.Random(f"drill {seed}")
    start = state = State(Board.generate(rng.getrandbits(64)), Rules(seats=seats))
    moves: list[Move] = []
    for _ in range(rng.randrange(2 * seats)):
        run = judge.best_run(state, state.turn)
        moves, state = [*moves, *run.moves], run.end
    return start, moves


def can_retry(state: State, error: Decision) -> bool:
    """Whether an error that was made in `state` can be put as a question.

    A bad offer cannot, as any other move mends it, and nor can a move in a hand that is not known.
    """
    if not is_shown(state, error.seat):
        return False
    asked = state.phase in OFFER_PHASES and ready_for(state, error.seat).to_move == error.seat
    return asked or not error.is_trading


def mark_run(
    panel: Panel,
    state: State,
    answer: Sequence[Move],
    names: Sequence[str] = (),
    progress: Progress | None = None,
) -> Mark:
    """Grade a run from `state` as a review would. An offer or an answer ends it."""
    states = list(accumulate(answer, State.after, initial=state))
    end = next((i for i, move in enumerate(answer) if move.kind in TRADING), len(answer))

    def search(judge: Judge) -> list[SearchedRun | TurnTrades]:
        said = dict(list(enumerate(answer))[end : end + 1])
        run = [search_run(judge, states, 0, answer[:end])] if end else []
        return [*run, search_trades(judge, states, said, names)]

    (pieces,) = panel.run([search])
    graded = grade(panel, pieces, names, progress)
    slips = [d for piece in graded for d in piece.decisions if d.loss and d.seat == state.to_move]
    if not slips:
        return Mark(0.0, tuple(answer), "")
    first = slips[0]
    return Mark(sum(d.loss for d in slips), (*answer[: first.index], *first.better), first.why)


def mark_retry(
    panel: Panel,
    view: State,
    error: Decision,
    answer: Sequence[Move],
    names: Sequence[str] = (),
    progress: Progress | None = None,
) -> Mark:
    """Grade a second try at an error that was made in `view`.

    The review's verdict stands for the played line and for the better one. Any other is played
    out against the better one.
    """
    answer = tuple(answer)
    end, best, played = (reduce(State.after, m, view) for m in (answer, error.better, error.played))
    if end == best:
        return Mark(0.0, error.better, "")
    if end == played:
        return Mark(error.loss, error.better, error.why)
    if any(move.kind in TRADING for move in answer):
        return mark_run(panel, view, answer, names, progress)
    lines = error.better, answer
    (contest,) = panel.run([lambda judge: contest_of(judge, view, error.seat, *lines, error.loss)])
    decide(panel, [contest], progress)
    found = contest.verdict_on(replace(error, played=answer, loss=0.0))
    if not found.loss:
        return Mark(0.0, error.better, "")
    (found,) = panel.run([partial(explained, view=view, found=found, names=names)])
    return Mark(found.loss, error.better, found.why)
