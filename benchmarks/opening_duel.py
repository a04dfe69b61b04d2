"""Compares two players in the setup alone, by playing each finished setup out many times.

Each board is set up twice, with the seats swapped. The rest of every game is played for both seats
by nexus with one move of lookahead, and its luck is subtracted.
"""

import statistics
import time

from catan.agent import ROSTER, CatanGame
from catan.agent.players import load_native
from search.game import CHANCE_TURN
from search.matches.scores import mean_interval
from search.players import Player
from search.rollouts import Rollouts
from search.support import cli

EXAMPLES = [("nexus:2000 nexus:40000 --boards 200", "what a deeper search gains in the setup")]


def set_up(players: list[Player], seed: int, seconds: dict[Player, float]) -> CatanGame:
    game = CatanGame()
    game.reset(seed)
    for player in players:
        player.start(seed)
    while game.state.turns_done < 2 * game.num_seats and game.turn() != CHANCE_TURN:
        player, began = players[game.turn()], time.process_time()
        game.play(player.choose(game))
        seconds[player] += time.process_time() - began
    return game


def duel(challenger: str, holder: str, seeds: range, games: int) -> str:
    """The challenger's score, in words."""
    a, b = (ROSTER.player(spec, CatanGame()) for spec in (challenger, holder))
    rollouts, seconds, results = Rollouts(load_native(), seeds.start), {a: 0.0, b: 0.0}, []
    for seed in seeds:
        first, second = (
            statistics.fmean(rollouts.play(game, i % 2, seed * games + i) for i in range(games))
            for game in (set_up([a, b], seed, seconds), set_up([b, a], seed, seconds))
        )
        results.append(50 + 25 * (first - second))
    score, interval = statistics.fmean(results), mean_interval(results)
    margin = f" ± {interval[1] - score:.1f}" if interval else ""
    return f"{score:.1f}%{margin}, at {seconds[a] / len(seeds) / 2:.2f} CPU seconds a setup"


def main() -> None:
    parser = cli.Parser("benchmarks.opening_duel", __doc__, EXAMPLES)
    parser.add_argument("holder")
    parser.add_argument("challengers", nargs="+")
    parser.add_argument("--boards", type=cli.whole(2), default=100)
    parser.add_argument("--games", type=cli.whole(1), default=20, help="from each setup")
    parser.add_argument("--seed", type=cli.whole(0), default=0, help="of the first board")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.boards)
    for spec in options.challengers:
        print(f"{spec}: {duel(spec, options.holder, seeds, options.games)}", flush=True)


if __name__ == "__main__":
    cli.run(main)
