"""A game cut into runs, and the grading of one.

A run is a seat's consecutive moves, up to the next roll, draw or steal, or the end of its turn or
of its discard. An offer to other seats ends it too, and so does a Monopoly whose haul may come as a
surprise. It gets one verdict, by where it ends against where the best run would.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, takewhile

from catan.analysis.records.record import Event, actor, turn_number
from catan.analysis.records.words import joined_discards
from catan.analysis.review.grades import Decision, stage_of
from catan.analysis.review.judge import BestRun, Judge, is_sharp, ready_for
from catan.analysis.review.knowledge import mildest
from catan.analysis.review.playout import Contest, Line, contest_of
from catan.analysis.review.reasons import explain, likely_win
from catan.analysis.review.verdicts import topic_of
from catan.engine import IllegalMove, Kind, Move, Phase, State
from catan.engine.moves import TRADING
from search.decide.ranking import with_chance
from search.results import Chances

_EFFORT = 8  # glances for the end of a run
# Near the win, a costly error may throw away a likely one that lies beyond a roll, draw or steal.
_COSTLY, _LIKELY = 0.05, 0.25


@dataclass(frozen=True)
class GradedRun:
    start: int  # the index of its first move
    seat: int
    levels: tuple[float, ...]  # the seat's win chance before each move, and after the last
    after: Chances  # every seat's at its end, as this one sees them
    decisions: tuple[Decision, ...]  # the moves that were a real choice


@dataclass(frozen=True)
class SearchedRun:
    """A run whose contest, if it has one, is still to be decided."""

    start: int
    seat: int
    moves: Line
    views: Sequence[State]  # the seat's, before each move
    after: Chances
    wins: bool  # whether the best run wins the game
    parting: int  # the first move after which the best run's end was out of reach, if any
    contests: tuple[Contest, ...] = ()  # at most one: the rest of each run from that move on

    def graded(self, judge: Judge, names: Sequence[str] = ()) -> GradedRun:
        decisions, after, losses = list[Decision](), self.after, [0.0] * len(self.views)
        for i, view in enumerate(self.views):
            rest, turn, chance = self.moves[i:], turn_number(view), after[self.seat]
            found = Decision(self.start + i, self.seat, turn, stage_of(view), rest, rest, chance)
            for contest in self.contests if i == self.parting else ():
                found = contest.verdict_on(found)
            if found.loss:
                found, losses[i] = explained(judge, view, found, names), found.loss
                after = with_chance(after, self.seat, found.win_chance - found.loss)
                decisions = [replace(d, win_chance=found.win_chance) for d in decisions]
            if found.loss or len(view.legal_moves()) > 1:
                decisions.append(found)
        wins = self.wins and (any(losses) or not self.contests)
        levels = [
            1.0 if wins and i <= self.parting else min(after[self.seat] + sum(losses[i:]), 1.0)
            for i in range(len(losses))
        ]
        levels.append(after[self.seat])
        return GradedRun(self.start, self.seat, tuple(levels), after, tuple(decisions))


def runs(events: Sequence[Event], states: Sequence[State]) -> Iterator[tuple[int, list[Move]]]:
    """Each run, and the index of its first move. No move counts once the game is drawn."""
    start, owner = 0, None
    moves: list[Move] = []
    for index, (event, state) in enumerate(zip(events, states, strict=False)):
        mover = None
        is_seen_choice = isinstance(event, Move) and not (event.is_chance or event.hides_resources)
        is_choice = is_seen_choice and not state.is_over
        if is_choice and isinstance(event, Move) and event.kind not in (*TRADING, Kind.REVEAL):
            mover = (actor(state, event), state.turns_done, event.kind is Kind.DISCARD)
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


def search_run(
    judge: Judge, states: Sequence[State], start: int, moves: Sequence[Move]
) -> SearchedRun:
    """`moves` are made from `states[start]` on."""
    state, end = states[start], start + len(moves)
    seat = actor(state, moves[0])
    # What a Monopoly really took is hindsight, so it is judged by its usual haul.
    line = tuple(Move(m.kind, m.value) if m.kind is Kind.MONOPOLY else m for m in moves)
    won = next((s for s in states[end : end + 2] if s.winner == seat), None)
    if won and state.holdings(seat).unknown_cards:  # with hidden points
        return SearchedRun(
            start, seat, line, states[start:end], judge.estimate(won, seat), True, len(line)
        )

    def searched(view: State) -> SearchedRun:
        *views, last = (ready_for(v, seat) for v in accumulate(line, State.after, initial=view))
        best, after = judge.best_run(view, seat), judge.outlook(last, seat, _EFFORT)
        found = SearchedRun(start, seat, line, views, after, best.end.winner == seat, len(line))
        if last.winner == seat or ready_for(best.end, seat) == last or _buys_anyway(line, best):
            return found
        better = best.moves
        for i, move in enumerate(line):
            rest = _reordered(better, move, views[i], best.end)
            if rest is None and found.wins:  # there may be another way to win
                other = judge.best_run((*views, last)[i + 1], seat)
                best, rest = (other, other.moves) if other.end.winner == seat else (best, None)
            if rest is None:
                gap = judge.outlook(best.end, seat, _EFFORT)[seat] - after[seat]
                better = joined_discards(better) if sum(move.give) > 1 else better
                contest = contest_of(judge, views[i], seat, better, line[i:], gap)
                return replace(found, parting=i, contests=(contest,))
            better = rest
        return found  # it was cut short on its way there

    return mildest(state, seat, line, searched, lambda r: sum(c.estimate for c in r.contests))


def explained(judge: Judge, view: State, found: Decision, names: Sequence[str]) -> Decision:
    """With the kind of mistake and its reason."""
    seat = found.seat
    best, other = [reduce(State.after, line, view) for line in (found.better, found.played)]
    if best.phase is other.phase is Phase.SETUP_SETTLEMENT and best.to_move == seat:
        found = replace(found, own_sequel=2)  # a settlement and its road
    searched = []
    is_open = best.turns_done == view.turns_done and not best.is_over
    if found.loss >= _COSTLY and is_open and view.turn == seat and is_sharp(view, seat):
        # To win in this turn is one way to win, so the odds are at most the win chance.
        odds = min(judge.winning_odds(best, seat), found.win_chance)
        rival_odds = judge.winning_odds(other, seat) if other.turns_done == view.turns_done else 0
        if odds >= _LIKELY and odds - rival_odds >= _COSTLY:
            searched.append(likely_win(odds))
    reason = explain(view, *found.compared, searched=searched, names=names)
    topic = topic_of(view, found.played, found.better, reason.kinds)
    return replace(found, topic=topic, why=reason.words("The best line"), facts=reason.kinds)


def _reordered(line: Line, move: Move, state: State, end: State) -> Line | None:
    """The rest of `line`, if it still leads from `state` to `end` with `move` made first."""
    if move not in line:
        return None
    rest = list(line)
    rest.remove(move)
    try:
        return tuple(rest) if reduce(State.after, (move, *rest), state) == end else None
    except IllegalMove:
        return None


def _buys_anyway(moves: Line, best: BestRun) -> bool:
    """Whether the run ends in a purchase, and holds only what the best turn holds too."""
    if moves[-1].kind is not Kind.BUY_CARD:
        return False
    turn = takewhile(lambda move: move.kind is not Kind.END_TURN, (*best.moves, *best.sequel))
    return Counter(moves) <= Counter(turn)
