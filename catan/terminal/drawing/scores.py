"""The players' points, cards and hands."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.analysis.records.words import cards_words
from catan.engine import Card, Resource, State
from catan.engine.terms import Counts, name_of
from catan.terminal.drawing import palette

_ROOMY = 36  # columns for whole names over the hands


@dataclass
class Scores:
    """For two seats. `state` is shown as it is, so pass a view to hide the other's cards."""

    state: State
    names: Sequence[str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = options.max_width
        roomy = width >= _ROOMY
        for seat in (0, 1):
            yield from self._player(seat, width, roomy)
        if roomy:
            yield Text()
        titles = [name_of(kind)[: None if roomy else 3] for kind in Resource]
        sizes = [len(title) + 1 for title in titles]
        margin = min(width - sum(sizes) - 3, 12)
        heading = Text(" " * margin)
        for kind, title in zip(Resource, titles, strict=True):
            heading.append(title, palette.resource_style(console, kind))
            heading.append(" ")
        yield heading + Text("all", "dim")
        for seat in (0, 1):
            hand = self.state.hand(seat)
            risky = sum(hand) > self.state.rules.discard_limit
            fits = max(map(cell_len, self.names)) < margin
            label = palette.name_text(self.names, seat) if fits else palette.piece_text(seat)
            row = _row(label, margin, hand, sizes, "bold")
            yield row + Text.assemble((f"{sum(hand):>3}", "bold red" if risky else ""))
        if roomy:
            yield _row(Text.assemble(("bank", "dim")), margin, self.state.bank, sizes, "dim")

    def _player(self, seat: int, width: int, roomy: bool) -> list[Text]:
        state, holdings = self.state, self.state.holdings(seat)
        points = Text.assemble((str(state.points(seat)), "bold"), (f"/{state.rules.points}", "dim"))
        title = palette.seat_text(self.names, seat)
        title.truncate(width - 16, overflow="ellipsis")
        if state.winner == seat:
            title.append(" wins", "bold")
        elif not state.is_over and seat == (state.turn if state.is_chance else state.to_move):
            title.append(" to move", "dim")
        title.truncate(width - len(points), pad=True)
        road = f"road {state.road_length(seat)}"
        army = f"army {holdings.played[Card.KNIGHT]}"
        awards = Text.assemble(
            "  ",
            (f"longest {road}", "bold") if state.longest_road == seat else (road, "dim"),
            (" · ", "dim"),
            (f"largest {army}", "bold") if state.largest_army == seat else (army, "dim"),
        )
        cards = [cards_words(holdings.cards)] if any(holdings.cards) else []
        if holdings.unknown_cards:
            cards.append(f"{holdings.unknown_cards} hidden")
        held = f"cards: {', '.join(cards)}" if cards else "no cards"
        lines = [title + points, awards]
        if cards or roomy:
            lines += palette.hanging(Text(f"  {held}", "" if cards else "dim"), width)
        return lines


def _row(label: Text, margin: int, counts: Counts, sizes: list[int], style: str) -> Text:
    label.truncate(margin - 1, pad=True)
    row = Text.assemble(label, " ")
    for count, size in zip(counts, sizes, strict=True):
        row.append(f"{count or '·':>2}".center(size - 1) + " ", style if count else "dim")
    return row
