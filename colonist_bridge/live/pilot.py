"""Sending moves one step at a time, each once."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from catan.engine import Holdings, Kind, Move, Phase, State
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.manners import Manners
from colonist_bridge.site.actions import FREE_ROADS, OPENED, Step, next_step, remark_step
from colonist_bridge.site.offers import Remark, open_offers
from colonist_bridge.site.protocol import Notice, Stance
from colonist_bridge.sync.mirror import Mirror

ATTEMPTS = 3  # of one move that the server keeps ignoring
SHORTEST_WAIT, LONGEST_WAIT = 0.5, 2.0  # seconds, for a confirmation
HAND_PATIENCE = 10.0  # for the user to finish a move that they began
HAND_MARGIN = 5.0  # but not into the last seconds of the clock
SENDER_PATIENCE = 0.5  # between looks for the page's sender
LISTS = {
    Phase.SETUP_SETTLEMENT: Notice.LEGAL_CORNERS,
    Phase.SETUP_ROAD: Notice.LEGAL_EDGES,
    Phase.FREE_ROAD: Notice.LEGAL_EDGES,
    Phase.ROBBER: Notice.LEGAL_HEXES,
}


@dataclass
class Flight:
    """A step that was sent and is not confirmed yet."""

    move: Move | Remark
    overdue_at: float
    verdict_at: int | None = None  # the count of snapshots at which one must show it


class Pilot:
    """A step is sent again only after a snapshot, taken after it was sent, shows that it was lost.

    The server ignores a wrong move without a word, so silence alone proves nothing. That matters
    most for the answer to an offer, which a second one takes back.
    """

    def __init__(self, connection: Connection, mirror: Mirror, seat: int) -> None:
        self._connection, self._mirror, self._seat = connection, mirror, seat
        self.manners = Manners(connection, mirror, seat)
        self._flight: Flight | None = None
        self._question: tuple[int, Phase, Holdings] | None = None  # which the next move answers
        self._step: int | None = None  # the site's actionState
        self._since = 0.0
        self._opened_by_us = False
        self._lost: Counter[Move] = Counter()
        self._sender_misses = 0
        self._sender_retry = 0.0
        self._standing: tuple[int, list[str]] | None = None  # as the page was last told

    @property
    def unconfirmed(self) -> bool:
        return self._flight is not None and time.monotonic() > self._flight.overdue_at

    @property
    def obstacle(self) -> str | None:
        """Why moves are not being sent, if they should be."""
        if self._sender_misses > 1:  # one miss may be a page that is reloading
            return "the page's sender was not found, so the site's client may have changed"
        if self._lost and not self._open_moves():
            return "the server ignores every move that the rules allow"
        if self._awaits_impossible_road:
            return "the site waits for a free road that the rules have no place for"
        return None

    @property
    def _awaits_impossible_road(self) -> bool:
        """The site's client does not seem able to cancel a free road, so the bridge does not."""
        state = self._mirror.state
        ours = state.turn == self._seat and state.phase in (Phase.ROLL, Phase.MAIN)
        # Out of step, the site's account may be a move ahead of the state.
        return ours and self._connection.in_step and self._mirror.site.action_state in FREE_ROADS

    @property
    def ready(self) -> bool:
        """Whether a step may be sent now."""
        connection, now = self._connection, time.monotonic()
        opened = self._mirror.site.action_state in OPENED
        by_hand = opened and not self._opened_by_us and now < self._since + HAND_PATIENCE
        return not (
            self._flight
            or connection.paused
            or now < self._sender_retry
            or (by_hand and connection.time_left > HAND_MARGIN)
            or (self._mirror.choosing is not None and not opened)
            or (self._lost and not self._open_moves())
            or self._awaits_impossible_road
        )

    def observe(self) -> None:
        """Call when all that has arrived has been read, and the game is in step."""
        state = self._mirror.state
        # Each of our moves changes one of these. Another seat's discard does not, nor does an offer
        # or a snapshot that changes what is known of the other hands.
        question = state.turns_done, state.phase, state.holdings(self._seat)
        step = self._mirror.site.action_state
        if question != self._question:
            self._lost.clear()
        if (question, step) != (self._question, self._step):
            self._opened_by_us &= question == self._question and step in OPENED
            self._question, self._step = question, step
            self._since = time.monotonic()
            if self._flight and isinstance(self._flight.move, Move):
                self._flight = None
        self.manners.observe()
        self._stand_by_our_yes()
        flight, connection = self._flight, self._connection
        if flight and isinstance(flight.move, Remark) and flight.move.is_settled(self._mirror.site):
            self._flight = None
        elif flight and flight.verdict_at is None:
            # Snapshots that were asked for before the step was sent cannot show it.
            flight.verdict_at = connection.snapshots + connection.snapshots_due + 1
        elif flight and flight.verdict_at is not None and connection.snapshots >= flight.verdict_at:
            if isinstance(flight.move, Move):
                self._lost[flight.move] += 1
            self._flight = None

    def choices(self) -> list[Move] | None:
        """The moves to choose among, if they are fewer than the rules allow."""
        if self._mirror.state.phase is Phase.DISCARD or self._mirror.state.to_move != self._seat:
            return None
        moves = self._open_moves()
        return moves if 0 < len(moves) < len(self._mirror.state.legal_moves()) else None

    def send(self, move: Move) -> None:
        site, phase = self._mirror.site, self._mirror.state.phase
        if self._launch(move, next_step(move, phase, site.action_state, site.colours, self._seat)):
            self._opened_by_us = True

    def trade(self, remarks: Sequence[Remark]) -> bool:
        """Make the first of `remarks` that is due. True if other moves must wait for them."""
        left = [remark for remark in remarks if not self.manners.is_futile(remark)]
        remark = next(filter(self.manners.is_due, left), None) if self.ready else None
        colours = self._mirror.site.colours
        if remark and self._launch(remark, remark_step(remark, colours, self._seat)):
            self.manners.count(remark)
        return bool(left)

    def _stand_by_our_yes(self) -> None:
        """A snapshot may be for a page that has reloaded, which counts down over a yes anew."""
        offers = open_offers(self._mirror.site).values()
        ours = [offer.id for offer in offers if offer.stances.get(self._seat) == Stance.YES]
        if (standing := (self._connection.snapshots, ours)) != self._standing:
            self._standing = standing
            self._connection.page.stand_by(ours)

    def _launch(self, move: Move | Remark, step: Step) -> bool:
        if sent := self._send(step):
            wait = min(max(self._connection.time_left / 4, SHORTEST_WAIT), LONGEST_WAIT)
            self._flight = Flight(move, time.monotonic() + wait)
        return sent

    def _send(self, step: Step) -> bool:
        sent = self._connection.page.send(step)
        self._sender_misses = 0 if sent else self._sender_misses + 1
        self._sender_retry = 0.0 if sent else time.monotonic() + SENDER_PATIENCE
        return sent

    def _open_moves(self) -> list[Move]:
        """The legal moves, less those that the server has shown it would not take."""
        state = self._mirror.state
        moves = state.legal_moves()
        if state.phase is Phase.DISCARD:
            return [] if self._lost.total() >= ATTEMPTS else moves
        opened = OPENED.get(self._mirror.site.action_state)
        if opened in (Kind.MONOPOLY, Kind.YEAR_OF_PLENTY):
            moves = [move for move in moves if move.kind is opened]
        if state.phase in LISTS:
            places = self._connection.offered.get(LISTS[state.phase], [])
            moves = [move for move in moves if move.value in places] or moves
        moves = [move for move in moves if not _strands_a_road(state, move)] or moves
        return [move for move in moves if self._lost[move] < ATTEMPTS]


def _strands_a_road(state: State, move: Move) -> bool:
    """Whether Road Building would be left with a second road that cannot be placed.

    The site might then wait for it until the time is up. A first road that wins is safe.
    """
    if move.kind is Kind.ROAD_BUILDING:
        after = state.after(move)
        return all(_ends_the_card(after, road) for road in after.legal_moves())
    first = state.phase is Phase.FREE_ROAD and state.position().free_roads == 2
    return first and _ends_the_card(state, move)


def _ends_the_card(state: State, road: Move) -> bool:
    return state.after(road).phase not in (Phase.FREE_ROAD, Phase.OVER)
