"""python -m nn.play GAME: play any game in the terminal."""

import os
import random
from collections.abc import Sequence
from pathlib import Path

from search import games
from search.support import cli

DESCRIPTION = """\
Play a game in the terminal. Type moves by name; ? lists them, hint suggests one, undo takes
back your last one, and quit leaves. Players are written as for nn.match."""
EXAMPLES = [
    ("onitama", "play the shipped net"),
    ("gomoku --opponent runs/gomoku/best.safetensors:800 --seat 1", "play second against a net"),
    ("2048 --log my-game.jsonl", "play alone, and keep the game for nn.replay"),
    ("pig --watch optimal:0 rollout", "watch two players"),
]
PERSON = "person"
SIMULATIONS = 20_000


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.play", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help=games.HELP)
    company = parser.add_mutually_exclusive_group()
    company.add_argument(
        "--opponent",
        metavar="PLAYER",
        help=f"a player, or {PERSON} to share the keyboard (default: nexus:{SIMULATIONS}, or "
        f"rollout:{SIMULATIONS} in a game without a shipped net)",
    )
    company.add_argument("--watch", nargs="+", metavar="PLAYER", help="a player for each seat")
    parser.add_argument(
        "--hints", metavar="PLAYER", help="who gives them (default: nexus, your net, or rollout)"
    )
    parser.add_argument("--seat", type=cli.whole(0, 3), default=0, help="yours; 0 moves first")
    parser.add_argument("--log", type=Path, metavar="FILE", help="write the game to a new file")
    parser.add_seed()
    args = parser.parse_args(arguments)

    from nn.players import ROSTER, default_evaluator
    from search.matches import console, logs
    from search.matches.sitting import Sitting
    from search.players import Player
    from search.players.spec import PlayerSpec

    game = games.load(args.game)
    if args.seat >= game.num_seats:
        raise ValueError(f"{game.name} has no seat {args.seat}")
    engine = default_evaluator(game)
    opponent = args.opponent or f"{engine}:{SIMULATIONS}"
    names = args.watch or [PERSON if n == args.seat else opponent for n in range(game.num_seats)]

    def adviser() -> Player:
        unshipped = engine == "rollout" and args.opponent not in (None, PERSON)
        if unshipped and not args.hints and os.path.exists(PlayerSpec.parse(opponent).name):
            return ROSTER.player(opponent, game)  # the user's own net
        return ROSTER.player(args.hints or f"{engine}:{SIMULATIONS},2s", game)

    players = [console.Person(adviser()) if n == PERSON else ROSTER.player(n, game) for n in names]
    seed = random.getrandbits(32) if args.seed is None else args.seed
    sitting, value = Sitting(game, players, names), None
    with logs.writing(args.log) as write:
        if PERSON in names:
            cli.note(f"{game.how_to_win}\n{console.COMMANDS}".strip())
        try:
            sitting.play(seed)
            value = game.value()
            print(f"\n{console.picture(game)}\n\n{console.result_words(game, names)}")
        except console.Quit:
            print("left unfinished")
        finally:
            if sitting.steps:
                write(logs.Entry(args.game, names, seed, sitting.steps, value))


if __name__ == "__main__":
    cli.run(main)
