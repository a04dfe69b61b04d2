"""The CPU time of a review, as a share of another checkout's, such as a release.

Both are compiled beforehand. They take turns at `catan.replay FILE --review` with its default
options and the other checkout's net, and the whole process is counted, on all its threads. Both
start from cached bytecode, as an installed program does.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from search.support import cli


def cpu_seconds(checkout: Path, cache: str, *arguments: str | Path) -> float:
    settings = {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-m", "catan.replay", "--review", *arguments],
        cwd=checkout,
        env=os.environ | settings | {"PYTHONPATH": str(checkout)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise ValueError(f"the review in {checkout} failed: {done.stderr.strip()}")
    after = os.times()
    return (
        after.children_user - before.children_user + after.children_system - before.children_system
    )


def main() -> None:
    examples = [("../release game.json", "after `make build` in a checkout of the release there")]
    parser = cli.Parser("benchmarks.review_speed", __doc__, examples)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("games", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--rounds", type=cli.whole(1), default=3, metavar="N")
    parser.add_json()
    options = parser.parse_args()
    if os.name == "nt":
        parser.error("Windows does not report the CPU time of a child process")
    other, here = options.checkout.resolve(), Path(__file__).resolve().parents[1]
    net = f"--checkpoint={other / 'checkpoints' / 'nexus.safetensors'}"
    figures = {}
    for game in options.games:
        with tempfile.TemporaryDirectory() as cache:
            for side in (here, other):
                cpu_seconds(side, cache, game.resolve(), net, "--sims=1")
            pairs = [
                [cpu_seconds(side, cache, game.resolve(), net) for side in (here, other)]
                for _ in range(options.rounds)
            ]
        ratio = statistics.median(ours / theirs for ours, theirs in pairs)
        new, old = (statistics.median(times) for times in zip(*pairs, strict=True))
        figures[str(game)] = {"ratio": ratio, "ours": new, "theirs": old}
        if not options.json:
            print(f"{game.name}: {ratio:.2f} of the time, {new:.1f} s against {old:.1f} s")
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    cli.run(main)
