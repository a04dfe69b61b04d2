"""python -m nn.check GAME: the conformance suite."""

import json
from collections.abc import Sequence

from search import games
from search.support import cli

DESCRIPTION = """\
Check that a game keeps the contract that search and training rely on: copying, legal moves,
odds, keys, determinization, the encoder, its symmetries and whose result it gives. A game that
fails exits 1."""
EXAMPLES = [
    ("my_game:Nim", "check your own game"),
    ("catan --games 3", "check Catan"),
]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = cli.Parser("nn.check", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help=games.HELP)
    parser.add_argument(
        "--games", type=cli.whole(1), default=10, metavar="N", help="random games (default: 10)"
    )
    parser.add_seed()
    parser.add_json()
    args = parser.parse_args(arguments)

    from search.conformance import CHECKS, check

    game = games.load(args.game)
    found = check(game, args.games, args.seed or 0)
    if args.json:
        print(json.dumps({"game": game.name, "passed": not found.faults, **vars(found)}))
        return int(bool(found.faults))
    for name in CHECKS:
        count = found.positions[name]
        verdict = f"ok at {count:,} positions" if count else "nothing to check"
        print(f"{name:17}{'FAILED: ' + found.faults[name] if name in found.faults else verdict}")
    return int(bool(found.faults))


if __name__ == "__main__":
    cli.run(main)
