"""From the engine's moves to the actions that the site's own client sends for them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from catan.engine import Card, Kind, Move, Phase
from catan.engine.terms import Counts
from colonist_bridge.site.offers import Remark
from colonist_bridge.site.protocol import FIRST_CARD, FIRST_RESOURCE, Action, ActionState, Answer


class Request(NamedTuple):
    action: Action
    payload: Any = True


Step = tuple[Request, ...]  # sent together; one diff confirms them

PLAIN = {Kind.ROLL: Action.ROLL, Kind.END_TURN: Action.END_TURN, Kind.BUY_CARD: Action.BUY_CARD}
CARDS = {Kind.KNIGHT: Card.KNIGHT, Kind.ROAD_BUILDING: Card.ROAD_BUILDING}
PLACING = {
    Kind.ROAD: Action.PLACE_ROAD,
    Kind.SETTLEMENT: Action.PLACE_SETTLEMENT,
    Kind.CITY: Action.PLACE_CITY,
    Kind.ROBBER: Action.MOVE_ROBBER,
}
# The moves of two steps: how each is opened, and the state in which the site awaits the second.
OPENINGS = {
    Kind.ROAD: (Request(Action.OPEN_ROAD), ActionState.PLACING_ROAD),
    Kind.SETTLEMENT: (Request(Action.OPEN_SETTLEMENT), ActionState.PLACING_SETTLEMENT),
    Kind.CITY: (Request(Action.OPEN_CITY), ActionState.PLACING_CITY),
    Kind.MONOPOLY: (
        Request(Action.PLAY_CARD, FIRST_CARD + Card.MONOPOLY),
        ActionState.CHOOSING_MONOPOLY,
    ),
    Kind.YEAR_OF_PLENTY: (
        Request(Action.PLAY_CARD, FIRST_CARD + Card.YEAR_OF_PLENTY),
        ActionState.CHOOSING_PLENTY,
    ),
}
OPENED: dict[int, Kind] = {state: kind for kind, (_, state) in OPENINGS.items()}
FREE_ROADS = (ActionState.FIRST_FREE_ROAD, ActionState.SECOND_FREE_ROAD)


def next_step(
    move: Move, phase: Phase, action_state: int, colours: Sequence[int], seat: int
) -> Step:
    """What to send now for `move`, given how far the site has got with it."""
    if phase in (Phase.ROLL, Phase.MAIN):
        opened = OPENED.get(action_state)
        if opened not in (None, move.kind):
            return (Request(Action.CANCEL),)
        if opened is None and move.kind in OPENINGS:
            return (OPENINGS[move.kind][0],)
    if phase is Phase.FREE_ROAD:  # the client asks for a road and a ship, and gets whichever fits
        return Request(Action.PLACE_ROAD, move.value), Request(Action.PLACE_SHIP, move.value)
    if move.kind is Kind.VICTIM:
        return (Request(Action.CHOOSE_VICTIM, colours[move.value or 0]),)
    request = _final_request(move, colours[seat])
    if request.action is Action.SELECT_CARDS:  # the client reports each card as it is picked
        cards = request.payload
        picks = (Request(Action.SELECTION_SO_FAR, cards[: n + 1]) for n in range(len(cards)))
        return (*picks, request)
    if request.action is Action.TRADE:  # and sends this as its window for trades opens
        return Request(Action.CANCEL), request
    return (request,)


def remark_step(remark: Remark, colours: Sequence[int], seat: int) -> Step:
    """What to send for an offer, an answer or a deal."""
    move = remark.move
    if remark.offer is None:
        return Request(Action.CANCEL), _trade(move, colours[seat])
    offer = remark.offer.id
    if move.kind is Kind.OFFER:
        counter = _trade(move, colours[seat], offer)
        return _answer(offer, Answer.OPEN_EDITOR), counter, _answer(offer, Answer.CLOSE_EDITOR)
    if move.kind is Kind.PLAYER_TRADE:
        deal = {"tradeId": offer, "playerToExecuteTradeWith": colours[move.value or 0]}
        return (Request(Action.CLOSE_DEAL, deal),)
    return (_answer(offer, Answer.ACCEPT if move.kind is Kind.ACCEPT else Answer.DECLINE),)


def _answer(offer: str, answer: Answer) -> Request:
    return Request(Action.ANSWER_OFFER, {"id": offer, "response": answer})


def _trade(move: Move, colour: int, answers_to: str | None = None) -> Request:
    trade = {
        "creator": colour,
        "isBankTrade": move.kind is Kind.TRADE,
        "counterOfferInResponseToTradeId": answers_to,
        "offeredResources": _ids(move.give),
        "wantedResources": _ids(move.take),
    }
    return Request(Action.TRADE, trade)


def _final_request(move: Move, colour: int) -> Request:
    if move.kind in PLAIN:
        return Request(PLAIN[move.kind])
    if move.kind in CARDS:
        return Request(Action.PLAY_CARD, FIRST_CARD + CARDS[move.kind])
    if move.kind in PLACING:
        return Request(PLACING[move.kind], move.value)
    match move.kind:
        case Kind.MONOPOLY:
            return Request(Action.SELECT_CARDS, [FIRST_RESOURCE + (move.value or 0)])
        case Kind.YEAR_OF_PLENTY:
            return Request(Action.SELECT_CARDS, _ids(move.take))
        case Kind.DISCARD:
            return Request(Action.SELECT_CARDS, _ids(move.give))
        case Kind.TRADE:
            return _trade(move, colour)
    raise ValueError(f"the bridge does not send a move of kind {move.kind}")


def _ids(cards: Counts) -> list[int]:
    return [FIRST_RESOURCE + kind for kind, count in enumerate(cards) for _ in range(count)]
