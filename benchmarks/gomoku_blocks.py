"""How a Gomoku player answers fours and open threes, in positions from loose play."""

import random
from collections import Counter
from collections.abc import Iterator

from nn.players import ROSTER
from search.game import GAME_OVER
from search.games.gomoku import Gomoku
from search.games.reference import threat_scores
from search.players import Player
from search.support import cli

FOUR, OPEN_FOUR, FIVE, SHAPES = 7, 8, 9, 10  # as in search/games/gomoku_lines.pxd


def shapes(game: Gomoku) -> dict[int, tuple[int, int]]:
    """By empty square, the strongest shape that the mover and that the opponent would make."""
    slots, _ = game.encoder(["lines"]).moves(game, 0, game.actions())
    return {a: divmod(int(slot), SHAPES) for a, slot in zip(game.actions(), slots, strict=True)}


def threatened(rng: random.Random) -> Iterator[tuple[str, Gomoku]]:
    """Positions in which the mover faces a threat, and has none that is as fast."""
    game = Gomoku()
    while True:
        game.reset(0)
        game.play(rng.choice([row * 15 + c for row in range(3, 12) for c in range(3, 12)]))
        while game.turn() != GAME_OVER:
            made, denied = map(max, zip(*shapes(game).values(), strict=True))
            if denied >= OPEN_FOUR and made < denied and rng.random() < 0.3:
                yield ("four" if denied == FIVE else "open three"), game
            scores = threat_scores(game)
            game.play(rng.choice(sorted(scores, key=scores.__getitem__)[-rng.choice((1, 1, 8)) :]))


def answer(game: Gomoku, player: Player) -> str:
    """A four of the player's own forces the reply, so play goes on past it."""
    game, fours = game.copy(), ""
    while True:
        before = shapes(game)
        threat = max(denied for _, denied in before.values())
        made, denied = before[action := player.choose(game)]
        game.play(action)
        if made == FIVE:
            return f"won{fours}"
        if threat == FIVE:
            return f"{'blocked' if denied == FIVE else 'ignored'}{fours}"
        left = sum(shape == OPEN_FOUR for shape, _ in shapes(game).values())
        if left < sum(shape == OPEN_FOUR for _, shape in before.values()):
            return f"blocked{fours}"
        if made < FOUR:
            return f"ignored{fours}"
        scores, fours = threat_scores(game), " after fours of its own"
        game.play(max(scores, key=scores.__getitem__))


def main() -> None:
    parser = cli.Parser("benchmarks.gomoku_blocks", __doc__)
    parser.add_argument("player", nargs="?", default="nexus:2000")
    parser.add_argument("--positions", type=cli.whole(1), default=1000)
    parser.add_seed()
    options = parser.parse_args()
    player, answers = ROSTER.player(options.player, Gomoku()), Counter[tuple[str, str]]()
    positions = threatened(random.Random(options.seed or 0))
    for number in range(options.positions):
        threat, game = next(positions)
        player.start(number)
        answers[threat, answer(game, player)] += 1
    for (threat, reply), count in sorted(answers.items()):
        print(f"{threat}, {reply}: {count}")


if __name__ == "__main__":
    cli.run(main)
