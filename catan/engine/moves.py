"""Everything that can happen in a game, as values: decisions and chance outcomes alike."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from catan.engine.geometry import NUM_CORNERS, NUM_EDGES, NUM_HEXES
from catan.engine.terms import (
    CARD_COST,
    CARDS_PER_RESOURCE,
    CITY_COST,
    MOST_SEATS,
    NOTHING,
    ROAD_COST,
    SETTLEMENT_COST,
    Card,
    Counts,
    Resource,
    check_counts,
    check_int,
    count_up,
    name_of,
    spell,
)


class Kind(StrEnum):
    """The kinds of Move. The comment beside each names the fields that it uses."""

    ROLL = "roll"
    END_TURN = "end_turn"
    BUY_CARD = "buy_card"
    KNIGHT = "knight"
    ROAD_BUILDING = "road_building"
    MONOPOLY = "monopoly"  # value: the resource; take, if need be: how many each seat held, by seat
    YEAR_OF_PLENTY = "year_of_plenty"  # take
    DISCARD = "discard"  # seat, give: any part of what it owes; value: how many more went unseen
    TRADE = "trade"  # give, take: with the bank, one lot or several
    ROBBER = "robber"  # value: the hex
    SETTLEMENT = "settlement"  # value: the corner
    CITY = "city"  # value: the corner
    ROAD = "road"  # value: the edge
    DICE = "dice"  # chance; value: the total
    DRAW = "draw"  # chance; value: the card, or None if it was not seen
    STEAL = "steal"  # chance; value: the resource, or None if it was not seen
    PLAYER_TRADE = "player_trade"  # give, take: as the seat on turn sees it; value: the partner
    REVEAL = "reveal"  # seat, take: counts by Card of some of that seat's unknown cards
    # Only with more than two seats.
    VICTIM = "victim"  # value: the seat to rob
    OFFER = "offer"  # seat, give, take: as that seat sees it; out of turn it is a counter-offer
    ACCEPT = "accept"  # seat
    DECLINE = "decline"  # seat
    WITHDRAW = "withdraw"  # the seat on turn closes its offer without a trade


COSTS: dict[Kind, Counts] = {
    Kind.ROAD: ROAD_COST,
    Kind.SETTLEMENT: SETTLEMENT_COST,
    Kind.CITY: CITY_COST,
    Kind.BUY_CARD: CARD_COST,
}
CARD_PLAYS = {
    Kind.KNIGHT: Card.KNIGHT,
    Kind.MONOPOLY: Card.MONOPOLY,
    Kind.ROAD_BUILDING: Card.ROAD_BUILDING,
    Kind.YEAR_OF_PLENTY: Card.YEAR_OF_PLENTY,
}
TALK = frozenset({Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW})  # these move no card
TRADING = TALK | {Kind.PLAYER_TRADE}  # all that belongs to a trade between seats

_VALUES = {
    Kind.MONOPOLY: ("the resource", 0, 4),
    Kind.ROBBER: ("the hex", 0, NUM_HEXES - 1),
    Kind.SETTLEMENT: ("the corner", 0, NUM_CORNERS - 1),
    Kind.CITY: ("the corner", 0, NUM_CORNERS - 1),
    Kind.ROAD: ("the edge", 0, NUM_EDGES - 1),
    Kind.DICE: ("the total of the dice", 2, 12),
    Kind.DRAW: ("the card", 0, 4),
    Kind.STEAL: ("the resource", 0, 4),
    Kind.DISCARD: ("the number of unseen cards", 1, 5 * CARDS_PER_RESOURCE),
    Kind.VICTIM: ("the victim", 0, MOST_SEATS - 1),
    Kind.PLAYER_TRADE: ("the partner", 0, MOST_SEATS - 1),
}
_MAY_LACK_VALUE = (Kind.DRAW, Kind.STEAL, Kind.PLAYER_TRADE, Kind.DISCARD)
_OTHER_FIELDS = {
    Kind.YEAR_OF_PLENTY: ("take",),
    Kind.DISCARD: ("seat", "give"),
    Kind.TRADE: ("give", "take"),
    Kind.PLAYER_TRADE: ("give", "take"),
    Kind.REVEAL: ("seat", "take"),
    Kind.MONOPOLY: ("take",),
    Kind.OFFER: ("seat", "give", "take"),
    Kind.ACCEPT: ("seat",),
    Kind.DECLINE: ("seat",),
}


@dataclass(frozen=True, slots=True)
class Move:
    """A decision or an outcome of chance, such as Move(Kind.ROAD, 30) or Move(Kind.DICE, 8).

    Args:
        kind: What happens. It decides which of the other fields are used.
        value: The corner, edge, hex, resource, card, seat or total of the dice. For a discard, it
            is how many cards went face down.
        give: The cards that a trade or discard gives up, as five counts by Resource.
        take: The cards that a trade or Year of Plenty takes, or by Card those that are revealed.
        seat: Whose discard, offer or answer it is, or whose cards are revealed.
    """

    kind: Kind
    value: int | None = None
    give: Counts = NOTHING
    take: Counts = NOTHING
    seat: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", Kind(self.kind))
        used = ("value",) * (self.kind in _VALUES) + _OTHER_FIELDS.get(self.kind, ())
        for name, blank in (("value", None), ("give", NOTHING), ("take", NOTHING), ("seat", None)):
            if name not in used and getattr(self, name) != blank:
                raise ValueError(f"a move of kind {self.kind} has no {name}")
        if "value" in used and not (self.kind in _MAY_LACK_VALUE and self.value is None):
            what, low, high = _VALUES[self.kind]
            object.__setattr__(self, "value", check_int(what, self.value, low, high))
        if "seat" in used:
            object.__setattr__(self, "seat", check_int("the seat", self.seat, 0, MOST_SEATS - 1))
        for name in ("give", "take"):
            if name in used:
                counts = check_counts(name, getattr(self, name), CARDS_PER_RESOURCE)
                object.__setattr__(self, name, counts)

    @classmethod
    def trade(cls, give: Resource, rate: int, take: Resource) -> Self:
        """Trade `rate` cards of the resource `give` with the bank for one of `take`."""
        return cls(Kind.TRADE, give=tuple(rate * n for n in count_up(give)), take=count_up(take))

    @classmethod
    def discard(cls, seat: int, *resources: Resource) -> Self:
        """`seat` discards one card for each of `resources`."""
        return cls(Kind.DISCARD, give=count_up(*resources), seat=seat)

    @classmethod
    def year_of_plenty(cls, first: Resource, second: Resource) -> Self:
        """Play Year of Plenty, and take `first` and `second` from the bank."""
        return cls(Kind.YEAR_OF_PLENTY, take=count_up(first, second))

    @property
    def is_chance(self) -> bool:
        """Whether this is a roll, a draw or a steal, which nobody chooses."""
        return self.kind in (Kind.DICE, Kind.DRAW, Kind.STEAL)

    @property
    def hides_resources(self) -> bool:
        """Whether this is a steal or a discard of cards that were not seen."""
        return self.kind is (Kind.STEAL if self.value is None else Kind.DISCARD)

    def __str__(self) -> str:
        words = [self.kind.replace("_", " ")]
        if self.kind is Kind.DISCARD:
            words.append(spell_discard(self.give, self.value or 0))
        elif self.value is not None and self.kind is not Kind.PLAYER_TRADE:
            if self.kind is Kind.DRAW:
                words.append(name_of(Card(self.value)))
            elif self.kind in (Kind.MONOPOLY, Kind.STEAL):
                words.append(name_of(Resource(self.value)))
            else:
                words.append(str(self.value))
        elif self.kind is Kind.REVEAL:
            words.append(", ".join(f"{self.take[c]} {name_of(c)}" for c in Card if self.take[c]))
        elif "give" in (used := _OTHER_FIELDS.get(self.kind, ())) or "take" in used:
            words.append(" for ".join(spell(c) for c in (self.give, self.take) if any(c)))
            words += [] if self.value is None else [f"with seat {self.value}"]
        return " ".join(words)


def spell_discard(seen: Counts, face_down: int) -> str:
    hidden = f"{face_down} card{'s' * (face_down > 1)} face down"
    return spell(seen) if not face_down else f"{spell(seen)} and {hidden}" if any(seen) else hidden
