"""python -m nn.board GAME: play any game in the browser."""

import os

from search import games
from search.support import cli
from search.web import command

DESCRIPTION = """\
Play and analyse a game in your browser. Gomoku and Onitama are drawn, and any other game is shown
as its text with a button for each move. Ctrl-C stops the board."""
EXAMPLES = [
    ("onitama", "play the shipped net"),
    ("my_game:Nim", "play your own game"),
    ("gomoku --checkpoint runs/gomoku/best.safetensors", "play a trained net"),
    ("gomoku match.jsonl", "step through the first game of a log"),
]


def main() -> int:
    parser = cli.Parser("nn.board", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help=games.HELP)
    parser.add_argument("file", nargs="?", metavar="FILE", help="a game log to open")
    parser.add_argument(
        "--checkpoint",
        metavar="PATH",
        help="a net, its ONNX export, or rollout (default: nexus, or rollout if no net is shipped)",
    )
    command.add_options(parser)
    options = parser.parse_intermixed_args()

    from nn.players import ROSTER, default_evaluator
    from search.matches.logs import BrokenRules
    from search.web.boards import view_of

    if options.checkpoint not in (None, "nexus", "rollout", "uniform", "optimal", "heuristic"):
        os.stat(os.path.expanduser(options.checkpoint))  # a missing one is a file, not a player
    evaluator = options.checkpoint or default_evaluator(games.load(options.game))
    view = view_of(options.game, ROSTER, evaluator)
    view.analyst(0)  # a bad checkpoint is refused here, and not later in the page
    try:
        opening = None if options.file is None else command.open_file(view, options.file)
    except BrokenRules as error:
        cli.note(f"error: {error}")
        return 1
    command.serve(view, opening, options)
    return 0


if __name__ == "__main__":
    cli.run(main)
