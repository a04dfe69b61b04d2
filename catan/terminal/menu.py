"""Choosing a move: by letter, by a number that is marked on the board, or with the arrows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.analysis.narration import answer_words, terms_words
from catan.analysis.records.record import SEAT_NAMES
from catan.analysis.records.words import corner_words, edge_words, hex_words, move_words
from catan.engine import Kind, Move, Phase, Resource, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES, CORNER_POINTS, EDGE_CORNERS, HEX_CORNERS, HEX_POINTS
from catan.engine.moves import COSTS
from catan.engine.terms import Counts, count_up, name_of, spell
from catan.terminal.drawing import palette
from catan.terminal.offers import OfferForm, terms_text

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
_PRICE_LIST = (
    f"road: {spell(COSTS[Kind.ROAD]):<20}city: {spell(COSTS[Kind.CITY])}\n"
    f"settlement: {spell(COSTS[Kind.SETTLEMENT])}\n"
    f"development card: {spell(COSTS[Kind.BUY_CARD])}"
)


@dataclass(frozen=True)
class Choice:
    label: str  # a letter acts at once; a number waits for Enter
    words: str
    result: "Move | Menu | OfferForm"


@dataclass
class Menu:
    question: str
    choices: list[Choice]
    footnote: str = ""  # shown where there is room
    cursor: int = 0
    typed: str = ""
    rows: int = 1  # in a column, when last drawn
    uncut: bool = False  # long choices wrap, if they all fit that way

    @property
    def marks(self) -> dict[Move, str]:
        numbered = (c for c in self.choices if c.label.isdigit())
        return {c.result: c.label for c in numbered if isinstance(c.result, Move)}

    @property
    def chosen(self) -> Move | None:
        result = self.choices[self.cursor].result
        return result if isinstance(result, Move) else None

    def press(self, key: str) -> "Move | Menu | OfferForm | None":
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
        if self.uncut:
            lines = [
                part for i in range(count) for part in palette.hanging(self._item(i, digits), width)
            ]
            if len(lines) <= room:
                yield from (*heading, *lines)
                return
        # Where words are cut short, those of the choice at the cursor run on to a second line.
        wraps = columns == 1 and any(len(c.words) + digits + 4 > width for c in self.choices)
        room = max(room - wraps - (count > (room - wraps) * columns), 1)
        self.rows = min(room, count)
        first = self.cursor - self.cursor % (self.rows * columns)
        last = min(first + self.rows * columns, count)
        footnote = self.footnote.splitlines()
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
        elif footnote and count < room - len(footnote) and width >= max(map(len, footnote)):
            yield Text(f"\n{self.footnote}", "dim")

    def _item(self, index: int, digits: int) -> Text:
        choice, here = self.choices[index], index == self.cursor
        item = Text.assemble("› " if here else "  ", (f"{choice.label:>{digits}})", "bold"), " ")
        item.append(choice.words)
        if here:
            item.stylize(palette.ON_CHOSEN)
        return item


def move_menu(state: State, names: Sequence[str] = SEAT_NAMES, offers: bool = False) -> Menu:
    """Every legal move, by kind. With `offers`, also those to the other seats."""
    if state.phase is Phase.VICTIM:
        return _victim_menu(state, names)
    if state.phase in (Phase.ANSWER, Phase.PARTNER):
        talk = _answer_menu if state.phase is Phase.ANSWER else _partner_menu
        return talk(state, names, offers)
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
    if offers and may_offer(state):  # last, so that Enter alone never opens it
        choices.append(Choice("o", "offer a trade…", _form("Offer:", state)))
    return Menu("Your move", choices, _PRICE_LIST)


def may_offer(state: State) -> bool:
    """Whether the seat on turn can open an offer."""
    return state.rules.has_trading and state.phase is Phase.MAIN and any(state.hand(state.turn))


def numbered_menu(question: str, moves: Iterable[Move], words: Callable[[Move], str]) -> Menu:
    return Menu(question, [Choice(str(n), words(m), m) for n, m in enumerate(moves, 1)])


def _victim_menu(state: State, names: Sequence[str]) -> Menu:
    def words(move: Move) -> str:
        seat = move.value or 0
        points, cards = state.visible_points(seat), state.hand_size(seat)
        return f"{_signed(names, seat)}: {points} points, {cards} card{'s' * (cards > 1)}"

    return replace(numbered_menu("Rob whom?", state.legal_moves(), words), uncut=True)


def _answer_menu(state: State, names: Sequence[str], offers: bool) -> Menu:
    """Declining comes first, so that an Enter that was meant for something else costs nothing."""
    seat, moves = state.to_move or 0, {move.kind: move for move in state.legal_moves()}
    take, give = state.holdings(state.turn).offer or ((), ())
    choices = [Choice("d", "decline", moves[Kind.DECLINE])]
    if Kind.ACCEPT in moves:
        choices.append(Choice("a", "accept", moves[Kind.ACCEPT]))
    if offers and any(state.hand(seat)):
        choices.append(Choice("c", "counter…", _form("Counter:", state, terms_text(give, take))))
    question = f"{_signed(names, state.turn)} offers {spell(take)} for your {spell(give)}"
    return Menu(question, choices)


def _partner_menu(state: State, names: Sequence[str], offers: bool) -> Menu:
    """Enter takes the first seat that has accepted, and never a counter-offer."""
    give, take = state.holdings(state.turn).offer or ((), ())
    trades = [move for move in state.legal_moves() if move.kind is Kind.PLAYER_TRADE]
    trades.sort(key=lambda move: (move.give, move.take) != (give, take))
    menu = numbered_menu(
        f"You offer {terms_words(give, take)}. Trade with whom?",
        trades,
        lambda move: f"{_signed(names, move.value or 0)} {answer_words(state, move.value or 0)}",
    )
    if not trades or (trades[0].give, trades[0].take) != (give, take):
        menu.cursor = len(trades)
    menu.choices.append(Choice("n", "nobody", Move(Kind.WITHDRAW)))
    if offers:
        form = _form("Offer:", state, terms_text(give, take))
        menu.choices.append(Choice("o", "offer other terms…", form))
    return replace(menu, uncut=True)


def _form(question: str, state: State, typed: str = "") -> OfferForm:
    return OfferForm(question, state.view(state.to_move or 0), state.to_move or 0, typed)


def _signed(names: Sequence[str], seat: int) -> str:
    return f"{palette.SIGNS[seat]} {names[seat]}"


def _robber_words(state: State, hex: int) -> str:
    """The signs of the buildings there follow."""
    words = hex_words(state.board, hex)
    for seat in range(state.rules.seats):
        own = state.holdings(seat)
        for corner in HEX_CORNERS[hex]:
            if corner in own.settlements or corner in own.cities:
                words += " " + ("[{}]" if corner in own.cities else "{}").format(
                    palette.SIGNS[seat]
                )
    return words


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
            return numbered_menu(question, moves, lambda m: _robber_words(state, m.value or 0))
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
