"""A screen with the whole count of the other seats' cards, over a log that scrolls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.analysis.counting import Count, Purchase, count_cards
from catan.engine import Resource, State
from catan.engine.terms import name_of, spell
from catan.terminal.drawing import palette
from catan.terminal.drawing.standings import percent, purchase_words
from catan.terminal.screen import Screen, print_plain

_SCROLL = {"up": 1, "down": -1, "pageup": 10, "pagedown": -10}


@dataclass
class Details:
    state: State
    names: Sequence[str]
    seat: int
    log: Sequence[Text]
    back: int = 0  # lines that the log is scrolled by

    def show(self, screen: Screen) -> None:
        """Until a key that does not scroll. Plain output does not wait for one."""
        if not screen.interactive:
            print_plain(screen.console, self)
            return
        screen.show(self)
        while (key := screen.key()) in _SCROLL:
            self.back = max(self.back + _SCROLL[key], 0)
            screen.show(self)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, height = options.max_width, options.height or options.size.height

        def wrapped(lines: Sequence[Text]) -> list[Text]:
            return [part for line in lines for part in palette.hanging(line, width)]

        counts = count_cards(self.state, self.seat)
        bank = f"The bank has {spell(self.state.bank)}, and a deck of {self.state.deck_size}."
        lines = wrapped([*(line for c in counts for line in self._count(c)), Text(bank, "dim")])
        log, rows = wrapped(self.log), max(height - len(lines) - 2, 0)
        self.back = min(self.back, max(len(log) - rows, 0))
        end = len(log) - self.back
        keys = Text.assemble(("↑ ↓", "bold"), (" scroll the log; any other key goes back", "dim"))
        for line in [*lines, Text("─" * width, "dim"), *log[max(end - rows, 0) : end], keys]:
            if options.ascii_only:
                line = Text(palette.to_ascii(line.plain), spans=line.spans)
            yield line

    def _count(self, count: Count) -> Iterator[Text]:
        hidden = self.state.view(self.seat).holdings(count.seat).unknown_cards
        sizes = f"  resource cards {count.size}, development cards {hidden}"
        yield palette.seat_text(self.names, count.seat).append(sizes)
        yield _row("surely", spell(count.sure))
        if count.unknown:
            odds = (
                f"{name_of(kind)} {' '.join(map(percent, _tail(count, kind)))}"
                for kind in Resource
                if count.more[kind]
            )
            yield _row(f"{count.unknown} more", ", ".join(odds))
        goods = [_purchase(purchase) for purchase in count.purchases if purchase.odds]
        lacks = [f"no {p.lacks} for a {p.name}" for p in count.purchases if p.lacks]
        yield _row("can buy", "; ".join([", ".join(goods) or "nothing", *lacks]))


def _tail(count: Count, kind: Resource) -> list[float]:
    """The odds of at least one more than is sure, of at least two more, and so on."""
    odds = count.odds[kind]
    return [sum(odds[least:]) for least in range(count.sure[kind] + 1, len(odds))]


def _purchase(purchase: Purchase) -> str:
    ways = [f"with {purchase.roads} road{'s' * (purchase.roads > 1)}"] * bool(purchase.roads)
    ways += ["by trading"] * (not purchase.outright)
    return purchase_words(purchase) + (f" ({', '.join(ways)})" if ways else "")


def _row(label: str, words: str) -> Text:
    return Text.assemble((f"  {label:<8}", "dim"), words)
