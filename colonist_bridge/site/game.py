"""The site's account of one game: its settings, its seats, and the state that diffs fold into."""

from typing import Any

from catan.analysis.records.record import SEAT_NAMES
from catan.engine import Board, Resource, Rules
from catan.engine.geometry import HEX_AXIAL, HEX_EDGES, NUM_HEXES, PORT_EDGES
from catan.engine.terms import MOST_SEATS
from colonist_bridge.site.fields import Fields, SiteError, fold
from colonist_bridge.site.protocol import (
    BALANCED_DICE,
    BASE_RANDOM_MAP,
    DESERT,
    FIRST_RESOURCE,
    GENERIC_PORT,
    Log,
)

VARIANTS = {
    "modeSetting": "another game mode",
    "extensionSetting": "an expansion",
    "scenarioSetting": "a scenario",
    "mapSetting": "another map",
}
# The site names an edge as one of three sides of a hex. These are a hex's six, clockwise.
SIDES = ((1, -1, 2), (1, 0, 1), (0, 1, 0), (0, 0, 2), (0, 0, 1), (0, 0, 0))
EDGE_AT = {
    (x + dx, y + dy, side): edge
    for (x, y), edges in zip(HEX_AXIAL, HEX_EDGES, strict=True)
    for edge, (dx, dy, side) in zip(edges, SIDES, strict=True)
}
# A steal takes three numbers in the log, and a seat is sent only its own entry.
STEAL_ENTRIES = (Log.STOLE, Log.WAS_ROBBED, Log.SAW_STEAL)


class Unsupported(SiteError):
    """A real game that is not base Catan for two to four."""


class SiteGame:
    """Built from a snapshot or from the top of a replay, which share their fields."""

    def __init__(self, header: Fields, state: Fields) -> None:
        self.colours = header.numbers("playOrder")
        if not self.colours:
            raise SiteError(f"{header.path}.playOrder is missing")
        if not 2 <= (seats := len(self.colours)) <= MOST_SEATS:
            players = f"{seats} players" if seats > 1 else "1 player"
            raise Unsupported(f"this game has {players}; only games of two to four are supported")
        if len(set(self.colours)) < seats:
            raise SiteError(f"{header.path}.playOrder names one colour twice")
        self.rules = _rules(header["gameSettings"], seats)
        self._own_colour = header.raw.get("playerColor")
        self.state = Fields({}, state.path)
        fold(self.state.raw, state.raw)
        self.board = _board(self.state["mapState"])
        users = [user for user in header.read("playerUserStates", list, []) if type(user) is dict]
        seated: list[dict[str, Any]] = [
            next((user for user in users if user.get("selectedColor") == colour), {})
            for colour in self.colours
        ]
        self.names: tuple[str, ...] = tuple(
            user["username"] if isinstance(user.get("username"), str) else default
            for user, default in zip(seated, SEAT_NAMES, strict=False)
        )
        self.bots = [user.get("isBot") is True for user in seated]

    def seat(self, colour: int) -> int:
        if colour not in self.colours:
            raise SiteError(f"no player has colour {colour}")
        return self.colours.index(colour)

    def may_be_bot(self, seat: int) -> bool:
        """With more than two seats a bot takes over from one who leaves, and is not marked."""
        return self.bots[seat] or (self.rules.seats > 2 and self.colours[seat] != self._own_colour)

    @property
    def turn(self) -> int:
        return self.seat(self.state["currentState"].number("currentTurnPlayerColor"))

    @property
    def turns_done(self) -> int:
        return self.state["currentState"].number("completedTurns")

    @property
    def turn_state(self) -> int:
        return self.state["currentState"].number("turnState")

    @property
    def action_state(self) -> int:
        return self.state["currentState"].number("actionState")

    @property
    def rolled(self) -> bool:
        return self.state["diceState"].flag("diceThrown")

    @property
    def robber(self) -> int:
        return self.state["mechanicRobberState"].number("locationTileIndex")

    @property
    def last_entry(self) -> int:
        return max((key for key, _ in self.state.optional("gameLogState").numbered()), default=-1)

    def log(self, after: int = -1) -> list[Fields]:
        entries = self.state.optional("gameLogState").numbered()
        return [_text(entry) for key, entry in entries if key > after]

    def is_followed_by(self, diff: Fields) -> bool:
        """False if the numbers of a diff's log entries show that some were missed before it."""
        last = self.last_entry
        first = next(iter(diff.optional("gameLogState").numbered()), None)
        if first is None or last < 0:
            return True
        before = self.state["gameLogState"][last].optional("text").number("type", -1)
        after = first[1].optional("text").number("type", -1)
        hidden = STEAL_ENTRIES[::-1].index(before) if before in STEAL_ENTRIES else 0
        hidden += STEAL_ENTRIES.index(after) if after in STEAL_ENTRIES else 0
        return first[0] <= last + hidden + 1

    def update(self, diff: Fields) -> list[Fields]:
        """Fold a diff, and return the log entries that it adds."""
        old = self.state.optional("gameLogState")
        new = diff.optional("gameLogState").numbered()
        entries = [_text(entry) for key, entry in new if key not in old]
        fold(self.state.raw, diff.raw)
        return entries


def _text(entry: Fields) -> Fields:
    """What a log entry says, and to whom if it is private."""
    text = entry.optional("text")
    if "specificRecipients" not in entry:
        return text
    return Fields({**text.raw, "specificRecipients": entry.raw["specificRecipients"]}, text.path)


def _rules(settings: Fields, seats: int) -> Rules:
    for key, variant in VARIANTS.items():
        value = settings.number(key, 0)
        if value and (key, value) != ("mapSetting", BASE_RANDOM_MAP):
            raise Unsupported(
                f"this game uses {variant} ({key} is {value}); only the base game on the "
                "Base or Base Random map is supported"
            )
    points, limit = settings.number("victoryPointsToWin"), settings.number("cardDiscardLimit")
    friendly = settings.flag("friendlyRobber")
    balanced = settings.number("diceSetting", 0) == BALANCED_DICE
    try:
        return Rules(
            points=points,
            discard_limit=limit,
            friendly_robber=friendly,
            balanced_dice=balanced,
            seats=seats,
        )
    except ValueError as error:
        raise Unsupported(f"this game's settings are not supported: {error}") from None


def _board(island: Fields) -> Board:
    tiles, harbours = island["tileHexStates"], island["portEdgeStates"]
    hexes = [tile for _, tile in tiles.numbered()]
    if len(hexes) != NUM_HEXES or tuple((h.number("x"), h.number("y")) for h in hexes) != HEX_AXIAL:
        raise Unsupported("this game is on another map; only the standard one is supported")
    by_edge = {
        EDGE_AT.get((port.number("x"), port.number("y"), port.number("z"))): port
        for _, port in harbours.numbered()
    }
    if by_edge.keys() != set(PORT_EDGES):
        raise Unsupported("this game's ports are not where the standard map has them")
    ports = [by_edge[edge] for edge in PORT_EDGES]
    terrain = tuple(_resource(tile, DESERT, FIRST_RESOURCE) for tile in hexes)
    numbers = tuple(tile.number("diceNumber", 0) for tile in hexes)
    kinds = tuple(_resource(port, GENERIC_PORT, GENERIC_PORT + 1) for port in ports)
    try:
        return Board(terrain, numbers, kinds)
    except ValueError as error:
        raise Unsupported(f"this game's board is not supported: {error}") from None


def _resource(tile: Fields, none: int, first: int) -> Resource | None:
    return None if tile.number("type") == none else Resource(tile.item("type", first))
