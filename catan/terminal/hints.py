"""What nexus would do in the person's place, as a menu to choose from."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from rich.text import Text

from catan.agent import Thinker
from catan.analysis.records.words import event_words, move_words
from catan.analysis.review.advice import advise
from catan.analysis.review.deals import TALKING
from catan.analysis.review.trades import can_trade, suggest_offers
from catan.engine import State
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

    def give(self, state: State) -> tuple[Menu, Text]:
        """The best moves of the seat to move, and why the first is first."""
        if state.phase in TALKING:
            return self._replies(state)
        seat, names = state.to_move or 0, self._names
        self._thinker.set_position(state, seat)
        self._thinker.run(SIMULATIONS)
        report = self._thinker.report()
        offers = []
        if can_trade(state):
            offers = suggest_offers(state, seat, _OFFERS, checkpoint=self._checkpoint, names=names)
        words = hint_words(state.board, report.candidates[: _MOVES - len(offers)], names)
        for offer in offers:
            move, odds = offer.deal.offer, f"{offer.odds:.0%} to be taken"
            words[move] = f"{offer.deal.gain:+.1%} {move_words(state.board, move)} ({odds})"
        menu = numbered_menu(_QUESTION, words, words.__getitem__)
        return menu, advice_reason(state, report, names)

    def _replies(self, state: State) -> tuple[Menu, Text]:
        options = advise(state, self._checkpoint, names=self._names)
        words = {
            option.move: f"{option.win_chance:.1%} {event_words(state, option.move, self._names)}"
            for option in options
        }
        menu = numbered_menu(_QUESTION, words, words.__getitem__)
        return menu, Text.assemble(("Why 1: ", "dim"), options[0].why)
