"""The arguments and the start of `python -m catan.play --colonist`. Light to import."""

import argparse
import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from search.support import cli

if TYPE_CHECKING:
    from catan.analysis.records.record import Record

__all__ = ["add_arguments", "run"]

SITE = "https://colonist.io/"
THINK = 2.0  # seconds a move
NOTICE = (
    "colonist.io's rules, as reported, forbid tools that play for you unless the site consents, "
    "and an account may be banned for using one. A game against the site's bots starts at once; "
    "one against a person needs --vs-people, by which you say that you have consent."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("with --colonist").add_argument
    add("--advise", action="store_true", help="show the advice and send nothing")
    add(
        "--vs-people",
        action="store_true",
        help="also play or advise against a person: you say that you have consent",
    )
    add(
        "--think",
        type=cli.positive,
        metavar="SECONDS",
        help=f"the most time for a move; the site's clock may allow less (default {THINK:g})",
    )
    add("--sims", type=cli.whole(1, 10**8), metavar="N", help="the most simulations for a move")
    add(
        "--port",
        type=cli.whole(1, 65535),
        metavar="N",
        help="attach to the Chrome that has this debugging port, instead of starting one",
    )
    add("--chrome", metavar="PATH", help="the Chrome to start, if it is not found")
    add("--url", type=_address, default=SITE, help="the site's address (default %(default)s)")
    add(
        "--capture",
        type=Path,
        metavar="FILE",
        help="save the game's messages, without tokens, names or chat, for a bug report",
    )


def run(
    args: argparse.Namespace,
    on_update: "Callable[[Record, int], None] | None" = None,
    notes: Sequence[str] = (),
) -> int:
    """Play or advise until the tab closes. `on_update` gets the record so far and our seat.

    `notes` are shown at the start, where the full screen cannot cover them.
    `seed`, `json`, `games` and `checkpoint` are read from `args` too, if the caller defines them.
    """
    from catan.agent import Thinker
    from catan.analysis.records.folders import profile_folder
    from colonist_bridge.browser.chrome import start_chrome
    from colonist_bridge.browser.page import Page
    from colonist_bridge.files.capture_writer import CaptureWriter
    from colonist_bridge.live.advisor import UNLIMITED, Budget
    from colonist_bridge.live.connection import Connection
    from colonist_bridge.live.dashboard import Dashboard
    from colonist_bridge.live.loop import Options, Session

    if args.port and args.chrome:
        raise ValueError("--port attaches to a running Chrome and --chrome starts one: give one")
    budget = Budget(args.think or (math.inf if args.sims else THINK), args.sims or UNLIMITED)
    options = Options(
        budget=budget,
        advise=args.advise,
        vs_people=args.vs_people,
        games=getattr(args, "games", None),
    )
    thinker = Thinker(getattr(args, "checkpoint", None), seed=getattr(args, "seed", None))
    with ExitStack() as stack:
        capture = args.capture and stack.enter_context(closing(CaptureWriter(args.capture)))
        dashboard = stack.enter_context(Dashboard(getattr(args, "json", False)))
        for note in (NOTICE, *notes):
            dashboard.say(note)
        port = args.port or start_chrome(profile_folder(), args.chrome)
        page = stack.enter_context(closing(Page(port, args.url)))
        dashboard.say(f"Attached to Chrome on port {port}.")
        return Session(Connection(page, capture), thinker, options, dashboard, on_update).run()


def _address(text: str) -> str:
    try:
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an http or https address")
