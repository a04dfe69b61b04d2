"""A line of moves, where it leads, and a fact that sets it apart from another."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from catan.analysis.records.words import seat_words
from catan.engine import Holdings, Kind, Move, Phase, State
from catan.engine.ages import card_odds
from catan.engine.terms import Counts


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
    """The start of a search's line: what follows a roll or draw is only a sample."""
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


def outcome_odds(view: State) -> dict[Move, float]:
    """What chance may do in a seat's `view`, with the odds that its search goes by.

    A card that a rival has long left unplayed is likely a point, which the deck then lacks.
    """
    odds = dict(view.outcomes())
    if view.phase is not Phase.DRAW:
        return odds
    held = [pair for s in range(view.rules.seats) for pair in _unknown_cards(view, s)]
    left = {
        move: view.unseen_cards[card] - sum(p * cards[card] for cards, p in held)
        for move in odds
        if (card := move.value) is not None
    }
    return {move: count / view.deck_size for move, count in left.items() if count > 1e-6}


def _unknown_cards(view: State, seat: int) -> Iterable[tuple[Counts, float]]:
    return card_odds(view, seat).items() if view.holdings(seat).unknown_cards else ()


def own_run(state: State, moves: Iterable[Move]) -> tuple[Move, ...]:
    """Those of `moves` that the seat to move makes in one run."""

    def mover(state: State) -> tuple[int | None, int, bool]:
        return state.to_move, state.turns_done, state.phase is Phase.DISCARD

    first, run = mover(state), []
    for move in moves:
        if mover(state) != first:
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
