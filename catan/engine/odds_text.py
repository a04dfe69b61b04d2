"""The odds of the hands, as items of a position's text. See docs/formats.md.

A world is one way in which the hands may lie. It is written as its weight and, for each seat, the
cards beyond those that the seat holds in every world: "3-W--O.1-O--W".
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import add, sub

from catan.engine.belief import Beliefs, beliefs_in
from catan.engine.position import Position
from catan.engine.state import State
from catan.engine.terms import NOTHING, Counts

Hands = tuple[Counts, ...]

RESOURCES = "LBWGO"
PATTERN = r"(?i){0}(\.{0})*".format(rf"[1-9]\d{{0,5}}(-[{RESOURCES}]{{0,95}}){{3,4}}")
_HEAVIEST = 2520  # the weight of the likeliest world: every number up to ten divides it
_LONGEST = 8000  # characters, for all the odds of a position


def format_odds(position: Position) -> tuple[str, list[str]]:
    """Those of a view, and those of each seat in a position whose hands are all known.

    A seat with too many worlds keeps the likeliest. A view must keep every hand possible, so it
    then goes without odds.
    """
    hands, nothing = tuple(own.hand for own in position.seats), [""] * len(position.seats)
    by_observer = _fitting_worlds(position) if position.beliefs else []
    if len(by_observer) != 1:
        return "", [_own_odds(odds, hands) for odds in by_observer] or nothing
    (usual,) = _fitting_worlds(replace(position, beliefs=None))
    text, plain = (_written(dict(sorted(odds.items())), hands) for odds in (*by_observer, usual))
    return text * (text != plain and len(text) <= _LONGEST), nothing


def _fitting_worlds(position: Position) -> list[dict[Hands, float]]:
    beliefs, seats = State.from_position(position).position().beliefs, len(position.seats)
    listed = beliefs.worlds() if beliefs else []
    return [{world[:seats]: weight for world, weight in odds.items()} for odds in listed]


def parse_odds(view: str, by_seat: Sequence[str], hands: Hands) -> Beliefs | None:
    """The reverse of format_odds(), for texts that match PATTERN. `hands` are the sure cards."""
    if view:
        return beliefs_in([_parsed(view, hands)])
    if not any(by_seat):
        return None
    found = []
    for text in by_seat:
        first = next(iter(_parsed(text, (NOTHING,) * len(hands)))) if text else hands
        found.append(_parsed(text, _each(sub, hands, first)) if text else {hands: 1.0})
    return beliefs_in(found)


def _own_odds(odds: Mapping[Hands, float], truth: Hands) -> str:
    """The true world comes first, since the sure cards follow from it."""
    odds = {truth: min(odds.values()), **odds}
    most = max(odds.values())
    ranked = sorted(odds, key=lambda world: (world != truth, -round(odds[world] / most, 3), world))
    while len(ranked) > 1:
        sure = tuple(tuple(map(min, *seat)) for seat in zip(*ranked, strict=True))
        text = _written({world: odds[world] for world in ranked}, sure)
        if len(text) <= _LONGEST // len(truth):
            return text
        del ranked[len(ranked) * 3 // 4 :]
    return ""


def _written(odds: Mapping[Hands, float], sure: Hands) -> str:
    most = max(odds.values())
    weights = [max(round(_HEAVIEST * weight / most), 1) for weight in odds.values()]
    unit = math.gcd(*weights)
    return ".".join(
        "-".join([str(weight // unit), *map(_letters, _each(sub, world, sure))])
        for world, weight in zip(odds, weights, strict=True)
    )


def _letters(cards: Counts) -> str:
    return "".join(letter * count for letter, count in zip(RESOURCES, cards, strict=True))


def _parsed(text: str, sure: Hands) -> dict[Hands, float]:
    odds = {}
    for world in text.upper().split("."):
        weight, *extras = world.split("-")
        if len(extras) != len(sure):
            raise ValueError(f"the position's odds must name the cards of {len(sure)} seats")
        cards = tuple(tuple(map(letters.count, RESOURCES)) for letters in extras)
        odds[_each(add, sure, cards)] = float(weight)
    return odds


def _each(operation: Callable[[int, int], int], these: Hands, those: Hands) -> Hands:
    return tuple(tuple(map(operation, a, b)) for a, b in zip(these, those, strict=True))
