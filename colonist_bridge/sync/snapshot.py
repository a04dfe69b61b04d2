"""The engine's state from the site's alone, for a game that is joined in progress."""

from dataclasses import replace

from catan.engine import Card, DiceState, Holdings, Phase, Position, State
from catan.engine.geometry import HEX_CORNERS
from catan.engine.state import dice_after
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING, Counts, count_up
from colonist_bridge.site.counts import CHOICES, PHASES, Mismatch, Shown, audit, bank_of, read_seats
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import FIRST_CARD, ActionState, Log

MOVES = frozenset(Log) - {Log.WON, Log.RESIGNED}


def read_snapshot(table: SiteGame) -> tuple[State, Card | None]:
    """The state, and the card whose resources the player is naming, if any."""
    shown = read_seats(table)
    log = [entry for entry in table.log() if entry.number("type", -1) in MOVES]
    hands, turn = _hands(table, shown), table.turn
    choosing = _unfinished_card(table, log)
    seats = [_holdings(site, hand) for site, hand in zip(shown, hands, strict=True)]
    seats[turn] = _with_new_cards(seats[turn], shown[turn], log if table.rolled else [])
    card_played = shown[turn].card_played
    if choosing is not None and card_played:
        seats[turn], card_played = _take_back(seats[turn], choosing, shown[turn]), False
    phase = PHASES.get(table.action_state, Phase.MAIN if table.rolled else Phase.ROLL)
    free_roads = (table.action_state == ActionState.FIRST_FREE_ROAD) + (phase is Phase.FREE_ROAD)
    position = Position(
        board=table.board,
        rules=table.rules,
        seats=(seats[0], seats[1]),
        phase=phase,
        turn=turn,
        turns_done=table.turns_done,
        rolled=table.rolled,
        card_played=card_played,
        free_roads=free_roads,
        robber=table.robber,
        longest_road=next((seat for seat in (0, 1) if shown[seat].longest_road), None),
        largest_army=next((seat for seat in (0, 1) if shown[seat].largest_army), None),
    )
    try:
        state = _state(replace(position, dice=_dice(table, log)), shown[turn], log)
    except SiteError:
        raise
    except ValueError as error:
        raise Mismatch(f"the site's position is impossible: {error}") from None
    audit(state, table, shown, choosing)
    return state, choosing


def _state(position: Position, mover: Shown, log: list[Fields]) -> State:
    """Settle the phases that the site shows otherwise than the engine."""
    if mover.visible_points + mover.cards[Card.POINT] >= position.rules.points:
        return State.from_position(replace(position, phase=Phase.OVER, free_roads=0))
    idle = replace(position, phase=Phase.MAIN if position.rolled else Phase.ROLL, free_roads=0)
    if position.phase is Phase.FREE_ROAD:
        try:
            return State.from_position(position)
        except ValueError:  # no piece is left, or no room for it
            return State.from_position(idle)
    if log and log[-1].number("type") == Log.MOVED_ROBBER and position.phase is not Phase.DISCARD:
        victim = position.seats[1 - position.turn]
        corners = HEX_CORNERS[State.from_position(idle).robber]
        exposed = any(victim.hand) and set(corners) & {*victim.settlements, *victim.cities}
        return State.from_position(replace(idle, phase=Phase.STEAL) if exposed else idle)
    return State.from_position(position)


def _hands(table: SiteGame, shown: list[Shown]) -> list[Counts]:
    """With two seats, whatever is in neither the bank nor one hand is in the other."""
    bank = bank_of(table)
    return [
        tuple(CARDS_PER_RESOURCE - held - rest for held, rest in zip(other.hand, bank, strict=True))
        if site.hidden_resources
        else site.hand
        for site, other in zip(shown, reversed(shown), strict=True)
    ]


def _holdings(site: Shown, hand: Counts) -> Holdings:
    return Holdings(
        settlements=site.settlements,
        cities=site.cities,
        roads=site.roads,
        hand=hand,
        cards=site.cards,
        unknown_cards=site.hidden_cards,
        played=site.played,
        discards_owed=site.hand_size // 2 if site.discarding else 0,
    )


def _with_new_cards(held: Holdings, site: Shown, log: list[Fields]) -> Holdings:
    """Only its owner is told which cards are new, but the log shows every purchase."""
    bought = 0
    for entry in reversed(log):
        if entry.number("type") == Log.ROLLED:
            break
        bought += entry.number("type") == Log.BOUGHT_CARD
    unknown = min(max(bought - sum(site.new_cards), 0), held.unknown_cards)
    return replace(held, new_cards=site.new_cards, new_unknown_cards=unknown)


def _unfinished_card(table: SiteGame, log: list[Fields]) -> Card | None:
    if (
        log
        and log[-1].number("type") == Log.PLAYED_CARD
        and log[-1].number("playerColor") == table.colours[table.turn]
    ):
        card = Card(log[-1].item("cardEnum", FIRST_CARD))
        if card in CHOICES.values():
            return card
    return CHOICES.get(table.action_state)


def _take_back(held: Holdings, card: Card, site: Shown) -> Holdings:
    """In the engine a card and the choice that goes with it are one move."""
    one = count_up(card)
    return replace(
        held,
        played=tuple(n - m for n, m in zip(held.played, one, strict=True)),
        cards=tuple(
            n + m for n, m in zip(held.cards, NOTHING if site.hidden_cards else one, strict=True)
        ),
        unknown_cards=held.unknown_cards + bool(site.hidden_cards),
    )


def _dice(table: SiteGame, log: list[Fields]) -> DiceState:
    return dice_after(
        (table.seat(roll.number("playerColor")), total_of(roll))
        for roll in log
        if roll.number("type") == Log.ROLLED
    )


def total_of(roll: Fields) -> int:
    dice = roll.number("firstDice"), roll.number("secondDice")
    if not all(1 <= die <= 6 for die in dice):
        raise SiteError(f"{roll.path} has dice that show {dice[0]} and {dice[1]}")
    return sum(dice)
