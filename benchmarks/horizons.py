"""python -m benchmarks.horizons: what probes of each length know that the search does not.

For the two best moves of real decisions, probes find a gap that is off the search's by `error`,
and one pair of them has the noise `spread`. Both are in value, scaled to an even game. A playoff's
trust is (spread / error) squared. `reliance` is how much of a finding comes true when the two moves
are played on by a full search in place of a plan. `heed` and `favour` are the weights with which
the search's leads best predict what long probes find, for all the moves of a playoff.
"""

import copy
import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from statistics import fmean

import numpy as np

from catan.agent import ROSTER, CatanGame
from catan.agent.players import SETTINGS, load_native, playoff_terms
from catan.benchmarks.speed import native_net
from catan.engine import Phase
from search.game import CHANCE_TURN, GAME_OVER
from search.luck import luck_of
from search.mcts import Search
from search.playoff import Playoff, leads
from search.probes import Probes
from search.support import cli

STRETCHES = (0.5, 1, 2)  # of the usual horizon
PAIRS, SEARCHED_PAIRS = 12, 2
APART = 17  # probes whose numbers are this far apart are independent
SHARES = {True: 0.25, False: 0.3}  # of the decisions, in and after the setup


def playoffs(name: str, rng: random.Random) -> Iterator[Playoff]:
    """Some close decisions of one game."""
    net, game = load_native(name), CatanGame()
    search = Search(net, SETTINGS)
    game.reset(rng.getrandbits(48))
    while game.turn() != GAME_OVER:
        if game.turn() == CHANCE_TURN:
            game.play(game.sample_outcome(rng.getrandbits(64)))
            continue
        wanted = rng.random() < SHARES[game.state.phase <= Phase.SETUP_ROAD]
        search.set_root(game)
        search.run(400 if wanted else 24)
        action = search.best_action()
        if wanted and abs(search.value) < 0.8:
            probes = Probes(net, rng.getrandbits(32))
            playoff = Playoff(search, game, probes, playoff_terms(game), {})
            if len(playoff.alive) > 1 and playoff.alive[0].prior - playoff.alive[1].prior < 0.08:
                yield playoff
        game.play(action)


class SearchedProbes:
    """As Probes, with a search of 64 for each move."""

    def __init__(self, name: str) -> None:
        self.net, self.player = native_net(name), ROSTER.player(f"{name}:64", CatanGame())

    def run(
        self, game: CatanGame, viewer: int, number: int, horizon: int, clock: Collection[int]
    ) -> list[float]:
        game, luck, values = game.copy(), 0.0, list[float]()
        streams: dict[tuple[int, int], random.Random] = {}
        game.redeal(viewer, number)
        while game.turn() != GAME_OVER and len(values) < horizon:
            if game.turn() != CHANCE_TURN:
                game.play(self.player.choose(game))
                continue
            kind = game.chance_kind(), game.state.turn
            stream = streams.setdefault(kind, random.Random(f"{number} {kind}"))
            outcome = game.sample_outcome(stream.getrandbits(64))
            luck += luck_of(self.net, game, viewer, outcome)
            game.play(outcome)
            if kind[0] == Phase.DICE:
                values.append(self.net.value(game, viewer) - luck)
        if game.turn() == GAME_OVER:
            values += [game.value() - luck] * (horizon - len(values))
        return [value * (1 - 2 * viewer) for value in values]


def errors(playoff: Playoff, numbers: range, **changes: object) -> list[float]:
    changed = copy.copy(playoff)
    vars(changed).update(changes)
    first, second = playoff.alive[:2]
    expected = 0 if playoff.terms.breadth else first.prior - second.prior
    return [
        (changed.probe(first, number) - changed.probe(second, number) - expected)
        / (1 - first.prior**2)
        for number in numbers
    ]


def rivals(playoff: Playoff, seed: int) -> Iterator[tuple[float, float, float]]:
    """The best move's leads over each of the others, and the gap that long probes find."""
    long = copy.copy(playoff)
    long.terms = playoff.terms.stretched(max(STRETCHES))
    branches = {branch.action: branch for branch in playoff.search.branches()}
    (best, top), *others = [
        (branches[each.action], fmean(long.probe(each, seed + i) for i in range(PAIRS)))
        for each in playoff.alive
    ]
    for other, found in others:
        yield *leads(best, other, playoff.mover), top - found


def main() -> None:
    parser = cli.Parser("benchmarks.horizons", __doc__)
    parser.add_argument("net", nargs="?", default="nexus")
    parser.add_argument("--games", type=cli.whole(1), default=200)
    options = parser.parse_args()
    rng, searched = random.Random(0), SearchedProbes(options.net)
    rows: dict[tuple[bool, int], list[list[float]]] = defaultdict(list)
    pairs: list[tuple[float, float, float]] = []
    for _ in range(options.games):
        for playoff in playoffs(options.net, rng):
            seed, longest = rng.getrandbits(32), playoff.terms.stretched(max(STRETCHES))
            truth = errors(
                playoff, range(seed, seed + SEARCHED_PAIRS), probes=searched, terms=longest
            )
            if not playoff.terms.breadth:
                pairs += rivals(playoff, seed + SEARCHED_PAIRS)
            for terms in map(playoff.terms.stretched, STRETCHES):
                found = errors(playoff, range(0, PAIRS * APART, APART), terms=terms)
                rows[not terms.breadth, terms.horizon].append([float(np.mean(truth)), *found])
    for (is_later, horizon), table in sorted(rows.items()):
        truths, gaps = np.array(table)[:, 0], np.array(table)[:, 1:]
        noise = gaps.var(1, ddof=1).mean()
        squared = max(np.mean(gaps.mean(1) ** 2) - noise / PAIRS, 1e-9)
        shared = gaps.mean(1) * truths / squared
        print(
            f"{len(table)} decisions {'after' if is_later else 'in'} the setup, "
            f"{horizon} rolls: error {squared**0.5:.3f}, spread {noise**0.5:.3f}, "
            f"reliance {shared.mean():.2f} ± {1.96 * shared.std() / len(shared) ** 0.5:.2f}"
        )
    heed, favour = np.linalg.lstsq(np.array(pairs)[:, :2], np.array(pairs)[:, 2], rcond=None)[0]
    print(f"{len(pairs)} rivals after the setup: heed {heed:.2f}, favour {favour:.4f}")


if __name__ == "__main__":
    cli.run(main)
