"""The site's gameState for one seat, drawn from the engine.

The stand-in imports nothing of colonist_bridge, so that the two cannot share a mistake. Its
numbers are written as the recordings have them, and test_standin.py holds it to one.
"""

from catan.engine import Phase
from catan.engine.geometry import HEX_AXIAL, HEX_CORNERS, HEX_EDGES, PORT_CORNERS, PORT_EDGES

CORNER_OFFSETS = [(0, 0, 0), (1, -1, 1), (0, 1, 0), (0, 0, 1), (-1, 1, 0), (0, -1, 1)]
EDGE_OFFSETS = [(1, -1, 2), (1, 0, 1), (0, 1, 0), (0, 0, 2), (0, 0, 1), (0, 0, 0)]
ACTION_STATES = {
    Phase.SETUP_SETTLEMENT: 1,
    Phase.SETUP_ROAD: 3,
    Phase.ROBBER: 24,
    Phase.VICTIM: 27,
    Phase.DISCARD: 28,
}


def coordinates(places, offsets):
    return {
        place: {"x": x + dx, "y": y + dy, "z": z}
        for (x, y), around in zip(HEX_AXIAL, places, strict=True)
        for place, (dx, dy, z) in zip(around, offsets, strict=True)
    }


CORNERS, EDGES = coordinates(HEX_CORNERS, CORNER_OFFSETS), coordinates(HEX_EDGES, EDGE_OFFSETS)


def ids(counts, first=1):
    return [first + kind for kind, count in enumerate(counts) for _ in range(count)]


def one_of(kind):
    return tuple(int(kind == other) for other in range(5))


def terrain(board, hex):
    return 0 if board.terrain[hex] is None else board.terrain[hex] + 1


def action_state(game):
    if game.state.phase is Phase.FREE_ROAD:
        return 32 - game.state.position().free_roads
    if game.state.phase is Phase.STEAL and len(game.seats) > 2:
        return 27  # a bot chooses even a lone victim
    return ACTION_STATES.get(game.state.phase, game.opened)


def point_counts(state, seat):
    held = state.holdings(seat)
    counts = [len(held.settlements), len(held.cities), held.cards[1]]
    counts += [int(state.largest_army == seat), int(state.longest_road == seat)]
    return {str(key): count for key, count in enumerate(counts) if count}


def game_state(game, viewer):
    """All but the log. A viewer of None sees every seat's cards, as in a replay."""
    state, position = game.state, game.state.position()

    def by_colour(describe):
        return {str(game.colours[s]): describe(s, position.seats[s]) for s in game.seats}

    def player(seat, held):
        points = dict.fromkeys(game.scored[seat], 0) | point_counts(state, seat)
        if viewer not in (None, seat):
            points.pop("2", None)
        return {
            "color": game.colours[seat],
            "victoryPointsState": points,
            "bankTradeRatiosState": dict(zip("12345", state.trade_rates(seat), strict=True)),
            "resourceCards": {
                "cards": ids(held.hand) if viewer in (None, seat) else [0] * sum(held.hand)
            },
            "cardDiscardLimit": state.rules.discard_limit,
            "isConnected": seat not in game.left,
            "isTakingAction": held.discards_owed > 0,
        }

    def cards(seat, held):
        unplayed, used, mine = ids(held.cards, 11), ids(held.played, 11), viewer in (None, seat)
        announced = game.announced and seat == state.turn
        if announced:
            unplayed.remove(game.announced)
            used.append(game.announced)
        deck = {
            "developmentCards": {"cards": unplayed if mine else [10] * len(unplayed)},
            "developmentCardsUsed": used,
        }
        if mine and any(held.new_cards):
            deck["developmentCardsBoughtThisTurn"] = ids(held.new_cards, 11)
        if announced or (seat == state.turn and position.card_played):
            deck["hasUsedDevelopmentCardThisTurn"] = True
        return deck

    def award(key, holder, seat):
        return {key: True} if holder == seat else {}

    return {
        "diceState": {"diceThrown": position.rolled, "dice1": game.dice[0], "dice2": game.dice[1]},
        "bankState": {
            "hideBankCards": False,
            "resourceCards": dict(zip("12345", state.bank, strict=True)),
        },
        "mapState": map_state(position, game.colours),
        "currentState": {
            "completedTurns": state.turns_done,
            "turnState": game.turn_state,
            "actionState": action_state(game),
            "currentTurnPlayerColor": game.colours[state.turn],
        },
        "tradeState": game.trades.shown(),
        "playerStates": by_colour(player),
        "gameChatState": dict(game.chat),
        "mechanicSettlementState": by_colour(
            lambda _, held: {"bankSettlementAmount": 5 - len(held.settlements)}
        ),
        "mechanicCityState": by_colour(lambda _, held: {"bankCityAmount": 4 - len(held.cities)}),
        "mechanicRoadState": by_colour(lambda _, held: {"bankRoadAmount": 15 - len(held.roads)}),
        "mechanicDevelopmentCardsState": {
            "bankDevelopmentCards": {"cards": [10] * state.deck_size},
            "players": by_colour(cards),
        },
        "mechanicLongestRoadState": by_colour(
            lambda seat, _: (
                {"longestRoad": state.road_length(seat)}
                | award("hasLongestRoad", state.longest_road, seat)
            )
        ),
        "mechanicLargestArmyState": by_colour(
            lambda seat, _: award("hasLargestArmy", state.largest_army, seat)
        ),
        "mechanicRobberState": {"locationTileIndex": state.robber, "isActive": True},
    }


def map_state(position, colours):
    board, corners, edges = position.board, dict(CORNERS), dict(EDGES)
    for colour, held in zip(colours, position.seats, strict=True):
        for kind, places in ((1, held.settlements), (2, held.cities)):
            corners |= {c: {**CORNERS[c], "owner": colour, "buildingType": kind} for c in places}
        edges |= {edge: {**EDGES[edge], "owner": colour, "type": 1} for edge in held.roads}
    ports = {}
    for index, kind in enumerate(board.ports):
        owners = [corners[c]["owner"] for c in PORT_CORNERS[index] if "owner" in corners[c]]
        ports[str(index)] = {**EDGES[PORT_EDGES[index]], "type": 1 if kind is None else kind + 2}
        ports[str(index)] |= {"owner": owners[0]} if owners else {}
    return {
        "tileHexStates": {
            str(hex): {
                "x": x,
                "y": y,
                "type": terrain(board, hex),
                "diceNumber": board.numbers[hex],
            }
            for hex, (x, y) in enumerate(HEX_AXIAL)
        },
        "tileCornerStates": {str(corner): value for corner, value in corners.items()},
        "tileEdgeStates": {str(edge): value for edge, value in edges.items()},
        "portEdgeStates": ports,
    }


def difference(old, new):
    diff = {key: None for key in old if key not in new}
    for key, value in new.items():
        if old.get(key, ...) != value:
            nested = isinstance(value, dict) and isinstance(old.get(key), dict)
            diff[key] = difference(old[key], value) if nested else value
    return diff
