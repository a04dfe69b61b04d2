"""Serve the stand-in for the site on this computer, with one game after another against bots."""

import itertools
import time

from search.support import cli
from tests.standin.server import StandIn
from tests.standin.soak import new_game


def main():
    parser = cli.Parser("tests.standin", __doc__, [("--port 8000", "serve on that port")])
    parser.add_argument("--port", type=cli.whole(1, 65535), default=0, help="default: a free one")
    parser.add_argument(
        "--slow",
        type=cli.positive,
        default=20,
        metavar="N",
        help="give each move N times the time of a ranked game (default %(default)s)",
    )
    parser.add_argument("--seats", type=cli.whole(2, 4), default=2, metavar="N", help="2, 3 or 4")
    parser.add_seed()
    args = parser.parse_args()
    games = (new_game(seed, seats=args.seats) for seed in itertools.count(args.seed or 0))
    with StandIn(games, clock_scale=args.slow, port=args.port) as site:
        site.host.opponent_delay, site.host.pause_between_games = 0.7, 5
        print(f"python -m catan.play --colonist --url {site.url}", flush=True)
        cli.note("Add --advise to make the moves yourself, with the buttons on the page.")
        while True:
            time.sleep(60)


if __name__ == "__main__":
    cli.run(main)
