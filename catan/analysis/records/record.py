"""A game as a value: where it started, what happened, and how it ended."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from catan.engine import DiceWarning, IllegalMove, Kind, Move, Position, State
from catan.engine.terms import MOST_SEATS, check_int

DEFAULT_NAMES = ("First", "Second")
SEAT_NAMES = (*DEFAULT_NAMES, "Third", "Fourth")


class RecordWarning(UserWarning):
    """A game that could be read only in part."""


@dataclass(frozen=True)
class Resync:
    """A jump to a position, where the moves that led there were not seen."""

    position: Position


Event = Move | Resync
Line = tuple[Event, ...]  # from the start of a game


class Reason(StrEnum):
    WIN = "win"
    FORFEIT = "forfeit"
    DRAW = "draw"
    INTERRUPTION = "interruption"


@dataclass(frozen=True)
class Ending:
    reason: Reason
    winner: int | None = None  # a seat; None for a draw or an interruption

    def __post_init__(self) -> None:
        object.__setattr__(self, "reason", Reason(self.reason))
        if self.reason in (Reason.WIN, Reason.FORFEIT):
            check_int("the winner", self.winner, 0, MOST_SEATS - 1)
        elif self.winner is not None:
            raise ValueError("a game that is drawn or interrupted has no winner")


def ending_at(state: State) -> Ending | None:
    """The ending that the rules give to a game that stops at `state`, if any."""
    if state.winner is not None:
        return Ending(Reason.WIN, state.winner)
    return Ending(Reason.DRAW) if state.is_drawn else None


@dataclass(frozen=True)
class Record:
    """A game that goes from the position `start` through `events`, between the players `names`.

    `ending` says why it stops, and `info` holds notes. Each of `variations` is another line that
    was tried, in full from the start.
    """

    start: Position
    names: tuple[str, ...] = DEFAULT_NAMES  # by seat, as given: show them through safe_text
    events: tuple[Event, ...] = ()
    ending: Ending | None = None
    info: Mapping[str, str] = field(default_factory=dict)  # free notes, such as "started"
    variations: tuple[Line, ...] = ()

    def __post_init__(self) -> None:
        seats = self.start.rules.seats
        if self.names is DEFAULT_NAMES:
            object.__setattr__(self, "names", SEAT_NAMES[:seats])
        if len(self.names) != seats:
            raise ValueError(f"a game of {seats} seats needs {seats} names, not {len(self.names)}")

    def states(self) -> list[State]:
        """The state before each event, and the one after the last."""
        states = [State.from_position(self.start)]
        for number, event in enumerate(self.events, 1):
            try:
                states.append(state_after(states[-1], event))
            except IllegalMove as error:
                raise IllegalMove(f"move {number} ({event}): {error}") from None
        return states

    @property
    def rolls(self) -> int:
        """How many times the dice were rolled."""
        return sum(isinstance(event, Move) and event.kind is Kind.DICE for event in self.events)

    @property
    def own_seat(self) -> int | None:
        """The seat of the person who played or recorded the game, if the notes say."""
        return {str(seat): seat for seat in range(len(self.names))}.get(self.info.get("seat", ""))

    @property
    def winner(self) -> int | None:
        """The seat that won, on points or by forfeit, or None."""
        if self.ending and self.ending.winner is not None:
            return self.ending.winner
        return self.states()[-1].winner

    @property
    def is_drawn(self) -> bool:
        """Whether the game stops where no seat can win any more, and nobody forfeited."""
        if self.ending and self.ending.reason is not Reason.INTERRUPTION:
            return self.ending.reason is Reason.DRAW
        return self.states()[-1].is_drawn

    @property
    def is_forfeit(self) -> bool:
        """Whether a player gave up or left before anyone had the points."""
        is_given_up = self.ending is not None and self.ending.reason is Reason.FORFEIT
        return is_given_up and self.states()[-1].winner is None

    @property
    def played_from(self) -> int:
        """How many of the first events were taken over from another game."""
        note = self.info.get("played_from", "")
        return min(int(note), len(self.events)) if note.isdecimal() and len(note) < 10 else 0

    def result_for(self, seat: int) -> str:
        """One of "won", "lost", "drawn" and "unfinished"."""
        if (winner := self.winner) is None:
            return "drawn" if self.is_drawn else "unfinished"
        return "won" if winner == seat else "lost"


def now() -> str:
    """The local time, as the note "started" holds it."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def state_after(state: State, event: Event) -> State:
    if isinstance(event, Resync):
        if (seats := event.position.rules.seats) != state.rules.seats:
            raise IllegalMove(f"a game of {state.rules.seats} seats cannot jump to one of {seats}")
        return State.from_position(event.position)
    if event.kind is not Kind.DICE or state.dice_odds().get(event.value or 0):
        return state.after(event)
    # A recorded roll happened, whatever the model of balanced dice says.
    with warnings.catch_warnings(action="ignore", category=DiceWarning):
        return state.after(event)


def actor(state: State, move: Move) -> int:
    """The seat that makes `move` in `state`, or for which chance makes it."""
    return state.turn if move.seat is None else move.seat


def hand_size(state: State, seat: int) -> int:
    """How many resource cards `seat` holds, whether or not they are known."""
    held = state.holdings(seat)
    return sum(held.hand) + held.unknown_resources


def turn_number(state: State) -> int:
    """Turns count from 1 after the setup, which is turn 0."""
    return max(state.turns_done + 1 - 2 * state.rules.seats, 0)


def first_of_turn(states: Sequence[State], turn: int) -> int:
    """The index of the first state of `turn`, or of the last state if the game ends before."""
    return next((i for i, s in enumerate(states) if turn_number(s) >= turn), len(states) - 1)
