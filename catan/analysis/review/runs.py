"""A game cut into runs, and the grading of one.

A run is a seat's consecutive moves, up to the next roll, draw or steal, or the end of its turn.
An offer to other seats ends it too, and so does a Monopoly whose haul may come as a surprise.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate

from catan.analysis.records.record import Event, actor, turn_number
from catan.analysis.records.words import joined_discards
from catan.analysis.review.grades import DEALING, SETUP, Decision, stage_of
from catan.analysis.review.judge import Judge, is_sharp, ready_for
from catan.analysis.review.knowledge import mildest
from catan.analysis.review.playout import confirm_opening
from catan.analysis.review.reasons import best_line, explain, likely_win
from catan.analysis.review.verdicts import topic_of
from catan.engine import Kind, Move, Phase, State

# Near the win, a costly error may throw away a likely one that lies beyond a roll, draw or steal.
_COSTLY, _LIKELY = 0.05, 0.25


@dataclass(frozen=True)
class GradedRun:
    start: int  # the index of its first move
    seat: int
    levels: tuple[float, ...]  # the seat's win chance before each move, and after the last
    decisions: tuple[Decision, ...]  # the moves that were a real choice


def runs(events: Sequence[Event], states: Sequence[State]) -> Iterator[tuple[int, list[Move]]]:
    """Each run, and the index of its first move."""
    start, owner = 0, None
    moves: list[Move] = []
    for index, (event, state) in enumerate(zip(events, states, strict=False)):
        mover = None
        if isinstance(event, Move) and not event.is_chance:
            graded = event.kind not in (*DEALING, Kind.REVEAL)
            mover = (actor(state, event), state.turns_done) if graded else None
        if mover != owner or (moves and is_gamble(state, moves[-1])):
            if moves:
                yield start, moves
            start, owner, moves = index, mover, []
        if mover and isinstance(event, Move):
            moves.append(event)
    if moves:
        yield start, moves


def is_gamble(state: State, event: Event) -> bool:
    """Whether it is a Monopoly among hands that its player need not know."""
    return state.rules.seats > 2 and isinstance(event, Move) and event.kind is Kind.MONOPOLY


def grade_run(
    judge: Judge,
    states: Sequence[State],
    start: int,
    moves: Sequence[Move],
    names: Sequence[str] = (),
) -> GradedRun:
    """`moves` are made from `states[start]` on."""
    seat = actor(states[start], moves[0])
    if states[start].rules.seats == 2:
        span = states[start : start + len(moves) + 1]
        return _graded(judge, [ready_for(s, seat).view(seat) for s in span], start, moves, names)

    end = start + len(moves)
    if states[start].holdings(seat).unknown_cards and any(
        s.winner == seat for s in states[end : end + 2]
    ):
        return GradedRun(start, seat, (1.0,) * (len(moves) + 1), ())  # it won with hidden points

    # What a Monopoly really took is hindsight, so it is judged by its usual haul.
    foreseen = [Move(m.kind, m.value) if m.kind is Kind.MONOPOLY else m for m in moves]

    def graded(view: State) -> GradedRun:
        views = accumulate(foreseen, State.after, initial=view)
        return _graded(judge, [ready_for(v, seat) for v in views], start, foreseen, names)

    return mildest(
        states[start], seat, foreseen, graded, lambda run: sum(d.loss for d in run.decisions)
    )


def _graded(
    judge: Judge, views: Sequence[State], start: int, moves: Sequence[Move], names: Sequence[str]
) -> GradedRun:
    seat = actor(views[0], moves[0])
    findings = judge.grade(views, moves, seat)
    decisions = []
    for i, (move, found) in enumerate(zip(moves, findings, strict=True)):
        view, plan = views[i], found.best.moves
        # A later slip in the same run is another mistake, with a reason of its own.
        played = (move, *findings[i + 1].best.moves) if i + 1 < len(moves) else (move,)
        if not found.loss and len(view.legal_moves()) == 1:
            continue
        if move.kind is Kind.DISCARD and found.loss and sum(move.give) > 1:
            plan = joined_discards(plan)
        decision = Decision(
            index=start + i,
            seat=seat,
            turn=turn_number(view),
            move=move,
            best=plan[0],
            plan=plan,
            line=best_line((*plan, *found.best.sequel)) if view.phase in SETUP else plan,
            win_chance=found.win_chance,
            loss=found.loss,
            topic="",
            stage=stage_of(view),
            played=played,
        )
        if found.loss:
            decision = confirm_opening(judge, view, _explained(judge, view, decision, names))
        decisions.append(decision)
    levels = [findings[-1].win_chance - findings[-1].loss]
    losses = {decision.index - start: decision.loss for decision in decisions}
    for i in reversed(range(len(moves))):
        wins = findings[i].best.end.winner == seat
        levels.insert(0, 1.0 if wins else min(levels[0] + losses.get(i, 0.0), 1.0))
    return GradedRun(start, seat, tuple(levels), tuple(decisions))


def _explained(judge: Judge, view: State, found: Decision, names: Sequence[str]) -> Decision:
    """With the kind of mistake and its reason."""
    seat = found.seat
    ends = best, other = [reduce(State.after, line, view) for line in (found.plan, found.played)]
    if best.phase is Phase.SETUP_SETTLEMENT and best.to_move == seat:
        ours, theirs = (judge.plan(end, seat, end.turns_done).moves for end in ends)
        found = replace(found, sequels=(ours, theirs), line=found.plan + ours)
    searched = []
    if found.loss >= _COSTLY and best.is_chance and is_sharp(view, seat):
        odds = judge.winning_odds(best, seat, view.turns_done)
        if odds >= _LIKELY and odds - judge.winning_odds(other, seat, view.turns_done) >= _COSTLY:
            searched.append(likely_win(odds))
    reason = explain(view, *found.compared, searched=searched, names=names)
    topic = topic_of(view, found.played, found.plan, reason.kinds)
    return replace(found, topic=topic, why=reason.words("The best line"), facts=reason.kinds)
