"""Where the island's hexes, corners and edges fall on a grid of characters."""

from dataclasses import dataclass
from itertools import pairwise

from catan.engine.geometry import CORNER_HEXES, CORNER_POINTS, EDGE_CORNERS, HEX_POINTS
from catan.terminal.drawing.canvas import Cell


@dataclass(frozen=True)
class Scale:
    """A cell is (column, row). A pixel is (column, half-row)."""

    run: int  # columns along a sloping edge
    rise: int  # and rows
    side: int  # rows along an upright edge
    letters: int = 6  # room for a port's name beside the island

    @property
    def width(self) -> int:
        return self._column(5) + 2 + self.letters

    @property
    def height(self) -> int:
        return self._row(8) + 2

    def corner(self, corner: int) -> Cell:
        x, y = CORNER_POINTS[corner]
        return self._column(x), self._row(y)

    def hex(self, hex: int) -> Cell:
        x, y = HEX_POINTS[hex]
        return self._column(x), self._row(y - 1) + (self.side + 1) // 2

    def edge(self, edge: int) -> Cell:
        cells = self.edge_cells(edge)
        return cells[(len(cells) - 1) // 2]

    def edge_cells(self, edge: int) -> list[Cell]:
        """Without the corners at its ends."""
        (x0, y0), (x1, y1) = self._ends(edge)
        steps = max(abs(x1 - x0), y1 - y0)
        return [
            (x0 + (x1 - x0) * i // steps, round(y0 + (y1 - y0) * i / steps - 0.01))
            for i in range(1, steps)
        ]

    def edge_pixels(self, edge: int, thick: bool = False) -> list[Cell]:
        (x0, y0), (x1, y1) = self._ends(edge)
        if x0 == x1:
            return [(x0, y) for y in range(2 * y0 + 1, 2 * y1 + 1)]
        way = 1 if x1 > x0 else -1
        line = [(x0 + way * i, 2 * y0 + self._drop(i)) for i in range(self.run + 1)]
        if not thick:
            return line
        # Fill the inside of each step, so that the road is of one piece.
        steps = [(x, y + 1) for (x, y), (_, below) in pairwise(line) if below > y]
        return line + steps

    def hex_pixels(self, hex: int) -> list[Cell]:
        x, y = HEX_POINTS[hex]
        top, bottom = 2 * self._row(y - 2), 2 * self._row(y + 2) + 1
        return [
            (self._column(x) + i, half_row)
            for i in range(-self.run, self.run + 1)
            for half_row in range(top + self._drop(abs(i)), bottom - self._drop(abs(i)) + 1)
        ]

    def dock_pixels(self, edge: int) -> list[Cell]:
        """The strip of sea along a coastal edge."""
        east, south = self._seaward(edge)
        return [(x + (0 if south else east), y + south) for x, y in self.edge_pixels(edge)]

    def port_labels(self, edge: int, words: list[str]) -> list[tuple[Cell, str]]:
        """Each line of a port's name, and its middle."""
        (x0, y0), (x1, y1) = self._ends(edge)
        east, south = self._seaward(edge)
        if not south:
            words = [word[: self.letters] for word in words]
            size = max(map(len, words))
            column = x0 + 2 + (size - 1) // 2 if east > 0 else x0 - 2 - size // 2
            return [((column, y0 + 1 + i), word.center(size)) for i, word in enumerate(words)]
        text = " ".join(words)
        tip = x0 if south < 0 else x1  # the end that reaches furthest out to sea
        column = tip + 2 + (len(text) - 1) // 2 if east > 0 else tip - 2 - len(text) // 2
        return [((column, y0 - 1 if south < 0 else y1 + 1), text)]

    def _column(self, x: int) -> int:
        return max(2 + self.letters - self.run, 1) + (x + 5) * self.run

    def _row(self, y: int) -> int:
        band, lower = divmod(y + 8, 3)
        return 1 + band * (self.rise + self.side) + lower * self.rise

    def _ends(self, edge: int) -> list[Cell]:
        """The upper end first."""
        return sorted(map(self.corner, EDGE_CORNERS[edge]), key=lambda cell: cell[1])

    def _drop(self, step: int) -> int:
        """The half-rows that a sloping edge has fallen, `step` columns from its upper end."""
        return round((2 * self.rise + 1) * step / self.run)

    def _seaward(self, edge: int) -> tuple[int, int]:
        a, b = EDGE_CORNERS[edge]
        (hex,) = set(CORNER_HEXES[a]) & set(CORNER_HEXES[b])
        x, y = (CORNER_POINTS[a][i] + CORNER_POINTS[b][i] - 2 * HEX_POINTS[hex][i] for i in (0, 1))
        return (x > 0) - (x < 0), (y > 0) - (y < 0)


SMALL, MEDIUM, LARGE = Scale(4, 1, 3, letters=3), Scale(5, 1, 3), Scale(7, 2, 4)
