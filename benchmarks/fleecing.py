"""Can nexus be fleeced? A copy that asks only for two cards for one plays three of itself.

The copy makes its most gainful such offers first, and takes any that is accepted if it gains by it.
In all else, answers included, it is the same player.
"""

import argparse
import functools
import itertools

from catan.agent import ROSTER, CatanGame
from catan.analysis.review.appraisal import odds_of_holding
from catan.engine import Kind, Move, Phase, Resource, Rules, State
from catan.engine.terms import count_up
from search.evaluator import Evaluator
from search.game import Game
from search.matches import Tally, play_game
from search.players import Player
from search.players.spec import PlayerSpec
from search.support import cli
from search.support.pool import in_order

EXAMPLES = [
    ("nexus:200 --games 2000", "with the three offers a turn that nexus allows itself"),
    ("nexus:200 --offers 50", "with every such offer that there is"),
]
RULES = Rules(seats=4)
TERMS = [
    (count_up(give), count_up(*take))
    for give in Resource
    for take in itertools.combinations_with_replacement(Resource, 2)
    if give not in take
]


class Fleecer(Player):
    def __init__(self, spec: str, offers: int) -> None:
        super().__init__()
        game = CatanGame(rules=RULES)
        self.player, self.offers, self.trades = ROSTER.player(spec, game), offers, 0
        net = ROSTER.evaluator(PlayerSpec.parse(spec).name, game)
        assert isinstance(net, Evaluator)
        self.net = net

    def start(self, seed: int) -> None:
        super().start(seed)
        self.player.start(seed)
        self.trader, self.turn, self.made = self.player.trader, -1, list[Move]()

    def choose(self, game: Game) -> int:
        assert isinstance(game, CatanGame)
        if (state := game.state).phase is not Phase.MAIN:
            action = self.player.choose(game)
            self.trades += game.move(action).kind is Kind.PLAYER_TRADE
            return action
        if offer := self.offer(state.view(state.turn)):
            return game.action(offer)
        actions = game.actions()
        return actions[0] if len(actions) == 1 else self.decide(self.view_of(game), actions)

    def decide(self, view: Game, actions: list[int]) -> int:
        return self.player.decide(view, actions)

    def offer(self, view: State) -> Move | None:
        if self.turn != view.turns_done:
            self.turn, self.made, self.ranked_for = view.turns_done, [], None
        if len(self.made) >= self.offers:
            return None
        if self.ranked_for != (hand := view.hand(view.turn)):
            gains = {
                Move(Kind.OFFER, None, give, take, view.turn): self.gain(view, give, take)
                for give, take in TERMS
                if hand[give.index(1)]
            }
            self.ranked = sorted((m for m in gains if gains[m] > 0), key=gains.get, reverse=True)
            self.ranked_for = hand
        offer = next((move for move in self.ranked if move not in self.made), None)
        self.made += [offer] if offer else []
        return offer

    def gain(self, view: State, give: tuple[int, ...], take: tuple[int, ...]) -> float:
        """From a trade with the seat that is likeliest to have the cards, times those odds."""
        me = view.turn
        holds, partner = max(
            (odds_of_holding(view, seat, take), seat) for seat in range(RULES.seats) if seat != me
        )
        if not holds:
            return 0
        after = view.after(Move(Kind.PLAYER_TRADE, partner, give, take))
        now, then = (self.net.chances(CatanGame(state), me)[me] for state in (view, after))
        return holds * (then - now)


@functools.cache
def table(spec: str, offers: int) -> tuple[Fleecer, list[Player]]:
    return Fleecer(spec, offers), [ROSTER.player(spec, CatanGame(rules=RULES)) for _ in range(3)]


def play(options: argparse.Namespace, seed: int) -> tuple[list[float], float, int]:
    """The copy's share in each seat of one board, its luck, and the trades that it made."""
    fleecer, rivals = table(options.player, options.offers)
    shares, luck, fleecer.trades = [], 0.0, 0
    for seat in range(RULES.seats):
        seats = [*rivals[:seat], fleecer, *rivals[seat:]]
        played = play_game(CatanGame(rules=RULES), seats, seed, judge=fleecer.net)
        shares.append(played.shares[seat])
        luck += played.luck[seat]
    return shares, luck, fleecer.trades


def main() -> None:
    parser = cli.Parser("benchmarks.fleecing", __doc__, EXAMPLES)
    parser.add_argument("player")
    parser.add_argument("--games", type=cli.whole(4), default=400)
    parser.add_argument("--offers", type=cli.whole(1), default=3, help="in a turn")
    parser.add_argument("--workers", type=cli.whole(1), default=1)
    parser.add_argument("--seed", type=cli.whole(0), default=0, help="of the first board")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.games // RULES.seats)
    raw, adjusted, trades = Tally(3), Tally(3), 0
    for shares, luck, made in in_order(functools.partial(play, options), seeds, options.workers):
        raw.add(*shares)
        adjusted.add(*shares, luck=luck)
        trades += made
    for name, tally in (("as it fell", raw), ("with luck subtracted", adjusted)):
        low, high = tally.score_interval
        print(f"{tally.score:.1%} ({low:.1%} to {high:.1%}) {name}")
    print(f"{trades / raw.games:.1f} trades a game on its own turns, in {raw.games} games")


if __name__ == "__main__":
    cli.run(main)
