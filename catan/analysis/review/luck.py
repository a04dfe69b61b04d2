"""The win chance through a game, and what each roll, draw and steal did to it."""

from collections.abc import Sequence

from catan.agent import Thinker
from catan.analysis.records.record import Event, turn_number
from catan.analysis.review.grades import Chance
from catan.analysis.review.judge import Judge
from catan.engine import Move, State


def win_chance(thinker: Thinker, state: State) -> float:
    """Seat 0's, as the mean of the net's estimates from both seats' views."""
    if state.winner is not None:
        return float(state.winner == 0)
    return (thinker.win_chance(state, 0) + 1 - thinker.win_chance(state, 1)) / 2


def chance_events(judge: Judge, events: Sequence[Event], states: Sequence[State]) -> list[Chance]:
    """Each outcome is set against the exact average, so luck has a mean of zero for any net."""
    chances = []
    for index, (move, state) in enumerate(zip(events, states, strict=False)):
        if not isinstance(move, Move) or not move.is_chance:
            continue
        luck, seat = 0.0, state.turn
        if move.value is not None:
            mean = sum(
                odds * judge.glance(state.after(other), seat) for other, odds in state.outcomes()
            )
            luck = judge.glance(states[index + 1], seat) - mean
        chances.append(Chance(index, seat, turn_number(state), move, luck))
    return chances


def total_luck(chances: Sequence[Chance], seat: int) -> float:
    return sum(chance.luck if chance.seat == seat else -chance.luck for chance in chances)
