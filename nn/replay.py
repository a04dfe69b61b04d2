"""python -m nn.replay LOG: step through or verify logged games."""

import json
from collections.abc import Sequence
from pathlib import Path

from search.support import cli

DESCRIPTION = """\
Step through a game that nn.match or nn.play logged. Piped, it prints every position.
A log that breaks the rules exits 1."""
EXAMPLES = [
    ("games.jsonl --number 3", "step through the third game"),
    ("games.jsonl --check", "verify every game, and list the results"),
    ("nim.jsonl --game my_game:Nim", "a log of your own game, which has to be imported"),
]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = cli.Parser("nn.replay", DESCRIPTION, EXAMPLES)
    parser.add_argument("log", type=Path)
    parser.add_argument("--number", type=cli.whole(1), metavar="N", help="which game (default: 1)")
    parser.add_argument("--check", action="store_true", help="verify instead of showing")
    parser.add_argument("--game", help="the module:Class that was played")
    parser.add_json()
    args = parser.parse_args(arguments)

    from search.matches import console, logs

    entries = logs.read_log(args.log)
    if (args.number or 1) > len(entries):
        raise ValueError(f"{args.log} ends at game {len(entries)}")
    checking, results = args.check or args.json, []
    for number in (
        range(1, len(entries) + 1) if checking and not args.number else [args.number or 1]
    ):
        entry = entries[number - 1]
        try:
            positions = entry.positions(args.game)
        except logs.BrokenRules as error:
            cli.note(f"error: {args.log}: game {number}, {error}")
            return 1
        end = "unfinished"
        if entry.value is not None:
            end = console.result_words(positions[-1], entry.players)
        results.append(entry._asdict() | {"number": number, "steps": len(entry.steps)})
        if not checking:
            console.replay(positions, entry.steps, entry.players, end)
        elif not args.json:
            print(f"game {number}: {positions[0].name}, {len(entry.steps)} steps, {end}")
    if args.json:
        print(json.dumps({"games": results}))
    return 0


if __name__ == "__main__":
    cli.run(main)
