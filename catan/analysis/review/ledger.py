"""The win chance through a game, and what moved it: luck, mistakes, and what is left over.

There is one valuation: the judge's, from the view of the seat that is acting. Each turn is valued
from its end backwards, since the searches further on have seen more. Before a move, the win chance
is that after it plus the move's loss. Before a roll, draw or steal, it is the average over the
outcomes, and the step from there to the one that came is luck. When the other seat takes over, the
view changes. That step is put down to hidden cards if there are any, and else stays unexplained.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from catan.agent import Thinker
from catan.analysis.records.record import Event, turn_number
from catan.analysis.review.grades import SETUP, Chance, Ledger
from catan.analysis.review.judge import Judge, is_sharp
from catan.analysis.review.runs import GradedRun
from catan.engine import Kind, Move, State

_UNSEEN_DRAW = Move(Kind.DRAW)


class Value(NamedTuple):
    viewer: int
    chance: float  # the viewer's own, as it sees the position

    def of(self, seat: int) -> float:
        return self.chance if seat == self.viewer else 1 - self.chance


@dataclass(frozen=True)
class Fork:
    """A roll, draw or steal as its seat saw it coming."""

    index: int
    seat: int
    actual: Move
    outcomes: Mapping[Move, tuple[float, float]]  # the odds of each, and the seat's win chance


@dataclass(frozen=True)
class Account:
    win_chances: tuple[float, ...]  # seat 0's, for each state
    chances: tuple[Chance, ...]
    ledgers: tuple[Ledger, Ledger]


def win_chance(thinker: Thinker, state: State) -> float:
    """Seat 0's without search, as the mean of the net's estimates from both seats' views."""
    if state.winner is not None:
        return float(state.winner == 0)
    return (thinker.win_chance(state, 0) + 1 - thinker.win_chance(state, 1)) / 2


def weigh_outcomes(judge: Judge, state: State, index: int, actual: Move) -> Fork:
    """Odds and values both come from the seat's view, in which any unseen card may be drawn."""
    seat = state.turn
    view = state.view(seat)
    outcomes = {
        move: (odds, judge.glance(view.after(move), seat))
        for move, odds in (view.outcomes() if actual.value is not None else ())
    }
    return Fork(index, seat, actual, outcomes)


def settle(
    judge: Judge,
    events: Sequence[Event],
    states: Sequence[State],
    runs: Sequence[GradedRun],
    forks: Sequence[Fork],
) -> Account:
    """Join the graded runs and the chance events of a game into one account."""
    reached: dict[int, Value] = {}  # on arriving at each state
    left: dict[int, Value] = {}  # and on leaving it
    chances = []
    pieces: dict[int, GradedRun | Fork] = {run.start: run for run in runs}
    pieces |= {fork.index: fork for fork in forks}
    for index, piece in sorted(pieces.items(), reverse=True):
        if isinstance(piece, GradedRun):
            end = index + len(piece.levels) - 1
            levels = _levels(piece, left.get(end), in_setup=states[index].phase in SETUP)
            for i, (before, after) in enumerate(pairwise(levels), index):
                left[i], reached[i + 1] = Value(piece.seat, before), Value(piece.seat, after)
            continue
        luck = 0.0
        if piece.outcomes:
            mean, after = _around(judge, piece, states[index + 1], left.get(index + 1))
            left[index], reached[index + 1] = Value(piece.seat, mean), Value(piece.seat, after)
            luck = after - mean
        chances.append(Chance(index, piece.seat, turn_number(states[index]), piece.actual, luck))
    chances.reverse()

    graph, hidden, trades = [], 0.0, 0.0
    for index, state in enumerate(states):
        first = reached.get(index) or left.get(index) or _alone(judge, state)
        last = left.get(index, first)
        reached[index], left[index] = first, last
        graph.append(_for_both(judge, state, last))
        if first.viewer != last.viewer and _has_secrets(state):
            hidden += last.of(0) - first.of(0)
    for index, event in enumerate(events):
        step = reached[index + 1].of(0) - left[index].of(0)
        if isinstance(event, Move) and event.kind is Kind.PLAYER_TRADE:
            trades += step
        elif isinstance(event, Move) and (event.kind is Kind.REVEAL or event == _UNSEEN_DRAW):
            hidden += step
    hidden += reached[0].of(0) - graph[0] + graph[-1] - left[len(events)].of(0)
    ledgers = (_ledger(seat, graph, chances, runs, hidden, trades) for seat in (0, 1))
    return Account(tuple(graph), tuple(chances), (next(ledgers), next(ledgers)))


def _levels(run: GradedRun, following: Value | None, in_setup: bool) -> list[float]:
    """The run's win chances, moved to meet what follows it. A certain win stays where it is."""
    if following is None or not (in_setup or following.viewer == run.seat):
        return list(run.levels)
    shift = following.of(run.seat) - run.levels[-1]
    return [1.0 if level == 1 else min(level + shift, 1.0) for level in run.levels]


def _around(judge: Judge, fork: Fork, state: State, following: Value | None) -> tuple[float, float]:
    """The average over the outcomes, and the value of the one that came and led to `state`."""
    if following and following.viewer == fork.seat:
        after = following.chance
    elif fork.actual in fork.outcomes:
        _, after = fork.outcomes[fork.actual]
    else:  # recorded dice may show what the model of balanced dice calls impossible
        after = judge.glance(state.view(fork.seat), fork.seat)
    outcomes = fork.outcomes.items()
    return sum(
        odds * (after if m == fork.actual else value) for m, (odds, value) in outcomes
    ), after


def _alone(judge: Judge, state: State) -> Value:
    """For a state that no graded event touches, such as one between two trades."""
    return Value(state.turn, judge.glance(state.view(state.turn), state.turn))


def _has_secrets(state: State) -> bool:
    return sum(state.view(0).view(1).unseen_cards) > state.deck_size


def _for_both(judge: Judge, state: State, value: Value) -> float:
    """For the graph, which would zigzag if it took each seat's view in turn.

    The acting seat's figure moves halfway, in log-odds, to the other's view. A certainty stays one.
    """
    seat, chance = value.viewer, value.of(0)
    if state.winner is not None or not _has_secrets(state):
        return chance
    views = [judge.estimate(state, viewer) for viewer in (seat, 1 - seat)]
    if is_sharp(state, 0) or is_sharp(state, 1):  # only a search sees what a hidden point means
        views = [chance, Value(1 - seat, judge.glance(state.view(1 - seat), 1 - seat, 1)).of(0)]
    own, other = (min(max(view, 0.001), 0.999) for view in views)
    tilt = math.sqrt(other * (1 - own) / (own * (1 - other)))
    return chance * tilt / (chance * tilt + 1 - chance)


def _ledger(
    seat: int,
    graph: Sequence[float],
    chances: Sequence[Chance],
    runs: Sequence[GradedRun],
    hidden: float,
    trades: float,
) -> Ledger:
    def luck(kind: Kind) -> float:
        return sum(c.luck if c.seat == seat else -c.luck for c in chances if c.move.kind is kind)

    def loss(loser: int) -> float:
        return sum(d.loss for run in runs if run.seat == loser for d in run.decisions)

    return Ledger(
        start=Value(0, graph[0]).of(seat),
        rolls=luck(Kind.DICE),
        draws=luck(Kind.DRAW),
        steals=luck(Kind.STEAL),
        hidden_cards=-hidden if seat else hidden,
        loss=loss(seat),
        opponent_loss=loss(1 - seat),
        trades=-trades if seat else trades,
        end=Value(0, graph[-1]).of(seat),
    )
