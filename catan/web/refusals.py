"""Why something is not allowed now, in words for the player to move."""

import re
from collections.abc import Sequence

from catan.engine import Card, IllegalMove, Kind, Move, Phase, Resource, State, terms
from catan.engine.terms import spell

COSTS = {
    Kind.ROAD: terms.ROAD_COST,
    Kind.SETTLEMENT: terms.SETTLEMENT_COST,
    Kind.CITY: terms.CITY_COST,
    Kind.BUY_CARD: terms.CARD_COST,
}
_CARDS = {
    Card.KNIGHT: Move(Kind.KNIGHT),
    Card.MONOPOLY: Move(Kind.MONOPOLY, 0),
    Card.ROAD_BUILDING: Move(Kind.ROAD_BUILDING),
    Card.YEAR_OF_PLENTY: Move.year_of_plenty(Resource.LUMBER, Resource.BRICK),
}


def reworded(reason: object, names: Sequence[str]) -> str:
    """The rules' words with `names` for the seats. Without any, every seat is "you"."""

    def name(found: re.Match[str]) -> str:
        seat, verb = int(found[1]), found[2] or ""
        if seat < len(names) and names[seat] != "You":
            return names[seat] + verb
        return "you" + {" is": " are", " has": " have", " owes": " owe", "'s": "r"}.get(verb, "")

    return re.sub(r"(?<!no )seat (\d)( is| has| owes|'s)?", name, str(reason))


def why_not(state: State, move: Move, names: Sequence[str] = ()) -> str:
    """Nothing if the move is legal."""
    try:
        state.after(move)
    except IllegalMove as error:
        return reworded(error, names)
    return ""


def refusals(state: State) -> dict[str, str]:
    """The reason for each kind of purchase, trade and card that has no legal move."""
    if state.to_move is None:
        return {}
    reasons = {kind: _no_purchase(state, kind) for kind in COSTS}
    reasons[Kind.TRADE] = _no_trade(state)
    reasons |= {move.kind: why_not(state, move) for move in _CARDS.values()}
    legal = {move.kind for move in state.legal_moves()}
    return {kind.value: reason for kind, reason in reasons.items() if kind not in legal}


def _out_of_phase(state: State) -> str:
    return "" if state.phase is Phase.MAIN else why_not(state, Move(Kind.BUY_CARD))


def _no_purchase(state: State, kind: Kind) -> str:
    held = state.holdings(state.turn)
    short = tuple(max(0, need - has) for need, has in zip(COSTS[kind], held.hand, strict=True))
    if reason := _out_of_phase(state) or (any(short) and f"you are short of {spell(short)}"):
        return reason
    if kind is Kind.BUY_CARD:
        return "the deck is empty"
    built, most, no_place = {
        Kind.ROAD: (held.roads, terms.MAX_ROADS, "there is no free edge beside your roads"),
        Kind.SETTLEMENT: (
            held.settlements,
            terms.MAX_SETTLEMENTS,
            "your roads reach no corner that is two edges from every building",
        ),
        Kind.CITY: (held.cities, terms.MAX_CITIES, "you have no settlement to replace"),
    }[kind]
    return f"all {most} of yours are on the board" if len(built) == most else no_place


def _no_trade(state: State) -> str:
    rate = max(state.trade_rates(state.turn))
    ports = "" if min(state.trade_rates(state.turn)) == rate else ", or 2 of your port's"
    return _out_of_phase(state) or f"the bank wants {rate} cards of one resource{ports}"
