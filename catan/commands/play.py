"""Play nexus in the terminal, watch agents, or play a live game on colonist.io."""

import argparse
from pathlib import Path

from catan.agent.level_names import LEVEL_NAMES
from catan.rule_options import add_rule_options
from colonist_bridge import command, load_games
from search.support import cli, lazy

SEATS = ("first", "second", "third", "fourth")
EXAMPLES = [
    ("", "play nexus under colonist.io's ranked rules"),
    ("--level beginner --points 10", "a short and gentle game"),
    ("--seats 4", "play three bots, and trade with them"),
    ("--seats 3 --level casual strong", "a level for each bot"),
    ("--resume", "go on with your last unfinished game"),
    ("--resume game.jsonl --turn 30", "try another way from turn 30"),
    ("--watch nexus:800 heuristic", "watch two agents"),
    ("--seats 4 --watch casual", "watch a table of four"),
    ("--colonist --record-only", "play on colonist.io yourself, and review each game afterwards"),
    ("--colonist --web", "let nexus play in Chrome, and follow it on the web board"),
]
_RULES = ("seats", "points", "discard_limit", "friendly_robber", "dice")
_PERSON = ("level", "opponent", "seat", "name")
_HERE = (*_RULES, *_PERSON, "watch", "resume", "position", "turn", "record")


def make_parser() -> cli.Parser:
    parser = cli.Parser("catan.play", __doc__, EXAMPLES)
    add = parser.add_mutually_exclusive_group().add_argument
    *easier, default = LEVEL_NAMES
    levels = f"{', '.join(easier)} or {default} (the default), for all bots or for each"
    add("--level", nargs="+", choices=LEVEL_NAMES, metavar="LEVEL", help=levels)
    add("--opponent", nargs="+", metavar="PLAYER", help="as in catan.arena, such as nexus:2000ms")
    add("--watch", nargs="*", metavar="PLAYER", help="watch levels or players, up to one a seat")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--resume", nargs="?", const="", metavar="FILE", help="go on with a game, by default yours")
    add("--position", metavar="TEXT", help="start from a position's text")
    add = parser.add_argument
    add("--turn", type=cli.whole(0), metavar="N", help="with --resume: go on from this turn")
    add("--seat", choices=SEATS, help="yours (default: drawn by lot)")
    add("--name", help="your name in the record")
    add("--record", type=Path, metavar="FILE", help="log the game here, not in your games folder")
    add("--pace", type=_seconds, metavar="S", help="seconds to show an agent's move")
    add("--checkpoint", type=Path, metavar="FILE", help="the net for levels, hints and --colonist")
    parser.add_seed()
    parser.add_json()
    add_rule_options(parser, "rules of a new game")

    add = parser.add_argument_group("live play").add_argument
    add("--colonist", action="store_true", help="play in Chrome or Edge on colonist.io")
    add("--web", action="store_true", help="follow the live game on the web board")
    add("--games", type=cli.whole(1), metavar="N", help="stop after this many live games")
    command.add_arguments(parser)
    return parser


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    _refuse_idle_flags(parser, args)
    if not args.colonist:
        with lazy.importing():
            from catan.terminal.play_command import run

        return run(args, load_games)
    if not args.web:
        return command.run(args)

    from catan.web import CatanView, LiveBoard

    with LiveBoard(CatanView(load_games, args.checkpoint)) as board:
        return command.run(args, board.update, [f"The board is at {board.url}"])


def _refuse_idle_flags(parser: cli.Parser, args: argparse.Namespace) -> None:
    def refuse(names: tuple[str, ...], why: str) -> None:
        for name in names:
            if getattr(args, name) != parser.get_default(name):
                parser.error(f"--{name.replace('_', '-')} {why}")

    live = argparse.ArgumentParser()
    command.add_arguments(live)
    if args.colonist:
        refuse(_HERE, "does not go with --colonist")
        refuse(*command.idle_flags(args))
    else:
        refuse(("web", "games", *vars(live.parse_args([]))), "needs --colonist")
    if args.resume is None:
        refuse(("turn",), "needs --resume")
    if args.resume is not None or args.position is not None:
        refuse(_RULES, "is for a new game: this one has its own rules")
    if args.watch is not None:
        refuse(_PERSON, "does not go with --watch")


def _seconds(text: str) -> float:
    return 0.0 if text in ("0", "0.0") else cli.positive(text)
