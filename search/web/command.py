"""What the commands that serve a board share."""

from argparse import Namespace
from contextlib import suppress

from search.support import cli, reading
from search.web.view import SECONDS, M, S, Transcript, View


def add_options(parser: cli.Parser) -> None:
    parser.add_argument(
        "--port", type=cli.whole(0, 65535), default=0, metavar="N", help="default: any free one"
    )
    parser.add_argument(
        "--seconds",
        type=cli.positive,
        default=SECONDS,
        metavar="S",
        help="search each position this long, unless asked for more (default: %(default)g)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_seed()


def open_file(view: View[S, M], path: str) -> Transcript[S, M]:
    """An error names the file and keeps its type."""
    try:
        return view.load(reading.read_bytes(path))
    except ValueError as error:
        error.args = (f"{path}: {error}",)
        raise


def serve(view: View[S, M], opening: Transcript[S, M] | None, options: Namespace) -> None:
    """Until Ctrl-C. It exits 130 if a second Ctrl-C gives up on a game that is not stored."""
    from search.web.server import Server

    for note in opening.notes if opening else ():
        cli.note(f"warning: {note}")
    server = Server(view, opening, port=options.port, seconds=options.seconds, seed=options.seed)
    with server:
        with suppress(KeyboardInterrupt):  # it may come as soon as the address is out
            server.announce(browser=not options.no_browser)
            server.wait()
        if not server.wait_until_stored():
            raise KeyboardInterrupt
