"""What our seat should say about trades: its answers, its offers, and whom to trade with."""

from collections.abc import Iterator, Sequence
from itertools import islice

from catan.agent import Thinker
from catan.analysis.review.appraisal import Trade
from catan.analysis.review.market import Market, can_trade
from catan.analysis.review.trades import own_offers, reply
from catan.engine import Kind, Move, Phase, State
from colonist_bridge.site.offers import Offer, Remark, open_offers, page_allows, times_proposed
from colonist_bridge.site.protocol import ActionState, Stance
from colonist_bridge.sync.mirror import Mirror
from colonist_bridge.sync.trading import WITHDRAW, held


class TradeAdvisor:
    """Trades as nexus does, with a `thinker` of its own. With two seats it declines every offer.

    It remembers nothing that the site does not show, so a person may follow its advice or not.
    """

    def __init__(self, thinker: Thinker, mirror: Mirror, seat: int) -> None:
        self._thinker, self._mirror, self._seat = thinker, mirror, seat
        self._question: object = None
        self._may_offer = True
        self._remarks: list[Remark] = []

    def remarks(self, may_offer: bool = True) -> list[Remark]:
        """What to say now, the most pressing first."""
        mirror, offers = self._mirror, open_offers(self._mirror.site)
        question = (len(mirror.events), mirror.site.action_state, offers, may_offer)
        if question != self._question:
            self._question, self._may_offer = question, may_offer
            self._remarks = list(self._find(list(offers.values())))
        return self._remarks

    def reason(self, remark: Remark, names: Sequence[str]) -> str:
        """What the trade that a remark is about would do."""
        move, offer, turn = remark.move, remark.offer, self._mirror.state.turn
        if not self._may_trade or move.kind is Kind.WITHDRAW:
            return ""
        if offer and move.kind in (Kind.ACCEPT, Kind.DECLINE):
            return self._reason_for_answer(offer, names)
        market = self._market(self._view(), names)
        partners = [turn if move.value is None else move.value] if offer else range(len(names))
        trades = [
            d for p in partners if p != self._seat and (d := market.trade(p, move.give, move.take))
        ]
        return market.effect(max(trades, key=lambda d: d.holds * d.agrees)) if trades else ""

    def _reason_for_answer(self, offer: Offer, names: Sequence[str]) -> str:
        if offer.is_open_ended:
            return "No counter-offer is worth making."
        turn = self._mirror.state.turn
        market = self._market(self._asked(offer), names)
        if (trade := market.trade(turn, *offer.for_partner(turn))) is None:
            return "The cards for it are not there."
        if (rival := market.rival_trade(trade)) is None:
            return market.effect(trade)
        loss = -rival.changes[self._seat]
        return (
            f"{market.effect(trade)} If {names[rival.seat]} gets it instead, you lose {loss:.1%}."
        )

    @property
    def _may_trade(self) -> bool:
        state = self._mirror.state
        return can_trade(state) and state.phase is Phase.MAIN and not self._mirror.is_over

    def _view(self) -> State:
        return self._mirror.trading.known(self._mirror.state).view(self._seat)

    def _market(self, view: State, names: Sequence[str] = ()) -> Market:
        return Market(self._thinker.trading_chances, view, self._seat, names)

    def _find(self, offers: list[Offer]) -> Iterator[Remark]:
        mirror, seat = self._mirror, self._seat
        if mirror.state.turn != seat:
            answers = (Remark(self._answer(offer), offer) for offer in offers if offer.awaits(seat))
            yield from sorted(answers, key=lambda remark: remark.move.kind is Kind.DECLINE)
        elif not self._may_trade:
            yield from (Remark(WITHDRAW, offer) for offer in offers if offer.seat != seat)
        elif offers:
            yield from self._best_trade(offers)
            yield from (Remark(WITHDRAW, offer) for offer in offers)
        elif self._may_offer and mirror.site.action_state == ActionState.IDLE:
            yield from self._proposal()

    def _proposal(self) -> Iterator[Remark]:
        fresh = filter(self._is_fresh, own_offers(self._thinker, self._view()))
        yield from map(Remark, islice(fresh, 1))

    def _best_trade(self, offers: list[Offer]) -> Iterator[Remark]:
        market, good = self._market(self._view()), list[tuple[Trade, Offer]]()
        for offer in (offer for offer in offers if not offer.is_open_ended):
            take, give = offer.for_partner(self._seat)
            willing = (seat for seat, stance in offer.stances.items() if stance == Stance.YES)
            trades = (market.trade(partner, give, take) for partner in willing)
            good += [(trade, offer) for trade in trades if trade and trade.is_good]
        if good:
            trade, offer = max(good, key=lambda pair: pair[0].gain)
            yield Remark(Move(Kind.PLAYER_TRADE, trade.partner, trade.give, trade.take), offer)

    def _answer(self, offer: Offer) -> Move:
        decline, turn = Move(Kind.DECLINE, seat=self._seat), self._mirror.state.turn
        if not self._may_trade:
            return decline
        move = self._fill_in(offer) if offer.is_open_ended else self._ask_trader(offer)
        if move and move.kind is Kind.OFFER:
            ours = (o for o in open_offers(self._mirror.site).values() if o.seat == self._seat)
            is_first = all(o.answers_to != offer.id for o in ours)
            return move if offer.seat == turn and is_first and self._is_fresh(move) else decline
        return move or decline

    def _asked(self, offer: Offer) -> State:
        """The view in which only our answer is lacking.

        A third seat's counter-offer is judged as if the seat on turn had made it.
        """
        view = self._view()
        take, give = offer.for_partner(view.turn)
        others = [seat for seat in range(view.rules.seats) if seat not in (view.turn, self._seat)]
        willing = {seat for seat in others if offer.stances.get(seat) == Stance.YES}
        said = (
            Move(Kind.ACCEPT if seat in willing else Kind.DECLINE, seat=seat) for seat in others
        )
        return held(view, [Move(Kind.OFFER, None, give, take, view.turn), *said])[0]

    def _ask_trader(self, offer: Offer) -> Move | None:
        asked = self._asked(offer)
        return reply(self._thinker, asked) if asked.to_move == self._seat else None

    def _fill_in(self, offer: Offer) -> Move | None:
        """The best counter-offer that keeps the cards that an open-ended offer does name."""
        if offer.seat != self._mirror.state.turn:
            return None
        for suggestion in self._market(self._view()).suggestions():
            trade = suggestion.deal
            if all(map(int.__ge__, trade.take + trade.give, offer.give + offer.take)):
                return trade.offer
        return None

    def _is_fresh(self, offer: Move) -> bool:
        site = self._mirror.site
        return self._may_offer and not times_proposed(site, offer) and page_allows(site, offer)
