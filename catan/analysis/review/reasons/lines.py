"""A line of moves, where it leads, and a fact that sets it apart from another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from catan.analysis.records.words import seat_words
from catan.engine import Holdings, Kind, Move, Phase, State


class Fact(NamedTuple):
    """Something true of the better line, and in its favour."""

    kind: str
    weight: float  # roughly its worth in resource cards; it only orders the facts
    clause: str  # follows "It", as in "wins this turn"
    site: str = ""  # the words in it that name a site, if any


@dataclass(frozen=True)
class Line:
    """Moves of one seat from `start`, which is that seat's view."""

    start: State
    seat: int
    moves: Sequence[Move]
    names: Sequence[str] = ()

    @cached_property
    def end(self) -> State:
        state = self.start
        for move in self.moves:
            state = state.after(move)
        return state

    @cached_property
    def own(self) -> Holdings:
        return self.end.holdings(self.seat)

    @property
    def turn_goes_on(self) -> bool:
        """Whether the seat may still build or trade before its turn is over."""
        return self.end.turns_done == self.start.turns_done and self.end.phase is not Phase.OVER

    @property
    def rivals(self) -> list[int]:
        return [seat for seat in range(self.start.rules.seats) if seat != self.seat]

    @property
    def steals(self) -> bool:
        return self.end.phase in (Phase.VICTIM, Phase.STEAL)

    def name(self, rival: int) -> str:
        return "the opponent" if len(self.rivals) == 1 else rival_words(rival, self.names)

    def threat(self, rival: int) -> float:
        """How much it counts to hinder `rival`: 1 for the foremost, and less for one behind."""
        points = self.start.visible_points
        return 0.8 ** (max(map(points, self.rivals)) - points(rival))

    def count(self, *kinds: Kind) -> int:
        return sum(move.kind in kinds for move in self.moves)


def best_line(moves: Iterable[Move]) -> tuple[Move, ...]:
    """The part of a search's line that is a plan: what follows a roll or draw is only a sample."""
    line: list[Move] = []
    placing = True  # so far only settlements and roads, as in the setup, which has no end of turn
    for move in moves:
        if move.is_chance or (line and placing and move.kind is Kind.ROLL):
            break
        line.append(move)
        placing = placing and move.kind in (Kind.SETTLEMENT, Kind.ROAD)
        if move.kind is Kind.END_TURN:
            break
    return tuple(line)


def own_run(state: State, moves: Iterable[Move]) -> tuple[Move, ...]:
    """Those of `moves` that the seat to move makes before chance or another turn comes."""
    seat, turn, run = state.to_move, state.turns_done, []
    for move in moves:
        if state.to_move != seat or state.turns_done != turn:
            break
        run.append(move)
        state = state.after(move)
    return tuple(run)


def rival_words(seat: int, names: Sequence[str]) -> str:
    """In a reason, "you" is the seat that is advised, whatever another seat is called."""
    name = seat_words(seat, names)
    return "the human" if name == "you" else name


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
