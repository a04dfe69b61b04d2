"""Whether the engine agrees with what the site shows."""

from typing import NoReturn

from catan.analysis.records.record import SEAT_NAMES
from catan.engine import Card, IllegalMove, Phase, State
from catan.engine.terms import name_of, spell
from colonist_bridge.sync.table import ROBBING, Shown, Table

IDLE = (Phase.ROLL, Phase.MAIN)
HOLDINGS = (
    "{} settlements",
    "{} cities",
    "{} roads",
    "{} played cards",
    "the number of {} cards",
    "{} development cards",
    "{} hold on Longest Road",
    "{} hold on Largest Army",
)


class Mismatch(IllegalMove):
    """The site's state is not the one that its own moves lead to."""


def audit(state: State, table: Table, choosing: Card | None, hands_only: bool = False) -> None:
    """Raise Mismatch at the first thing on which the engine and the site disagree.

    `choosing` is a card that the site may count as played, but whose resources are not named yet.
    With `hands_only`, neither side has changed its pieces, development cards or awards.
    """
    for seat, seen in enumerate(table.seats):
        if not hands_only:
            _audit_holdings(state, seat, seen, choosing if seat == state.turn else None)
        if not seen.hidden_resources and (hand := state.hand(seat)) != seen.hand:
            is_disclosed = state.phase is Phase.OVER and seen.hand in state.hand_odds(seat)
            if not is_disclosed:
                _differ(f"{_whose(seat)} hand", spell(hand), spell(seen.hand))
        if (size := state.hand_size(seat)) != seen.hand_size:
            _differ(f"the size of {_whose(seat)} hand", size, seen.hand_size)
        if (points := state.visible_points(seat)) != seen.visible_points:
            _differ(f"{_whose(seat)} visible points", points, seen.visible_points)
    if table.bank and state.bank != table.bank:
        _differ("the bank", spell(state.bank), spell(table.bank))
    if state.deck_size != table.deck_size:
        _differ("the number of cards in the deck", state.deck_size, table.deck_size)
    if state.robber != table.robber:
        _differ("the robber's hex", state.robber, table.robber)
    if table.is_over or state.winner is not None:
        return  # the site announces a win one diff late, and a forfeit at any time
    if state.turns_done != table.turns_done:
        _differ("the number of turns done", state.turns_done, table.turns_done)
    if state.turn != table.turn:
        _differ("the seat whose turn it is", state.turn, table.turn)
    if state.phase is not table.phase and not _may_differ(state, table):
        _differ("the phase", name_of(state.phase), name_of(table.phase))
    if state.phase is Phase.DISCARD:
        for seat in range(len(table.seats)):
            if (owes := state.holdings(seat).discards_owed > 0) != table.is_discarding(seat):
                _differ(f"{_whose(seat)} duty to discard", owes, not owes)


def _may_differ(state: State, table: Table) -> bool:
    """The site may show a steal, a free road or a bot's robber late, or offer a road that has
    nowhere to go. In 2024 it also went on asking for the robber once that had been moved.
    """
    phases = {state.phase, table.phase}
    is_late = state.phase is Phase.ROBBER and table.site.may_be_bot(state.turn)
    is_stale = table.phase is Phase.ROBBER and not table.is_action_new
    is_excused = Phase.FREE_ROAD in phases or is_late or is_stale
    return (is_excused and not phases.isdisjoint(IDLE)) or not phases.isdisjoint(ROBBING)


def _audit_holdings(state: State, seat: int, seen: Shown, choosing: Card | None) -> None:
    held, played, cards = state.holdings(seat), seen.played, seen.cards
    early = choosing is not None and played[choosing] > held.played[choosing]
    if early:
        played = tuple(n - (card == choosing) for card, n in enumerate(played))
    ours = (
        held.settlements,
        held.cities,
        held.roads,
        held.played,
        sum(held.cards) + held.unknown_cards,
        held.cards,
        state.longest_road == seat,
        state.largest_army == seat,
    )
    theirs = (
        seen.settlements,
        seen.cities,
        seen.roads,
        played,
        sum(cards) + seen.hidden_cards + early,
        held.cards if seen.hidden_cards or early else cards,
        seen.longest_road,
        seen.largest_army,
    )
    if ours != theirs:
        for what, mine, shown in zip(HOLDINGS, ours, theirs, strict=True):
            if mine != shown:
                _differ(what.format(_whose(seat)), mine, shown)


def _whose(seat: int) -> str:
    return f"the {SEAT_NAMES[seat].lower()} seat's"


def _differ(what: str, ours: object, theirs: object) -> NoReturn:
    raise Mismatch(f"{what} should be {ours} by the rules, but the site has {theirs}")
