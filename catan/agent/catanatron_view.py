"""Reads one seat's view out of a Catanatron game. Works on its objects without importing it."""

from dataclasses import replace
from typing import Any

from catan.engine import Board, Holdings, Kind, Move, Phase, Position, Resource, Rules, State
from catan.engine.geometry import (
    CORNER_POINTS,
    EDGE_CORNERS,
    HEX_POINTS,
    PORT_CORNERS,
    symmetry_for,
    turned,
)
from catan.engine.terms import CARDS_PER_RESOURCE, NOTHING, count_up

RESOURCES = ("WOOD", "BRICK", "SHEEP", "WHEAT", "ORE")
CARDS = ("KNIGHT", "VICTORY_POINT", "MONOPOLY", "ROAD_BUILDING", "YEAR_OF_PLENTY")
TIPS = {
    "NORTH": (0, -2),
    "NORTHEAST": (1, -1),
    "SOUTHEAST": (1, 1),
    "SOUTH": (0, 2),
    "SOUTHWEST": (-1, 1),
    "NORTHWEST": (-1, -1),
}
PLAIN_KINDS = {
    "ROLL": Kind.ROLL,
    "END_TURN": Kind.END_TURN,
    "BUY_DEVELOPMENT_CARD": Kind.BUY_CARD,
    "PLAY_KNIGHT_CARD": Kind.KNIGHT,
    "PLAY_ROAD_BUILDING": Kind.ROAD_BUILDING,
}
PROMPTS = {
    "BUILD_INITIAL_SETTLEMENT": Phase.SETUP_SETTLEMENT,
    "BUILD_INITIAL_ROAD": Phase.SETUP_ROAD,
    "DISCARD": Phase.DISCARD,
    "MOVE_ROBBER": Phase.ROBBER,
}


def _resource(name: str | None) -> Resource | None:
    return None if name is None else Resource(RESOURCES.index(name))


class Island:
    """A Catanatron map, turned until its ports lie where ours do."""

    def __init__(self, catan_map: Any) -> None:
        self.source = catan_map
        tiles = catan_map.land_tiles
        centres = {cube: (2 * cube[0] + cube[2], 3 * cube[2]) for cube in tiles}
        if set(centres.values()) != set(HEX_POINTS):
            raise ValueError("nexus plays only on the standard island of 19 hexes")
        points = {
            node: (x + TIPS[tip.name][0], y + TIPS[tip.name][1])
            for cube, (x, y) in centres.items()
            for tip, node in tiles[cube].nodes.items()
        }
        kinds = {node: kind for kind, nodes in catan_map.port_nodes.items() for node in nodes}
        symmetry = symmetry_for(points[node] for node in kinds)
        self.corners = {n: CORNER_POINTS.index(turned(p, symmetry)) for n, p in points.items()}
        ports = {self.corners[node]: kind for node, kind in kinds.items()}
        self.hexes = {c: HEX_POINTS.index(turned(p, symmetry)) for c, p in centres.items()}
        ordered = [tiles[cube] for cube in sorted(tiles, key=self.hexes.__getitem__)]
        self.board = Board(
            tuple(_resource(tile.resource) for tile in ordered),
            tuple(tile.number or 0 for tile in ordered),
            tuple(_resource(ports[corner]) for corner, _ in PORT_CORNERS),
        )

    def edge(self, nodes: tuple[int, int]) -> int:
        first, second = sorted(self.corners[node] for node in nodes)
        return EDGE_CORNERS.index((first, second))

    def move(self, action: Any, seat: int) -> Move | None:
        """Our name for one of Catanatron's actions, if we have one."""
        kind, value = action.action_type.name, action.value
        if kind in PLAIN_KINDS:
            return Move(PLAIN_KINDS[kind])
        if kind == "BUILD_ROAD":
            return Move(Kind.ROAD, self.edge(value))
        if kind in ("BUILD_SETTLEMENT", "BUILD_CITY"):
            return Move(Kind[kind.removeprefix("BUILD_")], self.corners[value])
        if kind == "MOVE_ROBBER":
            return Move(Kind.ROBBER, self.hexes[value[0]])
        if kind == "PLAY_MONOPOLY":
            return Move(Kind.MONOPOLY, RESOURCES.index(value))
        if kind == "PLAY_YEAR_OF_PLENTY":
            return Move(Kind.YEAR_OF_PLENTY, take=counts_of(value))
        if kind == "DISCARD_RESOURCE":
            return Move(Kind.DISCARD, give=counts_of([value]), seat=seat)
        if kind == "MARITIME_TRADE":
            return Move(Kind.TRADE, give=counts_of(value[:-1]), take=counts_of(value[-1:]))
        return None

    def position(self, game: Any, seat: int, friendly_robber: bool) -> Position:
        """What `seat`, which is to move, may know. The referee's word on the awards stands.

        With more than two seats it has only the sizes of the other hands. A LoggedGame knows more.
        """
        state = game.state
        facts, turn, everyone = (
            state.player_state,
            state.current_turn_index,
            range(len(state.colors)),
        )
        rolled = bool(facts[f"P{turn}_HAS_ROLLED"])
        in_turn = (
            Phase.FREE_ROAD if state.is_road_building else Phase.MAIN if rolled else Phase.ROLL
        )
        phase = PROMPTS.get(state.current_prompt.name, in_turn)
        seats = tuple(self._holdings(state, other, seat) for other in everyone)
        bank = zip(state.resource_freqdeck, seats[seat].hand, strict=True)
        unseen = tuple(CARDS_PER_RESOURCE - left - own for left, own in bank)
        return Position(
            board=self.board,
            rules=Rules(
                points=game.vps_to_win,
                discard_limit=state.discard_limit,
                friendly_robber=friendly_robber,
                balanced_dice=False,
                seats=len(seats),
            ),
            seats=seats,
            phase=phase,
            turn=turn,
            turns_done=min(2 * len(seats), sum(len(held.roads) for held in seats)),
            rolled=rolled,
            card_played=bool(facts[f"P{turn}_HAS_PLAYED_DEVELOPMENT_CARD_IN_TURN"]),
            free_roads=state.free_roads_available if phase is Phase.FREE_ROAD else 0,
            robber=self.hexes[state.board.robber_coordinate],
            longest_road=next((i for i in everyone if facts[f"P{i}_HAS_ROAD"]), None),
            largest_army=next((i for i in everyone if facts[f"P{i}_HAS_ARMY"]), None),
            unseen_resources=unseen if len(seats) > 2 else NOTHING,
        )

    def view(self, game: Any, seat: int, friendly_robber: bool) -> State:
        """The same as a State."""
        return ready(State.from_position(self.position(game, seat, friendly_robber)), seat)

    def _holdings(self, state: Any, seat: int, viewer: int) -> Holdings:
        facts, colour, prefix = state.player_state, state.colors[seat], f"P{seat}_"
        built = state.buildings_by_color[colour]
        cards = tuple(facts[f"{prefix}{card}_IN_HAND"] for card in CARDS)
        public = Holdings(
            settlements=tuple(self.corners[node] for node in built.get("SETTLEMENT", ())),
            cities=tuple(self.corners[node] for node in built.get("CITY", ())),
            roads=tuple(self.edge(nodes) for nodes in built.get("ROAD", ())),
            # With two seats every resource card that changes hands is seen by both.
            hand=tuple(facts[f"{prefix}{resource}_IN_HAND"] for resource in RESOURCES),
            played=tuple(facts[f"{prefix}PLAYED_{card}"] for card in CARDS),
            discards_owed=getattr(state, "discard_counts", NOTHING)[seat],
        )
        if seat != viewer:
            if len(state.colors) > 2:
                public = replace(public, hand=NOTHING, unknown_resources=sum(public.hand))
            return replace(public, unknown_cards=sum(cards), card_ages=card_ages(state, colour))
        in_turn = seat == state.current_turn_index
        new = tuple(
            0 if not in_turn or facts.get(f"{prefix}{card}_OWNED_AT_START", True) else held
            for card, held in zip(CARDS, cards, strict=True)
        )
        return replace(public, cards=cards, new_cards=new)


def log_of(state: Any) -> Any:
    """Older versions have no records, and put results in the action."""
    return getattr(state, "action_records", None) or getattr(state, "actions", [])


def card_ages(state: Any, colour: Any) -> tuple[int, ...]:
    """As in Holdings, counted from the log."""
    ages, bought, played = list[int](), 0, False
    for entry in log_of(state):
        action = getattr(entry, "action", entry)
        kind = action.action_type.name if action.color == colour else ""
        bought += kind == "BUY_DEVELOPMENT_CARD"
        if kind.startswith("PLAY_"):
            bought -= not ages  # older versions let a new card be played
            ages, played = ages[:-1], True
        elif kind == "END_TURN":
            ages, bought, played = [age + (not played) for age in ages] + [0] * bought, 0, False
    return tuple(ages)


def ready(view: State, seat: int) -> State:
    return view.with_mover(seat) if view.phase is Phase.DISCARD else view


def counts_of(names: Any) -> tuple[int, ...]:
    return count_up(*(RESOURCES.index(name) for name in names if name is not None))
