"""Colours, all from the 256 that most terminals have, and what stands in where glyphs lack."""

from collections.abc import Sequence

from rich.console import Console
from rich.style import Style
from rich.text import Text

from catan.analysis.review.grades import Severity
from catan.engine import Resource

SEA, SHORE, DOCK = "color(24)", "color(235)", "color(180)"
INK, PAPER, HOT, CHOSEN = "color(16)", "color(230)", "color(160)", "color(226)"
# Blue, pink, orange and white, which stay apart under each kind of colour blindness.
SEATS = ("color(45)", "color(211)", "color(202)", "color(231)")
ROAD_PAINT = ("color(33)", "color(161)", "color(208)", "color(231)")  # unlike the buildings
SEAT_TEXT = (*SEATS[:3], "default")  # white would be lost on a light background
FRESH = ("color(159)", "color(225)")  # for two seats: four pale tints would look alike
CURSOR = "color(242)"
TERRAIN = {
    Resource.LUMBER: "color(22)",
    Resource.BRICK: "color(130)",
    Resource.WOOL: "color(107)",
    Resource.GRAIN: "color(178)",
    Resource.ORE: "color(244)",
    None: "color(180)",
}
MARK = "color(93)"  # unlike a number token
ON_PAPER = Style(color=INK, bgcolor=PAPER, bold=True)
ON_MARK = Style(color="color(231)", bgcolor=MARK, bold=True)
ON_CHOSEN = Style(color=INK, bgcolor=CHOSEN, bold=True)
SEVERITY = {
    Severity.FINE: "green",
    Severity.INACCURACY: "yellow",
    Severity.MISTAKE: "color(208)",
    Severity.BLUNDER: "bold red",
}

# Without colour, the first seat's pieces are filled and the second's hollow. With more than two
# seats, each has its one sign on all its pieces.
SIGNS, CITIES, ROADS = "▲△◆○", "■□", "●○"
_ASCII = str.maketrans("▲△◆■□●○•·×─│←→↑↓›…▁▂▃▄▅▆▇█▀“”", 'SsDCc#o*.x-|<>^v>~___===###""')


def on_terrain(kind: Resource | None) -> Style:
    dark = kind in (Resource.LUMBER, Resource.BRICK)
    return Style(color=PAPER if dark else INK, bgcolor=TERRAIN[kind])


def in_terrain(kind: Resource | None) -> Style:
    """For the terminals that have sixteen colours."""
    return Style(
        color=None if kind is None else ("green", "red", "bright_green", "yellow", "white")[kind]
    )


def name_text(names: Sequence[str], seat: int) -> Text:
    """A name that is already safe to show, in its seat's colour."""
    return Text.assemble((names[seat], f"bold {SEAT_TEXT[seat]}"))


def piece_text(seat: int) -> Text:
    return Text.assemble((SIGNS[seat], SEAT_TEXT[seat]))


def seat_text(names: Sequence[str], seat: int) -> Text:
    """A seat's sign and its name."""
    return Text.assemble(piece_text(seat), " ", name_text(names, seat))


def resource_style(console: Console, kind: Resource | None) -> Style:
    return on_terrain(kind) if can_paint(console) else in_terrain(kind)


def hanging(line: Text, width: int) -> list[Text]:
    """`line` wrapped at spaces, with what runs over indented."""
    lines = []
    while line.cell_len > width and (cut := line.plain.rfind(" ", 3, width + 1)) > 0:
        lines.append(line[:cut])
        line = Text("  ") + line[cut + 1 :]
    return [*lines, line]


def can_paint(console: Console) -> bool:
    rich_enough = console.color_system in ("256", "truecolor") and not console.no_color
    return rich_enough and console.encoding.startswith("utf")


def to_ascii(text: str) -> str:
    return text.translate(_ASCII)
