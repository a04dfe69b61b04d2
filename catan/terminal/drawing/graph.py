"""The win chances through a game.

With two seats, columns grow from the middle towards the leader. With more, each seat has a strip.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.terminal.drawing import palette

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 5  # columns for the labels


@dataclass
class Graph:
    """`values` hold every seat's chance at each step. `flags` sets a glyph under some steps."""

    values: Sequence[Sequence[float]]
    rows: int
    cursor: int | None = None
    flags: Mapping[int, Text] = field(default_factory=dict)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, count = max(options.max_width - _AXIS, 2), len(self.values)
        shown = [self.values[round(x * (count - 1) / (width - 1))] for x in range(width)]

        def column(index: int) -> int:
            return round(index * (width - 1) / max(count - 1, 1))

        here = None if self.cursor is None else column(self.cursor)
        if len(shown[0]) == 2:
            yield from self._duel(console, [chances[0] for chances in shown], here)
        else:
            yield from self._strips(console, shown, here)
        marks = [Text(" ")] * width
        for index, flag in self.flags.items():
            marks[column(index)] = flag
        if here is not None:
            marks[here] = Text("↑", "bold")
        yield Text().join([Text(" " * _AXIS), *marks])

    def _duel(self, console: Console, shown: Sequence[float], here: int | None) -> Iterator[Text]:
        painted, rows = palette.can_paint(console), self.rows - self.rows % 2
        for row in reversed(range(rows)):
            label = {0: "0%", rows - 1: "100%"}.get(row, "")
            line = Text.assemble((f"{label:>4} ", "dim"))
            for x, value in enumerate(shown):
                glyph = _glyph(value, row, rows)
                # A glyph fills its cell from below, so under the middle it is the empty part.
                empty = palette.CURSOR if x == here else palette.SHORE
                colours = palette.SEATS if x == here else palette.ROAD_PAINT
                style = (
                    f"{colours[0]} on {empty}" if 2 * row >= rows else f"{empty} on {colours[1]}"
                )
                line.append(glyph, style if painted else palette.SEATS[0])
            yield line

    def _strips(
        self, console: Console, shown: Sequence[Sequence[float]], here: int | None
    ) -> Iterator[Text]:
        """Each runs from 0 to 100%."""
        painted, rows = palette.can_paint(console), self.rows // len(shown[0])
        for seat, values in enumerate(zip(*shown, strict=True)):
            for row in reversed(range(rows)):
                label = Text(" ") if row else palette.piece_text(seat)
                line = Text.assemble(" " * (_AXIS - 2), label, " ")
                for x, value in enumerate(values):
                    empty = palette.CURSOR if x == here else palette.SHORE
                    style = (
                        f"{palette.SEATS[seat]} on {empty}" if painted else palette.SEAT_TEXT[seat]
                    )
                    line.append(_glyph(value, row, rows), style)
                yield line


def _glyph(value: float, row: int, rows: int) -> str:
    return _EIGHTHS[min(max(round(8 * (value * rows - row)), 0), 8)]
