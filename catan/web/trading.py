"""Trades between seats on the board: advice on them, and the offers that need no answer."""

from collections.abc import Sequence
from pathlib import Path

from catan.analysis.review.market import can_trade
from catan.analysis.review.trades import judge_trade, suggest_offers
from catan.engine import Kind, Move, Phase, State
from catan.web.coaching import Asked, details_of
from catan.web.protocol import Suggestion, TradeAdvice
from search.web.view import Progress


def reflex(state: State, muted: bool) -> Move | None:
    """An offer is declined unasked if offers are muted, or if it asks for cards that one lacks."""
    if state.phase is not Phase.ANSWER:
        return None
    can_pay = any(move.kind is Kind.ACCEPT for move in state.legal_moves())
    return None if can_pay and not muted else Move(Kind.DECLINE, seat=state.to_move)


class TradeDesk:
    """Each answer is for the seat through whose eyes the board is seen."""

    def __init__(self, checkpoint: Path | None) -> None:
        self._checkpoint = checkpoint
        self.services = {"offers": self._offers, "judge_trade": self._judge}

    def _offers(self, question: Asked, _: Progress) -> Sequence[Suggestion]:
        state, seat = question.state, question.seat
        if not can_trade(state) or len(state.hand_odds(seat)) > 1:
            return []
        found = suggest_offers(state, seat, checkpoint=self._checkpoint, names=question.names)
        return [
            {
                "partner": each.deal.partner,
                "give": each.deal.give,
                "take": each.deal.take,
                "gain": each.deal.gain,
                "odds": each.odds,
                "words": each.words,
            }
            for each in found
        ]

    def _judge(self, question: Asked, _: Progress) -> TradeAdvice:
        """The details name the `partner`, and the cards to `give` and to `take`."""
        details = details_of(question)
        give, take = details.get("give"), details.get("take")
        if not (isinstance(give, list) and isinstance(take, list)):
            raise ValueError("a trade is the cards to give and the cards to take")
        advice = judge_trade(
            question.state,
            question.seat,
            details.get("partner"),
            tuple(give),
            tuple(take),
            checkpoint=self._checkpoint,
            names=question.names,
        )
        return {"accept": advice.accept, "words": advice.words}
