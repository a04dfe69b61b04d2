"""What nexus would do in the person's place, as a menu to choose from."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from rich.text import Text

from catan.agent import Thinker
from catan.analysis.records.words import event_words, move_words
from catan.analysis.review.advice import advise
from catan.analysis.review.deals import TALKING
from catan.analysis.review.trades import Suggestion, can_trade, suggest_offers
from catan.engine import Kind, Move, State
from catan.terminal.advice import advice_reason, hint_words
from catan.terminal.menu import Menu, numbered_menu

SIMULATIONS = 20_000
_MOVES, _OFFERS = 5, 2
_QUESTION = "Nexus would choose, with your win chance:"


class Hints:
    def __init__(self, checkpoint: Path | None, seed: int, names: Sequence[str]) -> None:
        self._checkpoint, self._seed, self._names = checkpoint, seed, names

    @cached_property
    def _thinker(self) -> Thinker:
        return Thinker(self._checkpoint, seed=self._seed)

    def give(self, state: State, tried: Collection[Move] = ()) -> tuple[Menu, Text]:
        """The best moves, without the offers in `tried`, and why the first is first."""
        if state.phase in TALKING:
            return self._replies(state)
        seat, names = state.to_move or 0, self._names
        self._thinker.set_position(state, seat)
        self._thinker.run(SIMULATIONS)
        report = self._thinker.report()
        offers = self._offers(state, tried)
        moves = hint_words(state.board, report.candidates[: _MOVES - len(offers)], names)
        deals = {
            offer.deal.offer: f"{offer.deal.gain:+.1%} {move_words(state.board, offer.deal.offer)}"
            for offer in offers
        }
        if offers and report.candidates[0].move.kind is Kind.END_TURN:
            return _hint(deals | moves, _why(offers[0].words))
        return _hint(moves | deals, advice_reason(state, report, names))

    def _offers(self, state: State, tried: Collection[Move]) -> list[Suggestion]:
        if not can_trade(state):
            return []
        count, names = _OFFERS + len(tried), self._names
        found = suggest_offers(state, state.turn, count, checkpoint=self._checkpoint, names=names)
        return [offer for offer in found if offer.deal.offer not in tried][:_OFFERS]

    def _replies(self, state: State) -> tuple[Menu, Text]:
        options = advise(state, self._checkpoint, names=self._names)
        words = {
            option.move: f"{option.win_chance:.1%} {event_words(state, option.move, self._names)}"
            for option in options
        }
        return _hint(words, _why(options[0].why))


def _hint(words: dict[Move, str], why: Text) -> tuple[Menu, Text]:
    return numbered_menu(_QUESTION, words, words.__getitem__), why


def _why(words: str) -> Text:
    return Text.assemble(("Why 1: ", "dim"), words)
