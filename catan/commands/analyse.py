"""Stay running, and answer each JSON line on standard input with one on standard output.

A query names a position or a game, and a limit, as in {"id": 1, "position": "catan1/...",
"simulations": 2000}. Its answer has the best moves, with their win chances, lines and reasons.
"""

import json
import sys
from pathlib import Path

from search.support import cli

EXAMPLES = [
    ("", "serve another program, until it closes the input"),
    ("--threads 4 --checkpoint runs/mine", "with your own net, and four threads for timed queries"),
]
MOST_BYTES = 16 << 20  # in one line


def main() -> int:
    parser = cli.Parser("catan.analyse", __doc__, EXAMPLES)
    add = parser.add_argument
    add("--checkpoint", type=Path, metavar="FILE", help="think with this net, not the shipped one")
    add("--threads", type=cli.whole(1, 256), metavar="N", help="for seconds (default: all cores)")
    parser.add_seed()
    options = parser.parse_args()

    from catan.agent import Thinker
    from catan.analysis.queries import answer
    from colonist_bridge import load_games

    thinker = Thinker(options.checkpoint, threads=options.threads)
    if sys.stdin.isatty():
        cli.note("ready: type one query a line, or Ctrl-C to leave")
    while line := sys.stdin.buffer.readline(MOST_BYTES):
        if len(line) == MOST_BYTES and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = sys.stdin.buffer.readline(MOST_BYTES)
            error = f"a line may have at most {MOST_BYTES >> 20} MB"
            print(json.dumps({"id": None, "error": error}), flush=True)
        elif line.strip():
            print(json.dumps(answer(line, thinker, load_games, options.seed or 0)), flush=True)
    return 0
