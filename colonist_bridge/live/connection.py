"""Staying in step with the server: its clock, and a new snapshot whenever there is doubt."""

import math
import time
from collections.abc import Iterator

from colonist_bridge.browser.page import Hangup, Page
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.site.fields import Fields
from colonist_bridge.site.game import Unsupported
from colonist_bridge.site.protocol import Action, Answer, Notice
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower

GAP_PATIENCE = 0.8  # seconds; the page waits 0.5 for a late message, and then asks by itself
SNAPSHOT_PATIENCE = 0.5  # from a snapshot that did not help to the next request
JOIN_PATIENCE = 3.0  # from the greeting to its snapshot
RECONNECT_PATIENCE = 20.0  # for the page to come back by itself
CLOCK_PATIENCE = 5.0  # for the server to move once the time is up
REQUEST_PATIENCE = 2.0
RELOAD_PATIENCE = 20.0
REQUEST_LIFE = 13.0  # for which the page awaits the answer to a request for a snapshot
REQUESTS = 3  # then one reload, and then no more
LEGAL_LISTS = (Notice.LEGAL_CORNERS, Notice.LEGAL_EDGES, Notice.LEGAL_HEXES)


class Connection:
    def __init__(self, page: Page, capture: CaptureWriter | None = None) -> None:
        self.page = page
        self.follower = Follower()
        self.joined = False  # a snapshot has come since the socket last closed or greeted us
        self.paused = False
        self.offered: dict[int, list[int]] = {}  # the server's legal places, by Notice
        self.snapshots = 0
        self.answered_at: dict[str, float] = {}  # when anyone at this page last answered an offer
        self.given_up: str | None = None  # why, until the game is in step again
        self._capture = capture
        self._server: str | None = None
        self._greeted = False
        self._deadline = math.inf
        self._check_clock = False
        self._doubt: str | None = None
        self._doubted_at = self._next_try = 0.0
        self._tries = 0
        self._asked_at: list[float] = []  # of each request on this socket that has no snapshot yet
        self._page_waits_until = 0.0  # for the greeting that answers its routine's request

    @property
    def in_step(self) -> bool:
        return self.joined and not (self.follower.problem or self.follower.stream.has_gap)

    @property
    def time_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0.0)

    @property
    def snapshots_due(self) -> int:
        """How many have been asked for, by us or the page, and may still come."""
        return len(self._open_requests())

    @property
    def doubt(self) -> str | None:
        return self._doubt

    def poll(self, timeout: float) -> Iterator[Message]:
        """Each message from the server, once the follower has read it."""
        for event in self.page.poll(timeout):
            if isinstance(event, Hangup):
                self.joined, self._greeted = False, False
                self._asked_at, self._page_waits_until = [], 0.0
                continue
            if self._capture:
                self._capture.write(event)
            if event.outbound:
                self._note_sent(event)
                continue
            for message in self.follower.stream.accept(event):
                if self.follower.read(message):
                    self._note(message)
                    yield message
                else:  # a stale snapshot answers a request, but shows nothing of a move
                    self.joined, self._greeted = True, False
                    self._asked_at = self._open_requests()[1:]

    def tend(self, unconfirmed: bool, may_send: bool) -> None:
        """Ask for a snapshot if one is needed: by an action if `may_send`, else by a reload."""
        now = time.monotonic()
        doubt, patience = self._find_doubt(unconfirmed, may_send)
        if doubt != self._doubt:
            self._doubt, self._doubted_at = doubt, now
        if doubt is None:
            self._tries, self._next_try, self.given_up = 0, 0.0, None
        if doubt is None or self.given_up or now < max(self._doubted_at + patience, self._next_try):
            return
        self._check_clock = False
        if self._tries > REQUESTS:
            self.given_up = doubt
        elif self._tries < REQUESTS and may_send and self._request_snapshot():
            self._tries, self._next_try = self._tries + 1, now + REQUEST_PATIENCE
        else:
            self.page.reload()
            self._tries, self._next_try = REQUESTS + 1, now + RELOAD_PATIENCE

    def _request_snapshot(self) -> bool:
        if self._server is None or not (self.joined or self._greeted):
            return False
        # Called again, the routine would send nothing, and would miss the answer to its first call.
        by_routine = self._note_request()
        return self.page.request_snapshot(self._server, by_routine)

    def _note_request(self) -> bool:
        """False if the page was waiting for an answer already."""
        if is_first := time.monotonic() > self._page_waits_until:
            self._page_waits_until = time.monotonic() + REQUEST_LIFE
        return is_first

    def _open_requests(self) -> list[float]:
        return [asked for asked in self._asked_at if time.monotonic() < asked + REQUEST_LIFE]

    def _find_doubt(self, unconfirmed: bool, may_send: bool) -> tuple[str | None, float]:
        """Why a snapshot is needed, and how long to wait before asking."""
        mirror, problem = self.follower.mirror, self.follower.problem
        if self._greeted:
            return "the server has sent no snapshot", JOIN_PATIENCE
        if isinstance(problem, Unsupported) or (not problem and (mirror is None or mirror.ending)):
            return None, 0
        if not self.joined:
            return "the game's socket is closed", RECONNECT_PATIENCE
        if problem:
            return str(problem), 0
        if self.follower.stream.has_gap:
            return "a message from the server is missing", GAP_PATIENCE
        if unconfirmed:
            return "the server has not confirmed a move", 0
        if self._check_clock and may_send and not self.time_left and not self.paused:
            return "the time is up, but the server has not moved", CLOCK_PATIENCE
        return None, 0

    def _note_sent(self, message: Message) -> None:
        payload, now = message.payload, time.monotonic()
        if message.type == Action.REQUEST_SNAPSHOT:
            self._note_request()
            self._asked_at.append(now)
            self._next_try = max(self._next_try, now + REQUEST_PATIENCE)
        is_answer = message.type == Action.ANSWER_OFFER and isinstance(payload, dict)
        if is_answer and payload.get("response") in (Answer.ACCEPT, Answer.DECLINE):
            self.answered_at[str(payload.get("id"))] = now

    def _note(self, message: Message) -> None:
        payload = Fields(message.payload if isinstance(message.payload, dict) else {}, "payload")
        if message.type == Notice.JOINED:
            server = payload.raw.get("serverId")
            self._server = server if isinstance(server, str) else None
            self.joined, self._greeted, self._page_waits_until = False, True, 0.0
        elif message.type == Notice.SNAPSHOT:
            self.joined, self._greeted, self.paused, self.offered = True, False, False, {}
            self.snapshots += 1
            self._asked_at = self._open_requests()[1:]
            self._next_try = min(self._next_try, time.monotonic() + SNAPSHOT_PATIENCE)
        elif message.type == Notice.PAUSE:
            self.paused = payload.raw.get("paused") is True
        elif message.type in LEGAL_LISTS:
            self.offered[message.type] = message.payload if type(message.payload) is list else []
        if message.type in (Notice.SNAPSHOT, Notice.DIFF):
            self._check_clock |= message.type == Notice.DIFF
            if (seconds := payload.seconds("timeLeftInState")) is not None:
                self._deadline = time.monotonic() + seconds
