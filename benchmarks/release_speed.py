"""How fast this tree is through each door, as a multiple of another checkout such as a release.

Both are compiled beforehand, and each runs in a process of its own with its own nets. They take
turns at the same work. CPU time is counted, except for two threads, which need an idle machine.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from search.support import cli

HERE = Path(__file__).resolve().parent
EXAMPLES = [
    ("../release", "after `make build` in a checkout of the release there"),
    ("../release --only search rollouts", "some of the rows"),
    ("../release --files replay.json", "also time a file from colonist.io"),
]


class Row(NamedTuple):
    """`work` names a function in workloads/, from a seed and `arguments` to a cost."""

    label: str
    work: str
    arguments: tuple[Any, ...]
    rounds: int
    unit: str = "s"  # of the cost; or with "/s", it is shown as a rate


def rows(files: list[Path], games: int) -> Iterator[Row]:
    for seats in (2, 4):
        for sims in (400, 20_000):
            yield Row(f"Search of {sims:,}, {seats} seats", "search", (seats, sims), 16, "/s")
        yield Row(f"Random moves through State, {seats} seats", "random_moves", (seats,), 8, "/s")
        yield Row(f"play to its first prompt, {seats} seats", "first_prompt", (seats,), 5)
        yield Row(f"A move among 1,000 variations, {seats} seats", "variations", (seats, 1000), 1)
    for rolls in (5, 24):
        yield Row(f"Turns of rollouts of {rolls}", "rollouts", (rolls,), 16, "/s")
        yield Row(f"Variance of their gaps, at {rolls}", "rollout_noise", (rolls,), 16, "")
    for path in [HERE.parent / "tests/samples/record-v1.jsonl", *files]:
        yield Row(f"Opening {path.name}", "open_file", (str(path.resolve()),), 8)
        yield Row(f"replay --check of {path.name}", "check_file", (str(path.resolve()),), 5)
    for job in ("first page", "all games", "progress", "resume"):
        yield Row(f"{job.capitalize()} of {games:,} games", "many_games", (job, games), 1)
    yield Row("Time for one decision's work with two threads, over one's", "threads", (), 8, "")


class Side:
    def __init__(self, checkout: Path, scratch: Path) -> None:
        scratch.mkdir()
        # An installed package has its bytecode.
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "code")}
        self.process = subprocess.Popen(
            [sys.executable, HERE / "workloads"],
            cwd=scratch,
            env=os.environ | bytecode | {"PYTHONPATH": str(checkout), "OMP_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, work: str, *arguments: Any) -> Any:
        assert self.process.stdout is not None
        print(json.dumps([work, *arguments]), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise ValueError("a checkout did not answer: has it been compiled, with `make build`?")
        return json.loads(answer)


def measure(row: Row, ours: Side, theirs: Side) -> dict[str, float]:
    costs = [
        [s.ask(row.work, n, *row.arguments) for s in (ours, theirs)] for n in range(row.rounds)
    ]
    middle = statistics.median if row.unit == "s" else statistics.fmean
    new, old = map(middle, zip(*costs, strict=True))
    return {"ratio": old / new, "ours": new, "theirs": old}


def main() -> None:
    parser = cli.Parser("benchmarks.release_speed", __doc__, EXAMPLES)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--only", nargs="+", metavar="WORD", help="the rows that name one")
    parser.add_argument("--files", nargs="+", type=Path, default=[], metavar="FILE")
    parser.add_argument("--games", type=cli.whole(50), default=2000, metavar="N")
    parser.add_json()
    parser.add_seed()
    options, figures = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as scratch:
        ours = Side(HERE.parent, Path(scratch, "ours"))
        theirs = Side(options.checkout.resolve(), Path(scratch, "theirs"))
        with ours.process, theirs.process:
            texts = theirs.ask("find_positions", options.seed or 0)  # the older text opens in both
            for side in (ours, theirs):
                side.ask("use_positions", texts)
            for row in rows(options.files, options.games):
                if any(word.lower() in row.label.lower() for word in options.only or [""]):
                    found = figures[row.label] = measure(row, ours, theirs)
                    new, old = (
                        f"{1 / cost:,.0f} a second"
                        if row.unit == "/s"
                        else f"{cost:.3g} {row.unit}"
                        for cost in (found["ours"], found["theirs"])
                    )
                    if not options.json:
                        print(f"{row.label}: {found['ratio']:.2f} times, {new} against {old}")
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    cli.run(main)
