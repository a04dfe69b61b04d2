"""Advice on trades between seats: whether to take one, and what to offer to whom."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from pathlib import Path

from catan.agent import CatanGame
from catan.agent.players import load_native
from catan.agent.trading import CatanTrader
from catan.analysis.records.words import listed
from catan.analysis.review.deals import TALKING, Deal, Rater, odds_of_holding, weigh, without_offer
from catan.analysis.review.reasons.hands import newly_affordable
from catan.analysis.review.reasons.lines import rival_words
from catan.engine import Kind, Move, Phase, Resource, State
from catan.engine.terms import CARDS_PER_RESOURCE, Counts, check_counts, check_int, count_up, spell
from catan.engine.validate import fault_in_terms
from search.evaluator import Evaluator

_BUNDLES = [count_up(*c) for n in (1, 2) for c in combinations_with_replacement(Resource, n)]
_LEAST_HOPE = 0.05  # the odds of a yes below which an offer is not suggested
_VISIBLE = 0.0005  # a smaller change shows as 0.0%


@dataclass(frozen=True)
class TradeAdvice:
    """The answer to "should I take this trade?".

    Args:
        deal: The trade, with each seat's win chance before it and after it.
        accept: Whether to take it.
        counter: A better trade to propose in its place, if there is one.
        rival: The same trade with the rival whose taking it would cost the most, if any would.
        words: The verdict and its reasons.
    """

    deal: Deal
    accept: bool
    counter: Deal | None
    rival: Deal | None
    words: str


@dataclass(frozen=True)
class Suggestion:
    """An offer worth making.

    Args:
        deal: The trade, with the partner for whom it is best.
        odds: That some seat with which it is a good trade has the cards and says yes.
        words: The offer and its figures.
    """

    deal: Deal
    odds: float
    words: str


@dataclass(frozen=True)
class Reply:
    """A move while an offer is open, and the win chance if the trade that it asks for is made."""

    move: Move
    win_chance: float
    why: str


def judge_trade(
    state: State,
    seat: int,
    partner: int | None = None,
    give: Counts | None = None,
    take: Counts | None = None,
    *,
    checkpoint: Path | None = None,
    names: Sequence[str] = (),
) -> TradeAdvice:
    """Whether `seat` should give `partner` the cards `give` for the cards `take`.

    Args:
        state: The position, after the roll. Only what `seat` can see is used.
        seat: Who asks. It or its partner must be on turn.
        partner: By default the seat on turn.
        give, take: Five counts by Resource. By default the terms of the partner's open offer.
        checkpoint: The net; by default nexus.
        names: What to call the seats.
    """
    market = _market(state, seat, checkpoint, names)
    partner = state.turn if partner is None else partner
    if give is None or take is None:
        offer = state.holdings(partner).offer
        if offer is None or partner == seat or (give, take) != (None, None):
            raise ValueError("name a partner whose offer is open, or both sides of a trade")
        take, give = offer
    return market.judge(partner, give, take)


def suggest_offers(
    state: State,
    seat: int,
    count: int = 3,
    *,
    checkpoint: Path | None = None,
    names: Sequence[str] = (),
) -> list[Suggestion]:
    """The best offers of up to three cards in all, by their gain times the odds of a yes.

    Args:
        state: The position, after the roll. Only what `seat` can see is used.
        seat: Who asks. Out of turn it can trade only with the seat on turn.
        count: The most to give. There may be none worth making.
        checkpoint: The net; by default nexus.
        names: What to call the seats.
    """
    return _market(state, seat, checkpoint, names).suggestions()[:count]


def can_trade(state: State) -> bool:
    """Whether seats may trade with each other now."""
    return state.rules.seats > 2 and state.phase in (Phase.MAIN, *TALKING)


def _market(state: State, seat: int, checkpoint: Path | None, names: Sequence[str]) -> "Market":
    return Market(load_native(checkpoint, state.rules.seats), state, seat, names)


class Market:
    """The trades that are open to one seat in one position. `rate` may stand in for the net."""

    def __init__(
        self,
        net: Evaluator,
        state: State,
        seat: int,
        names: Sequence[str] = (),
        rate: Rater | None = None,
    ) -> None:
        if state.rules.seats == 2:
            raise ValueError("trades between seats are judged only with three or four players")
        if not can_trade(state):
            raise ValueError("seats can trade only after the roll, once the robber is dealt with")
        self._net, self._seat, self._names, self._view = net, seat, names, state.view(seat)
        if len(self._view.hand_odds(seat)) > 1:
            raise ValueError(f"the hand of {self._name(seat)} is not known here")
        self._rate = rate or (lambda state: net.chances(CatanGame(state), seat))
        self._quiet, self._turn = without_offer(self._view), state.turn
        self._rivals = [other for other in range(state.rules.seats) if other != seat]

    def deal(self, partner: int, give: Counts, take: Counts) -> Deal | None:
        return weigh(self._rate, self._quiet, self._seat, partner, give, take)

    def judge(self, partner: int, give: Counts, take: Counts) -> TradeAdvice:
        deal = self._checked(partner, give, take)
        choice = self._bot_move(self._asked(deal))
        accept, counter = choice.kind in (Kind.ACCEPT, Kind.PLAYER_TRADE), None
        if choice.kind is Kind.OFFER:
            counter = self.deal(partner, choice.give, choice.take)
        elif not accept:
            akin = (s.deal for s in self.suggestions([partner]))
            counter = next(
                (d for d in akin if _shares(d.give, give) or _shares(d.take, take)), None
            )
        rival = self.rival_deal(deal)
        words = ["Take it." if accept else "Turn it down.", self.effect(deal)]
        if not accept and deal.gain > 0:
            leads = f"{self._name(partner)} is in the lead, and would gain more than you."
            words.append(
                _sentence(leads) if deal.feeds_leader else "The gain is too small to trust."
            )
        if rival:
            change = rival.changes[self._seat]
            words.append(f"If {self._name(rival.seat)} takes it instead, you lose {-change:.1%}.")
        if counter:
            terms = f"{spell(counter.give)} for {spell(counter.take)}"
            words.append(f"Counter with {terms}, which gains you {counter.gain:.1%}.")
        return TradeAdvice(deal, accept, counter, rival, " ".join(words))

    def rival_deal(self, deal: Deal) -> Deal | None:
        """The trade with another seat in our place: one that has said yes, or else one that may."""
        if self._seat == self._turn:
            return None
        terms = (deal.give, deal.take)
        others = {s: self._view.holdings(s) for s in self._rivals if s != self._turn}
        willing = [s for s, own in others.items() if own.offer == terms]
        silent = [s for s, own in others.items() if not (own.offer or own.declined)]
        takers = willing or [s for s in silent if odds_of_holding(self._quiet, s, deal.give) >= 0.5]
        deals = (weigh(self._rate, self._quiet, s, self._turn, *terms) for s in takers)
        costly = [d for d in deals if d and d.changes[self._seat] < -_VISIBLE]
        return min(costly, key=lambda d: d.changes[self._seat], default=None)

    def suggestions(self, partners: Sequence[int] = ()) -> list[Suggestion]:
        partners = partners or (self._rivals if self._seat == self._turn else [self._turn])
        found: list[Suggestion] = []
        for give, take in self._terms():
            deals = [d for p in partners if (d := self.deal(p, give, take)) and d.is_good]
            odds = 1 - math.prod(1 - deal.holds * deal.agrees for deal in deals)
            if odds >= _LEAST_HOPE:
                deal = max(deals, key=lambda deal: deal.gain * deal.holds * deal.agrees)
                found.append(Suggestion(deal, odds, self._proposal(deal)))
        return sorted(found, key=lambda suggestion: -suggestion.deal.gain * suggestion.odds)

    def replies(self) -> list[Reply]:
        """What the seat to move may do about the open offer. The bots' choice comes first."""
        now = self._rate(self._quiet)[self._seat]
        found = self._partners(now) if self._seat == self._turn else self._answers(now)
        choice = self._bot_move(self._view)
        return sorted(found, key=lambda reply: (reply.move != choice, -reply.win_chance))

    def effect(self, deal: Deal, subject: str = "It") -> str:
        """What a deal of this seat's does for both sides."""
        name, theirs = self._name(deal.partner), deal.changes[deal.partner]
        words = f"{subject} changes your win chance by {deal.gain:+z.1%}, "
        words += f"and {name}'s by {theirs:+z.1%}."
        if goods := newly_affordable(self._quiet, self._seat, deal.give, deal.take):
            words += f" It gives you the cards for {listed(goods).replace(' and ', ' or ')}."
        if goods := newly_affordable(self._quiet, deal.partner, deal.take, deal.give):
            words += f" It gives {name} the cards for {goods[0]}."
        return words

    def _answers(self, now: float) -> Iterator[Reply]:
        take, give = self._view.holdings(self._turn).offer or ((), ())
        decline = Move(Kind.DECLINE, seat=self._seat)
        if not odds_of_holding(self._quiet, self._seat, give):
            yield Reply(decline, now, f"You do not have {spell(give)}.")
            return
        advice = self.judge(self._turn, give, take)
        deal, rival, counter = advice.deal, advice.rival, advice.counter
        why = advice.words if advice.accept else self.effect(deal)
        yield Reply(Move(Kind.ACCEPT, seat=self._seat), now + deal.gain, why)
        taken = rival.changes[self._seat] if rival and self._view.holdings(rival.seat).offer else 0
        why = "You keep your cards, and forgo the trade." if advice.accept else advice.words
        yield Reply(decline, now + taken, why)
        if counter:
            yield Reply(counter.offer, now + counter.gain, self._proposal(counter))

    def _partners(self, now: float) -> Iterator[Reply]:
        yield Reply(Move(Kind.WITHDRAW), now, "You keep your cards, and help nobody.")
        for move in self._view.legal_moves():
            if move.value is not None and (deal := self.deal(move.value, move.give, move.take)):
                yield Reply(move, now + deal.gain, self.effect(deal))

    def _terms(self) -> Iterator[tuple[Counts, Counts]]:
        """Those that the hand pays for, and that the bank would not give as well."""
        rates = self._quiet.trade_rates(self._seat)
        for give in _BUNDLES:
            at_port = any(n == rate for n, rate in zip(give, rates, strict=True))
            if not at_port and odds_of_holding(self._quiet, self._seat, give):
                fitting = (take for take in _BUNDLES if sum(give) + sum(take) <= 3)
                yield from ((give, take) for take in fitting if not _shares(give, take))

    def _checked(self, partner: int, give: Counts, take: Counts) -> Deal:
        check_int("the partner", partner, 0, len(self._rivals))
        give, take = (check_counts("a trade", cards, CARDS_PER_RESOURCE) for cards in (give, take))
        if partner == self._seat or self._turn not in (self._seat, partner):
            raise ValueError("a trade is between the seat on turn and one other")
        if fault := fault_in_terms(give, take):
            raise ValueError(fault)
        if not odds_of_holding(self._quiet, self._seat, give):
            raise ValueError(f"you do not have {spell(give)}")
        if not (deal := self.deal(partner, give, take)):
            raise ValueError(f"{self._name(partner)} cannot have {spell(take)}")
        return deal

    def _asked(self, deal: Deal) -> State:
        """The position in which it is up to this seat to agree to `deal`."""
        on_turn = self._seat == self._turn
        offered, asked = (deal.give, deal.take) if on_turn else (deal.take, deal.give)
        state = self._quiet.after(Move(Kind.OFFER, give=offered, take=asked, seat=self._turn))
        for other in self._rivals:
            agreed = not on_turn and self._view.holdings(other).offer == (asked, offered)
            if other != self._turn:
                kind = Kind.ACCEPT if agreed or other == deal.partner else Kind.DECLINE
                state.apply(Move(kind, seat=other))
        return state

    def _bot_move(self, state: State) -> Move:
        game = CatanGame(state)
        action = CatanTrader(self._net).choose(game)
        assert action is not None  # a Trader always answers an open offer
        return game.move(action)

    def _proposal(self, deal: Deal) -> str:
        name = self._name(deal.partner)
        holds = "has the cards" if deal.holds > 0.995 else f"is {deal.holds:.0%} to have the cards"
        agrees = f"about {min(max(round(deal.agrees, 1), 0.1), 0.9):.0%} to agree"
        offer = f"Offer {name} {spell(deal.give)} for {spell(deal.take)}."
        return f"{offer} {self.effect(deal)} {_sentence(f'{name} {holds}, and is {agrees}.')}"

    def _name(self, seat: int) -> str:
        return rival_words(seat, self._names)


def _shares(cards: Counts, others: Counts) -> bool:
    return any(map(min, cards, others))


def _sentence(words: str) -> str:
    """A capital for "seat 2" and "the human". A player's name stays as it is written."""
    return words[0].upper() + words[1:] if words.startswith(("seat ", "the ")) else words
