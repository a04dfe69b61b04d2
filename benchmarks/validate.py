"""Measure, on fresh games, whether the review and the levels are what they claim."""

import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from search.support import cli, reading, writing

GAMES = {"calibration": 1200, "luck": 100, "weakened": 6, "planted": 20, "bands": 20, "levels": 200}
EXAMPLES = [
    ("", "every trial, as Markdown"),
    ("--update docs", "and put the figures into the manual"),
    ("levels", "only the gaps between levels"),
    ("calibration --games 10000", "with narrower intervals"),
]


def main() -> None:
    parser = cli.Parser("benchmarks.validate", __doc__, EXAMPLES)
    add = parser.add_argument
    add("trials", nargs="*", metavar="TRIAL", help=f"any of {', '.join(GAMES)} (default: all)")
    add("--games", type=cli.whole(2), metavar="N", help="for each trial")
    add("--sims", type=cli.whole(1, 10**8), metavar="N", help="simulations a search in a review")
    add("--checkpoint", type=Path, metavar="FILE", help="try this net, not the shipped one")
    add("--update", type=Path, metavar="DIR", help="refresh the figures in the pages there")
    parser.add_seed()
    parser.add_json()
    args = parser.parse_args()
    if unknown := [name for name in args.trials if name not in GAMES]:
        parser.error(f"there is no trial {unknown[0]!r}; choose from {', '.join(GAMES)}")
    if args.update and not args.update.is_dir():
        parser.error(f"{args.update} is not a folder")

    from benchmarks.trials import Trials
    from catan.analysis.review.grades import SIMULATIONS

    trials, results = Trials(args.checkpoint, args.sims or SIMULATIONS, args.seed or 0), {}
    for name in args.trials or GAMES:
        started = time.process_time()
        results[name] = getattr(trials, name)(args.games or GAMES[name])
        cli.note(f"{name}: {time.process_time() - started:.0f} s of CPU")
        text = "\n".join(markdown(name, results[name]))
        if not args.json:
            print(text, end="\n\n", flush=True)
        if args.update:
            update_pages(args.update, name, text)
    if args.json:
        print(json.dumps(results))


def update_pages(folder: Path, trial: str, text: str) -> None:
    """Replace what stands between <!-- TRIAL --> and <!-- end -->."""
    figures = re.compile(f"<!-- {trial} -->.*?<!-- end -->", re.DOTALL)
    block = f"<!-- {trial} -->\n\n{text}\n\n<!-- end -->"
    for page in folder.glob("*.md"):
        updated, found = figures.subn(block, reading.read_text(page))
        if found:
            writing.write_atomic(page, updated)


def markdown(trial: str, result: dict[str, Any]) -> Iterator[str]:
    def mean(figure: dict[str, float]) -> str:
        return f"{figure['mean']:.1%} ± {figure['margin']:.1%}"

    if trial == "calibration":
        yield "| Predicted | Won | Positions |\n|---|---|---|"
        for row in result["deciles"]:
            won = mean({"mean": row["won"], "margin": row["margin"]})
            yield f"| {row['predicted']:.1%} | {won} | {row['positions']:,} |"
        gap = 100 * result["largest_gap"]
        yield f"\nOver {result['games']:,} games, the largest gap is {gap:.1f} points."
    elif trial == "luck":
        yield f"Over {result['games']:,} games the first seat's luck averages"
        yield f"{mean(result['luck'])}, and the luckier seat won {result['luckier_won']:.0%}."
        mean_left, largest = (100 * result["unexplained"][key] for key in ("mean", "largest"))
        yield f"The ledger leaves {mean_left:.1f} points unexplained on average,"
        yield f"and {largest:.1f} at most."
    elif trial == "bands":
        yield "| Level | Loss a decision | Its band starts at | Named rightly |"
        yield "|---|---|---|---|"
        for name, row in result.items():
            rate = "{mean:.3%} ± {margin:.3%}".format(**row["error_rate"])
            yield f"| {name} | {rate} | {row['least']:.2%} | {row['named_rightly']:.0%} |"
        games = row["seats"] // 2
        yield f"\nThese are from {games} games a level. A level is named from {row['decisions']}"
        yield "decisions on."
    elif trial == "weakened":
        yield f"In {result['games']} games between them, the loss a game was"
        yield f"{mean(result['expert'])} for `expert` and {mean(result['weakened'])} for `casual`,"
        yield f"which lost more in {result['weakened_lost_more']}."
    elif trial == "planted":
        yield "| Planted blunder | Found |\n|---|---|"
        for name, row in result.items():
            yield f"| {name} | {row['found']} of {row['planted']} |"
    else:
        yield "| Match | Won | Games |\n|---|---|---|"
        for name, row in result.items():
            yield f"| {name} | {mean(row['won'])} | {row['games']} |"


if __name__ == "__main__":
    cli.run(main)
