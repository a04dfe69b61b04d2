"""A grid of character cells, each holding a glyph or two square pixels."""

from collections.abc import Iterable, Iterator

from rich.segment import Segment
from rich.style import Style

from catan.terminal.drawing.palette import to_ascii

Cell = tuple[int, int]  # column, row


class Canvas:
    def __init__(self, width: int, height: int, background: str | None) -> None:
        self.width, self.height, self.background = width, height, background
        self.pixels: dict[Cell, str] = {}  # a row of cells holds two rows of pixels
        self.glyphs: dict[Cell, tuple[str, Style]] = {}

    def paint(self, pixels: Iterable[Cell], colour: str) -> None:
        self.pixels.update(dict.fromkeys(pixels, colour))

    def write(self, column: int, row: int, text: str, style: Style) -> None:
        """Put `text` with its middle at `column`."""
        start = min(max(column - (len(text) - 1) // 2, 0), self.width - len(text))
        for offset, glyph in enumerate(text):
            self.glyphs[start + offset, row] = glyph, style

    def segments(self, ascii_only: bool) -> Iterator[Segment]:
        for row in range(self.height):
            cells = (self._cell(column, row) for column in range(self.width))
            for text, style, _ in Segment.simplify(cells):
                yield Segment(to_ascii(text) if ascii_only else text, style)
            yield Segment.line()

    def _cell(self, column: int, row: int) -> Segment:
        if (column, row) in self.glyphs:
            return Segment(*self.glyphs[column, row])
        upper, lower = (self.pixels.get((column, 2 * row + y), self.background) for y in (0, 1))
        if upper == lower:
            return Segment(" ", Style.parse(f"on {upper}") if upper else None)
        return Segment("▄", Style.parse(f"{lower} on {upper}"))
