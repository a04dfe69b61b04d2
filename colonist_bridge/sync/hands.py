"""The hands in a snapshot, which masks all but one."""

import contextlib

from catan.engine.terms import (
    CARD_COST,
    CARDS_PER_RESOURCE,
    CITY_COST,
    NOTHING,
    ROAD_COST,
    SETTLEMENT_COST,
    Counts,
    count_up,
)
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import FIRST_RESOURCE, HIDDEN_RESOURCE, Log, Piece
from colonist_bridge.sync.table import Table

COSTS: dict[int, Counts] = {
    Piece.ROAD: ROAD_COST,
    Piece.SETTLEMENT: SETTLEMENT_COST,
    Piece.CITY: CITY_COST,
}
ONE_OF_EACH = (1, 1, 1, 1, 1)

Change = tuple[int, Counts, Counts]  # a seat, the most that it lost, and the least that it gained


def read_hands(table: Table) -> tuple[list[Counts], Counts]:
    """The cards that each seat surely holds, and the rest of all their cards together.

    Whatever is in neither the bank nor a hand that is shown is in the masked ones. If there are
    several of those, the log tells what they hold at least. The engine gives the rest its odds.
    """
    shown, bank = table.seats, table.bank
    hands = [seen.hand for seen in shown]
    masked = [seat for seat, seen in enumerate(shown) if seen.hidden_resources]
    if not masked:
        return hands, NOTHING
    if bank is None:
        raise SiteError("the bank's cards are not given, so the masked hands cannot be counted")
    if len(masked) == 1:
        hands[masked[0]] = NOTHING
        hands[masked[0]] = _rest(bank, hands)
        return hands, NOTHING
    with contextlib.suppress(SiteError):
        least = _least_by_log(table.site)
        sure = [least[seat] if seat in masked else hand for seat, hand in enumerate(hands)]
        fits = all(sum(hand) <= seen.hand_size for hand, seen in zip(sure, shown, strict=True))
        hands = sure if fits and min(_rest(bank, sure)) >= 0 else hands
    return hands, _rest(bank, hands)


def _rest(bank: Counts, hands: list[Counts]) -> Counts:
    return tuple(CARDS_PER_RESOURCE - sum(held) for held in zip(bank, *hands, strict=True))


def _least_by_log(site: SiteGame) -> list[Counts]:
    least = [NOTHING] * site.rules.seats
    for entry in site.log():
        for seat, lost, gained in _changes(site, entry):
            cards = zip(least[seat], lost, gained, strict=True)
            least[seat] = tuple(max(held - out, 0) + new for held, out, new in cards)
    return least


def _changes(site: SiteGame, entry: Fields) -> list[Change]:
    def seat(key: str = "playerColor") -> int:
        return site.seat(entry.number(key))

    def cards(key: str = "cardEnums") -> Counts:
        return entry.counts(key, FIRST_RESOURCE, HIDDEN_RESOURCE)[0]

    match entry.number("type", -1):
        case Log.RECEIVED:
            return [(seat(), NOTHING, cards("cardsToBroadcast"))]
        case Log.TOOK_PLENTY | Log.WAS_ROBBED:  # which names the thief
            return [(seat(), NOTHING, cards())]
        case Log.DISCARDED | Log.STOLE:  # which names the victim
            return [(seat(), cards() if any(cards()) else ONE_OF_EACH, NOTHING)]
        case Log.SAW_STEAL:
            return [(seat("playerColorVictim"), ONE_OF_EACH, NOTHING)]
        case Log.PAID_PIECE:
            return [(seat(), COSTS.get(entry.number("pieceEnum"), NOTHING), NOTHING)]
        case Log.BOUGHT_CARD:
            return [(seat(), CARD_COST, NOTHING)]
        case Log.TRADED_WITH_BANK:
            return [(seat(), cards("givenCardEnums"), cards("receivedCardEnums"))]
        case Log.TRADED_WITH_PLAYER:
            give, take = cards("givenCardEnums"), cards("receivedCardEnums")
            return [(seat(), give, take), (seat("acceptingPlayerColor"), take, give)]
        case Log.MONOPOLISED:
            one, haul = (
                count_up(entry.item("cardEnum", FIRST_RESOURCE)),
                entry.number("amountStolen"),
            )
            everything = tuple(CARDS_PER_RESOURCE * n for n in one)
            others = (other for other in range(site.rules.seats) if other != seat())
            gain = (seat(), NOTHING, tuple(max(haul, 0) * n for n in one))
            return [gain, *((other, everything, NOTHING) for other in others)]
    return []
