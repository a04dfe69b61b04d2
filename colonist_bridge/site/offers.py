"""The trade offers that are open on the site, and those that its page would refuse to send."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from catan.engine import Kind, Move
from catan.engine.terms import Counts
from colonist_bridge.site.fields import Fields
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import ANY_RESOURCE, FIRST_RESOURCE, Stance

MOST_WANTED = 5  # cards
MOST_OPEN = {True: 5, False: 3}  # offers of one seat, by whether it is on turn
MOST_REPEATS = {True: 3, False: 2}  # of the same terms in a turn


@dataclass(frozen=True)
class Offer:
    """An offer or a counter-offer, as the `seat` that made it sees it."""

    id: str
    seat: int
    give: Counts
    take: Counts
    any_given: int  # cards of any kind, beside those
    any_taken: int
    stances: Mapping[int, int]  # of each seat that is not on turn
    drafting: frozenset[int]  # the seats that are writing a counter-offer to it
    answers_to: str  # the id of the offer that it counters, or ""

    @property
    def is_open_ended(self) -> bool:
        """Then it can only be countered."""
        return bool(self.any_given or self.any_taken)

    @property
    def is_answered(self) -> bool:
        return not self.drafting and not any(map(self.awaits, self.stances))

    def for_partner(self, turn: int) -> tuple[Counts, Counts]:
        """What a partner of the seat on `turn` would give, and what it would take."""
        return (self.take, self.give) if self.seat == turn else (self.give, self.take)

    def by(self, seat: int) -> Move:
        """Its terms, offered by `seat`."""
        return _offered(self.give, self.take, seat)

    def awaits(self, seat: int) -> bool:
        return seat != self.seat and self.stances.get(seat) == Stance.UNDECIDED


@dataclass(frozen=True)
class Remark:
    """A move of trading, and the `offer` that it answers, withdraws or makes a deal of."""

    move: Move
    offer: Offer | None = None

    def is_settled(self, site: SiteGame) -> bool:
        """Whether the site shows that it was heard, or that it has no point any more."""
        move, offers = self.move, open_offers(site)
        if move.kind is Kind.OFFER:
            stands = any(offer.by(offer.seat) == move for offer in offers.values())
            if stands or times_proposed(site, move):
                return True
        if self.offer is None:
            return site.turn != move.seat
        if (offer := offers.get(self.offer.id)) is None:
            return True
        if move.kind is Kind.PLAYER_TRADE:
            return offer.stances.get(move.value or 0) != Stance.YES
        return move.seat is not None and not offer.awaits(move.seat)


def open_offers(site: SiteGame) -> dict[str, Offer]:
    """By id, oldest first. An offer moves no card, so a malformed one is passed over."""
    offers = {}
    for key, fields in _listed(site, "activeOffers").items():
        with contextlib.suppress(ValueError):
            offers[key] = _offer(site, key, fields)
    return offers


def times_proposed(site: SiteGame, move: Move) -> int:
    """How often the terms of an offer have been proposed in this turn."""
    terms = (move.give, move.take) if move.seat == site.turn else (move.take, move.give)
    times = 0
    for fields in _listed(site, "closedOffers").values():  # as the seat on turn sees them
        with contextlib.suppress(ValueError):
            times += _terms(fields) == (*terms, 0, 0)
    return times


def page_allows(site: SiteGame, move: Move) -> bool:
    """Whether the page would send an offer that the rules allow."""
    seat, offers = site.turn if move.seat is None else move.seat, open_offers(site).values()
    on_turn = seat == site.turn
    partners = set(range(site.rules.seats)) - {seat} if on_turn else {site.turn}
    terms = (move.take, move.give) if on_turn else (move.give, move.take)
    return (
        sum(move.take) <= MOST_WANTED
        and sum(offer.seat == seat for offer in offers) < MOST_OPEN[on_turn]
        and times_proposed(site, move) < MOST_REPEATS[on_turn]
        and all(o.is_open_ended or o.for_partner(site.turn) != terms for o in offers)
        and not all(_has_embargo(site, seat, other) for other in partners)
    )


def _has_embargo(site: SiteGame, first: int, second: int) -> bool:
    """Whether either of two seats refuses to deal with the other."""
    one, other = site.colours[first], site.colours[second]
    embargoes = _listed(site, "embargoState")
    with contextlib.suppress(ValueError):
        return any(
            target in embargoes[str(colour)].numbers("activeEmbargosAgainst")
            for colour, target in ((one, other), (other, one))
            if str(colour) in embargoes
        )
    return False


def _listed(site: SiteGame, section: str) -> dict[str, Fields]:
    with contextlib.suppress(ValueError):
        listed = site.state.optional("tradeState").optional(section)
        return {key: listed[key] for key, value in listed.raw.items() if type(value) is dict}
    return {}


@lru_cache(maxsize=256)  # an open offer is read again with each answer to it
def _offered(give: Counts, take: Counts, seat: int) -> Move:
    return Move(Kind.OFFER, None, give, take, seat)


def _terms(offer: Fields) -> tuple[Counts, Counts, int, int]:
    give, any_given = offer.counts("offeredResources", FIRST_RESOURCE, ANY_RESOURCE)
    take, any_taken = offer.counts("wantedResources", FIRST_RESOURCE, ANY_RESOURCE)
    _offered(give, take, 0)  # which refuses more cards than there are
    return give, take, any_given, any_taken


def _offer(site: SiteGame, key: str, offer: Fields) -> Offer:
    stances, editors = map(offer.optional, ("playerResponses", "playersCreatingCounterOffer"))
    seats = list(enumerate(site.colours))
    return Offer(
        key,
        site.seat(offer.number("creator")),
        *_terms(offer),
        {seat: stances.number(colour) for seat, colour in seats if colour in stances},
        frozenset(seat for seat, colour in seats if editors.flag(str(colour))),
        offer.read("counterOfferInResponseToTradeId", str, ""),
    )
