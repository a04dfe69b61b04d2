"""Settling a decision by rollouts: the net plays each line on many times, with luck subtracted."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from statistics import fmean

from catan.agent import CatanGame
from catan.agent.profile import ROLLOUTS
from catan.analysis.records.record import Record
from catan.analysis.review.grades import (
    NOISE,
    SETUP,
    THRESHOLDS,
    Decision,
    Estimate,
    PlayedOut,
    Review,
    Severity,
)
from catan.analysis.review.judge import Judge, ready_for
from catan.analysis.review.panel import Panel, Progress
from catan.engine import Move, State
from search.decide.rollouts import Rollouts
from search.matches.scores import mean_interval

_BATCH = 8  # games for each line in one task
_ASKED, _UNASKED = 5, 40  # simulations of the budget for each game, on request and in a review
_HORIZON = 24  # rolls; going on to the end doubles the noise and the time
_BLUNDER = THRESHOLDS[Severity.BLUNDER]

Scores = list[list[float]]  # by game, then by line


def play_out(
    panel: Panel, state: State, lines: Sequence[Sequence[Move]], progress: Progress | None = None
) -> PlayedOut:
    """Rollouts after each of `lines`, which are runs of the seat that is to move in `state`."""
    games = range(max(panel.simulations // _ASKED, _BATCH))
    tasks = [
        partial(_scores, state=state, lines=lines, games=games[first : first + _BATCH])
        for first in games[::_BATCH]
    ]
    return _summed_up(lines, [game for batch in panel.run(tasks, progress) for game in batch])


def play_out_worst(
    panel: Panel, record: Record, review: Review, seats: Iterable[int], progress: Progress
) -> Review:
    """The review, with the costliest errors of `seats` played out. The grades stay as they are.

    Rollouts make no trades between seats, so errors in trading are left out.
    """
    states, settled = record.states(), {}
    errors = [
        error for seat in seats for error in review.players[seat].worst if not error.is_dealing
    ]
    for done, error in enumerate(errors):

        def step(part: int, parts: int, done: int = done) -> None:
            progress(done * parts + part, len(errors) * parts)

        state = ready_for(states[error.index], error.seat)
        found = play_out(panel, state, (error.plan, error.played), step)
        settled[error.index, error.seat] = replace(error, played_out=found)

    def renewed(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
        return tuple(settled.get((d.index, d.seat), d) for d in decisions)

    players = tuple(replace(player, worst=renewed(player.worst)) for player in review.players)
    return replace(review, decisions=renewed(review.decisions), players=players)


def confirm_opening(judge: Judge, view: State, found: Decision) -> Decision:
    """The search misjudges openings, so rollouts have the last word on a blunder there."""
    if view.phase not in SETUP or found.severity is not Severity.BLUNDER:
        return found
    games = range(max(judge.allowance(view) // _UNASKED, _BATCH))
    lines = (found.plan, found.played)
    result = _summed_up(lines, _scores(judge, view, lines, games))
    gap = result.gaps[1]
    loss = min(found.loss, gap.mean if gap.mean > gap.margin else min(gap.mean, _BLUNDER - 0.001))
    if loss <= NOISE:
        loss, played = 0.0, found.played
        found = replace(found, best=found.move, plan=played, line=played, sequels=((), ()))
        found = replace(found, topic="", why="", facts=())
    return replace(
        found, win_chance=found.win_chance - found.loss + loss, loss=loss, played_out=result
    )


def _scores(judge: Judge, state: State, lines: Sequence[Sequence[Move]], games: range) -> Scores:
    """A game's number is its seed, so every line meets the same hidden cards and dice."""
    seat = state.turn if state.to_move is None else state.to_move
    ends = [CatanGame(reduce(State.after, line, state.view(seat))) for line in lines]
    rollouts = Rollouts(judge.net(state), ROLLOUTS.settings, ROLLOUTS.simulations, judge.seed)
    scores = []
    for game in games:
        judge.check_stop()
        scores.append([rollouts.run(end, seat, [game], _HORIZON)[0][-1][seat] for end in ends])
    return scores


def _summed_up(lines: Sequence[Sequence[Move]], scores: Scores) -> PlayedOut:
    chances = (_estimate([game[i] for game in scores]) for i in range(len(lines)))
    return PlayedOut(
        lines=tuple(map(tuple, lines)),
        games=len(scores),
        # With luck subtracted, a mean can stray past certainty.
        win_chances=tuple(replace(e, mean=min(max(e.mean, 0.0), 1.0)) for e in chances),
        gaps=tuple(_estimate([game[0] - game[i] for game in scores]) for i in range(len(lines))),
    )


def _estimate(samples: Sequence[float]) -> Estimate:
    low, high = mean_interval(samples) or (-1.0, 1.0)
    return Estimate(fmean(samples), (high - low) / 2)
