"""The board: painted in pixels where there are colours enough, otherwise drawn in glyphs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rich.console import Console, ConsoleOptions, RenderResult
from rich.measure import Measurement
from rich.style import Style

from catan.engine import Kind, Move, State
from catan.engine.board import pips
from catan.engine.geometry import EDGE_CORNERS, NUM_EDGES, PORT_EDGES
from catan.engine.terms import name_of
from catan.terminal.drawing import palette
from catan.terminal.drawing.canvas import Canvas
from catan.terminal.drawing.scale import MEDIUM, Scale

PLACED = (Kind.SETTLEMENT, Kind.CITY, Kind.ROAD, Kind.ROBBER)  # the moves that can be marked
_ROOF = ((0, -1),)  # pixels around a building's own cells
_CITY_WALLS = tuple((x, y) for x in (-1, 0, 1) for y in (-1, 2))
_BLOCKED = Style(color=palette.PAPER, bgcolor=palette.INK, bold=True)


@dataclass
class Island:
    """`marks` labels the places of moves, and `chosen` picks one of them out.

    Pieces that are new `since` an earlier state are painted lighter, or with more than two seats
    have their colours inverted.
    """

    state: State
    marks: Mapping[Move, str] = field(default_factory=dict)
    chosen: Move | None = None
    scale: Scale = MEDIUM
    since: State | None = None

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(self.scale.width, self.scale.width)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        painted = palette.can_paint(console)
        canvas = Canvas(self.scale.width, self.scale.height, palette.SEA if painted else None)
        if painted:
            self._paint_land(canvas)
        else:
            self._draw_land(canvas)
        self._ports(canvas, painted)
        self._hexes(canvas, painted)
        seats = range(self.state.rules.seats)
        for seat in seats:
            self._roads(canvas, seat, painted)
        for move in self.marks if painted else ():
            if move.kind is Kind.ROAD:
                colour = palette.CHOSEN if move == self.chosen else palette.MARK
                canvas.paint(self.scale.edge_pixels(move.value or 0), colour)
        for seat in seats:
            self._buildings(canvas, seat, painted)
        self._marks(canvas, painted)
        yield from canvas.segments(ascii_only=options.ascii_only)

    def _paint_land(self, canvas: Canvas) -> None:
        for edge in PORT_EDGES:
            canvas.paint(self.scale.dock_pixels(edge), palette.DOCK)
        for hex, kind in enumerate(self.state.board.terrain):
            canvas.paint(self.scale.hex_pixels(hex), palette.TERRAIN[kind])
        for edge in range(NUM_EDGES):
            canvas.paint(self.scale.edge_pixels(edge), palette.SHORE)

    def _draw_land(self, canvas: Canvas) -> None:
        for edge, ends in enumerate(EDGE_CORNERS):
            for cell in self.scale.edge_cells(edge):
                canvas.write(*cell, "~" if edge in PORT_EDGES else "·", Style(dim=True))
            for corner in ends:
                canvas.write(*self.scale.corner(corner), "+", Style(dim=True))

    def _ports(self, canvas: Canvas, painted: bool) -> None:
        for edge, kind in zip(PORT_EDGES, self.state.board.ports, strict=True):
            style = palette.on_terrain(kind) if kind is not None else palette.ON_PAPER
            words = ["3:1"] if kind is None else ["2:1", name_of(kind)]
            for cell, text in self.scale.port_labels(edge, words):
                canvas.write(*cell, text, style if painted else palette.in_terrain(kind))

    def _hexes(self, canvas: Canvas, painted: bool) -> None:
        board = self.state.board
        for hex, (kind, number) in enumerate(zip(board.terrain, board.numbers, strict=True)):
            column, row = self.scale.hex(hex)
            style = palette.on_terrain(kind) if painted else palette.in_terrain(kind)
            token = palette.ON_PAPER if painted else Style(bold=True)
            if number in (6, 8):
                token += Style(color=palette.HOT)
            canvas.write(column, row - 1, "desert" if kind is None else name_of(kind), style)
            if hex == self.state.robber:
                canvas.write(column, row, "ROBBER", _BLOCKED if painted else Style(reverse=True))
                row += 1
            elif painted:
                canvas.write(column, row + 1, "•" * pips(number), style)
            if number:
                canvas.write(column, row, f" {number} ", token)

    @property
    def _is_signed(self) -> bool:
        """Two seats' pieces differ in shape. More need each seat's sign on every piece."""
        return self.state.rules.seats > 2

    def _roads(self, canvas: Canvas, seat: int, painted: bool) -> None:
        old, signed = (self.since or self.state).holdings(seat).roads, self._is_signed
        for edge in self.state.holdings(seat).roads:
            if painted:
                colour = (palette.ROAD_PAINT if edge in old or signed else palette.FRESH)[seat]
                canvas.paint(self.scale.edge_pixels(edge, thick=True), colour)
                if signed:
                    style = _on(colour, inverted=edge not in old)
                    canvas.write(*self.scale.edge(edge), palette.SIGNS[seat], style)
            else:
                glyph = (palette.SIGNS if signed else palette.ROADS)[seat]
                for cell in self.scale.edge_cells(edge):
                    canvas.write(*cell, glyph, Style(color=palette.SEAT_TEXT[seat]))

    def _buildings(self, canvas: Canvas, seat: int, painted: bool) -> None:
        holdings, old = self.state.holdings(seat), (self.since or self.state).holdings(seat)
        signed, sign = self._is_signed, palette.SIGNS[seat]
        for corner in (*holdings.settlements, *holdings.cities):
            column, row = self.scale.corner(corner)
            city = corner in holdings.cities
            text = f"[{sign if signed else palette.CITIES[seat]}]" if city else f"({sign})"
            fresh = painted and corner not in (old.cities if city else old.settlements)
            if painted:
                colour = (palette.FRESH if fresh and not signed else palette.SEATS)[seat]
                shape = _CITY_WALLS if city else _ROOF
                canvas.paint(((column + x, 2 * row + y) for x, y in shape), colour)
                if signed:  # on black, so that it is not taken for the sign on a road
                    canvas.write(column, row, text, _on(colour, inverted=not fresh))
                else:
                    canvas.write(column, row, "[■]" if city else " ▲ ", _on(colour))
            else:
                canvas.write(column, row, text, Style(color=palette.SEAT_TEXT[seat], bold=True))

    def _marks(self, canvas: Canvas, painted: bool) -> None:
        for move, label in sorted(self.marks.items(), key=lambda mark: mark[0] == self.chosen):
            if move.kind not in PLACED or move.value is None:
                continue
            if move.kind is Kind.ROBBER:
                column, row = self.scale.hex(move.value)
                row -= 2
            elif move.kind is Kind.ROAD:
                column, row = self.scale.edge(move.value)
            else:
                column, row = self.scale.corner(move.value)
            if painted:
                style = palette.ON_CHOSEN if move == self.chosen else palette.ON_MARK
            else:
                style = Style(reverse=True, bold=move == self.chosen)
            if move == self.chosen and not (painted and move.kind is Kind.ROAD):
                label = f">{label}<"
            elif not painted:  # it must not be taken for a hex's number
                label = f"<{label}>"
            canvas.write(column, row, label, style)


def _on(colour: str, inverted: bool = False) -> Style:
    ink, paper = (colour, palette.INK) if inverted else (palette.INK, colour)
    return Style(color=ink, bgcolor=paper, bold=True)
