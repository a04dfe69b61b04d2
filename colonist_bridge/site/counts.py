"""What the site shows of each seat, and whether the engine agrees."""

from dataclasses import dataclass
from typing import Self

from catan.engine import Card, IllegalMove, Phase, State
from catan.engine.terms import Counts, name_of, spell
from colonist_bridge.site.fields import SiteError
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import (
    FIRST_CARD,
    FIRST_RESOURCE,
    HIDDEN_CARD,
    HIDDEN_RESOURCE,
    ActionState,
    Building,
    PointSource,
    TurnState,
)

PHASES: dict[int, Phase] = {
    ActionState.SETUP_SETTLEMENT: Phase.SETUP_SETTLEMENT,
    ActionState.SETUP_ROAD: Phase.SETUP_ROAD,
    ActionState.MOVING_ROBBER: Phase.ROBBER,
    ActionState.CHOOSING_VICTIM: Phase.STEAL,
    ActionState.DISCARDING: Phase.DISCARD,
    ActionState.FIRST_FREE_ROAD: Phase.FREE_ROAD,
    ActionState.SECOND_FREE_ROAD: Phase.FREE_ROAD,
}
CHOICES: dict[int, Card] = {
    ActionState.CHOOSING_MONOPOLY: Card.MONOPOLY,
    ActionState.CHOOSING_PLENTY: Card.YEAR_OF_PLENTY,
}


class Mismatch(IllegalMove):
    """The site's state is not the one that its own moves lead to."""


@dataclass(frozen=True)
class Shown:
    """One seat, as far as the site shows it."""

    settlements: tuple[int, ...]
    cities: tuple[int, ...]
    roads: tuple[int, ...]
    hand: Counts
    hidden_resources: int
    cards: Counts
    hidden_cards: int
    new_cards: Counts
    played: Counts
    card_played: bool
    discarding: bool
    longest_road: bool
    largest_army: bool
    visible_points: int

    @classmethod
    def read(cls, table: SiteGame, seat: int) -> Self:
        colour, state = table.colours[seat], table.state
        player = state["playerStates"][colour]
        deck = state["mechanicDevelopmentCardsState"]["players"][colour]
        corners = _owned(table, "tileCornerStates", colour)
        hand = player.optional("resourceCards").counts("cards", FIRST_RESOURCE, HIDDEN_RESOURCE)
        cards = deck.optional("developmentCards").counts("cards", FIRST_CARD, HIDDEN_CARD)
        points = player.optional("victoryPointsState")
        doubles = (PointSource.CITIES, PointSource.LARGEST_ARMY, PointSource.LONGEST_ROAD)
        return cls(
            tuple(corner for corner, kind in corners.items() if kind != Building.CITY),
            tuple(corner for corner, kind in corners.items() if kind == Building.CITY),
            tuple(_owned(table, "tileEdgeStates", colour)),
            *hand,
            *cards,
            deck.counts("developmentCardsBoughtThisTurn", FIRST_CARD, HIDDEN_CARD)[0],
            deck.counts("developmentCardsUsed", FIRST_CARD)[0],
            deck.flag("hasUsedDevelopmentCardThisTurn"),
            player.flag("isTakingAction") and table.action_state == ActionState.DISCARDING,
            state.optional("mechanicLongestRoadState").optional(colour).flag("hasLongestRoad"),
            state.optional("mechanicLargestArmyState").optional(colour).flag("hasLargestArmy"),
            points.number(PointSource.SETTLEMENTS, 0)
            + 2 * sum(points.number(source, 0) for source in doubles),
        )

    @property
    def hand_size(self) -> int:
        return sum(self.hand) + self.hidden_resources


def read_seats(table: SiteGame) -> list[Shown]:
    shown = [Shown.read(table, seat) for seat in (0, 1)]
    if all(site.hidden_resources for site in shown):
        raise SiteError("both hands are hidden, as for a spectator; one seat's view is needed")
    return shown


def bank_of(table: SiteGame) -> Counts:
    cards = table.state["bankState"]["resourceCards"]
    return tuple(cards.number(FIRST_RESOURCE + kind) for kind in range(5))


def phase_of(table: SiteGame) -> Phase:
    """The site's passing states, such as choosing where to build, are not phases of the game."""
    if table.turn_state == TurnState.OVER:
        return Phase.OVER
    return PHASES.get(table.action_state, Phase.MAIN if table.rolled else Phase.ROLL)


def audit(state: State, table: SiteGame, shown: list[Shown], choosing: Card | None = None) -> None:
    """Raise Mismatch at the first thing on which the engine and the site disagree.

    `choosing` is a card that the site may count as played, but whose resources are not named yet.
    """
    for seat, site in enumerate(shown):
        _audit_seat(state, seat, site, choosing if seat == state.turn else None)
    if state.bank != bank_of(table):
        _differ("the bank", spell(state.bank), spell(bank_of(table)))
    deck = table.state["mechanicDevelopmentCardsState"].optional("bankDevelopmentCards")
    _same("the number of cards in the deck", state.deck_size, len(deck.numbers("cards")))
    _same("the robber's hex", state.robber, table.robber)
    phase = phase_of(table)
    if Phase.OVER in (state.phase, phase):
        return  # the site announces a win one diff late, and a forfeit at any time
    _same("the number of turns done", state.turns_done, table.turns_done)
    _same("the seat whose turn it is", state.turn, table.turn)
    # The site may show a steal or a free road late, or offer a road that has nowhere to go.
    phases = {state.phase, phase}
    if not (
        (phases & {Phase.ROLL, Phase.MAIN} and Phase.FREE_ROAD in phases) or Phase.STEAL in phases
    ):
        _same("the phase", name_of(state.phase), name_of(phase))


def _audit_seat(state: State, seat: int, site: Shown, choosing: Card | None) -> None:
    ours, whose = state.holdings(seat), f"the {('first', 'second')[seat]} seat's"
    for pieces in ("settlements", "cities", "roads"):
        _same(f"{whose} {pieces}", sorted(getattr(ours, pieces)), list(getattr(site, pieces)))
    if not site.hidden_resources and ours.hand != site.hand:
        _differ(f"{whose} hand", spell(ours.hand), spell(site.hand))
    _same(f"the size of {whose} hand", sum(ours.hand), site.hand_size)
    early = choosing is not None and site.played[choosing] > ours.played[choosing]
    spent = tuple(int(early and card == choosing) for card in Card)
    played = tuple(n - m for n, m in zip(site.played, spent, strict=True))
    _same(f"{whose} played cards", ours.played, played)
    held = sum(site.cards) + site.hidden_cards + early
    _same(f"the number of {whose} cards", sum(ours.cards) + ours.unknown_cards, held)
    if not site.hidden_cards and not early:
        _same(f"{whose} development cards", ours.cards, site.cards)
    _same(f"{whose} hold on Longest Road", state.longest_road == seat, site.longest_road)
    _same(f"{whose} hold on Largest Army", state.largest_army == seat, site.largest_army)
    _same(f"{whose} visible points", state.visible_points(seat), site.visible_points)
    if state.phase is Phase.DISCARD:
        _same(f"{whose} duty to discard", ours.discards_owed > 0, site.discarding)


def _same(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        _differ(what, ours, theirs)


def _differ(what: str, ours: object, theirs: object) -> None:
    raise Mismatch(f"{what} should be {ours} by the rules, but the site has {theirs}")


def _owned(table: SiteGame, section: str, colour: int) -> dict[int, object]:
    """The kind of building at each place that a colour owns, in order."""
    places = table.state["mapState"][section].raw.items()
    owned = {
        int(key): place.get("buildingType")
        for key, place in places
        if type(place) is dict and place.get("owner") == colour and key.isdecimal() and len(key) < 9
    }
    return dict(sorted(owned.items()))
