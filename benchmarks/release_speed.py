"""This tree's speed as a multiple of another checkout's, such as a release.

Both are compiled beforehand, and each runs in a process of its own with the other checkout's net.
They take turns at the same work, and CPU time is counted.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

WORK = {
    "net": "simulations with the net",
    "selfplay": "games of self-play",
    "tree": "simulations with a constant evaluator",
}
SIMULATIONS = 2000
GAMES = 10
PARTS = 10  # of the positions. Short turns meet the same conditions on a machine that is shared.


def serve(checkpoint: str, positions: list[str]) -> None:
    """Answer each line "WORK SEED" with a rate. This runs on the other checkout's modules too."""
    from catan.agent import CatanGame
    from catan.agent.players import load_native
    from catan.analysis import parse_position
    from catan.engine import State
    from search.evaluator import Evaluator, Uniform

    if Path("catan/agent/benchmark.py").exists():  # the first release's layout
        from catan.agent import benchmark as speed
    else:
        from catan.benchmarks import speed

    roots = [CatanGame(State.from_position(parse_position(text))) for text in positions]
    player, net = load_native(checkpoint), speed.native_net(checkpoint)
    config = speed.Config(selfplay=speed.SelfPlay(method="lookahead", top_moves=4, extra_moves=1))

    def selfplay(seed: int) -> float:
        play = speed.LookaheadPlay(CatanGame(), net.encoder, net, config, seed)
        start = time.process_time()
        for _ in range(GAMES):
            play.play()
        return GAMES / (time.process_time() - start)

    def searching(evaluator: Evaluator, parts: int) -> Callable[[int], float]:
        return lambda n: speed.search_figures(evaluator, roots[n % parts :: parts], SIMULATIONS)[0]

    rates = {"net": searching(player, PARTS), "selfplay": selfplay, "tree": searching(Uniform(), 2)}
    for line in sys.stdin:
        work, seed = line.split()
        print(rates[work](int(seed)), flush=True)


def start(checkout: Path, checkpoint: Path, positions: list[str]) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-P", __file__, "--serve", str(checkpoint), *positions],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def rate(side: "subprocess.Popen[str]", work: str, seed: int) -> float:
    assert side.stdout is not None
    print(work, seed, file=side.stdin, flush=True)
    if not (answer := side.stdout.readline()):
        raise ValueError("a checkout did not answer: has it been compiled, with `make build`?")
    return float(answer)


def main() -> None:
    from catan.analysis import format_position
    from catan.benchmarks.speed import Benchmark
    from search.support import cli

    examples = [("../release", "after `make build` in a checkout of the release there")]
    parser = cli.Parser("benchmarks.release_speed", __doc__, examples)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=cli.whole(2), default=100, metavar="N")
    parser.add_json()
    options = parser.parse_args()
    other, here = options.checkout.resolve(), Path(__file__).resolve().parents[1]
    checkpoint = other / "checkpoints" / "nexus.safetensors"
    positions = [format_position(g.state.position()) for g in Benchmark(str(checkpoint), 0).roots]
    if hasattr(os, "sched_setaffinity"):  # so that both get the same core
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    figures = {}
    with start(here, checkpoint, positions) as ours, start(other, checkpoint, positions) as theirs:
        for work, label in WORK.items():
            pairs = [(rate(ours, work, n), rate(theirs, work, n)) for n in range(options.rounds)]
            low, ratio, high = statistics.quantiles(a / b for a, b in pairs)
            new, old = (statistics.median(rates) for rates in zip(*pairs, strict=True))
            figures[work] = {"ratio": ratio, "ours": new, "theirs": old}
            if not options.json:
                print(
                    f"{ratio:.2f} times (quartiles {low:.2f} and {high:.2f}): "
                    f"{new:,.0f} against {old:,.0f} {label} a second"
                )
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        serve(sys.argv[2], sys.argv[3:])
    else:
        from search.support.cli import run  # which the other checkout may not have

        run(main)
