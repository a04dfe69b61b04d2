"""Advice on trades between seats: whether to take one, and what to offer to whom."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from catan.agent import CatanGame, Limit, Thinker
from catan.analysis.review.appraisal import Trade
from catan.analysis.review.market import Market, Suggestion
from catan.engine import Kind, Move, State
from catan.engine.terms import Counts, spell


@dataclass(frozen=True)
class TradeAdvice:
    """The answer to "should I take this trade?".

    Args:
        deal: The trade, with each seat's win chance before it and after it.
        accept: Whether to take it.
        counter: The trade that nexus would propose in its place, if any.
        rival: The same trade with the rival whose taking it would cost the most, if any would.
        words: The verdict and its reasons.
    """

    deal: Trade
    accept: bool
    counter: Trade | None
    rival: Trade | None
    words: str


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
    thinker = Thinker(checkpoint, seed=0, seats=state.rules.seats)
    market = Market(thinker.trading_chances, state, seat, names)
    partner = state.turn if partner is None else partner
    if give is None or take is None:
        offer = state.holdings(partner).offer
        if offer is None or partner == seat or (give, take) != (None, None):
            raise ValueError("name a partner whose offer is open, or both sides of a trade")
        take, give = offer
    trade = market.checked(partner, give, take)
    rival = market.rival_trade(trade)
    if _can_win(market.quiet, seat):
        return TradeAdvice(trade, False, None, rival, "Turn it down. You can win without it.")
    choice = reply(thinker, market.asked(trade))
    accept = choice.kind in (Kind.ACCEPT, Kind.PLAYER_TRADE)
    words = market.verdict(trade, accept)
    counter = market.trade(partner, choice.give, choice.take) if choice.kind is Kind.OFFER else None
    if counter:
        terms = f"{spell(counter.give)} for {spell(counter.take)}"
        words += f" Counter with {terms}, which gains you {counter.gain:.1%}."
    return TradeAdvice(trade, accept, counter, rival, words)


def suggest_offers(
    state: State,
    seat: int,
    count: int = 3,
    *,
    checkpoint: Path | None = None,
    names: Sequence[str] = (),
    tried: Collection[Move] = (),
) -> list[Suggestion]:
    """The offers that nexus would make, and then the best others, by their gain times the odds of
    a yes. With a certain win there are none.

    Args:
        state: The position, after the roll. Only what `seat` can see is used.
        seat: Who asks. Out of turn it can trade only with the seat on turn.
        count: The most to give. There may be none worth making.
        checkpoint: The net; by default nexus.
        names: What to call the seats.
        tried: The offers that the seat has made in this turn.
    """
    thinker = Thinker(checkpoint, seed=0, seats=state.rules.seats)
    market = Market(thinker.trading_chances, state, seat, names)
    if _can_win(market.quiet, seat):
        return []
    own = list(own_offers(thinker, market.quiet, tried)) if seat == state.turn else []
    chosen = (market.suggestion(move.give, move.take) for move in own)
    others = (each for each in market.suggestions() if each.deal.offer not in (*own, *tried))
    return [*(replace(each, is_chosen=True) for each in chosen if each), *others][:count]


def _can_win(view: State, seat: int) -> bool:
    return seat == view.turn and CatanGame(view).winning_action() is not None


def reply(thinker: Thinker, state: State) -> Move:
    """What the seat to move does about the open offer."""
    thinker.restart()
    thinker.set_position(state, state.to_move or 0)
    thinker.start(Limit())
    return thinker.best_move()


def own_offers(thinker: Thinker, state: State, tried: Iterable[Move] = ()) -> Iterator[Move]:
    """The offers of the seat on turn after those `tried`, if each is turned down."""
    thinker.restart()
    for move in tried:
        thinker.note(state, move)
    thinker.set_position(state, state.turn)
    while True:
        thinker.start(Limit(), offers=True)
        if not thinker.is_settled or (move := thinker.best_move()).kind is not Kind.OFFER:
            return
        yield move
        thinker.note(state, move)
