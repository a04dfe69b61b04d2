"""Tells search settings apart by single turns, for a small part of the cost of whole games.

Each player plays the same turns, up to the next roll or the other seat's move. A long search
values where each of them ends, with the luck of draws and steals subtracted. The differences are
summed to win chance per game. The judge shares the players' net, so it cannot compare nets.
"""

import math
import random
import statistics

from catan.agent import ROSTER, CatanGame
from catan.agent.players import SETTINGS
from catan.benchmarks.speed import native_net
from catan.engine import Phase
from search.game import CHANCE_TURN, Game
from search.luck import luck_of
from search.matches import play_game
from search.mcts import Search
from search.results import chance_of
from search.support import cli

EXAMPLES = [("nexus:2000 nexus:2000,c_puct=1 nexus:500", "two players against the first")]


def goes_on(game: CatanGame, seat: int) -> bool:
    return game.state.phase in (Phase.DRAW, Phase.STEAL) or game.turn() == seat


def turns_of(seed: int) -> list[CatanGame]:
    """The first choice of each turn, in one game of nexus's lookahead."""
    game, found, seat = CatanGame(), [], None

    def watch(_: Game, step: int) -> None:
        nonlocal seat
        if seat is not None and not goes_on(game, seat):
            seat = None
        if seat is None and len(game.actions()) > 1:
            seat = game.turn()
            found.append(game.copy())

    play_game(game, [ROSTER.player("nexus:lookahead", game) for _ in range(2)], seed, watch=watch)
    return found


class Judge:
    def __init__(self, simulations: int) -> None:
        self.net, self.simulations = native_net("nexus"), simulations
        self.known: dict[tuple[int, int], float] = {}

    def value(self, game: CatanGame, seat: int, turn: int) -> float:
        key = turn, game.position_key(seat)
        if key not in self.known:
            search = Search(self.net, SETTINGS, turn)
            search.set_root(game, seat)
            search.run(self.simulations)
            self.known[key] = search.value
        return self.known[key]

    def chances(self, spec: str, turns: list[CatanGame]) -> list[float]:
        """The mover's win chance after that player has played each turn."""
        player, found = ROSTER.player(spec, CatanGame()), []
        for turn, start in enumerate(turns):
            game, seat, luck, rng = start.copy(), start.turn(), 0.0, random.Random(turn)
            player.start(turn)
            while goes_on(game, seat):
                if game.turn() == CHANCE_TURN:
                    step = game.sample_outcome(rng.getrandbits(64))
                    luck += luck_of(self.net, game, seat, step)
                else:
                    step = player.choose(game)
                game.play(step)
            found.append(chance_of(self.value(game, seat, turn) - luck, seat))
        return found


def gain(challenger: list[float], holder: list[float], games: int) -> str:
    """Points of win chance that one seat gains over a game, with a 95% interval."""
    gains = [100 * (a - b) for a, b in zip(challenger, holder, strict=True)]
    half = 1.96 * statistics.stdev(gains) * math.sqrt(len(gains))
    return f"{sum(gains) / (2 * games):+.1f} ± {half / (2 * games):.1f}"


def main() -> None:
    parser = cli.Parser("benchmarks.turn_duel", __doc__, EXAMPLES)
    parser.add_argument("holder")
    parser.add_argument("challengers", nargs="+")
    parser.add_argument("--games", type=cli.whole(1), default=20, help="to take the turns from")
    parser.add_argument("--judge", type=cli.whole(1), default=8000, help="its simulations")
    parser.add_argument("--seed", type=cli.whole(0), default=0, help="of the first game")
    options = parser.parse_args()
    turns = [turn for game in range(options.games) for turn in turns_of(options.seed + game)]
    judge = Judge(options.judge)
    held = judge.chances(options.holder, turns)
    for spec in options.challengers:
        print(f"{spec}: {gain(judge.chances(spec, turns), held, options.games)}", flush=True)


if __name__ == "__main__":
    cli.run(main)
