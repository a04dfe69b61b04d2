"""The win chance through a game, as columns in the two seats' colours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.terminal import palette

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 5  # columns for the labels


@dataclass
class Graph:
    """The first seat's chance rises from the bottom. `flags` sets a glyph under some values."""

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
        painted = palette.can_paint(console)
        for row in reversed(range(self.rows)):
            labels = {self.rows // 2: "50%" * (self.rows % 2), 0: "0%", self.rows - 1: "100%"}
            line = Text.assemble((f"{labels.get(row, ''):>4} ", "dim"))
            for x, value in enumerate(shown):
                glyph = _EIGHTHS[min(max(round(8 * (value * self.rows - row)), 0), 8)]
                below, above = palette.SEATS if x == here else palette.GRAPH
                line.append(glyph, f"{below} on {above}" if painted else below)
            yield line
        marks = [Text(" ")] * width
        for index, flag in self.flags.items():
            marks[column(index)] = flag
        if here is not None:
            marks[here] = Text("↑", "bold")
        yield Text().join([Text(" " * _AXIS), *marks])
