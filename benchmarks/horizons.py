"""python -m benchmarks.horizons: what rollouts of each length know that the search does not.

For the two best moves of real decisions, it compares the search's gap with the gaps of rollouts.
`signal` is the part of the search's error that rollouts of that length reveal, found from their
agreement with other, whole rollouts. `spread` is the noise of one pair. Both are in value, scaled
to an even game. They give the Terms of a playoff: its trust is (spread / signal) squared.
"""

import random
from collections.abc import Iterator

import numpy as np

from catan.agent import CatanGame
from catan.agent.players import SETTINGS, load_native, playoff_terms
from catan.engine import Phase
from search.game import CHANCE_TURN, GAME_OVER
from search.mcts import Search
from search.playoff import Playoff
from search.rollouts import Rollouts
from search.support import cli

HORIZONS = {True: (8, 16, 32, 64), False: (3, 6, 12, 24)}  # by whether it is the setup
PAIRS = 12
SHARE = 0.06  # of the decisions after the setup


def playoffs(name: str, simulations: int, rng: random.Random) -> Iterator[tuple[bool, Playoff]]:
    net, game = load_native(name), CatanGame()
    search, rollouts = Search(net, SETTINGS), Rollouts(net, rng.getrandbits(32))
    game.reset(rng.getrandbits(48))
    while game.turn() != GAME_OVER:
        if game.turn() == CHANCE_TURN:
            game.play(game.sample_outcome(rng.getrandbits(64)))
            continue
        in_setup = game.state.phase <= Phase.SETUP_ROAD
        wanted = rng.random() < (0.4 if in_setup else SHARE)
        search.set_root(game)
        search.run(simulations if wanted else 24)
        if wanted and abs(search.value) < 0.8:
            playoff = Playoff(search, game, rollouts, playoff_terms(game), {})
            if len(playoff.alive) > 1 and playoff.alive[0].prior - playoff.alive[1].prior < 0.08:
                yield in_setup, playoff
        game.play(search.best_action())


def errors(playoff: Playoff, horizon: int | None, seeds: range) -> list[float]:
    first, second = playoff.alive[:2]
    found = []
    for seed in seeds:
        one, other = (
            playoff.rollouts.win_chance(each.end, playoff.mover, seed, horizon)
            for each in (first, second)
        )
        found.append((2 * (one - other) - first.prior + second.prior) / (1 - first.prior**2))
    return found


def main() -> None:
    parser = cli.Parser("benchmarks.horizons", __doc__)
    parser.add_argument("net", nargs="?", default="nexus")
    parser.add_argument("--games", type=cli.whole(1), default=200)
    parser.add_argument("--sims", type=cli.whole(2), default=500)
    options = parser.parse_args()
    rng = random.Random(0)
    rows: dict[bool, list[list[list[float]]]] = {True: [], False: []}
    for _ in range(options.games):
        for in_setup, playoff in playoffs(options.net, options.sims, rng):
            short = [errors(playoff, horizon, range(PAIRS)) for horizon in HORIZONS[in_setup]]
            rows[in_setup].append([*short, errors(playoff, None, range(PAIRS, 2 * PAIRS))])
    for in_setup, found in rows.items():
        table = np.array(found)  # [decision, horizon, pair]
        means, noises = table.mean(2), table.var(2, ddof=1)
        print(f"{len(table)} decisions {'in' if in_setup else 'after'} the setup")
        for i, horizon in enumerate((*HORIZONS[in_setup], "all")):
            own = np.mean(means[:, i] ** 2 - noises[:, i] / PAIRS)
            shared = own if horizon == "all" else np.mean(means[:, i] * means[:, -1])
            print(
                f"  horizon {horizon:>3}: signal {shared / own**0.5:.3f}, "
                f"spread {noises[:, i].mean() ** 0.5:.3f}, "
                f"gap to the search {own**0.5:.3f}, bias {means[:, i].mean():+.3f}"
            )


if __name__ == "__main__":
    cli.run(main)
