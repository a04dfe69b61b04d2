"""The arguments and the start of `python -m catan.play --colonist`. Light to import."""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from search.support import cli

if TYPE_CHECKING:
    from catan.analysis.records.record import Record

__all__ = ["add_arguments", "idle_flags", "run"]

SITE = "https://colonist.io/"
THINK = 2.0  # seconds a move
NOTICE = (
    "colonist.io's rules, as reported, forbid tools that play for you unless the site consents, "
    "and an account may be banned for using one. A game against the site's bots starts at once; "
    "one with any other person in it needs --vs-people, by which you say that you have consent."
)
RECORDING_NOTICE = (
    "This only records: it sends no move, and shows nothing of a game until it has ended. "
    "colonist.io's terms, as reported, ask for the site's consent to any tool that reads its data."
)
FIRST_RUN = (
    "This browser profile is new, so you are not signed in. Google may refuse to sign you in while "
    "the bridge controls the browser. To sign in, press Ctrl-C, quit that browser, and run "
    "`catan-nexus play --colonist --sign-in` once."
)
_HELP_IN_A_GAME = ("vs_people", "think", "sims", "web", "checkpoint")
_LIVE_PLAY = (*_HELP_IN_A_GAME, "port", "capture", "games", "json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("with --colonist")
    add = group.add_mutually_exclusive_group().add_argument
    add("--sign-in", action="store_true", help="open the bridge's browser on its own, to sign in")
    add("--advise", action="store_true", help="show the advice and send nothing")
    add(
        "--record-only",
        action="store_true",
        help="give no help and send nothing; save each move, and offer a review at the end",
    )
    add = group.add_argument
    add(
        "--vs-people",
        action="store_true",
        help="also play or advise if another seat is a person: you say that you have consent",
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
        help="attach to the browser that has this debugging port, instead of starting one",
    )
    add("--chrome", metavar="PATH", help="the Chrome or Edge to start, if it is not found")
    add("--url", type=_address, default=SITE, help="the site's address (default %(default)s)")
    add(
        "--capture",
        type=Path,
        metavar="FILE",
        help="save the game's messages, without tokens, names or chat, for a bug report",
    )


def idle_flags(args: argparse.Namespace) -> tuple[tuple[str, ...], str]:
    """The arguments that mean nothing in the chosen mode, and the end of a sentence on why."""
    if args.sign_in:
        return _LIVE_PLAY, "does not go with --sign-in, which only opens the browser"
    idle = _HELP_IN_A_GAME if args.record_only else ()
    return idle, "does not go with --record-only, which gives no help in a game"


def run(
    args: argparse.Namespace,
    on_update: "Callable[[Record, int], None] | None" = None,
    notes: Sequence[str] = (),
) -> int:
    """Play, advise or record until the tab closes. `on_update` gets the record so far and our seat.

    `notes` are shown at the start, where the full screen cannot cover them.
    `seed`, `json`, `games` and `checkpoint` are read from `args` too, if the caller defines them.
    """
    from catan.agent import Limit, Thinker
    from catan.analysis.records.folders import profile_folder
    from colonist_bridge.browser.cdp import port_address
    from colonist_bridge.browser.chrome import Chrome
    from colonist_bridge.browser.page import Page
    from colonist_bridge.files.capture_writer import CaptureWriter
    from colonist_bridge.live.connection import Connection
    from colonist_bridge.live.dashboard import Dashboard
    from colonist_bridge.live.loop import LiveLoop, Options
    from colonist_bridge.live.review_offer import ReviewOffer

    chrome = Chrome(profile_folder(), args.chrome)
    if args.sign_in:
        cli.note("Sign in to the site in the window that opens, and then quit that browser.")
        chrome.open_window(args.url)
        cli.note("The profile keeps your sign-in. Now run: catan-nexus play --colonist")
        return 0
    if args.port and args.chrome:
        raise ValueError("--port attaches to a running Chrome and --chrome starts one: give one")
    limit = Limit(args.sims or None, args.think or (None if args.sims else THINK))
    options = Options(
        limit=limit,
        advise=args.advise,
        vs_people=args.vs_people,
        games=getattr(args, "games", None),
        checkpoint=getattr(args, "checkpoint", None),
    )
    as_json, thinker, offer = getattr(args, "json", False), None, None
    if args.record_only:
        offer = ReviewOffer(interactive=sys.stdin.isatty() and not as_json)
    else:
        seed = getattr(args, "seed", None)
        threads = None if seed is None else 1  # the machine's cores, unless the run must repeat
        thinker = Thinker(options.checkpoint, seed=seed, threads=threads)
    first_run = [FIRST_RUN] if not args.port and chrome.is_new else []
    with ExitStack() as stack:
        capture = args.capture and stack.enter_context(closing(CaptureWriter(args.capture)))
        dashboard = stack.enter_context(Dashboard(as_json, offer))
        for note in (RECORDING_NOTICE if offer else NOTICE, *notes, *first_run):
            dashboard.say(note)
        browser = port_address(args.port) if args.port else chrome.start()
        page = stack.enter_context(closing(Page(browser, args.url)))
        dashboard.say("Attached to the browser.")
        status = LiveLoop(Connection(page, capture), thinker, options, dashboard, on_update).run()
    if offer:
        offer.settle()
    return status


def _address(text: str) -> str:
    try:
        parts = urlsplit(text)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return text
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an http or https address")
