"""What nexus would do in the person's place, as a menu to choose from."""

from collections.abc import Collection, Sequence

from rich.text import Text

from catan.analysis.review.advice import SHOWN, Option
from catan.analysis.review.coach import Coach
from catan.engine import Move, State
from catan.terminal.advice import hint_words
from catan.terminal.menu import Menu, numbered_menu

_QUESTION = "Nexus would choose, with your win chance:"


def hint(
    coach: Coach, state: State, names: Sequence[str], tried: Collection[Move] = ()
) -> tuple[Menu, Text]:
    """The best moves, and why the first is first.

    An offer that nexus would make after those `tried` leads, with the win chance if it is taken.
    """
    options = coach.advise(state, names)
    if offer := next((o for o in coach.offers(state, names, tried) if o.is_chosen), None):
        move, chance = offer.deal.offer, min(options[0].win_chance + offer.deal.gain, 1.0)
        options = [Option(move, chance, (move,), (move,), offer.words), *options[: SHOWN - 1]]
    words = {option.move: hint_words(state, option, names) for option in options}
    why = Text.assemble(("Why 1: ", "dim"), options[0].why)
    return numbered_menu(_QUESTION, words, words.__getitem__), why
