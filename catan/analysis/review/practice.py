"""Positions to practise on, and the marking of an answer."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate

from catan.analysis.review.deals import TALKING
from catan.analysis.review.grades import DEALING, Decision, Severity, severity_of
from catan.analysis.review.haggling import grade_dealings
from catan.analysis.review.judge import Judge, ready_for
from catan.analysis.review.knowledge import is_shown
from catan.analysis.review.reasons import explain
from catan.analysis.review.runs import grade_run
from catan.engine import Board, Move, Rules, State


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
    for turn in range(rng.randrange(2 * seats)):
        plan = judge.plan(state, state.turn, turn)
        moves, state = [*moves, *plan.moves], plan.end
    return start, moves


def can_retry(state: State, error: Decision) -> bool:
    return can_ask(state, error.seat, error.move)


def can_ask(state: State, seat: int, move: Move) -> bool:
    """Whether the error `move`, which `seat` made in `state`, can be put as a question.

    A bad offer cannot, as any other move mends it, and nor can a move in a hand that is not known.
    """
    if not is_shown(state, seat):
        return False
    asked = state.phase in TALKING and ready_for(state, seat).to_move == seat
    return asked or move.kind not in DEALING


def mark_run(judge: Judge, state: State, answer: Sequence[Move], names: Sequence[str] = ()) -> Mark:
    """Grade a run from `state` as a review would. An offer or an answer ends it."""
    states = list(accumulate(answer, State.after, initial=state))
    end = next((i for i, move in enumerate(answer) if move.kind in DEALING), len(answer))
    graded = grade_run(judge, states, 0, answer[:end], names).decisions if end else ()
    if end < len(answer):
        graded += grade_dealings(judge, states, {end: answer[end]}, names).decisions
    slips = [d for d in graded if d.loss and d.seat == graded[0].seat]
    if not slips:
        return Mark(0.0, tuple(answer), "")
    first = slips[0]
    return Mark(sum(d.loss for d in slips), (*answer[: first.index], *first.plan), first.why)


def mark_retry(
    judge: Judge, view: State, error: Decision, answer: Sequence[Move], names: Sequence[str] = ()
) -> Mark:
    """Grade a second try at a mistake, which was made in `view`, against the review's best."""
    if any(move.kind in DEALING for move in answer):
        return mark_run(judge, view, answer, names)
    end = reduce(State.after, answer, view)
    if end == reduce(State.after, error.plan, view):
        return Mark(0.0, error.plan, "")
    loss = max(error.win_chance - judge.value(end, error.seat), 0.0)
    return Mark(
        loss, error.plan, explain(view, error.plan, answer, names=names).words("The best line")
    )
