"""The engine's state from the site's alone, for a game that is joined in progress."""

from dataclasses import replace

from catan.engine import Card, DiceState, Holdings, Phase, Position, State
from catan.engine.geometry import HEX_CORNERS
from catan.engine.state import dice_after
from catan.engine.terms import NOTHING, Counts, count_up
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import FIRST_CARD, ActionState, Log
from colonist_bridge.sync.audit import Mismatch, audit
from colonist_bridge.sync.hands import read_hands
from colonist_bridge.sync.table import CHOICES, PHASES, Shown, Table

MOVES = frozenset(Log) - {Log.WON, Log.RESIGNED, Log.RECEIVED}


def read_snapshot(table: Table) -> tuple[State, Card | None]:
    """The state, and the card whose resources the player is naming, if any."""
    site, shown = table.site, table.seats
    log = [entry for entry in site.log() if entry.number("type", -1) in MOVES]
    (hands, unseen), turn = read_hands(table), site.turn
    choosing = _unfinished_card(site, log)
    seats = [_holdings(table, seat, hand, unseen) for seat, hand in enumerate(hands)]
    seats[turn] = _with_new_cards(seats[turn], shown[turn], log if site.rolled else [])
    card_played = shown[turn].card_played
    if choosing is not None and card_played:
        seats[turn], card_played = _take_back(seats[turn], choosing, shown[turn]), False
    phase = PHASES.get(site.action_state, Phase.MAIN if site.rolled else Phase.ROLL)
    free_roads = (site.action_state == ActionState.FIRST_FREE_ROAD) + (phase is Phase.FREE_ROAD)
    position = Position(
        board=site.board,
        rules=site.rules,
        seats=tuple(seats),
        phase=phase,
        turn=turn,
        turns_done=site.turns_done,
        rolled=site.rolled,
        card_played=card_played,
        free_roads=free_roads,
        robber=site.robber,
        longest_road=next((seat for seat, seen in enumerate(shown) if seen.longest_road), None),
        largest_army=next((seat for seat, seen in enumerate(shown) if seen.largest_army), None),
        unseen_resources=unseen,
    )
    try:
        robbing = phase is Phase.STEAL or _last_move_is(site, log, Log.MOVED_ROBBER)
        state = _state(replace(position, dice=_dice(site, log)), shown[turn], robbing)
    except SiteError:
        raise
    except ValueError as error:
        raise Mismatch(f"the site's position is impossible: {error}") from None
    audit(state, table, choosing)
    return state, choosing


def _state(position: Position, mover: Shown, robbing: bool) -> State:
    """Settle the phases that the site shows otherwise than the engine."""
    if mover.visible_points + mover.cards[Card.POINT] >= position.rules.points:
        return State.from_position(replace(position, phase=Phase.OVER, free_roads=0))
    idle = replace(position, phase=Phase.MAIN if position.rolled else Phase.ROLL, free_roads=0)
    if position.phase is Phase.FREE_ROAD:
        try:
            return State.from_position(position)
        except ValueError:  # no piece is left, or no room for it
            return State.from_position(idle)
    if robbing and position.phase is not Phase.DISCARD:
        return State.from_position(_with_steal(idle))
    return State.from_position(position)


def _with_steal(idle: Position) -> Position:
    """The robber has moved, and nothing has been stolen yet."""
    corners = set(HEX_CORNERS[State.from_position(idle).robber])
    victims = [
        seat
        for seat, held in enumerate(idle.seats)
        if seat != idle.turn and (any(held.hand) or held.unknown_resources)
        if corners & {*held.settlements, *held.cities}
    ]
    if len(victims) != 1:
        return replace(idle, phase=Phase.VICTIM) if victims else idle
    return replace(idle, phase=Phase.STEAL, victim=victims[0] if idle.rules.seats > 2 else None)


def _holdings(table: Table, seat: int, hand: Counts, unseen: Counts) -> Holdings:
    seen = table.seats[seat]
    return Holdings(
        settlements=seen.settlements,
        cities=seen.cities,
        roads=seen.roads,
        hand=hand,
        unknown_resources=max(seen.hand_size - sum(hand), 0) if any(unseen) else 0,
        cards=seen.cards,
        unknown_cards=seen.hidden_cards,
        played=seen.played,
        discards_owed=seen.hand_size // 2 if table.is_discarding(seat) else 0,
    )


def _with_new_cards(held: Holdings, seen: Shown, log: list[Fields]) -> Holdings:
    """Only its owner is told which cards are new, but the log shows every purchase."""
    bought = 0
    for entry in reversed(log):
        if entry.number("type") == Log.ROLLED:
            break
        bought += entry.number("type") == Log.BOUGHT_CARD
    unknown = min(max(bought - sum(seen.new_cards), 0), held.unknown_cards)
    return replace(held, new_cards=seen.new_cards, new_unknown_cards=unknown)


def _last_move_is(site: SiteGame, log: list[Fields], kind: Log) -> bool:
    """Whether the log ends with such a move of this turn, so that its result may yet come."""
    if not log or log[-1].number("type") != kind:
        return False
    return log[-1].number("playerColor") == site.colours[site.turn]


def _unfinished_card(site: SiteGame, log: list[Fields]) -> Card | None:
    if _last_move_is(site, log, Log.PLAYED_CARD):
        card = Card(log[-1].item("cardEnum", FIRST_CARD))
        if card in CHOICES.values():
            return card
    return CHOICES.get(site.action_state)


def _take_back(held: Holdings, card: Card, seen: Shown) -> Holdings:
    """In the engine a card and the choice that goes with it are one move."""
    one = count_up(card)
    return replace(
        held,
        played=tuple(n - m for n, m in zip(held.played, one, strict=True)),
        cards=tuple(
            n + m for n, m in zip(held.cards, NOTHING if seen.hidden_cards else one, strict=True)
        ),
        unknown_cards=held.unknown_cards + bool(seen.hidden_cards),
    )


def _dice(site: SiteGame, log: list[Fields]) -> DiceState:
    rolls = (entry for entry in log if entry.number("type") == Log.ROLLED)
    totals = ((site.seat(roll.number("playerColor")), total_of(roll)) for roll in rolls)
    return dice_after(totals, site.rules.seats)


def total_of(roll: Fields) -> int:
    dice = roll.number("firstDice"), roll.number("secondDice")
    if not all(1 <= die <= 6 for die in dice):
        raise SiteError(f"{roll.path} has dice that show {dice[0]} and {dice[1]}")
    return sum(dice)
