"""The web analysis board: python -m catan.board [FILE]."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from search.support import cli
from search.web import command


def main() -> int:
    parser = cli.Parser(
        "catan.board",
        "Play, analyse and review Catan in your browser. Ctrl-C stops the board.",
        [
            ("", "play nexus, or enter the board that is on your table"),
            ("--seats 4", "play three bots, and trade with them"),
            ("game.json", "review one of our records, or a colonist.io replay or capture"),
            ("catan1/...", "analyse a position that was copied as text"),
        ],
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a game, or a position's text")
    parser.add_argument(
        "--seats", type=cli.whole(2, 4), metavar="N", help="how many play a new game (default 2)"
    )
    parser.add_argument("--checkpoint", type=Path, metavar="PATH", help="use another net")
    parser.add_argument(
        "--sims", type=cli.whole(1, 10**8), metavar="N", help="simulations a search in a review"
    )
    command.add_options(parser)
    options = parser.parse_args()

    from catan.agent.players import for_any_seats, load_native
    from catan.analysis.records.sources import is_logged, open_games
    from catan.analysis.review.grades import SIMULATIONS
    from catan.engine import IllegalMove
    from catan.web.transcripts import transcript_of
    from catan.web.view import CatanView
    from colonist_bridge import load_games

    # A checkpoint that is bad, or is for other seats, is refused here and not later in the page.
    seats, load_net = options.seats, partial(load_native, options.checkpoint)
    if seats:
        load_net(seats)
    elif (served := for_any_seats(load_net)[0]) > 2:
        seats = served
    simulations = options.sims or SIMULATIONS
    view = CatanView(load_games, options.checkpoint, simulations=simulations, seats=seats)
    try:
        games = [] if options.file is None else open_games(options.file, load_games)
        record = games[-1].open() if games else None
    except IllegalMove as error:
        cli.note(f"error: {error}")
        return 1
    if len(games) > 1:
        cli.note(f"This is the newest of {len(games)} games. {options.file}#1 opens the first.")
    opening = None if record is None else transcript_of(record)
    if record is not None:
        view.check_net(record.start.rules.seats)
    if opening is not None and is_logged(options.file):
        opening = replace(opening, key=Path(options.file).resolve().name)
    command.serve(view, opening, options)
    return 0
