"""From the site's offers and answers to the engine's.

The site lets many offers stand at once, and the engine holds one. But no card moves while they
stand, so they can be told one after another. Each is therefore kept here until it closes, and only
then goes into the record, with all that was said to it.
"""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from catan.engine import IllegalMove, Kind, Move, State
from catan.engine.terms import MOST_SEATS
from colonist_bridge.site.offers import Offer
from colonist_bridge.site.protocol import Stance

WITHDRAW = Move(Kind.WITHDRAW)
ANSWERS: dict[int, list[Move]] = {
    stance: [Move(kind, seat=seat) for seat in range(MOST_SEATS)]
    for stance, kind in ((Stance.YES, Kind.ACCEPT), (Stance.NO, Kind.DECLINE))
}


@dataclass(frozen=True)
class Thread:
    """An offer, the ids of it and of its counter-offers, and the replies to them, oldest first."""

    offer: Offer
    ids: frozenset[str] = frozenset()
    replies: Mapping[tuple[str, int], Move] = field(default_factory=dict)  # by id and seat

    def after(self, offer: Offer) -> Self:
        """With the present answers to one of its offers."""
        replies = dict(self.replies)
        for seat, stance in offer.stances.items():
            reply = self._reply(offer, seat, stance)
            if replies.get((offer.id, seat)) != reply:
                replies.pop((offer.id, seat), None)
                replies |= {(offer.id, seat): reply} if reply else {}
        return replace(self, ids=self.ids | {offer.id}, replies=replies)

    def moves(self) -> list[Move]:
        """A no after a counter-offer is left out, since in the engine it would take that back."""
        if self.offer.is_open_ended:
            return []
        replies = self.replies.values()
        countering = {move.seat for move in replies if move.kind is Kind.OFFER}
        kept = [m for m in replies if m.kind is not Kind.DECLINE or m.seat not in countering]
        return [self.offer.by(self.offer.seat), *kept]

    def agreement(self, trade: Move) -> Move | None:
        """The partner's yes to the terms of `trade`, if they are among this thread's."""
        if (self.offer.give, self.offer.take) == (trade.give, trade.take):
            return Move(Kind.ACCEPT, seat=trade.value)
        countered = any((m.take, m.give) == (trade.give, trade.take) for m in self.replies.values())
        return Move(Kind.OFFER, None, trade.take, trade.give, trade.value) if countered else None

    def _reply(self, offer: Offer, seat: int, stance: int) -> Move | None:
        if offer.id != self.offer.id:  # a yes to a counter-offer joins in it
            return offer.by(seat) if stance == Stance.YES and not offer.is_open_ended else None
        if stance not in ANSWERS:
            return None
        return ANSWERS[stance][seat]


@dataclass(frozen=True)
class Trading:
    """The threads that are not in the record yet.

    An offer that has outlasted a move is `stale`: it no longer shows which cards a seat holds.
    """

    threads: tuple[Thread, ...] = ()
    stale: frozenset[str] = frozenset()

    def hear(self, state: State, offers: Mapping[str, Offer]) -> tuple["Trading", list[Move]]:
        """Take in the `offers` that are open now. Also returns the moves of those that closed."""
        if state.rules.seats == 2:  # for which the engine has trades, but no offers
            return self, []
        threads = list(self.threads)
        for offer in (offer for offer in offers.values() if offer.id not in self.stale):
            links = {offer.id} if offer.seat == state.turn else {offer.id, offer.answers_to}
            at = next((n for n, thread in enumerate(threads) if thread.ids & links), len(threads))
            threads[at : at + 1] = [(threads[at] if threads[at:] else Thread(offer)).after(offer)]
        kept = tuple(thread for thread in threads if not thread.ids.isdisjoint(offers))
        closed = [thread for thread in threads if thread.ids.isdisjoint(offers)]
        return Trading(kept, self.stale.intersection(offers)), held(state, _in_turn(closed))[1]

    def close(self, state: State, trade: Move | None = None) -> tuple["Trading", list[Move]]:
        """A move is made, so all threads end. Returns the moves that come before it.

        If it is a `trade`, the thread that led to it comes last, and is left open for it.
        """
        if not self.threads:
            return self, []
        over = Trading((), self.stale.union(*(thread.ids for thread in self.threads)))
        agreed = next((t for t in reversed(self.threads) if trade and t.agreement(trade)), None)
        state, moves = held(state, _in_turn(t for t in self.threads if t is not agreed))
        if trade and agreed and (yes := agreed.agreement(trade)):
            state, last = held(state, agreed.moves())
            if not _has_agreed(state, trade):
                state, again = held(state, [yes])
                last += again
            moves += last if _has_agreed(state, trade) else last + held(state, [WITHDRAW])[1]
        return over, moves

    def known(self, state: State) -> State:
        """`state`, with the cards that the open offers and answers have shown."""
        return held(state, _in_turn(self.threads))[0]


def held(state: State, moves: Iterable[Move]) -> tuple[State, list[Move]]:
    """Those of some offers and answers that the engine can hold, and the state after them."""
    made = []
    for move in moves:
        with contextlib.suppress(IllegalMove):
            state = state.after(move)
            made.append(move)
    return state, made


def _in_turn(threads: Iterable[Thread]) -> list[Move]:
    return [move for thread in threads for move in (*thread.moves(), WITHDRAW)]


def _has_agreed(state: State, trade: Move) -> bool:
    return state.holdings(trade.value or 0).offer == (trade.take, trade.give)
