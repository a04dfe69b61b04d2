"""When to speak about trades: how many offers to make, and how long to wait for others."""

import time
from collections import Counter

from catan.engine import Kind
from colonist_bridge.live.connection import Connection
from colonist_bridge.site.offers import Remark, open_offers
from colonist_bridge.sync.mirror import Mirror

MOST_OFFERS = 3  # of ours in a turn, counter-offers included
MOST_REMARKS = 6  # on one offer; it is then left to close by itself
OFFER_MARGIN = 20.0  # seconds on the clock, below which no offer is made
WAITING_MARGIN = 10.0  # and below which no answer is waited for
ANSWER_PATIENCE = 12.0  # for all answers to an offer; the page of an idle player says no after 10
DEAL_PATIENCE = 3.0  # for a better deal, once there is a good one
ECHO_PATIENCE = 2.0  # for an answer that the page has sent to show, since a second would undo it


class Manners:
    def __init__(self, connection: Connection, mirror: Mirror, seat: int) -> None:
        self._connection, self._mirror, self._seat = connection, mirror, seat
        self._turn, self._offers = -1, 0
        self._remarks: Counter[str] = Counter()  # by the offer's id
        self._seen_at: dict[str, float] = {}  # when each open offer was first seen

    @property
    def may_offer(self) -> bool:
        """Whether this turn has room for another offer or counter-offer."""
        return self._offers < MOST_OFFERS and self._connection.time_left > OFFER_MARGIN

    def observe(self) -> None:
        site, now = self._mirror.site, time.monotonic()
        if site.turns_done != self._turn:
            self._turn, self._offers, self._remarks = site.turns_done, 0, Counter()
        self._seen_at = {key: self._seen_at.get(key, now) for key in open_offers(site)}

    def count(self, remark: Remark) -> None:
        """Call when it has been sent."""
        self._offers += remark.move.kind is Kind.OFFER
        self._remarks.update([remark.offer.id] if remark.offer else [])

    def is_futile(self, remark: Remark) -> bool:
        return remark.offer is not None and self._remarks[remark.offer.id] >= MOST_REMARKS

    def is_due(self, remark: Remark) -> bool:
        offer, state, now = remark.offer, self._mirror.state, time.monotonic()
        if offer is None:
            return True
        if state.turn != self._seat:
            answered_at = self._connection.answered_at.get(offer.id)
            is_quiet = answered_at is None or now > answered_at + ECHO_PATIENCE
            return is_quiet and self._seat not in offer.drafting
        if state.rules.seats == 2 or self._connection.time_left < WAITING_MARGIN:
            return True
        patience = DEAL_PATIENCE if remark.move.kind is Kind.PLAYER_TRADE else ANSWER_PATIENCE
        offers = open_offers(self._mirror.site).values()
        return all(o.is_answered or now > self._seen_at[o.id] + patience for o in offers)
