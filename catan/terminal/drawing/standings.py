"""The points and the counted hands of three or four seats, a row for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.analysis.counting import Count, Purchase, count_cards
from catan.analysis.records.words import cards_words
from catan.engine import Card, Resource, State
from catan.engine.terms import name_of
from catan.terminal.drawing import palette

_ROOMY = 36  # columns for the odds beside each count
_FIGURES = ("pts", "road", "army", "dev")
_LIKELY = 0.25  # the least odds of a purchase that is worth a place among the standings
_WORTH = {"city": "city", "settlement": "settl", "card": "card", "road": "road"}  # most first


@dataclass
class Standings:
    """`state` is shown as it is, so pass the view of `seat`, whose own hand needs no count."""

    state: State
    names: Sequence[str]
    seat: int | None = None
    hands_only: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, counts = options.max_width, count_cards(self.state, None)
        roomy = width >= _ROOMY
        if not self.hands_only:
            yield from self._points(width)
            yield from self._cards(width)
        if roomy:
            yield Text()
        yield from self._hands(console, counts, roomy)
        for count in counts if roomy else ():
            if likely := self._likely(count):
                words = ", ".join(purchase_words(purchase) for purchase in likely)
                line = Text.assemble(palette.piece_text(count.seat), (" can buy ", "dim"), words)
                yield from palette.hanging(line, width)

    def _points(self, width: int) -> Iterator[Text]:
        state, figures = self.state, "".join(f" {title}" for title in _FIGURES)
        margin = min(width - len(figures), max(*map(cell_len, self.names), 8) + 4)
        yield Text(f" to {state.rules.points}".ljust(margin) + figures, "dim")
        for seat in range(state.rules.seats):
            own = state.holdings(seat)
            row = Text.assemble(" ›"[seat == state.turn], palette.seat_text(self.names, seat))
            row.truncate(margin, overflow="ellipsis", pad=True)
            if seat == state.turn:
                row.stylize("underline", 3, len(row.plain.rstrip()))
            row.append(f"{state.points(seat):>4}", "bold")
            for figure, holder in (
                (state.road_length(seat), state.longest_road),
                (own.played[Card.KNIGHT], state.largest_army),
            ):
                row.append(f"{figure:>4}{' *'[holder == seat]}", "bold" if holder == seat else "")
            yield row.append(f"{sum(own.cards) + own.unknown_cards or '·':>3}")

    def _cards(self, width: int) -> list[Text]:
        known = [
            Text.assemble(palette.piece_text(seat), f" has {cards_words(cards)}")
            for seat in range(self.state.rules.seats)
            if any(cards := self.state.holdings(seat).cards)
        ]
        return palette.hanging(Text("; ").join(known), width) if known else []

    def _hands(self, console: Console, counts: list[Count], roomy: bool) -> Iterator[Text]:
        size = 5 if roomy else 3
        heading = Text(" ")
        for kind in Resource:
            title = name_of(kind)[: size if len(name_of(kind)) <= size else 3].center(size)
            heading.append(" ").append(title, palette.resource_style(console, kind))
        yield heading.append(" all" if roomy else " all buys", "dim")
        for count in counts:
            row = palette.piece_text(count.seat)
            for sure, more in zip(count.sure, count.more, strict=True):
                row += Text(" ") + _held(sure, more, size)
            risky = count.size > self.state.rules.discard_limit
            row.append(f"{count.size:>3}{' !'[risky]}", "bold red" if risky else "not bold")
            if not roomy and (likely := self._likely(count)):
                row.append(f" {_WORTH[likely[0].name]}{'?' * (likely[0].odds < 1)}")
            yield row

    def _likely(self, count: Count) -> list[Purchase]:
        if count.seat == self.seat or self.state.is_over:
            return []
        likely = (purchase for purchase in count.purchases if purchase.odds >= _LIKELY)
        return sorted(likely, key=lambda purchase: list(_WORTH).index(purchase.name))


def percent(odds: float) -> str:
    """Only a certainty reads as 0% or 100%."""
    return f"{odds if odds in (0, 1) else min(max(odds, 0.01), 0.99):.0%}"


def purchase_words(purchase: Purchase) -> str:
    return purchase.name if purchase.odds == 1 else f"{purchase.name} {percent(purchase.odds)}"


def _held(sure: int, more: float, size: int) -> Text:
    """Such as "2" or "2+40%": the cards that are sure, and the odds of more."""
    odds = f"{'+' * bool(sure)}{percent(more)}" if more else ""
    if sure and more and len(f"{sure}{odds}") > size:
        odds = "+"
    cell = Text.assemble((str(sure or ""), "bold"), (odds or "·" * (not sure), "dim"))
    cell.pad_left(min(size // 2, size - len(cell)))
    cell.truncate(size, pad=True)
    return cell
