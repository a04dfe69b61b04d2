"""What the site shows of a game: each seat's pieces and cards, the bank, and whose turn it is."""

from collections.abc import Container
from typing import Any

from catan.engine import Card, Phase
from catan.engine.terms import Counts
from colonist_bridge.site.fields import Fields, SiteError
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.offers import open_offers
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
POINTS = {
    str(PointSource.SETTLEMENTS.value): 1,
    str(PointSource.CITIES.value): 2,
    str(PointSource.LARGEST_ARMY.value): 2,
    str(PointSource.LONGEST_ROAD.value): 2,
}
DECKS = "mechanicDevelopmentCardsState"
CHATTER = {"gameChatState", "gameLogState", "tradeState"}  # sections that move no card or piece
PLACES = CORNERS, EDGES = ("tileCornerStates", "tileEdgeStates")
AWARDS = ("mechanicLongestRoadState", "mechanicLargestArmyState")
HOLDINGS = {"mapState", DECKS, *AWARDS}
RESOURCE_KEYS = [str(FIRST_RESOURCE + kind) for kind in range(5)]


class Shown:
    """One seat, as far as the site shows it."""

    settlements: tuple[int, ...]
    cities: tuple[int, ...]
    roads: tuple[int, ...]

    def __init__(self, colour: int) -> None:
        self.colour, self.key = colour, str(colour)

    def read_player(self, player: Fields) -> None:
        pile, points = player.optional("resourceCards"), player.optional("victoryPointsState")
        self.hand, self.hidden_resources = pile.counts("cards", FIRST_RESOURCE, HIDDEN_RESOURCE)
        self.hand_size = sum(self.hand) + self.hidden_resources
        self.is_acting = player.flag("isTakingAction")
        self.visible_points = sum([points.number(key, 0) * POINTS[key] for key in POINTS])

    def read_cards(self, deck: Fields) -> None:
        pile = deck.optional("developmentCards")
        self.cards, self.hidden_cards = pile.counts("cards", FIRST_CARD, HIDDEN_CARD)
        self.new_cards, _ = deck.counts("developmentCardsBoughtThisTurn", FIRST_CARD, HIDDEN_CARD)
        self.played, _ = deck.counts("developmentCardsUsed", FIRST_CARD)
        self.card_played = deck.flag("hasUsedDevelopmentCardThisTurn")

    def read_awards(self, road: Fields, army: Fields) -> None:
        self.longest_road = road.optional(self.key).flag("hasLongestRoad")
        self.largest_army = army.optional(self.key).flag("hasLargestArmy")


class Table:
    """Follows one SiteGame. Only the sections that a diff names are read again."""

    action: int  # an ActionState
    bank: Counts | None  # None if the site withholds its counts, which no recording shows

    def __init__(self, site: SiteGame) -> None:
        self.site = site
        self.seats = [Shown(colour) for colour in site.colours]
        self.update(None)

    def update(self, diff: dict[str, Any] | None) -> None:
        """Call it after the site has folded `diff`. With None everything is read."""
        site, state = self.site, self.site.state
        self.is_only_chatter = diff is not None and diff.keys() <= CHATTER
        self.are_holdings_new = diff is None or not HOLDINGS.isdisjoint(diff)
        if diff is None or "mapState" in diff:
            self._read_pieces(state["mapState"], diff["mapState"] if diff else PLACES)
        if diff is None or "playerStates" in diff:
            players = state["playerStates"]
            for seen in self._named(diff and diff["playerStates"]):
                seen.read_player(players[seen.key])
            if len(self.seats) == 2 and all(seen.hidden_resources for seen in self.seats):
                raise SiteError(
                    "both hands are hidden, as for a spectator; one seat's view is needed"
                )
        self.are_cards_new = diff is None or DECKS in diff
        if self.are_cards_new:
            decks = state[DECKS]
            for seen in self._named(diff and diff[DECKS].get("players", {})):
                seen.read_cards(decks["players"][seen.key])
            self.deck_size = len(decks.optional("bankDevelopmentCards").numbers("cards"))
        if diff is None or not diff.keys().isdisjoint(AWARDS):
            for seen in self.seats:
                seen.read_awards(*map(state.optional, AWARDS))
        if diff is None or "bankState" in diff:
            self.bank = _bank(state["bankState"])
        if diff is None or "mechanicRobberState" in diff:
            self.robber = site.robber
        self.are_offers_new = diff is None or "tradeState" in diff
        if self.are_offers_new:
            self.offers = open_offers(site)
        if diff is None or "diceState" in diff:
            self.rolled = site.rolled
        before = None if diff is None else self.action
        if diff is None or "currentState" in diff:
            now = state["currentState"]
            self.turn = site.seat(now.number("currentTurnPlayerColor"))
            self.turns_done, self.action = now.number("completedTurns"), now.number("actionState")
            self.is_over = now.number("turnState") == TurnState.OVER
        self.is_action_new = self.action != before
        # The site's passing states, such as choosing where to build, are not phases of the game.
        idle = Phase.MAIN if self.rolled else Phase.ROLL
        self.phase = Phase.OVER if self.is_over else PHASES.get(self.action, idle)

    def is_discarding(self, seat: int) -> bool:
        return self.action == ActionState.DISCARDING and self.seats[seat].is_acting

    def _named(self, section: object) -> list[Shown]:
        """The seats that a section of a diff is about."""
        if not isinstance(section, dict):
            return self.seats
        return [seen for seen in self.seats if seen.key in section]

    def _read_pieces(self, island: Fields, changed: Container[str]) -> None:
        if CORNERS in changed:
            corners = island[CORNERS].having("owner")
            for seen in self.seats:
                own = [
                    (at, c.get("buildingType")) for at, c in corners if c["owner"] == seen.colour
                ]
                seen.settlements = tuple([at for at, kind in own if kind != Building.CITY])
                seen.cities = tuple([at for at, kind in own if kind == Building.CITY])
        if EDGES in changed:
            edges = island[EDGES].having("owner")
            for seen in self.seats:
                seen.roads = tuple([at for at, edge in edges if edge["owner"] == seen.colour])


def _bank(bank: Fields) -> Counts | None:
    if bank.flag("hideBankCards") and not bank.optional("resourceCards").raw:
        return None
    return tuple(map(bank["resourceCards"].number, RESOURCE_KEYS))
