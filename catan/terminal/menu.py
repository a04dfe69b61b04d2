"""Choosing a move: by letter, by a number that is marked on the board, or with the arrows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.analysis.records.words import corner_words, edge_words, hex_words, move_words
from catan.engine import Kind, Move, Phase, Resource, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES, CORNER_POINTS, EDGE_CORNERS, HEX_POINTS
from catan.engine.terms import (
    CARD_COST,
    CITY_COST,
    ROAD_COST,
    SETTLEMENT_COST,
    Counts,
    count_up,
    name_of,
    spell,
)
from catan.terminal.drawing import palette

_ACTIONS = {  # in the order of the menu
    Kind.ROLL: ("r", "roll the dice"),
    Kind.SETTLEMENT: ("s", "settlement"),
    Kind.CITY: ("c", "city"),
    Kind.ROAD: ("r", "road"),
    Kind.BUY_CARD: ("d", "buy a development card"),
    Kind.TRADE: ("t", "trade with the bank"),
    Kind.KNIGHT: ("k", "play a knight"),
    Kind.MONOPOLY: ("m", "play monopoly"),
    Kind.ROAD_BUILDING: ("b", "play road building"),
    Kind.YEAR_OF_PLENTY: ("y", "play year of plenty"),
    Kind.END_TURN: ("e", "end turn"),
}
_COSTS = (
    f"road: {spell(ROAD_COST):<20}settlement: {spell(SETTLEMENT_COST)}\n"
    f"city: {spell(CITY_COST):<20}development card: {spell(CARD_COST)}"
)
_FOOTNOTE_WIDTH = 80


@dataclass(frozen=True)
class Choice:
    label: str  # a letter acts at once; a number waits for Enter
    words: str
    result: "Move | Menu"


@dataclass
class Menu:
    question: str
    choices: list[Choice]
    footnote: str = ""  # shown where there is room
    cursor: int = 0
    typed: str = ""
    rows: int = 1  # in a column, when last drawn

    @property
    def marks(self) -> dict[Move, str]:
        numbered = (c for c in self.choices if c.label.isdigit())
        return {c.result: c.label for c in numbered if isinstance(c.result, Move)}

    @property
    def chosen(self) -> Move | None:
        result = self.choices[self.cursor].result
        return result if isinstance(result, Move) else None

    def press(self, key: str) -> "Move | Menu | None":
        """What `key` chooses, if anything."""
        labels = [choice.label for choice in self.choices]
        steps = {"up": -1, "down": 1, "left": -self.rows, "right": self.rows}
        typed, self.typed = self.typed, ""
        if key in ("enter", "space"):
            return self.choices[self.cursor].result if not typed or typed in labels else None
        if key in steps:
            self.cursor = (self.cursor + steps[key]) % len(labels)
        elif key.isdigit() or key == "backspace":
            self.typed = (typed + key)[-4:] if key.isdigit() else typed[:-1]
            if self.typed in labels:
                self.cursor = labels.index(self.typed)
        elif key in labels:
            return self.choices[labels.index(key)].result
        return None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, count = options.max_width, len(self.choices)
        digits = max(len(choice.label) for choice in self.choices)
        size = min(max(len(choice.words) for choice in self.choices) + digits + 6, width)
        columns = width // size
        question = Text.assemble((self.question, "bold"))
        if self.typed:
            known = any(choice.label == self.typed for choice in self.choices)
            question.append(f" {self.typed}" + ("" if known else " is not a choice"))
        heading = palette.hanging(question, width)
        room = max((options.height or count + len(heading)) - len(heading), 1)
        # Where words are cut short, those of the choice at the cursor run on to a second line.
        wraps = columns == 1 and any(len(c.words) + digits + 4 > width for c in self.choices)
        room = max(room - wraps - (count > (room - wraps) * columns), 1)
        self.rows = min(room, count)
        first = self.cursor - self.cursor % (self.rows * columns)
        last = min(first + self.rows * columns, count)
        yield from heading
        for row in range(first, min(first + self.rows, last)):
            items = [self._item(i, digits) for i in range(row, last, self.rows)]
            if wraps and row == self.cursor:
                yield from palette.hanging(items[0], width)
                continue
            for item in items:
                item.truncate(size, overflow="ellipsis", pad=True)
            yield Text().join(items)
        if last - first < count:
            yield Text(f"  {first + 1} to {last} of {count}; arrows for more", "dim", no_wrap=True)
        elif self.footnote and count < room - 2 and width >= _FOOTNOTE_WIDTH:
            yield Text(f"\n{self.footnote}", "dim")

    def _item(self, index: int, digits: int) -> Text:
        choice, here = self.choices[index], index == self.cursor
        item = Text.assemble("› " if here else "  ", (f"{choice.label:>{digits}})", "bold"), " ")
        item.append(choice.words)
        if here:
            item.stylize(palette.ON_CHOSEN)
        return item


def move_menu(state: State) -> Menu:
    """Every legal move, by kind."""
    moves = state.legal_moves()
    by_kind = {kind: [m for m in moves if m.kind is kind] for kind in {m.kind for m in moves}}
    if state.phase not in (Phase.ROLL, Phase.MAIN) and len(by_kind) == 1:
        only = _kind_menu(state, moves)
        if isinstance(only, Menu):
            return only
    choices = []
    for kind, (letter, words) in _ACTIONS.items():
        if kind in by_kind:
            result = _kind_menu(state, by_kind[kind])
            choices.append(Choice(letter, words + "…" * isinstance(result, Menu), result))
    return Menu("Your move", choices, _COSTS)


def numbered_menu(question: str, moves: Iterable[Move], words: Callable[[Move], str]) -> Menu:
    return Menu(question, [Choice(str(n), words(m), m) for n, m in enumerate(moves, 1)])


def _kind_menu(state: State, moves: list[Move]) -> Move | Menu:
    board, kind, seat = state.board, moves[0].kind, state.to_move or 0
    match kind:
        case Kind.SETTLEMENT | Kind.CITY:
            moves.sort(key=lambda m: (-_yield(state, m), CORNER_POINTS[m.value or 0][::-1]))
            question = f"Where does the {kind} go?"
            return numbered_menu(question, moves, lambda m: corner_words(board, m.value or 0))
        case Kind.ROAD:
            moves.sort(
                key=lambda m: sorted(CORNER_POINTS[c][::-1] for c in EDGE_CORNERS[m.value or 0])
            )
            question = "Where does the road go?"
            return numbered_menu(question, moves, lambda m: edge_words(board, m.value or 0))
        case Kind.ROBBER:
            moves.sort(key=lambda m: HEX_POINTS[m.value or 0][::-1])
            question = "Where does the robber go?"
            return numbered_menu(question, moves, lambda m: hex_words(board, m.value or 0))
        case Kind.DISCARD:
            question = f"Discard {state.holdings(seat).discards_owed} more"
            return _resource_menu(question, {_first(m.give): m for m in moves})
        case Kind.MONOPOLY:
            return _resource_menu("Take all of what?", {Resource(m.value or 0): m for m in moves})
        case Kind.TRADE:
            return _trade_menu(moves)
        case Kind.YEAR_OF_PLENTY:
            return _plenty_menu(state, moves)
    return moves[0]


def _yield(state: State, move: Move) -> int:
    return sum(pips(state.board.numbers[hex]) for hex in CORNER_HEXES[move.value or 0])


def _first(counts: Counts) -> Resource:
    return next(kind for kind in Resource if counts[kind])


def _resource_menu(question: str, results: dict[Resource, Move | Menu]) -> Menu:
    return Menu(question, [Choice(name_of(k)[0], name_of(k), results[k]) for k in sorted(results)])


def _trade_menu(moves: list[Move]) -> Menu:
    choices = []
    for give in sorted({move.give for move in moves}, reverse=True):
        takes = _resource_menu(
            f"{spell(give)} for what?", {_first(m.take): m for m in moves if m.give == give}
        )
        choices.append(Choice(name_of(_first(give))[0], spell(give), takes))
    return Menu("Give what?", choices)


def _plenty_menu(state: State, moves: list[Move]) -> Menu:
    if any(sum(move.take) != 2 for move in moves):  # the bank is all but empty
        return numbered_menu("Take what?", moves, lambda m: move_words(state.board, m))
    by_take = {move.take: move for move in moves}
    firsts: dict[Resource, Move | Menu] = {}
    for a in Resource:
        seconds: dict[Resource, Move | Menu] = {
            b: by_take[count_up(a, b)] for b in Resource if count_up(a, b) in by_take
        }
        if seconds:
            firsts[a] = _resource_menu(f"Take {name_of(a)} and what?", seconds)
    return _resource_menu("Take what first?", firsts)
