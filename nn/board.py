"""python -m nn.board GAME: play Gomoku or Onitama in the browser."""

import os

from search.support import cli
from search.web import command

DESCRIPTION = "Play and analyse Gomoku or Onitama in your browser. Ctrl-C stops the board."
EXAMPLES = [
    ("onitama", "play a search that needs no training"),
    ("gomoku --checkpoint runs/gomoku/best.safetensors", "play a trained net"),
    ("gomoku match.jsonl", "step through the first game of a log"),
]


def main() -> int:
    parser = cli.Parser("nn.board", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help="gomoku or onitama, then any options, as in gomoku,size=9")
    parser.add_argument("file", nargs="?", metavar="FILE", help="a game log to open")
    parser.add_argument(
        "--checkpoint", metavar="PATH", help="a net, or its ONNX export (default: random rollouts)"
    )
    command.add_options(parser)
    options = parser.parse_intermixed_args()

    from nn.players import ROSTER
    from search.matches.logs import BrokenRules
    from search.web.boards import view_of

    if options.checkpoint is not None:
        os.stat(options.checkpoint)  # so that a missing one is called a file, and not a player
    view = view_of(options.game, ROSTER, options.checkpoint or "rollout")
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
