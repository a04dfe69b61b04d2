"""python -m benchmarks.card_ages: fit the model of catan/engine/ages.pyx to nexus's own play."""

import random
from collections.abc import Iterator

import torch

from catan.agent import ROSTER, CatanGame
from catan.engine import Card, Phase
from search.game import CHANCE_TURN, GAME_OVER
from search.support import cli

MOST_CARDS = 8


def hands(spec: str, games: int, seed: int) -> Iterator[tuple[list[int], list[int], list[int]]]:
    """Before each roll: the ages and the true kinds of the waiting seat's cards, and the pile."""
    rng, game = random.Random(seed), CatanGame()
    player = ROSTER.player(spec, game, seed)
    for _ in range(games):
        game.reset(rng.getrandbits(48))
        while game.turn() != GAME_OVER:
            if game.turn() != CHANCE_TURN:
                game.play(player.choose(game))
                continue
            state = game.state
            other = state.holdings(1 - state.turn)
            if state.phase is Phase.DICE and 0 < sum(other.cards) <= MOST_CARDS:
                pile = state.view(state.turn).unseen_cards
                yield list(other.card_ages or ()), list(other.cards), list(pile)
            game.play(game.sample_outcome(rng.getrandbits(64)))


def expected(keeping: torch.Tensor, ages: torch.Tensor, pile: torch.Tensor) -> torch.Tensor:
    """As expect_cards(). An age of -1 is no card."""
    first, later = keeping
    held = torch.zeros_like(pile)
    for age in ages.T[:, :, None]:
        odds = torch.where(age > 0, first * later ** (age - 1), 1)
        weights = (pile - held).clamp(min=1e-6) * odds
        held = held + (age >= 0) * weights / weights.sum(1, keepdim=True)
    return held


def main() -> None:
    parser = cli.Parser("benchmarks.card_ages", __doc__, [("--games 400", "fit to 400 games")])
    parser.add_argument("--player", default="nexus:32")
    parser.add_argument("--games", type=cli.whole(1), default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    listed, kinds, piles = zip(*hands(options.player, options.games, options.seed), strict=True)
    ages = torch.tensor([each + [-1] * (MOST_CARDS - len(each)) for each in listed])
    cards, pile = torch.tensor(kinds).float(), torch.tensor(piles).float()
    logits = torch.zeros(2, len(Card), requires_grad=True)
    is_point = torch.arange(len(Card)) == Card.POINT
    optimizer = torch.optim.Adam([logits], 0.1)

    def surprise(keeping: torch.Tensor) -> torch.Tensor:
        shares = expected(keeping, ages, pile) / cards.sum(1, keepdim=True)
        return -(cards * shares.log()).sum() / cards.sum()

    for _ in range(120):
        optimizer.zero_grad()
        surprise(keeping := torch.where(is_point, 1, logits.sigmoid())).backward()
        optimizer.step()
    keeping = keeping.detach()
    for card in Card:
        print(f"{card.name:15} first {keeping[0, card]:.2f}, later {keeping[1, card]:.2f}")
    print(f"{cards[:, is_point].sum() / cards.sum():.1%} of the cards held were points")
    for name, model in (("without ages", torch.ones_like(keeping)), ("with ages", keeping)):
        points = expected(model, ages, pile)[:, is_point].sum() / cards.sum()
        print(f"{name}: {points:.1%} points, {surprise(model):.3f} nats a card")


if __name__ == "__main__":
    cli.run(main)
