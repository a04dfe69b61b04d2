"""Step through a game, check it or review it, and practise."""

from pathlib import Path

from search.support import cli

EXAMPLES = [
    ("", "step through your latest game"),
    ("game.jsonl --review", "was it you or the dice?"),
    ("game.jsonl --html report.html", "the same as a page to keep or send"),
    ("game.jsonl --quiz", "retry your mistakes"),
    ("game.jsonl --play-out", "test the worst mistakes by playing games on from them"),
    ("catan1/... --review", "the best moves in a position, and why"),
    ("games/ --review --player Ann", "Ann's progress, and the mistakes that keep coming back"),
    ("--drill", "practise openings on fresh boards"),
    ("replay.json --check --json", "verify a colonist.io replay, and print its result"),
]


def make_parser() -> cli.Parser:
    parser = cli.Parser("catan.replay", __doc__, EXAMPLES)
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        metavar="FILE",
        help="a record, a colonist.io replay, capture or HAR export, an OpenHex log, a position's "
        "text, a folder of games, or - for standard input (default: your latest game). A file with "
        "several games counts as a folder, and FILE#2 is its second game",
    )
    add("--check", action="store_true", help="verify every move; exit 1 if one breaks the rules")
    add("--review", action="store_true", help="grade every decision, roll, draw and steal")
    add("--html", metavar="FILE", help="review, and write a self-contained report")
    add("--quiz", action="store_true", help="review, then retry the mistakes")
    add("--play-out", action="store_true", help="review, then test the worst errors by rollouts")
    add("--drill", action="store_true", help="practise openings on fresh boards; takes no file")
    add("--seats", type=cli.whole(2, 4), metavar="N", help="players in a --drill (default: 2)")
    add("--player", metavar="NAME", help="whose mistakes (default for --quiz and a folder: yours)")
    add("--turn", type=cli.whole(0), metavar="N", help="open the game at this turn")
    add("--pace", type=cli.positive, default=0.5, metavar="S", help="seconds a move in autoplay")
    add("--sims", type=cli.whole(1, 10**8), metavar="N", help="simulations a search in a review")
    add("--threads", type=cli.whole(1, 256), metavar="N", help="for a review (default: all cores)")
    add("--checkpoint", type=Path, metavar="FILE", help="judge with this net, not the shipped one")
    parser.add_seed()
    parser.add_json()
    return parser


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    reviewing = args.review or args.html or args.quiz or args.play_out
    if args.drill and (args.file or args.check or reviewing):
        parser.error("--drill makes its own boards, so it takes no file and reviews none")
    if args.seats and not args.drill:
        parser.error("--seats goes with --drill: a game's file says how many played")
    if args.check and reviewing:
        parser.error("--check goes alone: a review checks the game too")
    if args.quiz and args.file == "-":
        parser.error("--quiz reads answers from standard input, so it needs a file")

    from catan.terminal.replay_command import run
    from colonist_bridge import load_games

    return run(args, load_games)
