"""A bridge and a stand-in, joined by a real browser and stepped by a test."""

import contextlib
import time
from dataclasses import replace

from catan.agent import Limit
from catan.engine import Board, Holdings, Rules, State
from colonist_bridge.browser.page import Page
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.dashboard import Dashboard
from colonist_bridge.live.game import LiveGame
from colonist_bridge.live.loop import LiveLoop, Options
from tests.standin.bot import QuickThinker
from tests.standin.game import Chance, Game
from tests.standin.server import StandIn
from tests.standin.soak import Witness, record_is_true

SLOW_CLOCK = 100  # so that no timer runs out on a loaded machine
QUICK = Limit(simulations=1)
PING, PONG = 76, (61, True)


def rich_game(seat=0, bot=True, board=5, dice=((1, 2), (3, 4), (6, 1))):
    """A full hand, one of each card that takes a choice, and two 7s: every phase comes early."""
    position = State(Board.generate(board), Rules(points=22, discard_limit=1)).position()
    hands = (Holdings(hand=(4, 4, 5, 8, 10)), Holdings(hand=(2, 2, 2, 2, 2)))[:: -1 if seat else 1]
    luck = Chance(dice=dice, draws=[14, 13, 15])
    state = State.from_position(replace(position, seats=hands))
    return Game(state, luck, (5, 2), (bot and seat == 1, bot and seat == 0), [seat]), seat


class Rig:
    def __init__(self, browser, site, thinker=True, limit=QUICK, capture=None, **options):
        self.site, self.host, self.ledger = site, site.host, site.host.ledger
        self.page = Page(browser.address, site.url)
        self.connection = Connection(self.page, capture)
        self.witness = Witness(site.host)
        self.paths = []
        options = Options(limit=limit, **options)
        thinker = QuickThinker() if thinker is True else thinker
        self.loop = LiveLoop(self.connection, thinker, options, Dashboard(), self.witness)

    @property
    def state(self):
        return self.loop.game and self.loop.game.mirror.state

    def run_until(self, condition, seconds=120):
        deadline, busy = time.monotonic() + seconds, False
        while not condition():
            assert not self.ledger.crashes
            assert time.monotonic() < deadline, (
                f"stuck at {self.host.game and self.host.game.state}"
            )
            busy = self.loop.step(0 if busy else 0.02)
            game = self.loop.game
            if isinstance(game, LiveGame) and game.path not in self.paths:
                self.paths.append(game.path)

    def catch_up(self):
        """The bridge reads all that the server has sent, and does all that it would then do.

        Whatever it sent has arrived on return, since the page's answer to a ping comes behind it.
        """
        self._ping()
        while self.loop.step(0):
            pass
        self._ping()

    def _ping(self):
        line, stream, arrived = self.host.line, self.connection.follower.stream, self.ledger.actions
        self.site.call(lambda: line.write(line.frame(PING, None)))
        number = line.sequence
        self.run_until(lambda: PONG in arrived and stream.expected > number)
        self.site.call(arrived.remove, PONG)

    def finish(self):
        """The other seats give up. All that the bridge did must have been right."""
        game, seat = self.host.game, self.host.seat
        self.run_until(lambda: self.loop.game)
        self.site.call(game.concede, seat)
        self.run_until(lambda: self.loop.game is None)
        ledger = self.ledger
        assert (ledger.wrong, ledger.repeated, ledger.crashes) == ([], [], [])
        assert ledger.taken_back == 0
        assert bool(ledger.page_stalls) != self.site.routine
        assert self.witness.mismatches == []
        assert record_is_true(self.paths[-1], game)


@contextlib.contextmanager
def serving(browser, games, faults=None, clock_scale=SLOW_CLOCK, **site_options):
    with StandIn(games, faults, clock_scale, **site_options) as site:
        try:
            yield site
        finally:
            browser.close_tabs(site.url)


@contextlib.contextmanager
def rigged(browser, games, faults=None, sender=True, clock_scale=SLOW_CLOCK, **options):
    with serving(browser, games, faults, clock_scale, sender=sender) as site:
        rig = Rig(browser, site, **options)
        with contextlib.closing(rig.page):
            yield rig


@contextlib.contextmanager
def tab_of(browser, rig):
    """The rig's tab, to click in as a person does."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chrome = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{browser.port}")
        yield next(tab for tab in chrome.contexts[0].pages if tab.url == rig.site.url)
