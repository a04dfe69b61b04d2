"""The live loop: game after game in one tab."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from catan.agent import Limit, Thinker
from catan.analysis.records.record import SEAT_NAMES, Record
from colonist_bridge.browser.cdp import TabClosed
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.dashboard import Dashboard
from colonist_bridge.live.game import LiveGame, RecordedGame, WatchedGame
from colonist_bridge.site.game import Unsupported
from colonist_bridge.site.protocol import TurnState
from colonist_bridge.sync.mirror import Mirror

IDLE = 0.1  # seconds to wait for a message when there is nothing to think about
RESULT_PATIENCE = 5.0  # from the end of a game to the site's result
NO_CONSENT = (
    "Another seat is not one of the site's bots, so this game is neither played nor advised. "
    "If you have the site's consent and the other players', start again with --vs-people. "
    "To save the game for a review, with no help in it, use --record-only."
)


@dataclass(frozen=True, kw_only=True)
class Options:
    limit: Limit
    advise: bool = False
    vs_people: bool = False
    games: int | None = None  # stop after this many
    checkpoint: Path | None = None  # the thinker's, which judges trades too


class LiveLoop:
    """Without a `thinker` it only records: it sends nothing, and tells nothing of the game."""

    def __init__(
        self,
        connection: Connection,
        thinker: Thinker | None,
        options: Options,
        dashboard: Dashboard,
        on_update: Callable[[Record, int], None] | None = None,
    ) -> None:
        self._connection, self._thinker, self._options = connection, thinker, options
        self._dashboard, self._on_update = dashboard, on_update
        self.game: RecordedGame | None = None
        self._mirror: Mirror | None = None  # of the game, or of one that was refused
        self._finished = 0
        self._over_at: float | None = None
        self._said: dict[str, str | None] = {}

    def run(self) -> int:
        """The exit status: 1 if the tab went away in the middle of a game."""
        busy = False
        try:
            while not self._done:
                busy = self.step(0 if busy else IDLE)
        except TabClosed:
            self._dashboard.say("The tab or the browser was closed.")
            return int(self.game is not None and not self.game.mirror.is_over)
        finally:
            self._end_game()
        return 0

    def step(self, wait: float) -> bool:
        """Read what has come, then do one thing. False if there was nothing to do."""
        connection = self._connection
        for _ in connection.poll(wait):
            self._follow()
        game, busy = self.game, False
        pilot = game.pilot if game else None
        if game and connection.in_step:
            if pilot:
                pilot.observe()
            self._await_result(game)
        if self._thinker and (self._mirror is None or self._mirror.ending or game):
            connection.tend(bool(pilot and pilot.unconfirmed), may_send=pilot is not None)
        if self.game and connection.in_step:
            busy = self.game.act()
        self._tell_troubles()
        self._dashboard.show(self.game, connection)
        return busy

    @property
    def _done(self) -> bool:
        return self._options.games is not None and self._finished >= self._options.games

    def _follow(self) -> None:
        follower = self._connection.follower
        if follower.mirror is not self._mirror or isinstance(follower.problem, Unsupported):
            self._end_game()
        if follower.mirror and follower.mirror is not self._mirror and not self._done:
            self._mirror = follower.mirror
            self._start_game(follower.mirror, follower.seat)
        if self.game and self.game.mirror.ending:
            self._end_game()
        elif self.game and self.game.save():
            self._publish(self.game)

    def _start_game(self, mirror: Mirror, seat: int) -> None:
        options = self._options
        if mirror.is_over:  # the tab still shows the last game
            return
        self._over_at = None
        if self._thinker is None:
            self.game = WatchedGame(self._connection, mirror)
            self._dashboard.say("Recording this game. Each move is saved, to review when it ends.")
            return
        people = [other for other, bot in enumerate(mirror.site.bots) if not bot and other != seat]
        if people and not options.vs_people:
            self._dashboard.say(NO_CONSENT)
            return
        try:
            trader = Thinker(options.checkpoint, seed=0, seats=mirror.state.rules.seats)
        except ValueError as error:
            self._dashboard.say(f"Not joining: the net does not fit this game. {error}")
            return
        self.game = LiveGame(
            self._connection,
            mirror,
            self._thinker,
            trader,
            options.limit,
            playing=not options.advise,
        )
        self._dashboard.say(
            f"{'Advising' if options.advise else 'Playing'} the {SEAT_NAMES[seat].lower()} seat, "
            f"to {mirror.state.rules.points} points. Recording to {self.game.path}"
        )
        self._publish(self.game)

    def _end_game(self) -> None:
        game, self.game = self.game, None
        if game is None:
            return
        if game.mirror.is_over and game.mirror.ending is None:
            with contextlib.suppress(ValueError):  # the record then ends as far as it is sure
                game.mirror.conclude()
        game.close()
        self._dashboard.result(game)
        self._publish(game)
        self._finished += game.mirror.ending is not None

    def _await_result(self, game: RecordedGame) -> None:
        if game.mirror.site.turn_state == TurnState.OVER:
            self._over_at = self._over_at or time.monotonic()
            if time.monotonic() > self._over_at + RESULT_PATIENCE:
                self._end_game()

    def _publish(self, game: RecordedGame) -> None:
        if self._on_update and self._thinker:
            self._on_update(game.recorder.record, game.seat)

    def _tell_troubles(self) -> None:
        connection, game = self._connection, self.game
        problem = connection.follower.problem
        refused = isinstance(problem, Unsupported)
        obstacle = game.pilot.obstacle if game and game.pilot else None
        self._tell("Not joining: {}.", problem if refused else None)
        if self._thinker is None:  # the cause may quote a hand, and a reload costs the player time
            behind = "Reload the page when you have time" if problem and not refused else None
            self._tell("The recording has lost track of the game. {}, and it goes on.", behind)
            return
        self._tell("Out of step: {}. Asking for a snapshot.", None if refused else problem)
        self._tell(
            "Stopped: {}, and no snapshot has mended it. Reload the page, or play on by hand.",
            connection.given_up,
        )
        self._tell("Not sending moves: {}. Make them by hand; the advice goes on.", obstacle)

    def _tell(self, sentence: str, cause: object) -> None:
        """Once for each time that a cause arises."""
        words = None if cause is None else str(cause)
        if words and words != self._said.get(sentence):
            self._dashboard.say(sentence.format(words))
        self._said[sentence] = words
