"""python -m catan.bench: how fast the engine, the search and self-play are."""

import json

from search.support import cli

DESCRIPTION = """\
Measure speed, as medians over rounds of seeded work. If Catanatron is installed, its random play
is timed in each round too, since only ratios carry over from one machine to another."""
EXAMPLES = [
    ("", "every figure, in about a minute"),
    ("--rounds 1 --one-core --json", "a quick look"),
]
LABELS = {
    "catanatron_actions_per_s": "Catanatron's random play, actions/s",
    "engine_actions_per_s": "random play, actions/s",
    "tree_sims_per_s": "search with a constant evaluator, simulations/s",
    "nexus_sims_per_s": "search with nexus, simulations/s",
    "engine_ratio": "random play, times Catanatron's actions/s",
    "tree_ratio": "constant evaluator, times Catanatron's actions/s",
    "nexus_ratio": "nexus, times Catanatron's actions/s",
    "evaluations_per_sim": "net evaluations per simulation",
    "bytes_per_node": "bytes per node, with its edges and share of the table",
    "encodings_per_s": "feature encoding, positions/s",
    "forward_multiply_adds_per_s": "forward pass, multiply-adds made/s",
    "forward_dense_multiply_adds_per_s": "forward pass, multiply-adds of the dense net/s",
    "deep_time_ratio": "time per simulation at 100,000 over that at 10,000",
    "selfplay_games_per_s": "self-play on one core, games/s",
    "selfplay_games_per_s_two_cores": "self-play on two cores, games/s",
    "selfplay_scaling": "self-play, two cores against one",
    "search_scaling": "a timed search, two cores against one",
}


def main() -> None:
    parser = cli.Parser("catan.bench", DESCRIPTION, EXAMPLES)
    parser.add_argument("--rounds", type=cli.whole(1), default=5, metavar="N", help="default: 5")
    parser.add_argument("--checkpoint", metavar="FILE", help="time this net instead of nexus")
    parser.add_argument("--one-core", action="store_true", help="leave out the two-core figures")
    parser.add_seed()
    parser.add_json()
    options = parser.parse_args()
    from catan.benchmarks.speed import Benchmark, medians

    benchmark, rounds = Benchmark(options.checkpoint or "nexus", options.seed or 0), []
    for number in range(options.rounds):
        cli.note(f"round {number + 1} of {options.rounds}")
        rounds.append(benchmark.one_core() | ({} if options.one_core else benchmark.two_cores()))
    figures = medians(rounds)
    if options.json:
        print(json.dumps(figures | {"kernel": benchmark.net.kernel}))
        return
    for name, label in LABELS.items():
        if name in figures:
            print(f"{figures[name]:>16,.{0 if figures[name] >= 100 else 2}f}  {label}")
    print(f"{benchmark.net.kernel:>16}  the net's kernels")
