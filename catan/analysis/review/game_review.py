"""Was it me or the dice? Grades every decision and every chance event of a game."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from catan.agent import Thinker
from catan.analysis.records.record import Event, Reason, Record, actor, turn_number
from catan.analysis.records.words import joined_discards, safe_names
from catan.analysis.review.grades import (
    SIMULATIONS,
    Chance,
    Decision,
    PlayerReview,
    Review,
    Severity,
)
from catan.analysis.review.judge import Judge, ready_for
from catan.analysis.review.luck import chance_events, total_luck, win_chance
from catan.analysis.review.verdicts import topic_of, verdict
from catan.engine import Kind, Move, State

WORST = 5


def review_game(
    record: Record,
    checkpoint: Path | None = None,
    *,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """`progress(done, total)` is called as the work goes on, and may raise to cancel it."""
    if simulations < 1:
        raise ValueError(f"a review needs at least 1 simulation, not {simulations}")
    states, thinker = record.states(), Thinker(checkpoint, seed=seed)
    judge = Judge(checkpoint, simulations, seed)
    decisions: list[Decision] = []
    todo = list(runs(record.events, states))
    for done, (start, moves) in enumerate(todo):
        if progress:
            progress(done, len(todo))
        decisions += grade_run(judge, states, start, moves)
    chances = chance_events(judge, record.events, states)
    if progress:
        progress(len(todo), len(todo))
    first, second = (_player(record, states[-1], seat, decisions, chances) for seat in (0, 1))
    graph = tuple(win_chance(thinker, state) for state in states)
    return Review(graph, tuple(decisions), tuple(chances), (first, second))


def runs(events: Sequence[Event], states: Sequence[State]) -> Iterator[tuple[int, list[Move]]]:
    """Each run of one seat's moves within a turn, and the index of its first."""
    start, owner = 0, None
    moves: list[Move] = []
    for index, (event, state) in enumerate(zip(events, states, strict=False)):
        mover = None
        if isinstance(event, Move) and not event.is_chance:
            graded = event.kind not in (Kind.PLAYER_TRADE, Kind.REVEAL)
            mover = (actor(state, event), state.turns_done) if graded else None
        if mover != owner:
            if moves:
                yield start, moves
            start, owner, moves = index, mover, []
        if mover and isinstance(event, Move):
            moves.append(event)
    if moves:
        yield start, moves


def grade_run(
    judge: Judge, states: Sequence[State], start: int, moves: Sequence[Move]
) -> list[Decision]:
    """The moves of a run that were a real choice."""
    seat = actor(states[start], moves[0])
    views = [ready_for(state, seat).view(seat) for state in states[start : start + len(moves) + 1]]
    free = [len(view.legal_moves()) > 1 for view in views[:-1]]
    if not any(free):
        return []
    decisions = []
    for i, (move, found) in enumerate(zip(moves, judge.grade(views, moves, seat), strict=True)):
        plan = found.best.moves
        if move.kind is Kind.DISCARD and found.loss and sum(move.give) > 1:
            plan = joined_discards(plan)
        if free[i] or found.loss:
            decision = Decision(
                index=start + i,
                seat=seat,
                turn=turn_number(views[i]),
                move=move,
                best=plan[0],
                plan=plan,
                line=(*plan, *found.best.sequel),
                win_chance=found.win_chance,
                loss=found.loss,
                topic=topic_of(views[i], moves[i:], plan) if found.loss else "",
            )
            decisions.append(decision)
    return decisions


def _player(
    record: Record, end: State, seat: int, decisions: list[Decision], chances: list[Chance]
) -> PlayerReview:
    own = [d for d in decisions if d.seat == seat]
    errors = sorted((d for d in own if d.severity is not Severity.FINE), key=lambda d: -d.loss)
    luck, loss = total_luck(chances, seat), sum(d.loss for d in own)
    other_loss = sum(d.loss for d in decisions if d.seat != seat)
    winner = record.winner
    forfeit = end.winner is None and bool(record.ending and record.ending.reason is Reason.FORFEIT)
    won = None if winner is None else winner == seat
    name = safe_names(record.names)[seat]
    sentence = verdict(name, won, forfeit, luck, loss, other_loss)
    return PlayerReview(name, luck, loss, len(own), len(errors), tuple(errors[:WORST]), sentence)
