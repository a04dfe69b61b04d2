"""Says, in a player's words, why the rules refused a move."""

from collections.abc import Set
from typing import TYPE_CHECKING

from catan.engine import terms
from catan.engine.geometry import CORNER_NEIGHBOURS, EDGE_CORNERS
from catan.engine.moves import CARD_PLAYS, COSTS, TRADING, Kind, Move
from catan.engine.terms import Counts, IllegalMove, Phase, Refusal, Resource, count_up, name_of
from catan.engine.validate import fault_in_terms

if TYPE_CHECKING:
    from catan.engine.state import State

_PIECES = {
    Kind.ROAD: ("roads", terms.MAX_ROADS),
    Kind.SETTLEMENT: ("settlements", terms.MAX_SETTLEMENTS),
    Kind.CITY: ("cities", terms.MAX_CITIES),
}
_NO_PLACE = {
    Kind.ROAD: "there is no free edge beside {whose} roads",
    Kind.SETTLEMENT: "{whose} roads reach no corner that is two edges from every building",
    Kind.CITY: "{who} {has} no settlement to replace",
}
_CLOSE_THE_OFFER = "the open offer must end in a trade or be withdrawn first"
_PHASES: dict[Phase, tuple[str, Set[Kind]]] = {
    Phase.SETUP_SETTLEMENT: ("a starting settlement must be placed now", {Kind.SETTLEMENT}),
    Phase.SETUP_ROAD: ("a starting road must be placed now", {Kind.ROAD}),
    Phase.ROLL: ("the dice have not been rolled", {*CARD_PLAYS}),
    Phase.MAIN: (
        "it is time to build, trade, play a card or end the turn",
        {*CARD_PLAYS, *COSTS, Kind.TRADE, Kind.PLAYER_TRADE, Kind.OFFER},
    ),
    Phase.DISCARD: ("cards must be discarded first", {Kind.DISCARD}),
    Phase.ROBBER: ("the robber must be moved first", {Kind.ROBBER}),
    Phase.FREE_ROAD: ("a free road must be placed first", {Kind.ROAD}),
    Phase.DICE: ("the dice must fall first", set()),
    Phase.DRAW: ("the card that was bought must be drawn first", {Kind.DRAW}),
    Phase.STEAL: ("a card must be stolen first", {Kind.STEAL}),
    Phase.OVER: ("the game is over", set()),
    Phase.VICTIM: ("the robber's victim must be chosen first", {Kind.VICTIM}),
    Phase.ANSWER: (_CLOSE_THE_OFFER, TRADING),
    Phase.PARTNER: (_CLOSE_THE_OFFER, TRADING),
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
    if move.kind in COSTS:
        return [(seat, COSTS[move.kind])] if state.phase is Phase.MAIN else []
    if move.kind is Kind.STEAL and move.value is not None and state.phase is Phase.STEAL:
        # It is news only to a state that is unsure of the hand. The bystanders learn nothing.
        victim = state.victim or 0
        return [] if state.hand(victim)[move.value] else [(victim, count_up(move.value))]
    if move.kind is Kind.ACCEPT and (offer := state.holdings(state.turn).offer):
        return [(seat, offer[1])]
    if move.kind is Kind.PLAYER_TRADE and move.value is not None:
        return [(seat, move.give), (move.value, move.take)]
    return [(seat, move.give)] if any(move.give) else []


def refuse(state: "State", move: Move) -> IllegalMove:
    """The error for a move that is known to be illegal."""
    refusal = _why_illegal(state, move)
    return IllegalMove(f"{move}: {refusal.words()}", refusal)


def why_not_any(state: "State", kind: Kind) -> Refusal:
    """Why no move of this `kind` is legal, given that none is."""
    waiting_for, kinds = _PHASES[state.phase]
    if kind is Kind.ROLL and state.phase is Phase.MAIN:
        return Refusal("the dice have been rolled in this turn")
    if kind not in kinds:
        return Refusal(waiting_for)
    if kind in CARD_PLAYS:
        return _card_refusal(state, Move(kind, 0 if kind is Kind.MONOPOLY else None))
    if kind is Kind.TRADE:
        rates = state.trade_rates(state.turn)
        if any(map(int.__ge__, state.hand(state.turn), rates)):
            return Refusal("the bank has no card to give for it")
        ports = "" if min(rates) == max(rates) else ", or 2 of {whose} port's"
        return Refusal(f"the bank wants {max(rates)} cards of one resource{ports}", state.turn)
    return _supply_refusal(state, kind) or Refusal(_NO_PLACE[kind], state.turn)


def _why_illegal(state: "State", move: Move) -> Refusal:
    named = move.value if move.kind in (Kind.VICTIM, Kind.PLAYER_TRADE) else move.seat
    if named is not None and named >= state.rules.seats:
        return Refusal(f"this game has no seat {named}")
    if move.kind is Kind.REVEAL:
        return Refusal("{whose} unknown cards cannot be these", move.seat)
    if state.phase is Phase.MAIN and move.kind in (Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW):
        return Refusal("no offer is open")
    waiting_for, kinds = _PHASES[state.phase]
    if move.kind not in kinds:
        return Refusal(waiting_for)
    if move.kind in CARD_PLAYS:
        return _card_refusal(state, move)
    if move.kind in COSTS:
        # The place comes first: no cards would make up for a corner that is taken.
        if fault := _fault_in_place(state, move):
            return Refusal(fault, state.turn)
        return _supply_refusal(state, move.kind) or Refusal(waiting_for)
    if move.kind is Kind.ROBBER:
        if move.value == state.robber:
            return Refusal("the robber must move to another hex")
        return Refusal(
            "the friendly robber spares the hexes of a player who shows 2 points or fewer"
        )
    if move.kind is Kind.DRAW:
        return Refusal("no such card is left in the deck")
    if move.kind is Kind.STEAL:
        if move.value is None:
            return Refusal("in a game of two, both players see the stolen card: name it")
        return Refusal("the robbed player has no such card")
    if move.kind is Kind.VICTIM:
        return Refusal(
            "the victim must be another player, with cards and a building at the robber's hex"
        )
    if move.kind is Kind.OFFER and state.rules.seats == 2:
        return Refusal("in a game of two, a trade is made without an offer")
    if move.kind in TRADING and state.rules.seats > 2:
        return _talk_refusal(state, move)
    return _exchange_refusal(state, move)


def _lacking(held: Counts, needed: Counts) -> Counts:
    return tuple(max(0, needed[r] - held[r]) for r in Resource)


def _bank_short(state: "State", needed: Counts) -> Refusal | None:
    short = _lacking(state.bank, needed)
    return Refusal("the bank is short of {cards}", cards=short) if any(short) else None


def _short(state: "State", seat: int, needed: Counts) -> Refusal | None:
    """What `seat` lacks, whichever of its possible hands it has."""
    short = min((_lacking(hand, needed) for hand in state.hand_odds(seat)), key=sum)
    return Refusal("{who} {is} short of {cards}", seat, short) if any(short) else None


def _talk_refusal(state: "State", move: Move) -> Refusal:
    is_open = state.phase is not Phase.MAIN
    if move.kind is Kind.PLAYER_TRADE:
        if move.value in (None, state.turn):
            return Refusal("a trade is between the seat on turn and a partner, which it must name")
    elif is_open and move.seat == state.turn:
        return Refusal(_CLOSE_THE_OFFER)
    elif not is_open and move.seat != state.turn:
        return Refusal("only the seat on turn may open an offer")
    if move.kind is not Kind.ACCEPT and (fault := fault_in_terms(move.give, move.take)):
        return Refusal(fault)
    for seat, cards in cards_shown(state, move):
        if short := _short(state, seat, cards):
            return short
    if is_open:
        return Refusal("{who} {has} not agreed to these terms", move.value)
    return Refusal("the two seats cannot both hold these cards")


def _card_refusal(state: "State", move: Move) -> Refusal:
    held, card = state.holdings(state.turn), CARD_PLAYS[move.kind]
    unknown_fits = bool(state.unseen_cards[card])
    cards = held.cards[card] + unknown_fits * held.unknown_cards
    if state.position().card_played:
        return Refusal("only one development card may be played in a turn")
    if not cards:
        return Refusal(f"{{who}} {{has}} no {name_of(card)} card", state.turn)
    if cards == held.new_cards[card] + unknown_fits * held.new_unknown_cards:
        return Refusal("a card cannot be played in the turn in which it was bought")
    if move.kind is Kind.MONOPOLY:
        return Refusal("the seats cannot have given up these numbers of cards")
    return _bank_short(state, move.take) or Refusal("year of plenty takes two cards from the bank")


def _supply_refusal(state: "State", kind: Kind) -> Refusal | None:
    """If the piece, the card or the price is lacking."""
    mine = state.holdings(state.turn)
    if kind is Kind.BUY_CARD and not state.deck_size:
        return Refusal("the deck is empty")
    if kind in _PIECES and len(getattr(mine, _PIECES[kind][0])) == _PIECES[kind][1]:
        pieces, most = _PIECES[kind]
        return Refusal(f"all {most} of {{whose}} {pieces} are on the board", state.turn)
    return _short(state, state.turn, COSTS[kind]) if state.phase is Phase.MAIN else None


def _fault_in_place(state: "State", move: Move) -> str:
    if move.value is None:
        return ""
    mine, seats = state.holdings(state.turn), state.position().seats
    built = {corner for held in seats for corner in held.settlements + held.cities}
    road_ends = {corner for edge in mine.roads for corner in EDGE_CORNERS[edge]}
    if move.kind is Kind.CITY:
        is_own = move.value in mine.settlements
        return "" if is_own else "a city replaces one of {whose} own settlements"
    if move.kind is Kind.SETTLEMENT:
        if move.value in built:
            return "that corner is taken"
        if not built.isdisjoint(CORNER_NEIGHBOURS[move.value]):
            return "that corner is next to another building"
        return "" if move.value in road_ends else "none of {whose} roads reaches that corner"
    if any(move.value in held.roads for held in seats):
        return "that edge is taken"
    if state.phase is Phase.SETUP_ROAD:
        return "a starting road must touch the settlement just placed"
    if {*(road_ends - built), *mine.settlements, *mine.cities}.isdisjoint(EDGE_CORNERS[move.value]):
        return "a road must join {whose} own, and cannot pass another player's building"
    return ""


def _exchange_refusal(state: "State", move: Move) -> Refusal:
    seat = state.turn if move.seat is None else move.seat
    if move.hides_resources and state.rules.seats == 2:
        return Refusal("in a game of two, the discarded cards must be named")
    if not any(move.give + move.take) and not move.hides_resources:
        return Refusal("no cards are named")
    if short := _short(state, seat, move.give):
        return short
    if move.kind is Kind.DISCARD:
        return Refusal(f"{{who}} {{owes}} {state.holdings(seat).discards_owed} cards", seat)
    if move.kind is Kind.PLAYER_TRADE:
        return _short(state, 1 - seat, move.take) or Refusal("a seat cannot trade with itself")
    if any(given and taken for given, taken in zip(move.give, move.take, strict=True)):
        return Refusal("the same resource cannot be on both sides of a trade")
    return _bank_short(state, move.take) or Refusal("{who} {has} no such trade rate", seat)
