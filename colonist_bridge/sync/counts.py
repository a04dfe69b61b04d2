"""What the site shows of each seat, and whether the engine agrees."""

from dataclasses import dataclass
from typing import Self

from catan.analysis.records.record import SEAT_NAMES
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
ROBBING = {Phase.VICTIM, Phase.STEAL}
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
    def read(cls, site: SiteGame, seat: int) -> Self:
        colour, state = site.colours[seat], site.state
        player = state["playerStates"][colour]
        deck = state["mechanicDevelopmentCardsState"]["players"][colour]
        corners = _owned(site, "tileCornerStates", colour)
        hand = player.optional("resourceCards").counts("cards", FIRST_RESOURCE, HIDDEN_RESOURCE)
        cards = deck.optional("developmentCards").counts("cards", FIRST_CARD, HIDDEN_CARD)
        points = player.optional("victoryPointsState")
        doubles = (PointSource.CITIES, PointSource.LARGEST_ARMY, PointSource.LONGEST_ROAD)
        return cls(
            tuple(corner for corner, kind in corners.items() if kind != Building.CITY),
            tuple(corner for corner, kind in corners.items() if kind == Building.CITY),
            tuple(_owned(site, "tileEdgeStates", colour)),
            *hand,
            *cards,
            deck.counts("developmentCardsBoughtThisTurn", FIRST_CARD, HIDDEN_CARD)[0],
            deck.counts("developmentCardsUsed", FIRST_CARD)[0],
            deck.flag("hasUsedDevelopmentCardThisTurn"),
            player.flag("isTakingAction") and site.action_state == ActionState.DISCARDING,
            state.optional("mechanicLongestRoadState").optional(colour).flag("hasLongestRoad"),
            state.optional("mechanicLargestArmyState").optional(colour).flag("hasLargestArmy"),
            points.number(PointSource.SETTLEMENTS, 0)
            + 2 * sum(points.number(source, 0) for source in doubles),
        )

    @property
    def hand_size(self) -> int:
        return sum(self.hand) + self.hidden_resources


def read_seats(site: SiteGame) -> list[Shown]:
    shown = [Shown.read(site, seat) for seat in range(site.rules.seats)]
    if len(shown) == 2 and all(seen.hidden_resources for seen in shown):
        raise SiteError("both hands are hidden, as for a spectator; one seat's view is needed")
    return shown


def bank_of(site: SiteGame) -> Counts | None:
    """None if the bank is hidden and the site withholds its counts, which no recording shows."""
    bank = site.state["bankState"]
    if bank.flag("hideBankCards") and not bank.optional("resourceCards").raw:
        return None
    return tuple(bank["resourceCards"].number(FIRST_RESOURCE + kind) for kind in range(5))


def phase_of(site: SiteGame) -> Phase:
    """The site's passing states, such as choosing where to build, are not phases of the game."""
    if site.turn_state == TurnState.OVER:
        return Phase.OVER
    return PHASES.get(site.action_state, Phase.MAIN if site.rolled else Phase.ROLL)


def audit(state: State, site: SiteGame, shown: list[Shown], choosing: Card | None = None) -> None:
    """Raise Mismatch at the first thing on which the engine and the site disagree.

    `choosing` is a card that the site may count as played, but whose resources are not named yet.
    """
    for seat, seen in enumerate(shown):
        _audit_seat(state, seat, seen, choosing if seat == state.turn else None)
    if (bank := bank_of(site)) and state.bank != bank:
        _differ("the bank", spell(state.bank), spell(bank))
    deck = site.state["mechanicDevelopmentCardsState"].optional("bankDevelopmentCards")
    _same("the number of cards in the deck", state.deck_size, len(deck.numbers("cards")))
    _same("the robber's hex", state.robber, site.robber)
    phase = phase_of(site)
    if Phase.OVER in (state.phase, phase):
        return  # the site announces a win one diff late, and a forfeit at any time
    _same("the number of turns done", state.turns_done, site.turns_done)
    _same("the seat whose turn it is", state.turn, site.turn)
    # The site may show a steal, a free road or a bot's robber late, or offer a road that has
    # nowhere to go.
    phases = {state.phase, phase}
    late = Phase.FREE_ROAD in phases or (
        state.phase is Phase.ROBBER and site.may_be_bot(state.turn)
    )
    if not ((late and phases & {Phase.ROLL, Phase.MAIN}) or phases & ROBBING):
        _same("the phase", name_of(state.phase), name_of(phase))


def _audit_seat(state: State, seat: int, seen: Shown, choosing: Card | None) -> None:
    ours, whose = state.holdings(seat), f"the {SEAT_NAMES[seat].lower()} seat's"
    for pieces in ("settlements", "cities", "roads"):
        _same(f"{whose} {pieces}", sorted(getattr(ours, pieces)), list(getattr(seen, pieces)))
    is_disclosed = state.phase is Phase.OVER and seen.hand in state.hand_odds(seat)
    if not seen.hidden_resources and ours.hand != seen.hand and not is_disclosed:
        _differ(f"{whose} hand", spell(ours.hand), spell(seen.hand))
    _same(f"the size of {whose} hand", sum(ours.hand) + ours.unknown_resources, seen.hand_size)
    early = choosing is not None and seen.played[choosing] > ours.played[choosing]
    spent = tuple(int(early and card == choosing) for card in Card)
    played = tuple(n - m for n, m in zip(seen.played, spent, strict=True))
    _same(f"{whose} played cards", ours.played, played)
    held = sum(seen.cards) + seen.hidden_cards + early
    _same(f"the number of {whose} cards", sum(ours.cards) + ours.unknown_cards, held)
    if not seen.hidden_cards and not early:
        _same(f"{whose} development cards", ours.cards, seen.cards)
    _same(f"{whose} hold on Longest Road", state.longest_road == seat, seen.longest_road)
    _same(f"{whose} hold on Largest Army", state.largest_army == seat, seen.largest_army)
    _same(f"{whose} visible points", state.visible_points(seat), seen.visible_points)
    if state.phase is Phase.DISCARD:
        _same(f"{whose} duty to discard", ours.discards_owed > 0, seen.discarding)


def _same(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        _differ(what, ours, theirs)


def _differ(what: str, ours: object, theirs: object) -> None:
    raise Mismatch(f"{what} should be {ours} by the rules, but the site has {theirs}")


def _owned(site: SiteGame, section: str, colour: int) -> dict[int, object]:
    """The kind of building at each place that a colour owns, in order."""
    places = site.state["mapState"][section].raw.items()
    owned = {
        int(key): place.get("buildingType")
        for key, place in places
        if type(place) is dict and place.get("owner") == colour and key.isdecimal() and len(key) < 9
    }
    return dict(sorted(owned.items()))
