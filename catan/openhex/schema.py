"""What we read of OpenHex's states and logs.

A state comes as JSON in the words of the specification or of the ladder's API, or as the objects
that their client makes of it. The fields that a seat may not see are not among these.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)
from pydantic.alias_generators import to_camel

from catan.engine import Rules
from catan.engine.terms import MAX_CITIES, MAX_ROADS, MAX_SETTLEMENTS, Counts

RESOURCES = ("wood", "brick", "sheep", "wheat", "ore")
CARDS = ("knight", "victoryPoint", "monopoly", "roadBuilding", "yearOfPlenty")
TERRAINS = ("forest", "hills", "pasture", "fields", "mountains")


def plain(word: Any) -> Any:
    """Their objects hold members of enums where their JSON holds words."""
    return getattr(word, "value", word)


def _ends(edge: Any) -> Any:
    return getattr(edge, "vertices", edge)


def either(*names: str, default: Any = ...) -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


Word = Annotated[str, BeforeValidator(plain)]
Count = Annotated[int, Field(ge=0, le=10**6)]
Die = Annotated[int, Field(ge=1, le=6)]
Tally = Mapping[Word, Count]


def counts(tally: Tally, names: tuple[str, ...] = RESOURCES) -> Counts:
    if strangers := tally.keys() - {*names, "cardCount"}:
        raise ValueError(f"{min(strangers)!r:.40} is not one of {', '.join(names)}")
    return tuple(tally.get(name, 0) for name in names)


def tally(cards: Counts) -> dict[str, int]:
    return {name: count for name, count in zip(RESOURCES, cards, strict=True) if count}


class Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, from_attributes=True, frozen=True
    )

    @classmethod
    def read(cls, value: object) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "it"
        raise ValueError(f"this is not an OpenHex {cls.__name__.lower()}: {place}: {fault['msg']}")


class Cube(Model):
    x: int
    y: int
    z: int


Edge = Annotated[tuple[Cube, Cube], BeforeValidator(_ends)]


class Tile(Model):
    location: Cube = either("location", "hex")
    terrain: Word
    number: int | None = None


class Port(Model):
    vertices: Edge = either("vertices", "edge")
    resource: Word | None = None


class Building(Model):
    vertex: Cube
    player: Word


class Road(Model):
    vertices: Edge = either("vertices", "edge")
    player: Word


class Table(Model):
    tiles: tuple[Tile, ...] = ()  # the ladder sends these two only during the setup
    ports: tuple[Port, ...] = ()
    robber: Cube | None = either("robber", "robberHex", default=None)
    settlements: tuple[Building, ...] = ()
    cities: tuple[Building, ...] = ()
    roads: tuple[Road, ...] = ()


class Config(Model):
    victory_points: int = 10
    discard_limit: int = 7
    robber_mode: Annotated[Literal["normal", "friendly"], BeforeValidator(plain)] = "normal"
    dice_mode: Annotated[Literal["random", "balanced"], BeforeValidator(plain)] = "random"
    max_settlements: int = MAX_SETTLEMENTS
    max_cities: int = MAX_CITIES
    max_roads: int = MAX_ROADS

    def rules(self, seats: int) -> Rules:
        pieces = self.max_settlements, self.max_cities, self.max_roads
        if pieces != (MAX_SETTLEMENTS, MAX_CITIES, MAX_ROADS):
            raise ValueError("nexus plays only with 5 settlements, 4 cities and 15 roads a seat")
        return Rules(
            points=self.victory_points,
            discard_limit=self.discard_limit,
            friendly_robber=self.robber_mode == "friendly",
            balanced_dice=self.dice_mode == "balanced",
            seats=seats,
        )


class Game(Model):
    config: Config = Config()
    board: Table
    turn_order: tuple[Word, ...]

    def seat(self, colour: object) -> int:
        if plain(colour) not in self.turn_order:
            raise ValueError(f"{plain(colour)!r:.40} has no seat in this game")
        return self.turn_order.index(plain(colour))


class Player(Model):
    color: Word
    hand: Tally = {}
    hand_size: Count | None = None
    dev_cards: Tally = {}
    dev_card_count: Count | None = None
    dev_cards_bought_this_turn: Tally = {}
    played_dev_cards: Tally = {}
    knights_played: Count = 0


class Pending(Model):
    type: Word
    players: Tally | None = None
    targets: tuple[Word, ...] | None = None
    remaining: Count | None = None


class Dice(Model):
    die1: Die
    die2: Die


class Trade(Model):
    trade_id: int
    proposer: Word
    offering: Tally
    requesting: Tally
    accepting: tuple[Word, ...] = ()
    rejected: tuple[Word, ...] = ()
    counter_to: int | None = None

    @property
    def terms(self) -> tuple[Counts, Counts]:
        return counts(self.offering), counts(self.requesting)


class View(Game):
    bank: Tally
    dev_card_deck: Tally = {}
    players: tuple[Player, ...]
    current_player: Word
    turn_number: Count = 0
    dice: Dice | None = None
    pending_action: Pending | None = None
    played_dev_card_this_turn: bool = False
    trades: tuple[Trade, ...] = ()
    longest_road_player: Word | None = None
    largest_army_player: Word | None = None
    winner: Word | None = None
    left_players: tuple[Word, ...] = ()

    @property
    def pending(self) -> Pending:
        return self.pending_action or Pending(type="" if self.dice else "rollDice")

    def player(self, seat: int) -> Player:
        colour = self.turn_order[seat]
        return next((each for each in self.players if each.color == colour), Player(color=colour))


class Event(Model):
    type: str
    player: str | None = None
    vertex: Cube | None = None
    vertices: Edge | None = either("vertices", "edge", default=None)
    location: Cube | None = either("location", "hex", default=None)
    die1: Die | None = None
    die2: Die | None = None
    card: str | None = None
    resource: str | None = None
    resources: Tally | tuple[str, ...] | None = None
    collected: Tally = {}
    production: Mapping[str, Tally] = {}
    target: str | None = None
    partner: str | None = None
    trade_id: int | None = None
    counter_to: int | None = None
    offering: Tally = {}
    requesting: Tally = {}


class Entrant(Model):
    color: str
    name: str | None = None
    bot_id: str | None = None


class Log(Game):
    openhex: str | float
    events: tuple[Event, ...] = Field(max_length=50_000)
    players: tuple[Entrant, ...] = ()  # the ladder adds these
    status: str | None = None
    winner_bot_id: str | None = None
    game_id: str | None = None
