"""Calibrate the review's skill bands on the levels, after a change to them or to the net.

Each level plays itself, and the games are reviewed. The error rates go into the source, and their
table into the manual.
"""

import re
from pathlib import Path

from search.support import cli, reading, writing

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "catan/analysis/review/skill.py"


def main() -> None:
    from benchmarks.trials import Trials
    from benchmarks.validate import GAMES, markdown, update_pages
    from catan.analysis.review.grades import SIMULATIONS

    parser = cli.Parser("benchmarks.skill_bands", __doc__, [("--games 40", "narrower intervals")])
    parser.add_argument(
        "--games", type=cli.whole(2), default=GAMES["bands"], metavar="N", help="for each level"
    )
    parser.add_seed()
    options = parser.parse_args()
    found = Trials(None, SIMULATIONS, options.seed or 0).bands(options.games)
    print(table := "\n".join(markdown("bands", found)))
    rates = {level: round(row["error_rate"]["mean"], 5) for level, row in found.items()}
    if sorted(set(rates.values()), reverse=True) != list(rates.values()):
        raise ValueError("a level lost no less than the one below it: try more --games")
    line = f"LEVEL_RATES = {rates}".replace("'", '"')
    line += f"\nFEWEST_DECISIONS = {max(row['decisions'] for row in found.values())}"
    source = re.sub("(?m)^LEVEL_RATES = .*\n.*", line, reading.read_text(SOURCE))
    writing.write_atomic(SOURCE, source)
    update_pages(ROOT / "docs", "bands", table)


if __name__ == "__main__":
    cli.run(main)
