"""Card counting: what one seat can tell of the other seats' hands."""

from collections.abc import Mapping
from dataclasses import dataclass

from catan.engine import Kind, Resource, State
from catan.engine.geometry import CORNER_EDGES, CORNER_NEIGHBOURS
from catan.engine.moves import COSTS
from catan.engine.terms import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, Counts


@dataclass(frozen=True)
class Purchase:
    """Whether a seat could buy one thing, if it were its turn now.

    Args:
        name: "road", "settlement", "city" or "card".
        odds: The odds that it could, with trades at the bank and its ports.
        outright: The odds that it could without any trade.
        roads: The roads that it must lay first to reach a site. The odds include their cost.
        lacks: "place" or "piece" if it has none, or "deck" if that is empty. The odds are then 0.
    """

    name: str
    odds: float = 0.0
    outright: float = 0.0
    roads: int = 0
    lacks: str | None = None


@dataclass(frozen=True)
class Count:
    """What is known of one seat's hand. dataclasses.asdict() makes it ready for JSON.

    Args:
        seat: Whose hand it is.
        size: How many resource cards it holds.
        sure: Those that it surely has, by Resource.
        unknown: How many more it holds.
        more: By Resource, the odds that it has at least one more than is sure.
        expected: By Resource, how many it holds on average, the sure ones included.
        odds: By Resource, the odds that it holds exactly none, one, two and so on.
        purchases: A road, a settlement, a city and a development card, in that order.
    """

    seat: int
    size: int
    sure: Counts
    unknown: int
    more: tuple[float, ...]
    expected: tuple[float, ...]
    odds: tuple[tuple[float, ...], ...]
    purchases: tuple[Purchase, ...]


def count_cards(state: State, viewer: int | None) -> list[Count]:
    """The count of each other seat, in the order of seats, from only what `viewer` knows.

    With None for the viewer, every seat is counted from all that `state` knows.
    """
    view = state if viewer is None else state.view(viewer)
    return [_count(view, seat) for seat in range(view.rules.seats) if seat != viewer]


def _count(view: State, seat: int) -> Count:
    hands, sure = view.hand_odds(seat), view.hand(seat)
    size = sum(next(iter(hands)))
    odds = tuple(
        tuple(
            _share(hands, [hand for hand in hands if hand[kind] == held])
            for held in range(1 + max(hand[kind] for hand in hands))
        )
        for kind in Resource
    )
    return Count(
        seat=seat,
        size=size,
        sure=sure,
        unknown=size - sum(sure),
        more=tuple(1 - odds[kind][sure[kind]] for kind in Resource),
        expected=tuple(sum(held * p for held, p in enumerate(row)) for row in odds),
        odds=odds,
        purchases=_purchases(view, seat, hands),
    )


def _share(hands: Mapping[Counts, float], chosen: list[Counts]) -> float:
    """Exactly 1 for a certainty, which a sum of odds may miss."""
    return 1.0 if len(chosen) == len(hands) else sum((hands[hand] for hand in chosen), 0.0)


def _purchases(view: State, seat: int, hands: Mapping[Counts, float]) -> tuple[Purchase, ...]:
    own, rates, bank = view.holdings(seat), view.trade_rates(seat), view.bank

    def purchase(name: str, cost: Counts, piece: bool, place: bool, roads: int = 0) -> Purchase:
        if not (piece and place):
            return Purchase(name, lacks="deck" if name == "card" else "place" if piece else "piece")
        cost = tuple(n + roads * each for n, each in zip(cost, COSTS[Kind.ROAD], strict=True))
        traded = [hand for hand in hands if _can_pay(hand, cost, rates, bank)]
        outright = [hand for hand in traded if all(hand[kind] >= cost[kind] for kind in Resource)]
        return Purchase(name, _share(hands, traded), _share(hands, outright), roads)

    has_edge, to_site = _room(view, seat)
    return (
        purchase("road", COSTS[Kind.ROAD], len(own.roads) < MAX_ROADS, has_edge),
        purchase(
            "settlement",
            COSTS[Kind.SETTLEMENT],
            len(own.settlements) < MAX_SETTLEMENTS,
            to_site is not None and to_site <= MAX_ROADS - len(own.roads),
            to_site or 0,
        ),
        purchase("city", COSTS[Kind.CITY], len(own.cities) < MAX_CITIES, bool(own.settlements)),
        purchase("card", COSTS[Kind.BUY_CARD], view.deck_size > 0, True),
    )


def _can_pay(hand: Counts, cost: Counts, rates: Counts, bank: Counts) -> bool:
    missing = [max(cost[kind] - hand[kind], 0) for kind in Resource]
    lots = sum(max(hand[kind] - cost[kind], 0) // rates[kind] for kind in Resource)
    return sum(missing) <= lots and all(missing[kind] <= bank[kind] for kind in Resource)


def _room(view: State, seat: int) -> tuple[bool, int | None]:
    """Whether `seat` has an edge for a road, and how many roads away its nearest open site is."""
    everyone = [view.holdings(other) for other in range(view.rules.seats)]
    own = everyone[seat]
    paved = {edge for holdings in everyone for edge in holdings.roads}
    built = {corner for h in everyone for corner in (*h.settlements, *h.cities)}
    homes = {*own.settlements, *own.cities}

    def onward(corners: set[int]) -> set[int]:
        return {
            neighbour
            for corner in corners - (built - homes)
            for edge, neighbour in zip(CORNER_EDGES[corner], CORNER_NEIGHBOURS[corner], strict=True)
            if edge not in paved
        }

    roads = set(own.roads)
    front = homes | {corner for corner, edges in enumerate(CORNER_EDGES) if roads & {*edges}}
    has_edge, seen, distance = bool(onward(front)), set(front), 0
    while front:
        if any(built.isdisjoint((corner, *CORNER_NEIGHBOURS[corner])) for corner in front):
            return has_edge, distance
        front = onward(front) - seen
        seen |= front
        distance += 1
    return has_edge, None
