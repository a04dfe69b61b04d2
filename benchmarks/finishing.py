"""How soon nexus ends a won game, and whether it still wins, with its margin and without."""

from dataclasses import replace

from benchmarks.duel import with_interval
from catan.agent import ROSTER, CatanGame
from catan.agent.players import load
from catan.benchmarks.speed import native_net
from search.matches import play_game
from search.support import cli


def main() -> None:
    parser = cli.Parser("benchmarks.finishing", __doc__)
    parser.add_argument("--games", type=cli.whole(4), default=400)
    parser.add_argument("--sims", type=cli.whole(1), default=24)
    options = parser.parse_args()
    roster = replace(
        ROSTER,
        load=lambda name, game: native_net("nexus") if name == "bare" else load(name, game),
        simulations=options.sims,
    )
    matches = [(name, rival) for rival in ("random", "heuristic") for name in ("bare", "nexus")]
    for names in (*matches, ("nexus", "bare")):
        game, scores, turns = CatanGame(), [], []
        a, b = (roster.player(name, game) for name in names)
        for seed in range(options.games // 2):
            score = 50.0
            for seats, sign in (((a, b), 1), ((b, a), -1)):
                score += 25 * sign * play_game(game, seats, seed).value
                turns.append(float(game.state.position().turns_done))
            scores.append(score)
        against = " against ".join(names)
        print(f"{against}: {with_interval(scores, '%')}, {with_interval(turns)} turns", flush=True)


if __name__ == "__main__":
    cli.run(main)
