"""The win chance through a game, as columns that grow from the middle towards the leader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.terminal.drawing import palette

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 5  # columns for the labels


@dataclass
class Graph:
    """`values` are the first seat's chances. `flags` sets a glyph under some values."""

    values: Sequence[float]
    rows: int
    cursor: int | None = None
    flags: Mapping[int, Text] = field(default_factory=dict)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, count = max(options.max_width - _AXIS, 2), len(self.values)
        shown = [self.values[round(x * (count - 1) / (width - 1))] for x in range(width)]

        def column(index: int) -> int:
            return round(index * (width - 1) / max(count - 1, 1))

        here = None if self.cursor is None else column(self.cursor)
        painted, rows = palette.can_paint(console), self.rows - self.rows % 2
        for row in reversed(range(rows)):
            label = {0: "0%", rows - 1: "100%"}.get(row, "")
            line = Text.assemble((f"{label:>4} ", "dim"))
            for x, value in enumerate(shown):
                glyph = _EIGHTHS[min(max(round(8 * (value * rows - row)), 0), 8)]
                # A glyph fills its cell from below, so under the middle it is the empty part.
                empty = palette.CURSOR if x == here else palette.SHORE
                colours = palette.SEATS if x == here else palette.ROAD_PAINT
                style = (
                    f"{colours[0]} on {empty}" if 2 * row >= rows else f"{empty} on {colours[1]}"
                )
                line.append(glyph, style if painted else palette.SEATS[0])
            yield line
        marks = [Text(" ")] * width
        for index, flag in self.flags.items():
            marks[column(index)] = flag
        if here is not None:
            marks[here] = Text("↑", "bold")
        yield Text().join([Text(" " * _AXIS), *marks])
