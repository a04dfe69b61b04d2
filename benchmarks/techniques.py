"""What each technique in OPTIMIZATIONS.md is worth: timings and counts."""

import itertools
import random
import statistics
from collections.abc import Iterator

from catan.agent import CatanGame
from catan.agent.features.encoder import CatanEncoder, encode_many
from catan.agent.game import DEFAULT_PRUNING
from catan.agent.profile import SETTINGS
from catan.benchmarks.speed import SIMULATIONS, Benchmark, cpu_time, search_figures
from nn.inference.native import NativeEvaluator, available_kernels
from search.evaluator import Evaluator, Uniform
from search.game import CHANCE_TURN
from search.mcts import Search
from search.support import cli

ROUNDS = 20


def speed_ratio(faster: Evaluator, slower: Evaluator, roots: list[CatanGame]) -> float:
    """The two take short turns, so that both meet the same conditions."""
    return statistics.median(
        search_figures(faster, roots[i::ROUNDS], SIMULATIONS)[0]
        / search_figures(slower, roots[i::ROUNDS], SIMULATIONS)[0]
        for i in range(ROUNDS)
    )


def net_figures(bench: Benchmark) -> Iterator[str]:
    net, roots = bench.net, bench.roots
    portable = NativeEvaluator(net.weights, net.encoder, "portable")
    for kernel in available_kernels()[:-1]:
        ratio = speed_ratio(NativeEvaluator(net.weights, net.encoder, kernel), portable, roots)
        yield f"a search is {ratio:.2f} times as fast with {kernel} as with portable"
    ratio = speed_ratio(net, NativeEvaluator(net.weights, net.encoder, batch=1), roots)
    yield f"a search is {ratio:.2f} times as fast in batches"

    before = net.evaluations, net.multiply_adds
    search_figures(net, roots, SIMULATIONS)
    made = (net.multiply_adds - before[1]) / (net.evaluations - before[0])
    fresh = [net.clone(root) for root in roots]
    for evaluator, root in zip(fresh, roots, strict=True):
        evaluator.value(root, root.turn())
    alone = statistics.fmean(evaluator.multiply_adds for evaluator in fresh)
    yield (
        f"of {net.weights.dense_multiply_adds:,} multiply-adds, {alone:,.0f} are made for a "
        f"position alone, and {made:,.0f} for one in a search"
    )


def search_counts(bench: Benchmark) -> Iterator[str]:
    net, roots = bench.net, bench.roots
    encoder, scattered = CatanEncoder(CatanGame()), random.Random(0).sample(bench.steps, 1000)
    for name, games in (("cached", [g for g in scattered for _ in range(50)]), ("new", scattered)):
        seconds = 0.0
        for _ in range(5):
            encoder = CatanEncoder(CatanGame())
            seconds += cpu_time(lambda: encode_many(encoder, games))  # noqa: B023
        yield f"{seconds / 5 / len(games) * 1e6:.2f} us to encode, with the pieces {name}"

    decisions = [game.state for game in bench.steps if game.turn() < CHANCE_TURN]
    for pruning in ((), ("trades",), DEFAULT_PRUNING):
        counts = [len(CatanGame(s, pruning=pruning).actions()) for s in decisions]
        forced = counts.count(1) / len(counts)
        yield f"{statistics.mean(counts):.2f} moves, {forced:.0%} forced, pruning {pruning}"

    search, nodes, evaluated, expanded = Search(net, SETTINGS), 0, 0, 0
    for root in roots:
        search.clear()
        search.set_root(root)
        search.run(SIMULATIONS)
        nodes, evaluated = nodes + search.nodes, evaluated + search.evaluations
        expanded += choices_below(search, [])
    yield f"{1 - evaluated / nodes:.0%} of nodes need no evaluation"
    yield f"at most {expanded / evaluated:.0%} of evaluated nodes need a policy"

    secret = [g for g in roots if any(g.state.holdings(1 - g.turn()).cards)]
    rates = [search_figures(Uniform(), games * 4, SIMULATIONS)[0] for games in (secret, roots)]
    yield "{:,.0f} simulations/s where cards are hidden, {:,.0f} over all positions".format(*rates)


def choices_below(search: Search, path: list[int]) -> int:
    """Expanded nodes with several edges; one that is reached by two paths may count twice."""
    branches = search.branches(path)
    is_choice = len(branches) > 1 and branches[0].prior != branches[0].policy
    return is_choice + sum(
        choices_below(search, [*path, b.action]) for b in branches if b.visits > 1
    )


def main() -> None:
    cli.Parser("benchmarks.techniques", __doc__).parse_args()
    bench = Benchmark("nexus", 0)
    for line in itertools.chain(net_figures(bench), search_counts(bench)):
        print(line, flush=True)


if __name__ == "__main__":
    cli.run(main)
