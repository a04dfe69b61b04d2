"""The text of a game after each move, at a cost that follows from what is new in it."""

from dataclasses import replace
from functools import lru_cache

from catan.analysis import format_record
from catan.analysis.records.move_tree import MoveTree, Step
from catan.analysis.records.record import Event, Line, Resync
from catan.engine import Kind, Move, Position, State
from catan.engine.events import as_seen_by
from catan.engine.terms import NOTHING, Counts
from catan.web.transcripts import Game, record_of

_OPEN_GAMES = 4  # whose trees are kept; another one is only slower to store


def text_of(game: Game) -> str:
    record = record_of(game)
    return format_record(record, _tree(record.start))


def without_secrets(game: Game) -> Game:
    """While it lasts, without the cards that the other seats drew, or stole from each other."""
    record = record_of(game)
    if game.seat is None or record.winner is not None:
        return game
    witness = _witness(record.start, game.seat)
    return replace(
        game,
        start=game.start.view(game.seat),
        moves=witness.saw(record.events),
        variations=[witness.saw_variation(line) for line in record.variations],
        source=None,
    )


class _Witness:
    """What one seat saw of the lines of one game."""

    def __init__(self, start: Position, seat: int) -> None:
        self._tree, self._seat = _tree(start), seat
        self._events: dict[Step, Event] = {}
        self._lines: dict[Step, Line] = {}  # by their last step

    def saw(self, line: Line) -> Line:
        seen = []
        for event, step in zip(line, self._tree.steps(line), strict=True):
            if step not in self._events:
                assert step.parent is not None
                self._events[step] = self._saw(step.parent.state, event, step.state)
            seen.append(self._events[step])
        return tuple(seen)

    def saw_variation(self, line: Line) -> Line:
        """It is the same object each time, which is how a MoveTree knows a line again."""
        if (end := self._tree.end(line)) not in self._lines:
            self._lines[end] = self.saw(line)
        return self._lines[end]

    def _saw(self, before: State, event: Event, after: State) -> Event:
        # A jump stands in for what was not seen, since a review counts on each step being there.
        if isinstance(event, Resync) or (event.kind is Kind.REVEAL and event.seat != self._seat):
            return Resync(after.view(self._seat).position())
        if event.kind is Kind.MONOPOLY and before.rules.seats > 2:  # only then are hands unsure
            return replace(event, take=_held(before, event, after))
        return as_seen_by(before, event, self._seat)


_tree = lru_cache(_OPEN_GAMES)(MoveTree)
_witness = lru_cache(_OPEN_GAMES)(_Witness)


def _held(before: State, monopoly: Move, after: State) -> Counts:
    """How many cards of its resource each seat held."""
    held = [before.hand_size(s) - after.hand_size(s) for s in range(before.rules.seats)]
    held[before.turn] += after.hand(before.turn)[monopoly.value or 0]
    return (*held, *NOTHING[len(held) :])
