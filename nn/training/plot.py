"""Strength over time, as an SVG picture."""

import io
from collections.abc import Mapping, Sequence

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # colour-blind safe


@matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False})
def strength_plot(rows: Sequence[Mapping[str, str]]) -> str:
    """One line per opponent, with its 95% interval as a band, from the rows of strength.csv."""
    figure = Figure(figsize=(7.6, 3.8))
    axes = figure.add_axes((0.08, 0.14, 0.62, 0.8))
    axes.set_prop_cycle(color=COLOURS)
    for opponent in dict.fromkeys(row["opponent"] for row in rows):
        seconds, score, low, high = (
            [float(row[column]) for row in rows if row["opponent"] == opponent]
            for column in ("cpu_seconds", "score", "low", "high")
        )
        minutes = [each / 60 for each in seconds]
        (line,) = axes.plot(minutes, score, "o-", markersize=4, label=opponent[-22:], clip_on=False)
        axes.fill_between(minutes, low, high, color=line.get_color(), alpha=0.15)
    axes.set(xlabel="CPU minutes of training", xlim=(0, None), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="#ddd")
    axes.legend(title="Score against", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    picture = io.StringIO()
    figure.savefig(picture, format="svg")
    return picture.getvalue()
