"""What each technique in OPTIMIZATIONS.md is worth: switched off, or timed on its own."""

import dataclasses
import random
import statistics
from collections.abc import Collection, Iterator

from catan.agent import CatanGame
from catan.agent.benchmark import SIMULATIONS, Benchmark, cpu_time, search_figures
from catan.agent.features import CatanEncoder, encode_many
from catan.agent.game import DEFAULT_PRUNING
from catan.agent.players import SETTINGS
from catan.engine import Board, State
from nn.native import NativeEvaluator, available_kernels
from search import cli
from search.evaluator import Evaluator, Uniform
from search.game import CHANCE_TURN
from search.matches import Tally
from search.mcts import Search

VARIANTS = {
    "default": (DEFAULT_PRUNING, {}),
    "no-pruning": ((), {}),
    "all-trades": (("robber", "cards"), {}),
    "ordered-discards": ((*DEFAULT_PRUNING, "discards"), {}),
    "no-transpositions": (DEFAULT_PRUNING, {"transpositions": False, "reuse": False}),
    "no-reuse": (DEFAULT_PRUNING, {"reuse": False}),
}


def speeds(bench: Benchmark) -> Iterator[str]:
    net, roots = bench.net, bench.roots
    for kernel in available_kernels():
        evaluator = NativeEvaluator(net.weights, net.encoder, kernel)
        yield f"{search_figures(evaluator, roots, SIMULATIONS)[0]:,.0f} simulations/s with {kernel}"
    made = net.evaluations, net.multiply_adds
    search_figures(net, roots, SIMULATIONS)
    share = (net.multiply_adds - made[1]) / (net.evaluations - made[0])
    yield f"{share:,.0f} of {net.weights.dense_multiply_adds:,} multiply-adds made in a search"

    encoder, scattered = CatanEncoder(CatanGame()), random.Random(0).sample(bench.steps, 1000)
    for name, games in (("cached", [g for g in scattered for _ in range(50)]), ("new", scattered)):
        seconds = 0.0
        for _ in range(5):
            encoder = CatanEncoder(CatanGame())
            seconds += cpu_time(lambda: encode_many(encoder, games))  # noqa: B023
        yield f"{seconds / 5 / len(games) * 1e6:.2f} us to encode, with the pieces {name}"

    decisions = [game.state for game in bench.steps if game.turn() < CHANCE_TURN]
    for name in ("no-pruning", "all-trades", "default"):
        counts = [len(CatanGame(s, pruning=VARIANTS[name][0]).actions()) for s in decisions]
        forced = counts.count(1) / len(counts)
        yield f"{statistics.mean(counts):.2f} moves a decision, {forced:.0%} forced: {name}"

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


class Variant:
    def __init__(self, name: str, net: Evaluator, simulations: int, seed: int) -> None:
        self.pruning: Collection[str] = VARIANTS[name][0]
        self.simulations = simulations
        self.search = Search(net, dataclasses.replace(SETTINGS, **VARIANTS[name][1]), seed)

    def move(self, state: State) -> State:
        game = CatanGame(state, pruning=self.pruning)
        action, *others = game.actions()
        if others:
            self.search.set_root(game)
            self.search.run(self.simulations)
            action = self.search.best_action()
        return state.after(game.move(action))


def match(name: str, net: Evaluator, games: int, simulations: int) -> str:
    tally = Tally()
    for seed in range(games // 2):
        scores = []
        for seat in range(2):
            players = [Variant(v, net, simulations, seed) for v in (name, "default")]
            state, dice, other = State(Board.generate(seed)), random.Random(seed), random.Random(0)
            while state.winner is None and state.turns_done < 500:
                if state.to_move is None:
                    rng = dice if state.phase.name == "DICE" else other
                    state = state.after(state.sample_outcome(rng))
                else:
                    state = players[state.to_move ^ seat].move(state)
            scores.append(0.5 if state.winner is None else float(state.winner == seat))
        tally.add(*scores)
    return "{}: {:.1%} ({:.1%} to {:.1%})".format(name, tally.score, *tally.score_interval)


def main() -> None:
    examples = [
        ("", "the timings and counts"),
        ("no-reuse --games 1000", "a match against default"),
    ]
    parser = cli.Parser("benchmarks.techniques", __doc__, examples)
    parser.add_argument("variants", nargs="*", help=", ".join(VARIANTS))
    parser.add_argument("--games", type=cli.whole(2), default=600)
    parser.add_argument("--sims", type=cli.whole(1), default=64)
    options = parser.parse_args()
    if unknown := set(options.variants) - set(VARIANTS):
        parser.error(f"no such variant: {', '.join(unknown)}")
    bench = Benchmark("nexus", 0)
    matches = (match(name, bench.net, options.games, options.sims) for name in options.variants)
    for line in matches if options.variants else speeds(bench):
        print(line, flush=True)


if __name__ == "__main__":
    cli.run(main)
