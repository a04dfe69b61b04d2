"""Strength over time, as an SVG picture."""

import itertools
import math
from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

WIDTH, HEIGHT = 760, 380
LEFT, RIGHT, TOP, BOTTOM = 56, 590, 20, 330
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # colour-blind safe


def strength_plot(rows: Sequence[Mapping[str, str]]) -> str:
    """One line per opponent, with its 95% interval as a band, from the rows of strength.csv."""
    longest = max(float(row["cpu_seconds"]) / 60 for row in rows) or 1
    unit = 10.0 ** math.floor(math.log10(longest / 8))
    tick = next(unit * factor for factor in (1, 2, 5, 10) if 8 * unit * factor >= longest)
    ticks = math.ceil(longest / tick)

    def x(minutes: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * minutes / (ticks * tick), 1)

    def y(score: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * score, 1)

    def text(at_x: float, at_y: float, words: str, anchor: str, colour: str = "#333") -> str:
        style = f'text-anchor="{anchor}" fill="{colour}"'
        return f'<text x="{at_x}" y="{at_y}" {style}>{escape(words)}</text>'

    def points(matches: Sequence[Mapping[str, str]], column: str) -> list[tuple[float, float]]:
        return [(x(float(row["cpu_seconds"]) / 60), y(float(row[column]))) for row in matches]

    def listed(corners: Sequence[tuple[float, float]]) -> str:
        return " ".join(f"{across},{down}" for across, down in corners)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        'font-family="sans-serif" font-size="13">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        text((LEFT + RIGHT) / 2, BOTTOM + 40, "CPU minutes of training", "middle"),
        text(RIGHT + 16, TOP + 4, "Score against", "start"),
    ]
    for score in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<path d="M{LEFT} {y(score)}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(score) + 4, f"{score:.0%}", "end"))
    parts += [text(x(i * tick), BOTTOM + 18, f"{i * tick:g}", "middle") for i in range(ticks + 1)]
    opponents = dict.fromkeys(row["opponent"] for row in rows)
    for place, (opponent, colour) in enumerate(zip(opponents, itertools.cycle(COLOURS))):
        matches = [row for row in rows if row["opponent"] == opponent]
        band = points(matches, "low") + points(matches, "high")[::-1]
        line = points(matches, "score")
        parts.append(f'<polygon points="{listed(band)}" fill="{colour}" opacity="0.15"/>')
        parts.append(f'<polyline points="{listed(line)}" fill="none" stroke="{colour}"/>')
        parts += [f'<circle cx="{cx}" cy="{cy}" r="2.5" fill="{colour}"/>' for cx, cy in line]
        parts.append(text(RIGHT + 16, TOP + 24 + 18 * place, opponent[-22:], "start", colour))
    return "\n".join([*parts, "</svg>\n"])
