"""Drives searches with an evaluator that wants many leaves at once."""

from collections.abc import Iterable, Sequence
from typing import Protocol, runtime_checkable

from search.mcts import Search
from search.results import Leaf


@runtime_checkable
class BatchEvaluator(Protocol):
    """An evaluator that takes many positions in one call, as torch and ONNX Runtime prefer."""

    def evaluate_batch(
        self, leaves: Sequence[Leaf]
    ) -> tuple[Iterable[Sequence[float]], Iterable[Sequence[float]], Iterable[float] | None]:
        """For each of `leaves`: each seat's chance, a logit per action, and perhaps an error."""


def run_batched(
    searches: Sequence[Search],
    evaluator: BatchEvaluator,
    simulations: int | Sequence[int],
    leaves: int = 1,
) -> None:
    """Add `simulations` to each search, taking up to `leaves` from each for one batch."""
    budgets = [simulations] * len(searches) if isinstance(simulations, int) else simulations
    goals = {s: s.simulations + budget for s, budget in zip(searches, budgets, strict=True)}
    while goals:
        selected = []
        for search, goal in list(goals.items()):
            before = search.simulations
            wanted = min(leaves, goal - before) or int(not search.branches())
            if batch := search.select(wanted):
                selected.append((search, batch))
            if search.simulations == before and (not batch or before == goal):
                del goals[search]  # done, or the game is over
        if selected:
            _evaluate(selected, evaluator)


def _evaluate(selected: list[tuple[Search, list[Leaf]]], evaluator: BatchEvaluator) -> None:
    try:
        answer = evaluator.evaluate_batch([leaf for _, batch in selected for leaf in batch])
        values, logits = list(answer[0]), list(answer[1])
        errors = None if answer[2] is None else list(answer[2])
        start = 0
        for search, batch in selected:
            part = slice(start, start + len(batch))
            search.backup(values[part], logits[part], errors and errors[part])
            start = part.stop
    except BaseException:
        for search, _ in selected:
            search.clear()
        raise
