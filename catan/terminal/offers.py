"""An offer to the other seats, typed as "w o", "2w for o" or "2 wool for 1 ore"."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.engine import Kind, Move, Resource, State
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING, Counts, name_of, spell
from catan.engine.validate import fault_in_terms
from catan.terminal.drawing import palette
from catan.terminal.drawing.standings import percent

_LETTERS = {name_of(kind)[0]: kind for kind in Resource}
_NAMES = {name_of(kind): kind for kind in Resource} | {
    "wood": Resource.LUMBER,
    "clay": Resource.BRICK,
    "sheep": Resource.WOOL,
    "wheat": Resource.GRAIN,
    "stone": Resource.ORE,
}
_EXAMPLE = 'Type "w o" or "2 wool for 1 ore".'
_LONGEST = 80


def parse_terms(text: str) -> tuple[Counts, Counts]:
    """The cards that `text` gives and takes, of which either may still be empty.

    "for" parts the two sides, or else a space if there are only two groups of cards.
    """
    text = re.sub(r",|\b(?:an?|and)\b", " ", text.lower())
    text = re.sub(r"(\d) +(?!f)", r"\1", text)
    sides = re.split(r"\bf(?:or?)?(?![a-z])", text)
    if len(sides) == 1:
        sides = text.split()
    if len(sides) > 2:
        raise ValueError('put one "for" between what you give and what you get')
    give, take, *_ = (*map(_cards, sides), NOTHING, NOTHING)
    return give, take


def terms_text(give: Counts, take: Counts) -> str:
    """The shortest text for these terms."""
    return " ".join("".join(key * n[kind] for key, kind in _LETTERS.items()) for n in (give, take))


def _cards(text: str) -> Counts:
    cards: Counter[Resource] = Counter()
    for number, word in re.findall(r"(?=\S)(\d*)([^\d ]*)", text):
        if not word:
            raise ValueError(f'"{number}" needs a resource after it')
        first, *others = _kinds(word)
        cards[first] += int(number or 1)
        cards.update(others)
    if max(cards.values(), default=0) > CARDS_PER_RESOURCE:
        raise ValueError(f"there are only {CARDS_PER_RESOURCE} cards of a resource")
    return tuple(cards[kind] for kind in Resource)


def _kinds(word: str) -> list[Resource]:
    named = [kind for name, kind in _NAMES.items() if f"{name}s".startswith(word)]
    if named and len(word) > 2:
        return named[:1]
    if set(word) <= set(_LETTERS):
        return [_LETTERS[letter] for letter in word]
    if named:
        return named[:1]
    raise ValueError(f'"{word}" is no resource: use {", ".join(_LETTERS)} or their names')


@dataclass
class OfferForm:
    """A line to type in, which shows what it would offer. `view` is all that `seat` knows."""

    question: str
    view: State
    seat: int
    typed: str = ""

    def press(self, key: str) -> Move | None:
        """The offer, once it is sent."""
        if key == "enter":
            give, take, fault = self._terms()
            return None if fault else Move(Kind.OFFER, give=give, take=take, seat=self.seat)
        if key == "backspace":
            self.typed = self.typed[:-1]
        elif key == "c-u":
            self.typed = ""
        elif key == "space" or (len(key) == 1 and key.isprintable()):
            self.typed = (self.typed + (" " if key == "space" else key))[:_LONGEST]
        return None

    def _terms(self) -> tuple[Counts, Counts, str]:
        """With why they cannot be offered, if they cannot."""
        try:
            give, take = parse_terms(self.typed)
        except ValueError as error:
            return NOTHING, NOTHING, str(error)
        if not self._odds(self.seat, give):
            return give, take, f"you do not have {spell(give)}"
        return give, take, fault_in_terms(give, take)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        give, take, fault = self._terms()
        lines = [
            Text.assemble((f"{self.question} ", "bold"), self.typed, ("_", palette.ON_CHOSEN)),
            Text.assemble(("you give ", "dim"), spell(give) if any(give) else "…"),
            Text.assemble(("you get  ", "dim"), spell(take) if any(take) else "…"),
        ]
        if not fault:
            lines.append(self._holders(take))
        elif fault == fault_in_terms(NOTHING, NOTHING):
            lines.append(Text(_EXAMPLE, "dim"))
        else:
            lines.append(Text(f"{fault[0].upper()}{fault[1:]}.", "yellow"))
        for line in lines:
            yield from palette.hanging(line, options.max_width)

    def _odds(self, seat: int, cards: Counts) -> float:
        from catan.analysis.review.appraisal import odds_of_holding  # it loads the search

        return odds_of_holding(self.view, seat, cards)

    def _holders(self, take: Counts) -> Text:
        line = Text.assemble(("held by ", "dim"))
        for seat in range(self.view.rules.seats):
            if seat != self.seat and self.view.turn in (seat, self.seat):
                odds = self._odds(seat, take)
                words = "yes" if math.isclose(odds, 1) else percent(odds) if odds else "no"
                line += Text.assemble(" ", palette.piece_text(seat), f" {words} ")
        line.rstrip()
        return line
