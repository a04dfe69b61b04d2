"""The win chances through a game, and what moved them: luck, mistakes, and what is left over.

There is one valuation: the judge's, from the view of the seat that is acting. Each turn is valued
from its end backwards, since the searches further on have seen more. Before a move, the win chance
is that after it plus the move's loss, which the other seats share in proportion to their chances.
Before a trade between seats, it is that after it less the trade's gains. Before a roll, draw or
steal, it is the average over the outcomes, and the step from there to the one that came is luck.
When another seat takes over while cards are hidden, the view changes, and that step is put down to
them.

A recording from one seat is valued from that seat's view throughout. What another seat's moves
then bring to light is put down to hidden cards in the same way.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from catan.analysis.records.record import Event, turn_number
from catan.analysis.review.appraisal import without_offer
from catan.analysis.review.grades import Chance, Ledger
from catan.analysis.review.judge import Judge, is_sharp
from catan.analysis.review.knowledge import has_secrets
from catan.analysis.review.reasons import outcome_odds
from catan.analysis.review.runs import GradedRun, is_gamble
from catan.analysis.review.trade_grades import TurnTrades
from catan.engine import Kind, Move, Phase, State
from catan.engine.events import effects_of
from catan.engine.moves import TALK
from search.decide.ranking import with_chance
from search.results import Chances


class Value(NamedTuple):
    actor: int  # the seat whose view it is, or in a recording whose moves it has seen
    chances: Chances


@dataclass(frozen=True)
class Fork:
    """A roll, draw or steal as `viewer` saw it coming."""

    index: int
    viewer: int
    actual: Move
    outcomes: Mapping[Move, tuple[float, Chances]]  # the odds of each, and the chances after it


@dataclass(frozen=True)
class Account:
    graph: tuple[Chances, ...]  # for each state
    chances: tuple[Chance, ...]
    ledgers: tuple[Ledger, ...]


Piece = GradedRun | Fork | TurnTrades


def quick_chances(judge: Judge, state: State, viewer: int | None = None) -> Chances:
    """Each seat's without search, from the view of `viewer` or else as the mean of all views."""
    viewers = range(state.rules.seats) if viewer is None else [viewer]
    views = (judge.estimate(without_offer(state), seat) for seat in viewers)
    return tuple(map(fmean, zip(*views, strict=True)))


def weigh_outcomes(
    judge: Judge, state: State, index: int, actual: Move, viewer: int | None = None
) -> Fork:
    """Odds and values both come from the beliefs of one seat."""
    viewer = state.turn if viewer is None else viewer
    view = state.view(viewer)
    seen = actual.value is not None and state.sees_outcome(viewer)
    outcomes = {
        move: (odds, _outlook(judge, view.after(move), viewer, state.turn))
        for move, odds in (outcome_odds(view).items() if seen else ())
    }
    return Fork(index, viewer, actual, outcomes)


def settle(
    judge: Judge,
    events: Sequence[Event],
    states: Sequence[State],
    pieces: Sequence[Piece],
    viewer: int | None = None,
    first: int = 0,
) -> Account:
    """Join the graded moves and the chance events of a game, from `first` on, into one account."""
    books = _Books(judge, events, states, viewer)
    steps: dict[int, GradedRun | Fork | Chances] = {}  # by index; Chances are a trade's gains
    for piece in pieces:
        if isinstance(piece, TurnTrades):
            steps |= dict.fromkeys(piece.indices, books.nothing)
            steps |= {trade.index: trade.gains for trade in piece.trades}
        else:
            steps[piece.start if isinstance(piece, GradedRun) else piece.index] = piece
    for index in sorted(steps, reverse=True):
        match step := steps[index]:
            case GradedRun():
                books.enter_run(step)
            case Fork():
                books.enter_fork(step)
            case _:
                books.enter_trading(index, step)
    return books.close(pieces, first)


class _Books:
    """Takes a game's events from the last to the first."""

    def __init__(
        self, judge: Judge, events: Sequence[Event], states: Sequence[State], viewer: int | None
    ) -> None:
        self._judge, self._events, self._states, self._viewer = judge, events, states, viewer
        self._seats = range(states[0].rules.seats)
        self._reached: dict[int, Value] = {}  # on arriving at each state
        self._left: dict[int, Value] = {}  # and on leaving it
        self._chances: list[Chance] = []
        self.nothing = (0.0,) * len(self._seats)

    def enter_run(self, run: GradedRun) -> None:
        """Its win chances are moved to meet what follows it. A certain win stays where it is."""
        seat, end, levels = run.seat, run.start + len(run.levels) - 1, run.levels
        following = self._left.get(end)
        if following and is_gamble(self._states[end], self._events[end - 1]):
            following = None
        elsewhere = self._viewer not in (None, seat)  # its levels are not from the right view
        joined = elsewhere or not has_secrets(self._states[end])
        if following and (joined or following.actor == seat):
            after = following.chances
        else:
            after = self._alone(end, seat).chances if elsewhere else run.after
        shift = after[seat] - levels[-1]
        moved = (1.0 if level == 1 else min(level + shift, 1.0) for level in levels)
        values = (Value(seat, with_chance(after, seat, level)) for level in moved)
        for index, pair in enumerate(pairwise(values), run.start):
            self._left[index], self._reached[index + 1] = pair

    def enter_trading(self, index: int, gains: Chances) -> None:
        seat, after = self._states[index].turn, self._left.get(index + 1)
        if after is None or (after.actor != seat and self._viewer is None):
            after = self._alone(index + 1, seat)
        before = _scaled(max(change, 0.0) for change in _less(after.chances, gains))
        self._left[index], self._reached[index + 1] = Value(seat, before), after

    def enter_fork(self, fork: Fork) -> None:
        """The average over the outcomes, and the value of the one that came."""
        index, state, lucks = fork.index, self._states[fork.index], self.nothing
        if fork.outcomes:
            following = self._left.get(index + 1)
            if following and following.actor == fork.viewer:
                after = following.chances
            elif fork.actual in fork.outcomes:
                _, after = fork.outcomes[fork.actual]
            else:  # recorded dice may show what the model of balanced dice calls impossible
                after = self._alone(index + 1, fork.viewer).chances
            outcomes = [
                (p, after if m == fork.actual else c) for m, (p, c) in fork.outcomes.items()
            ]
            mean = tuple(sum(p * chances[seat] for p, chances in outcomes) for seat in self._seats)
            mean = with_chance(mean, fork.viewer, mean[fork.viewer])  # the odds are rounded
            self._left[index] = Value(fork.viewer, mean)
            self._reached[index + 1] = Value(fork.viewer, after)
            lucks = _less(after, mean)
        seat, turn = state.turn, turn_number(state)
        self._chances.insert(0, Chance(index, seat, turn, fork.actual, lucks))

    def close(self, pieces: Sequence[Piece], start: int) -> Account:
        reached, left, events = self._reached, self._left, self._events
        graph = [quick_chances(self._judge, s, self._viewer) for s in self._states[:start]]
        hidden: list[Chances] = []
        trades: list[tuple[tuple[int, ...], Chances]] = []  # the two sides, and the gains
        unseen = {p.index for p in pieces if isinstance(p, Fork) and not p.outcomes}
        for index, state in enumerate(self._states[start:], start):
            first = reached.get(index) or left.get(index) or self._alone(index, state.turn)
            last = left.get(index, first)
            reached[index], left[index] = first, last
            cause = events[index - 1] if index > start else None
            said = isinstance(cause, Move) and cause.kind in TALK
            graph.append(graph[-1] if said else self._for_all(state, last))
            news = first.actor != last.actor or (cause and is_gamble(state, cause))
            if news and has_secrets(state):
                hidden.append(_less(last.chances, first.chances))
        for index, event in enumerate(events[start:], start):
            step = _less(reached[index + 1].chances, left[index].chances)
            if isinstance(event, Move) and event.kind is Kind.PLAYER_TRADE:
                before, after = self._states[index : index + 2]
                partner = effects_of(before, event, after).other or 0
                trades.append(((before.turn, partner), step))
            elif isinstance(event, Move) and (event.kind is Kind.REVEAL or index in unseen):
                hidden.append(step)
        hidden += [_less(reached[start].chances, graph[start])]
        hidden += [_less(graph[-1], left[len(events)].chances)]
        ledgers = (
            self._ledger(seat, graph[start:], pieces, sum(s[seat] for s in hidden), trades)
            for seat in self._seats
        )
        return Account(tuple(graph), tuple(self._chances), tuple(ledgers))

    def _alone(self, index: int, seat: int) -> Value:
        """For a state that nothing after it gives a value, such as the last."""
        viewer = seat if self._viewer is None else self._viewer
        view = without_offer(self._states[index].view(viewer))
        return Value(seat, _outlook(self._judge, view, viewer, seat))

    def _for_all(self, state: State, value: Value) -> Chances:
        """For the graph, which would zigzag if it took each seat's view in turn.

        The acting seat's figures move, in log-odds, to the mean of all views. A certainty stays.
        """
        judge, state = self._judge, without_offer(state)
        if state.is_over or self._viewer is not None or not has_secrets(state):
            return value.chances
        if any(is_sharp(state, seat) for seat in self._seats):
            # Only a search sees what a hidden point means.
            views = [
                value.chances if seat == value.actor else judge.outlook(state.view(seat), seat, 1)
                for seat in self._seats
            ]
        else:
            views = [judge.estimate(state, seat) for seat in self._seats]
        logs = [[math.log(min(max(chance, 0.001), 0.999)) for chance in view] for view in views]
        tilts = _less(tuple(map(fmean, zip(*logs, strict=True))), logs[value.actor])
        return _scaled(c * math.exp(tilt) for c, tilt in zip(value.chances, tilts, strict=True))

    def _ledger(
        self,
        seat: int,
        graph: Sequence[Chances],
        pieces: Sequence[Piece],
        hidden: float,
        trades: Sequence[tuple[tuple[int, ...], Chances]],
    ) -> Ledger:
        def luck(kind: Kind) -> float:
            return sum(c.luck[seat] for c in self._chances if c.move.kind is kind)

        graded = [d for piece in pieces if not isinstance(piece, Fork) for d in piece.decisions]
        gifts = (
            d.loss * with_chance(self._reached[d.index + 1].chances, d.seat, 0.0)[seat]
            for d in graded
            if d.seat != seat and not d.is_trading
        )
        return Ledger(
            start=graph[0][seat],
            rolls=luck(Kind.DICE),
            draws=luck(Kind.DRAW),
            steals=luck(Kind.STEAL),
            hidden_cards=hidden,
            loss=sum(d.loss for d in graded if d.seat == seat),
            opponent_loss=sum(gifts),
            trades=sum((gains[seat] for sides, gains in trades if seat in sides), 0.0),
            other_trades=sum((gains[seat] for sides, gains in trades if seat not in sides), 0.0),
            end=graph[-1][seat],
            trading_loss=sum((d.loss for d in graded if d.seat == seat and d.is_trading), 0.0),
        )


def _outlook(judge: Judge, view: State, viewer: int, actor: int) -> Chances:
    """After a 7, it takes many moves to see what the discards and the robber come to."""
    if view.phase in (Phase.DISCARD, Phase.ROBBER):
        return judge.outlook(view, viewer, 8)
    return judge.outlook(view, viewer, 4 if is_sharp(view, actor) else 1)


def _scaled(weights: Iterable[float]) -> Chances:
    weights = list(weights)
    total = sum(weights)
    return tuple(weight / total if total else 1 / len(weights) for weight in weights)


def _less(these: Sequence[float], those: Sequence[float]) -> Chances:
    return tuple(this - that for this, that in zip(these, those, strict=True))
