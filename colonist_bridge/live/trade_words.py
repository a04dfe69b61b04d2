"""Offers, and the advice on them, in words."""

from collections.abc import Sequence

from catan.analysis.records.words import seat_words
from catan.engine import Kind
from catan.engine.terms import Counts, spell
from colonist_bridge.site.offers import Offer, Remark


def remark_words(remark: Remark, names: Sequence[str]) -> str:
    """As in "decline Ann's offer of 1 ore for 1 wool"."""
    move, offer = remark.move, remark.offer
    terms = f"{spell(move.give)} for {spell(move.take)}"
    if offer is None:
        return f"offer {terms}"
    theirs = f"{seat_words(offer.seat, names)}'s offer of {_terms(offer)}"
    match move.kind:
        case Kind.OFFER:
            return f"counter {theirs}: offer {terms}"
        case Kind.PLAYER_TRADE:
            return f"give {seat_words(move.value or 0, names)} {terms}"
        case Kind.WITHDRAW if offer.seat not in offer.stances:
            return f"withdraw your offer of {_terms(offer)}"
    return f"{'accept' if move.kind is Kind.ACCEPT else 'decline'} {theirs}"


def _terms(offer: Offer) -> str:
    return f"{_side(offer.give, offer.any_given)} for {_side(offer.take, offer.any_taken)}"


def _side(cards: Counts, open_cards: int) -> str:
    parts = [spell(cards)] * any(cards) + [f"{open_cards} of any kind"] * bool(open_cards)
    return ", ".join(parts) or "nothing"
