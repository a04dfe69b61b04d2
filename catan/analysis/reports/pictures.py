"""SVG pictures for a report: the win chance, the rolls, and a player's progress."""

import math
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from catan.analysis.records.record import turn_number
from catan.analysis.records.words import safe_text
from catan.analysis.reports.summary import Summary
from catan.analysis.reports.tallies import Roll
from catan.analysis.review.grades import Decision
from catan.analysis.review.skill import band_limits, has_bands
from catan.engine import State
from catan.engine.picture import svg_disc, svg_label, svg_points

_DATE_WIDTH = 90
_WIDTH, _HEIGHT, _LEFT = 900, 220, 44  # of the graph


def graph_svg(
    chances: Sequence[Sequence[float]], errors: Sequence[Decision], states: Sequence[State]
) -> str:
    """Each seat's win chance as a band, the first seat's lowest. An error is a dot with a link."""
    last, seats = max(len(chances) - 1, 1), len(chances[0])

    def at(index: int, chance: float) -> tuple[float, float]:
        return _LEFT + (_WIDTH - _LEFT - 8) * index / last, 10 + (_HEIGHT - 40) * (1 - chance)

    points = [*enumerate(chances), (last, chances[-1])]  # so that a lone position is a line too
    curves = [[at(index, sum(each[:seat])) for index, each in points] for seat in range(1, seats)]
    edges = [[at(0, 0), at(last, 0)], *curves, [at(0, 1), at(last, 1)]]
    parts = [
        f'<polygon class="area seat{seat}" points="{svg_points([*upper, *reversed(lower)])}"/>'
        for seat, (lower, upper) in enumerate(pairwise(edges))
    ]
    for chance in (0, 0.5, 1):
        parts.append(
            f'<polyline class="grid" points="{svg_points([at(0, chance), at(last, chance)])}"/>'
        )
        parts.append(svg_label(_LEFT / 2, at(0, chance)[1], f"{chance:.0%}", "axis"))
    starts = {turn_number(state): index for index, state in reversed(list(enumerate(states)))}
    step = 10 * (1 + len(starts) // 150)
    for turn, index in starts.items():
        if turn and turn % step == 0:
            parts.append(svg_label(at(index, 0)[0], _HEIGHT - 14, f"turn {turn}", "axis"))
    parts += [f'<polyline class="curve" points="{svg_points(curve)}"/>' for curve in curves]
    for seat, chance in enumerate(chances[0]):
        _, y = at(0, sum(chances[0][:seat]) + chance / 2)
        parts.append(svg_label(_LEFT + 40, y, str(seat + 1), "total"))
    for error in errors:
        each = chances[error.index]
        level = sum(each[: error.seat]) + each[error.seat] / 2
        dot = svg_disc(
            *at(error.index, level), 3.5 + 20 * min(error.loss, 0.2), f"dot seat{error.seat}"
        )
        title = f"<title>{error.topic}: -{error.loss:.1%}</title>"
        parts.append(f'<a href="#{anchor(error)}">{title}{dot}</a>')
    return _chart(parts)


def anchor(error: Decision) -> str:
    """Both sides of a trade may have erred at one event."""
    return f"move-{error.index}" + f"-{error.seat}" * error.is_trading


def dice_svg(rolls: Sequence[Roll]) -> str:
    most = max(1, *(max(roll.rolled, roll.expected) for roll in rolls))
    floor, width, parts = _HEIGHT - 30, _WIDTH / len(rolls), []
    for i, roll in enumerate(rolls):
        x = width * (i + 0.5)
        top, due = (floor - (floor - 24) * count / most for count in (roll.rolled, roll.expected))
        parts += [
            f'<path class="bar" d="M{x - 22:.1f} {floor}V{top:.1f}h44V{floor}z"/>',
            f'<path class="curve" d="M{x - 30:.1f} {due:.1f}h60"/>',
            svg_label(x, min(top, due) - 11, f"{roll.rolled} / {roll.expected:.1f}", "axis"),
            svg_label(x, floor + 16, str(roll.total), "total"),
        ]
    return _chart(parts)


def progress_svg(summary: Summary) -> str:
    """The error rate of each game, over the skill bands. The scale is a square root's."""
    limits, rates = band_limits(), [outing.overall.error_rate for outing in summary.trend]
    most, left = 1.2 * max([*rates, 1.5 * max(limits.values())]), _LEFT + 8

    def height(rate: float) -> float:
        return _HEIGHT - 30 - (_HEIGHT - 40) * math.sqrt(rate / most)

    parts, top = [], most
    for name, least in limits.items() if has_bands(summary.rules) else ():
        parts.append(f'<path class="grid" d="M{left} {height(least):.1f}H{_WIDTH}"/>')
        parts.append(svg_label(left / 2, height(least), f"{least:.2%}", "axis"))
        parts.append(svg_label(_WIDTH - 34, (height(least) + height(top)) / 2, name, "axis"))
        top = least
    step = (_WIDTH - left - 70) / max(len(rates), 1)
    curve = [(left + step * (i + 0.5), height(rate)) for i, rate in enumerate(rates)]
    parts.append(f'<polyline class="curve" points="{svg_points(curve)}"/>')
    every = math.ceil(_DATE_WIDTH / step)
    for place, (point, outing) in enumerate(zip(curve, summary.trend, strict=True)):
        if outing.date and place % every == 0:
            parts.append(svg_label(point[0], _HEIGHT - 14, outing.date, "axis"))
        title = f"<title>{escape(safe_text(outing.file, 60))}: {outing.overall}</title>"
        parts.append(f"<g>{title}{svg_disc(*point, 5, 'dot seat0')}</g>")
    return _chart(parts)


def _chart(parts: Sequence[str]) -> str:
    return f'<svg class="graph" role="img" viewBox="0 0 {_WIDTH} {_HEIGHT}">{"".join(parts)}</svg>'
