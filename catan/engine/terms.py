"""The game's vocabulary."""

from dataclasses import dataclass
from enum import IntEnum
from numbers import Integral
from typing import Any

Counts = tuple[int, ...]  # five counts, indexed by Resource or by Card
NOTHING: Counts = (0, 0, 0, 0, 0)


class Resource(IntEnum):
    """The five resources, in the order of every tuple of resource counts."""

    LUMBER = 0
    BRICK = 1
    WOOL = 2
    GRAIN = 3
    ORE = 4


class Card(IntEnum):
    """The development cards, in the order of every tuple of card counts."""

    KNIGHT = 0
    POINT = 1
    MONOPOLY = 2
    ROAD_BUILDING = 3
    YEAR_OF_PLENTY = 4


class Phase(IntEnum):
    """What the game is waiting for: a seat's decision, an outcome of chance, or nothing."""

    SETUP_SETTLEMENT = 0
    SETUP_ROAD = 1
    ROLL = 2  # roll, or play a card first
    MAIN = 3
    DISCARD = 4
    ROBBER = 5
    FREE_ROAD = 6
    DICE = 7  # chance
    DRAW = 8  # chance
    STEAL = 9  # chance
    OVER = 10
    # Only with more than two seats.
    VICTIM = 11  # choose whom to rob
    ANSWER = 12  # accept, decline or counter an offer
    PARTNER = 13  # trade with a seat that is willing, or withdraw the offer


DECK: Counts = (14, 5, 2, 2, 2)
CARDS_PER_RESOURCE = 19
MOST_SEATS = 4
MAX_SETTLEMENTS, MAX_CITIES, MAX_ROADS = 5, 4, 15
ROAD_COST: Counts = (1, 1, 0, 0, 0)
SETTLEMENT_COST: Counts = (1, 1, 1, 1, 0)
CITY_COST: Counts = (0, 0, 0, 2, 3)
CARD_COST: Counts = (0, 0, 1, 1, 1)


@dataclass(frozen=True)
class Refusal:
    """Why the rules forbid a move.

    Args:
        cause: Its words, with blanks such as {who}, {whose} and {cards} for the other fields.
        seat: The seat that it is about, if any.
        cards: The resources that are lacking, if any.
    """

    cause: str
    seat: int | None = None
    cards: Counts = NOTHING

    def words(self, who: str | None = None) -> str:
        """With `who` as the name of the seat, which may be "you"."""
        who = who or f"seat {self.seat}"
        forms = {"whose": f"{who}'s", "is": "is", "has": "has", "owes": "owes"}
        if who == "you":
            forms = {"whose": "your", "is": "are", "has": "have", "owes": "owe"}
        return self.cause.format(who=who, cards=spell(self.cards), **forms)


class IllegalMove(ValueError):
    """A move that the rules forbid. The state is left as it was.

    If a State refused it, `refusal` holds the cause as fields.
    """

    def __init__(self, message: object = "", refusal: Refusal | None = None) -> None:
        super().__init__(message)
        self.refusal = refusal


class DiceWarning(UserWarning):
    """A roll that the model of balanced dice calls impossible. The roll is accepted."""


class _BySeats:
    def __repr__(self) -> str:
        return "<by seats>"


_BY_SEATS: Any = _BySeats()
_DEFAULTS = {  # with two seats, and with more
    "points": (15, 10),
    "discard_limit": (9, 7),
    "friendly_robber": (True, False),
    "balanced_dice": (True, False),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The rules that vary from game to game. The defaults are those of colonist.io's ranked games.

    Two seats play to 15 points and discard above 9, with the friendly robber and balanced dice.
    More play to 10 points and discard above 7, with neither.

    Args:
        points: The points that win, from 3 to 22.
        discard_limit: The largest hand that is safe from a 7.
        friendly_robber: Whether the robber must spare a seat with two visible points or fewer.
        balanced_dice: Whether rolls come from colonist.io's deck of dice, and not from plain ones.
        seats: How many play: 2, 3 or 4.
    """

    points: int = _BY_SEATS
    discard_limit: int = _BY_SEATS
    friendly_robber: bool = _BY_SEATS
    balanced_dice: bool = _BY_SEATS
    seats: int = 2

    def __post_init__(self) -> None:
        seats = check_int("the number of seats", self.seats, 2, MOST_SEATS)
        object.__setattr__(self, "seats", seats)
        for name, defaults in _DEFAULTS.items():
            if getattr(self, name) is _BY_SEATS:
                object.__setattr__(self, name, defaults[seats > 2])
        object.__setattr__(self, "points", check_int("points to win", self.points, 3, 22))
        limit = check_int("the discard limit", self.discard_limit, 1, 95)
        object.__setattr__(self, "discard_limit", limit)
        for name in ("friendly_robber", "balanced_dice"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be true or false, not {getattr(self, name)!r}")

    @property
    def has_trading(self) -> bool:
        """Whether the seats make offers to each other, which takes more than two."""
        return self.seats > 2


for _name, _defaults in _DEFAULTS.items():  # Rules.points and its like read as for two seats
    setattr(Rules, _name, _defaults[0])


def rule_fields(rules: Rules) -> dict[str, Any]:
    """The rules as files store them: without the seats, which are counted beside them."""
    return {name: getattr(rules, name) for name in _DEFAULTS}


def check_int(what: str, value: object, low: int, high: int) -> int:
    """Check a whole number. One of numpy's is returned as an int, which JSON can store."""
    number = int(value) if not isinstance(value, int) and isinstance(value, Integral) else value
    if isinstance(number, bool) or not isinstance(number, int) or not low <= number <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return number


def check_counts(what: str, counts: object, high: int) -> Counts:
    if not isinstance(counts, tuple) or len(counts) != len(NOTHING):
        raise ValueError(f"{what} must be a tuple of five counts, not {counts!r}")
    return tuple(check_int(f"each count in {what}", count, 0, high) for count in counts)


def count_up(*items: int) -> Counts:
    """Counts from single resources or cards: count_up(ORE, ORE) is (0, 0, 0, 0, 2)."""
    for item in items:
        check_int("a resource or card", item, 0, 4)
    return tuple(items.count(kind) for kind in range(len(NOTHING)))


def name_of(item: Resource | Card | Phase) -> str:
    return item.name.lower().replace("_", " ")


def spell(resources: Counts) -> str:
    """Resources in words: "2 grain, 3 ore"."""
    parts = [f"{n} {name_of(kind)}" for kind, n in zip(Resource, resources, strict=True) if n]
    return ", ".join(parts) or "nothing"
