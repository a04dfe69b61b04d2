"""Paired Catan matches with the luck taken out of the score, for telling close players apart.

The luck is subtracted as in `catan.arena --subtract-luck`. Unlike the arena, this lets the two
sides prune their moves differently.
"""

import random
import statistics
from collections.abc import Sequence

from catan.agent import ROSTER, CatanGame
from catan.agent.game import DEFAULT_PRUNING
from catan.benchmarks.speed import native_net
from catan.engine import Rules
from catan.rule_options import add_rule_options, chosen_rules
from search.evaluator import Evaluator
from search.game import Game
from search.matches import play_game
from search.matches.scores import mean_interval
from search.players import Player
from search.support import cli

EXAMPLES = [
    ("nexus:200 nexus:200,c_puct=1 nexus:200,c_puct=3", "two settings against the first player"),
    ("nexus:64 nexus:64 --pruning robber cards", "the challenger searches every trade"),
]


class Side(Player):
    """A player that prunes in its own way, whatever game the referee holds."""

    def __init__(self, spec: str, pruning: Sequence[str]) -> None:
        super().__init__()
        self.player, self.pruning, self.seconds = ROSTER.player(spec, CatanGame()), pruning, 0.0

    def start(self, seed: int) -> None:
        super().start(seed)
        self.player.start(seed)

    def decide(self, view: Game, actions: list[int]) -> int:
        assert isinstance(view, CatanGame)
        return self.player.choose(CatanGame(view.state, pruning=self.pruning))


def play(seats: Sequence[Side], judge: Evaluator, rules: Rules, seed: int) -> tuple[float, float]:
    """Seat 0's result in [-1, 1], and its luck."""
    played = play_game(CatanGame(rules=rules, pruning=()), seats, seed, judge=judge)
    for side, seconds in zip(seats, played.seconds, strict=True):
        side.seconds += seconds
    return played.value, played.luck


def with_interval(values: list[float], unit: str = "") -> str:
    mean, interval = statistics.fmean(values), mean_interval(values)
    return f"{mean:.1f}{unit}" + (f" ± {interval[1] - mean:.1f}" if interval else "")


def as_score(results: list[float]) -> str:
    return with_interval([50 + 50 * result for result in results], "%")


def duel(
    challenger: str,
    holder: str,
    games: int,
    seed: int = 0,
    rules: Rules | None = None,
    pruning: Sequence[str] = DEFAULT_PRUNING,
) -> str:
    """The challenger's score, in words."""
    judge = native_net("nexus")
    a, b = Side(challenger, pruning), Side(holder, DEFAULT_PRUNING)
    raw, adjusted, rng = [], [], random.Random(seed)
    for _ in range(games // 2):
        board = rng.getrandbits(48)
        (first, luck), (second, rival_luck) = (
            play(seats, judge, rules or Rules(), board) for seats in ((a, b), (b, a))
        )
        raw.append((first - second) / 2)
        adjusted.append(raw[-1] - (luck - rival_luck) / 2)
    return (
        f"{as_score(adjusted)} without luck, {as_score(raw)} raw, "
        f"in {a.seconds / b.seconds:.2f} of the time"
    )


def main() -> None:
    parser = cli.Parser("benchmarks.duel", __doc__, EXAMPLES)
    parser.add_argument("holder")
    parser.add_argument("challengers", nargs="+")
    parser.add_argument("--games", type=cli.whole(4), default=400)
    parser.add_argument("--pruning", nargs="*", default=DEFAULT_PRUNING, help="the challengers'")
    parser.add_argument("--seed", type=cli.whole(0), default=0)
    add_rule_options(parser)
    options = parser.parse_args()
    rules = chosen_rules(options)
    if rules.seats > 2:
        raise ValueError("a duel has two seats: for more, use catan.arena --subtract-luck")
    for spec in options.challengers:
        score = duel(spec, options.holder, options.games, options.seed, rules, options.pruning)
        print(f"{spec}: {score}", flush=True)


if __name__ == "__main__":
    cli.run(main)
