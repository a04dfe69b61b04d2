"""Says, in a player's words, why the rules refused a move."""

from typing import TYPE_CHECKING

from catan.engine import terms
from catan.engine.geometry import CORNER_EDGES, CORNER_NEIGHBOURS
from catan.engine.moves import Kind, Move
from catan.engine.terms import Card, Counts, Phase, Resource, count_up, name_of, spell
from catan.engine.validate import fault_in_terms

if TYPE_CHECKING:
    from catan.engine.state import State

_CARDS = {
    Kind.KNIGHT: Card.KNIGHT,
    Kind.MONOPOLY: Card.MONOPOLY,
    Kind.ROAD_BUILDING: Card.ROAD_BUILDING,
    Kind.YEAR_OF_PLENTY: Card.YEAR_OF_PLENTY,
}
_COSTS = {
    Kind.ROAD: terms.ROAD_COST,
    Kind.SETTLEMENT: terms.SETTLEMENT_COST,
    Kind.CITY: terms.CITY_COST,
    Kind.BUY_CARD: terms.CARD_COST,
}
_TALK = {Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.PLAYER_TRADE}
_PHASES: dict[Phase, tuple[str, set[Kind]]] = {
    Phase.SETUP_SETTLEMENT: ("a starting settlement must be placed now", {Kind.SETTLEMENT}),
    Phase.SETUP_ROAD: ("a starting road must be placed now", {Kind.ROAD}),
    Phase.ROLL: ("the dice have not been rolled", {*_CARDS}),
    Phase.MAIN: (
        "it is time to build, trade, play a card or end the turn",
        {*_CARDS, *_COSTS, Kind.TRADE, Kind.PLAYER_TRADE, Kind.OFFER},
    ),
    Phase.DISCARD: ("cards must be discarded first", {Kind.DISCARD}),
    Phase.ROBBER: ("the robber must be moved first", {Kind.ROBBER}),
    Phase.FREE_ROAD: ("a free road must be placed first", {Kind.ROAD}),
    Phase.DICE: ("the dice must fall first", set()),
    Phase.DRAW: ("the card that was bought must be drawn first", {Kind.DRAW}),
    Phase.STEAL: ("a card must be stolen first", {Kind.STEAL}),
    Phase.OVER: ("the game is over", set()),
    Phase.VICTIM: ("the robber's victim must be chosen first", {Kind.VICTIM}),
    Phase.ANSWER: ("the open offer must end in a trade or be withdrawn first", _TALK),
    Phase.PARTNER: ("the open offer must end in a trade or be withdrawn first", _TALK),
}


def bank_takes(state: "State", move: Move) -> bool:
    """Whether the given cards split into one lot per card taken, at rates that the seat has."""
    best = state.trade_rates(state.turn)
    generic = 3 in best or max(best) == 2
    lots = {0}
    for given, taken, rate in zip(move.give, move.take, best, strict=True):
        if given and taken:
            return False
        rates = {4, rate, 3 if generic else 4}
        ways: list[set[int]] = [{0}]  # ways[n]: into how many lots n cards can split
        for n in range(1, given + 1):
            ways.append({k + 1 for r in rates if r <= n for k in ways[n - r]})
        lots = {a + b for a in lots for b in ways[given]}
    return sum(move.take) in lots


def cards_shown(state: "State", move: Move) -> list[tuple[int, Counts]]:
    """The seats that must hold certain resources for `move`, each with those cards."""
    seat = state.turn if move.seat is None else move.seat
    if move.kind in _COSTS:
        return [(seat, _COSTS[move.kind])] if state.phase is Phase.MAIN else []
    if move.kind is Kind.STEAL and move.value is not None and state.phase is Phase.STEAL:
        # It is news only to a state that is unsure of the hand. The bystanders learn nothing.
        victim = state.position().victim or 0
        return [] if state.hand(victim)[move.value] else [(victim, count_up(move.value))]
    if move.kind is Kind.ACCEPT and (offer := state.holdings(state.turn).offer):
        return [(seat, offer[1])]
    if move.kind is Kind.PLAYER_TRADE and move.value is not None:
        return [(seat, move.give), (move.value, move.take)]
    return [(seat, move.give)] if any(move.give) else []


def why_illegal(state: "State", move: Move) -> str:
    """The reason for refusing a move that is known to be illegal."""
    named = move.value if move.kind in (Kind.VICTIM, Kind.PLAYER_TRADE) else move.seat
    if named is not None and named >= state.rules.seats:
        return f"this game has no seat {named}"
    if move.kind is Kind.REVEAL:
        return f"seat {move.seat}'s unknown cards cannot be these"
    if state.phase is Phase.MAIN and move.kind in (Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW):
        return "no offer is open"
    waiting_for, kinds = _PHASES[state.phase]
    if move.kind not in kinds:
        return waiting_for
    if move.kind in _CARDS:
        return _card_reason(state, move)
    if move.kind in _COSTS:
        return _purchase_reason(state, move)
    if move.kind is Kind.ROBBER:
        if move.value == state.robber:
            return "the robber must move to another hex"
        return "the friendly robber spares the hexes of a player who shows 2 points or fewer"
    if move.kind is Kind.DRAW:
        return "no such card is left in the deck"
    if move.kind is Kind.STEAL:
        if move.value is None:
            return "in a game of two, both players see the stolen card: name it"
        return "the robbed player has no such card"
    if move.kind is Kind.VICTIM:
        return "the victim must be another player, with cards and a building at the robber's hex"
    if move.kind is Kind.OFFER and state.rules.seats == 2:
        return "in a game of two, a trade is made without an offer"
    if move.kind in _TALK and state.rules.seats > 2:
        return _talk_reason(state, move)
    return _exchange_reason(state, move)


def _lacks(who: str, held: Counts, needed: Counts) -> str:
    short = tuple(max(0, needed[r] - held[r]) for r in Resource)
    return f"{who} is short of {spell(short)}" if any(short) else ""


def _short(state: "State", seat: int, needed: Counts) -> str:
    """What `seat` lacks, whichever of its possible hands it has."""
    nearest = max(state.hand_odds(seat), key=lambda hand: sum(map(min, hand, needed)))
    return _lacks(f"seat {seat}", nearest, needed)


def _talk_reason(state: "State", move: Move) -> str:
    is_open = state.phase is not Phase.MAIN
    if move.kind is Kind.PLAYER_TRADE:
        if move.value in (None, state.turn):
            return "a trade is between the seat on turn and a partner, which it must name"
    elif is_open and move.seat == state.turn:
        return "the open offer must end in a trade or be withdrawn first"
    elif not is_open and move.seat != state.turn:
        return "only the seat on turn may open an offer"
    if move.kind is not Kind.ACCEPT and (fault := fault_in_terms(move.give, move.take)):
        return fault
    for seat, cards in cards_shown(state, move):
        if short := _short(state, seat, cards):
            return short
    if is_open:
        return f"seat {move.value} has not agreed to these terms"
    return "the two seats cannot both hold these cards"


def _card_reason(state: "State", move: Move) -> str:
    held, card = state.holdings(state.turn), _CARDS[move.kind]
    if state.position().card_played:
        return "only one development card may be played in a turn"
    unknown_fits = bool(state.unseen_cards[card])
    if not held.cards[card] + unknown_fits * held.unknown_cards:
        return f"seat {state.turn} has no {name_of(card)} card"
    if move.kind is Kind.MONOPOLY and any(move.take):
        return "the seats cannot have given up these numbers of cards"
    return _lacks("the bank", state.bank, move.take) or (
        "a card cannot be played in the turn in which it was bought"
    )


def _purchase_reason(state: "State", move: Move) -> str:
    cost = _COSTS[move.kind] if state.phase is Phase.MAIN else terms.NOTHING
    if short := _short(state, state.turn, cost):
        return short
    if move.value is None:
        return "the deck is empty"
    mine, seats = state.holdings(state.turn), state.position().seats
    if move.kind is Kind.CITY:
        if move.value not in mine.settlements:
            return "a city replaces one of the player's own settlements"
        return f"all {terms.MAX_CITIES} cities are built"
    if move.kind is Kind.SETTLEMENT:
        built = {corner for held in seats for corner in held.settlements + held.cities}
        if move.value in built:
            return "that corner is taken"
        if not built.isdisjoint(CORNER_NEIGHBOURS[move.value]):
            return "that corner is next to another building"
        if set(mine.roads).isdisjoint(CORNER_EDGES[move.value]):
            return "none of the player's roads reaches that corner"
        return f"all {terms.MAX_SETTLEMENTS} settlements are on the board"
    if any(move.value in held.roads for held in seats):
        return "that edge is taken"
    if state.phase is Phase.SETUP_ROAD:
        return "a starting road must touch the settlement just placed"
    if len(mine.roads) == terms.MAX_ROADS:
        return f"all {terms.MAX_ROADS} roads are built"
    return "a road must join the player's own, and cannot pass another player's building"


def _exchange_reason(state: "State", move: Move) -> str:
    seat = state.turn if move.seat is None else move.seat
    if not any(move.give + move.take):
        return "no cards are named"
    if short := _short(state, seat, move.give):
        return short
    if move.kind is Kind.DISCARD:
        return f"seat {seat} owes {state.holdings(seat).discards_owed} cards"
    if move.kind is Kind.PLAYER_TRADE:
        return _short(state, 1 - seat, move.take) or "a seat cannot trade with itself"
    if any(given and taken for given, taken in zip(move.give, move.take, strict=True)):
        return "the same resource cannot be on both sides of a trade"
    return _lacks("the bank", state.bank, move.take) or "the player has no such trade rate"
