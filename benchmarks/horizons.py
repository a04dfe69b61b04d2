"""python -m benchmarks.horizons: what rollouts of each length know that the search does not.

For the two best moves of real decisions, rollouts find a gap that is off the search's by `error`,
and one pair of them has the noise `spread`. Both are in value, scaled to an even game. A playoff's
trust is (spread / error) squared. `reliance` is how much of a finding comes true when the two moves
are played on by a search in place of one move of lookahead.
"""

import random
from collections.abc import Iterator

import numpy as np

from catan.agent import ROSTER, CatanGame
from catan.agent.players import SETTINGS, load_native, playoff_terms
from catan.benchmarks.speed import native_net
from catan.engine import Phase
from nn.config import Config
from nn.experience.lookahead_play import LookaheadPlay
from search.game import CHANCE_TURN, GAME_OVER
from search.mcts import Search
from search.playoff import Playoff
from search.rollouts import Rollouts
from search.support import cli

HORIZONS = {True: (0, 4, 8, 16, 20), False: (1, 2, 4, 8, 10)}  # in the setup; the last is searched
PAIRS, SEARCHED_PAIRS = 12, 3
SHARES = {True: 0.4, False: 0.06}  # of the decisions


def playoffs(name: str, rng: random.Random) -> Iterator[tuple[bool, Playoff]]:
    """Some close decisions of one game, and whether each is in the setup."""
    net, game = load_native(name), CatanGame()
    search, rollouts = Search(net, SETTINGS), Rollouts(net, rng.getrandbits(32))
    game.reset(rng.getrandbits(48))
    while game.turn() != GAME_OVER:
        if game.turn() == CHANCE_TURN:
            game.play(game.sample_outcome(rng.getrandbits(64)))
            continue
        in_setup = game.state.phase <= Phase.SETUP_ROAD
        wanted = rng.random() < SHARES[in_setup]
        search.set_root(game)
        search.run(500 if wanted else 24)
        if wanted and abs(search.value) < 0.8:
            playoff = Playoff(search, game, rollouts, playoff_terms(game), {})
            if len(playoff.alive) > 1 and playoff.alive[0].prior - playoff.alive[1].prior < 0.08:
                yield in_setup, playoff
        game.play(search.best_action())


class SearchedRollouts:
    def __init__(self, name: str) -> None:
        self.net, self.player = native_net(name), ROSTER.player(f"{name}:64", CatanGame())
        self.judge = LookaheadPlay(CatanGame(), self.net.encoder, self.net, Config(), 0)

    def win_chance(self, game: CatanGame, viewer: int, seed: int, horizon: int) -> float:
        game, luck, streams = game.copy(), 0.0, dict[tuple[int, int], random.Random]()
        game.redeal(viewer, seed)
        while game.turn() != GAME_OVER and (horizon or game.turn() != CHANCE_TURN):
            if game.turn() != CHANCE_TURN:
                game.play(self.player.choose(game))
                continue
            kind, horizon = (game.chance_kind(), game.state.turn), horizon - 1
            stream = streams.setdefault(kind, random.Random(f"{seed} {kind}"))
            outcome = game.sample_outcome(stream.getrandbits(64))
            luck += self.judge.luck(game, viewer, outcome)
            game.play(outcome)
        value = game.value() if game.turn() == GAME_OVER else self.net.value(game, viewer)
        return (1 + (value - luck) * (1 - 2 * viewer)) / 2


def errors(
    playoff: Playoff, rollouts: Rollouts | SearchedRollouts, horizon: int, seeds: range
) -> list[float]:
    first, second = playoff.alive[:2]
    found = []
    for seed in seeds:
        one, other = (
            rollouts.win_chance(each.end, playoff.mover, seed, horizon) for each in (first, second)
        )
        found.append((2 * (one - other) - first.prior + second.prior) / (1 - first.prior**2))
    return found


def main() -> None:
    parser = cli.Parser("benchmarks.horizons", __doc__)
    parser.add_argument("net", nargs="?", default="nexus")
    parser.add_argument("--games", type=cli.whole(1), default=200)
    options = parser.parse_args()
    rng, searched = random.Random(0), SearchedRollouts(options.net)
    rows: dict[bool, list[list[list[float]]]] = {True: [], False: []}
    truths: dict[bool, list[list[float]]] = {True: [], False: []}
    for _ in range(options.games):
        for in_setup, playoff in playoffs(options.net, rng):
            (*horizons, longest), seed = HORIZONS[in_setup], rng.getrandbits(32)
            rows[in_setup].append(
                [errors(playoff, playoff.rollouts, h, range(PAIRS)) for h in horizons]
            )
            truths[in_setup].append(
                errors(playoff, searched, longest, range(seed, seed + SEARCHED_PAIRS))
            )
    for in_setup in filter(rows.__getitem__, rows):
        table, truth = np.array(rows[in_setup]), np.mean(truths[in_setup], 1)
        print(f"{len(table)} decisions {'in' if in_setup else 'after'} the setup")
        for horizon, found in zip(HORIZONS[in_setup], table.swapaxes(0, 1), strict=False):
            noise = found.var(1, ddof=1).mean()
            squared = max(np.mean(found.mean(1) ** 2) - noise / PAIRS, 1e-9)
            shared = found.mean(1) * truth / squared
            print(
                f"  horizon {horizon:2}: error {squared**0.5:.3f}, spread {noise**0.5:.3f}, "
                f"reliance {shared.mean():.2f} ± {1.96 * shared.std() / len(shared) ** 0.5:.2f}"
            )


if __name__ == "__main__":
    cli.run(main)
