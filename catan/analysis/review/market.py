"""The trades that are open to one seat in one position: their figures, and those in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from catan.analysis.records.words import listed
from catan.analysis.review.appraisal import (
    OFFER_PHASES,
    Rater,
    Trade,
    odds_of_holding,
    weigh,
    without_offer,
)
from catan.analysis.review.reasons.hands import newly_affordable
from catan.analysis.review.reasons.lines import rival_words
from catan.engine import Kind, Move, Phase, Resource, State
from catan.engine.terms import CARDS_PER_RESOURCE, Counts, check_counts, check_int, count_up, spell
from catan.engine.validate import fault_in_terms
from search.results import Chances

_BUNDLES = [count_up(*c) for n in (1, 2) for c in combinations_with_replacement(Resource, n)]
_LEAST_HOPE = 0.05  # the odds of a yes below which an offer is not suggested
_VISIBLE = 0.0005  # a smaller change shows as 0.0%


@dataclass(frozen=True)
class Suggestion:
    """An offer worth making.

    Args:
        deal: The trade, with the partner who is likeliest to make it.
        odds: That some seat with which it is a good trade has the cards and says yes.
        words: The offer and its figures.
        is_chosen: Whether nexus would make it. It keeps to a few that are likely to be taken.
    """

    deal: Trade
    odds: float
    words: str
    is_chosen: bool = False


def can_trade(state: State) -> bool:
    """Whether seats may trade with each other now."""
    is_open = state.phase in (Phase.MAIN, *OFFER_PHASES) and not state.is_over
    return state.rules.has_trading and is_open


class Market:
    def __init__(self, rate: Rater, state: State, seat: int, names: Sequence[str] = ()) -> None:
        if not can_trade(state):
            raise ValueError(
                "trades between seats take three or four players, and come after the roll, once "
                "the robber is dealt with"
            )
        self._rater, self._seat, self._names, self._view = rate, seat, names, state.view(seat)
        if len(self._view.hand_odds(seat)) > 1:
            raise ValueError(f"the hand of {self._name(seat)} is not known here")
        self.quiet, self._turn = without_offer(self._view), state.turn
        self._rivals = [other for other in range(state.rules.seats) if other != seat]

    def trade(self, partner: int, give: Counts, take: Counts) -> Trade | None:
        return weigh(self._rate, self.quiet, self._seat, partner, give, take)

    def checked(self, partner: int, give: Counts, take: Counts) -> Trade:
        """As trade(), for terms that a person gave."""
        check_int("the partner", partner, 0, len(self._rivals))
        give, take = (check_counts("a trade", cards, CARDS_PER_RESOURCE) for cards in (give, take))
        if partner == self._seat or self._turn not in (self._seat, partner):
            raise ValueError("a trade is between the seat on turn and one other")
        if fault := fault_in_terms(give, take):
            raise ValueError(fault)
        if not odds_of_holding(self.quiet, self._seat, give):
            raise ValueError(f"you do not have {spell(give)}")
        if not (trade := self.trade(partner, give, take)):
            raise ValueError(f"{self._name(partner)} cannot have {spell(take)}")
        return trade

    def rival_trade(self, trade: Trade) -> Trade | None:
        """The trade with another seat in our place: one that has said yes, or else one that may."""
        if self._seat == self._turn:
            return None
        terms = (trade.give, trade.take)
        others = {s: self._view.holdings(s) for s in self._rivals if s != self._turn}
        willing = [s for s, own in others.items() if own.offer == terms]
        silent = [s for s, own in others.items() if not (own.offer or own.declined)]
        takers = willing or [s for s in silent if odds_of_holding(self.quiet, s, trade.give) >= 0.5]
        trades = (weigh(self._rate, self.quiet, s, self._turn, *terms) for s in takers)
        costly = [t for t in trades if t and t.changes[self._seat] < -_VISIBLE]
        return min(costly, key=lambda t: t.changes[self._seat], default=None)

    def suggestion(self, give: Counts, take: Counts) -> Suggestion | None:
        """None if these terms make a good trade with no seat."""
        partners = self._rivals if self._seat == self._turn else [self._turn]
        trades = [t for p in partners if (t := self.trade(p, give, take)) and t.is_good]
        if not trades:
            return None
        best = max(trades, key=lambda trade: trade.holds * trade.agrees)
        odds = 1 - math.prod(1 - trade.holds * trade.agrees for trade in trades)
        return Suggestion(best, odds, self._proposal(best))

    def suggestions(self) -> list[Suggestion]:
        """The good trades of up to three cards in all, by their gain times the odds of a yes."""
        found = (self.suggestion(give, take) for give, take in self._terms())
        hopeful = (each for each in found if each and each.odds >= _LEAST_HOPE)
        return sorted(hopeful, key=lambda each: -each.deal.gain * each.odds)

    def asked(self, trade: Trade) -> State:
        """The position in which it is up to this seat to agree to `trade`."""
        on_turn = self._seat == self._turn
        offered, asked = (trade.give, trade.take) if on_turn else (trade.take, trade.give)
        state = self.quiet.after(Move(Kind.OFFER, give=offered, take=asked, seat=self._turn))
        for other in self._rivals:
            agreed = not on_turn and self._view.holdings(other).offer == (asked, offered)
            if other != self._turn:
                kind = Kind.ACCEPT if agreed or other == trade.partner else Kind.DECLINE
                state.apply(Move(kind, seat=other))
        return state

    def why(self, reply: Move, choice: Move) -> str:
        """What speaks for or against a reply to the open offer, where nexus makes `choice`."""
        if reply.kind is Kind.WITHDRAW:
            return "You keep your cards, and help nobody."
        if reply.kind is Kind.DECLINE and choice != reply:
            return "You keep your cards, and forgo the trade."
        give, take = reply.give, reply.take
        if reply.kind in (Kind.ACCEPT, Kind.DECLINE):
            take, give = self._view.holdings(self._turn).offer or (take, give)
        if not (
            trade := self.trade(self._turn if reply.value is None else reply.value, give, take)
        ):
            return f"You do not have {spell(give)}."
        if reply.kind is Kind.OFFER:
            return self._proposal(trade)
        if reply.kind is Kind.PLAYER_TRADE and choice.kind is Kind.PLAYER_TRADE:
            return self.effect(trade)
        return self.verdict(trade, choice.kind is Kind.ACCEPT)

    def verdict(self, trade: Trade, accept: bool) -> str:
        words = ["Take it." if accept else "Turn it down.", self.effect(trade)]
        if not accept and trade.gain > 0 and not trade.is_good:
            leads = f"{self._name(trade.partner)} is in the lead, and would gain more than you."
            words += [_sentence(leads) if trade.feeds_leader else "The gain is too small to trust."]
        if rival := self.rival_trade(trade):
            change = rival.changes[self._seat]
            words.append(f"If {self._name(rival.seat)} takes it instead, you lose {-change:.1%}.")
        return " ".join(words)

    def effect(self, trade: Trade) -> str:
        """What a trade of this seat's does for both sides."""
        name, theirs = self._name(trade.partner), trade.changes[trade.partner]
        words = f"It changes your win chance by {trade.gain:+z.1%}, and {name}'s by {theirs:+z.1%}."
        return " ".join([words, *self.goods(trade)])

    def goods(self, trade: Trade) -> Iterator[str]:
        """What it lets each side buy."""
        if goods := newly_affordable(self.quiet, self._seat, trade.give, trade.take):
            yield f"It gives you the cards for {listed(goods).replace(' and ', ' or ')}."
        if goods := newly_affordable(self.quiet, trade.partner, trade.take, trade.give):
            yield f"It gives {self._name(trade.partner)} the cards for {goods[0]}."

    def _rate(self, state: State) -> Chances:
        return self._rater(state, self._seat)

    def _terms(self) -> Iterator[tuple[Counts, Counts]]:
        """Those that the hand pays for, and that the bank would not give as well."""
        rates = self.quiet.trade_rates(self._seat)
        for give in _BUNDLES:
            at_port = any(n == rate for n, rate in zip(give, rates, strict=True))
            if not at_port and odds_of_holding(self.quiet, self._seat, give):
                fitting = (take for take in _BUNDLES if sum(give) + sum(take) <= 3)
                yield from ((give, take) for take in fitting if not any(map(min, give, take)))

    def _proposal(self, trade: Trade) -> str:
        name, odds = self._name(trade.partner), trade.holds
        holds = "has the cards" if odds > 0.995 else f"is {odds:.0%} to have the cards"
        agrees = f"about {min(max(round(trade.agrees, 1), 0.1), 0.9):.0%} to agree"
        offer = f"Offer {name} {spell(trade.give)} for {spell(trade.take)}."
        return f"{offer} {self.effect(trade)} {_sentence(f'{name} {holds}, and is {agrees}.')}"

    def _name(self, seat: int) -> str:
        return rival_words(seat, self._names)


def _sentence(words: str) -> str:
    """A capital for "seat 2" and "the human". A player's name stays as it is written."""
    return words[0].upper() + words[1:] if words.startswith(("seat ", "the ")) else words
