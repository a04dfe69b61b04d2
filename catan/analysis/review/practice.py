"""Positions to practise on, and the marking of an answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate

from catan.analysis.review.grades import Decision, Severity, severity_of
from catan.analysis.review.judge import Judge
from catan.analysis.review.reasons import explain
from catan.analysis.review.runs import grade_run
from catan.engine import Board, Move, State

_PLACEMENTS = 4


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


def fresh_opening(judge: Judge, seed: int) -> tuple[State, list[Move]]:
    """A new board, and the judge's own placements before one of the four that is left to you."""
    rng = random.Random(f"drill {seed}")
    start = state = State(Board.generate(rng.getrandbits(64)))
    moves: list[Move] = []
    for turn in range(rng.randrange(_PLACEMENTS)):
        plan = judge.plan(state, state.turn, turn)
        moves, state = [*moves, *plan.moves], plan.end
    return start, moves


def mark_run(judge: Judge, state: State, answer: Sequence[Move]) -> Mark:
    """Grade a run from `state` as a review would."""
    states = list(accumulate(answer, State.after, initial=state))
    slips = [d for d in grade_run(judge, states, 0, answer).decisions if d.loss]
    if not slips:
        return Mark(0.0, tuple(answer), "")
    first = slips[0]
    return Mark(sum(d.loss for d in slips), (*answer[: first.index], *first.plan), first.why)


def mark_retry(judge: Judge, view: State, error: Decision, answer: Sequence[Move]) -> Mark:
    """Grade a second try at a mistake, which was made in `view`, against the review's best."""
    end = reduce(State.after, answer, view)
    if end == reduce(State.after, error.plan, view):
        return Mark(0.0, error.plan, "")
    loss = max(error.win_chance - judge.value(end, error.seat), 0.0)
    return Mark(loss, error.plan, explain(view, error.plan, answer).words("The best line"))
