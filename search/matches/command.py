"""The options and the run that every match command shares."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from search.support import cli

if TYPE_CHECKING:
    from search.game import Game
    from search.matches import Played
    from search.players import Roster

BUDGETS = """\
After a colon a player takes a budget and search settings, separated by commas:
800 (simulations per move), 50ms or 2s, 0 (the bare policy) or lookahead (the best value
after one move); then c_puct=2, threads=2 or any other field of search.settings.Settings.
A player may also be module:Class, a class of yours with a method choose(view, moves).
Three or more players make a round-robin. With more than two seats, one of the first
player meets a table of the second, and trades=false keeps a player from trading."""


def add_options(parser: cli.Parser) -> None:
    add = parser.add_argument
    add("players", nargs="+", metavar="PLAYER", help="the players; results are for the first")
    add("--games", type=cli.whole(1), metavar="N", help="for each pairing (default: 100)")
    add(
        "--workers",
        type=cli.whole(0, 1024),
        metavar="N",
        help="processes (default: one per core; 0 does everything in one process)",
    )
    add(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop once the first player's gain is shown to be one or the other "
        "(then --games defaults to 100,000)",
    )
    add(
        "--opening",
        type=cli.whole(0),
        metavar="N",
        help="random moves that open each pair (default: 2, or 0 in a game with chance)",
    )
    add(
        "--subtract-luck",
        action="store_true",
        help="take what chance gave out of the scores, so that fewer games tell players apart",
    )
    add(
        "--judge",
        metavar="NET",
        help="subtract luck as this checkpoint or evaluator sees it (default: nexus)",
    )
    parser.add_seed()
    parser.add_json()


def run(
    args: argparse.Namespace,
    start: "Callable[[], Game]",
    roster: "Roster",
    keep: "Callable[[list[str], Played], None] | None" = None,
    extra: Mapping[str, object] | None = None,
) -> int:
    """Play, and print the result. After Ctrl-C that is the result so far."""
    from search.matches import Sprt, Tournament, report

    sprt = Sprt(*args.sprt) if args.sprt else None
    judge = args.judge or ("nexus" if args.subtract_luck else None)
    event = Tournament(
        start, args.players, roster, seed=args.seed, opening=args.opening, sprt=sprt, judge=judge
    )
    games = args.games or (100_000 if sprt else 100)
    total = games * (len(event.tallies) or len(event.players))
    live, shown, status = sys.stderr.isatty(), time.monotonic(), 0

    def progress(players: list[str], game: "Played") -> None:
        nonlocal shown
        if keep:
            keep(players, game)
        if time.monotonic() - shown > (0.2 if live else 30):
            shown = time.monotonic()
            line = f"{event.games:,} of {total:,} games"
            if len(event.tallies) == 1:
                line += f", {event.tallies[0, 1].score:6.1%}"
            print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        event.run(games, args.workers, progress)
    except KeyboardInterrupt:
        if not event.games:
            raise
        status = cli.INTERRUPTED
    finally:
        if live:
            print(" " * 50, end="\r", file=sys.stderr, flush=True)
    if status:
        cli.note("interrupted: these are the games that had finished")
    result = report.as_json(event) | dict(extra or {})
    print(json.dumps(result) if args.json else report.as_text(result))
    return status
