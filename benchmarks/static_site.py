"""The static site's size and speed in Chromium: python -m benchmarks.static_site [REPLAY].

It needs `make site`, and serves the site on this machine with gzip. Nothing else should be running.
"""

import os
import shutil
import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

from search.support import cli
from tests.search.web.browser import READY
from tests.site.hosting import Host
from tests.site.probe import Probe
from tests.standin.browser import FLAGS

VISITS = 3
WATCH = """new MutationObserver(() => {
    if (document.querySelector("#idle svg .token")) window.drawn ??= performance.now() / 1000;
    if (document.body?.dataset.node) window.ready ??= performance.now() / 1000;
}).observe(document, { childList: true, attributes: true, subtree: true })"""


def search_seconds(seats):
    """For the same searches of positions from one game, in slices. The first pass warms up."""
    import random
    import time

    from catan.agent import Player, Thinker
    from catan.engine import Board, Rules, State

    state, rng, positions = State(Board.generate(1), Rules(seats=seats)), random.Random(1), []
    player, thinker = Player("nexus:20", 1), Thinker(seed=1)
    while not state.is_over:
        if len(state.legal_moves()) > 2:
            positions.append(state.copy())
        state.apply(state.sample_outcome(rng) if state.is_chance else player.choose(state))
    passes = []
    for _ in range(4):
        thinker.restart()
        passes.append([])
        for position in positions[:: len(positions) // 40]:
            thinker.set_position(position, position.to_move)
            began = time.perf_counter()
            thinker.run(simulations=1500)
            passes[-1].append(time.perf_counter() - began)
    # The least of several short runs is hardly touched by other programs.
    return sum(map(min, zip(*passes, strict=True)))


def visit(context, host):
    page = context.new_page()
    page.goto(host.url, wait_until="commit")
    page.wait_for_selector(READY)
    return page, page.evaluate("[window.drawn, window.ready]")


def measure(context, replay):
    context.set_default_timeout(600_000)
    context.add_init_script(WATCH)
    with Host(compress=True) as host:
        host.warm_up()
        page, (drawn, ready) = visit(context, host)
        print(f"First load: {host.sent / 1e6:.2f} MB")
        print(f"First visit: the island is drawn after {drawn:.2f} s, ready after {ready:.2f} s")
        later = []
        for _ in range(VISITS):
            page.close()
            page, (_, ready) = visit(context, host)
            later.append(ready)
        print(f"Later visits: ready after {statistics.median(later):.2f} s")
        if replay:
            page.get_by_label("Advice").uncheck()
            began = time.perf_counter()
            page.set_input_files("#file", replay)
            page.wait_for_selector(".verdict")
            print(f"Review, from opening the file: {time.perf_counter() - began:.1f} s")
        page.close()
    for relaxed in (True, False):
        with Probe(context, relaxed) as probe:
            ratios = (search_seconds(n) / probe.call(search_seconds, n) for n in (2, 4))
            kind = "with" if relaxed else "without"
            print(f"Search against native, {kind} relaxed vectors:", end=" ")
            print("{:.2f} for two seats, {:.2f} for four".format(*ratios))


def main():
    parser = cli.Parser("benchmarks.static_site", __doc__.partition(":")[0] + ".", [])
    parser.add_argument("replay", nargs="?", metavar="REPLAY", help="a game whose review is timed")
    replay = parser.parse_args().replay
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=shutil.which("chromium"), args=FLAGS
        )
        measure(context, replay)
        context.close()
    print(f"Load in the last minute: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")


if __name__ == "__main__":
    cli.run(main)
