"""python -m nn.play GAME: play any game in the terminal."""

import random
from collections.abc import Sequence
from pathlib import Path

from search import games
from search.support import cli

DESCRIPTION = """\
Play a game in the terminal. Type moves by name; ? lists them, and quit leaves.
Players are written as for nn.match."""
EXAMPLES = [
    ("onitama", "play a search that needs no training"),
    ("gomoku --opponent runs/gomoku/best.safetensors:800 --seat 1", "play second against a net"),
    ("2048 --log my-game.jsonl", "play alone, and keep the game for nn.replay"),
    ("pig --watch optimal:0 rollout", "watch two players"),
]
PERSON = "person"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.play", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help=games.HELP)
    company = parser.add_mutually_exclusive_group()
    company.add_argument(
        "--opponent",
        default="rollout:20000",
        metavar="PLAYER",
        help=f"a player, or {PERSON} to share the keyboard (default: %(default)s)",
    )
    company.add_argument("--watch", nargs="+", metavar="PLAYER", help="a player for each seat")
    parser.add_argument("--seat", type=cli.whole(0, 1), default=0, help="yours; 0 moves first")
    parser.add_argument("--log", type=Path, metavar="FILE", help="write the game to a new file")
    parser.add_seed()
    args = parser.parse_args(arguments)

    from nn.players import ROSTER
    from search.game import CHANCE_TURN, Game
    from search.matches import console, logs, play_game

    game = games.load(args.game)
    if args.seat >= game.num_seats:
        raise ValueError(f"{game.name} has no seat {args.seat}")
    names = args.watch or [
        PERSON if n == args.seat else args.opponent for n in range(game.num_seats)
    ]
    players = [console.Person() if name == PERSON else ROSTER.player(name, game) for name in names]
    viewer = names.index(PERSON) if PERSON in names else None
    seed = random.getrandbits(32) if args.seed is None else args.seed
    steps: list[int] = []

    def watch(game: Game, step: int) -> None:
        if viewer is None and game.turn() != CHANCE_TURN:
            print(f"\n{console.picture(game)}\n")
        print(console.step_words(game, step, names, viewer), flush=True)
        steps.append(step)

    value = None
    with logs.writing(args.log) as write:
        try:
            value = play_game(game, players, seed, watch=watch).value
            print(f"\n{console.picture(game)}\n\n{console.result_words(game, value, names)}")
        except console.Quit:
            print("left unfinished")
        finally:
            if steps:
                write(logs.Entry(args.game, names, seed, steps, value))


if __name__ == "__main__":
    cli.run(main)
