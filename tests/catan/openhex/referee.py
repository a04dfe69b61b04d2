"""A stand-in for OpenHex's server, written from its specification, with our engine as the judge."""

import enum
import itertools
import random
import re
from types import SimpleNamespace

from catan.engine import Board, Kind, Move, Phase, Rules, State
from catan.engine.geometry import CORNER_POINTS, EDGE_CORNERS, HEX_POINTS, PORT_CORNERS, turned

COLOURS = ("white", "red", "orange", "blue")
RESOURCES = ("wood", "brick", "sheep", "wheat", "ore")
CARDS = ("knight", "victoryPoint", "monopoly", "roadBuilding", "yearOfPlenty")
TERRAINS = ("forest", "hills", "pasture", "fields", "mountains")
PENDING = {
    Phase.SETUP_SETTLEMENT: "placeInitialSettlement",
    Phase.SETUP_ROAD: "placeInitialRoad",
    Phase.ROLL: "rollDice",
    Phase.DISCARD: "discardResources",
    Phase.ROBBER: "moveRobber",
    Phase.VICTIM: "stealFromPlayer",
    Phase.STEAL: "stealFromPlayer",
    Phase.FREE_ROAD: "placeFreeRoad",
}
BUILDS = {
    "placeInitialSettlement": (Kind.SETTLEMENT, "setupSettlementPlaced"),
    "placeInitialRoad": (Kind.ROAD, "setupRoadPlaced"),
    "placeFreeRoad": (Kind.ROAD, "freeRoadPlaced"),
    "buildRoad": (Kind.ROAD, "roadBuilt"),
    "buildSettlement": (Kind.SETTLEMENT, "settlementBuilt"),
    "buildCity": (Kind.CITY, "cityBuilt"),
}
Word = enum.Enum("Word", {word: word for word in (*COLOURS, *RESOURCES, *CARDS, *TERRAINS)})


def _cubes():
    """By the specification's tables: east is (1, 0, -1), and south-east is (0, 1, -1)."""
    tips = {(0, -2): (1, 0, 1), (1, -1): (1, 0, 0), (1, 1): (1, 1, 0)}
    tips |= {(0, 2): (0, 1, 0), (-1, 1): (0, 1, 1), (-1, -1): (0, 0, 1)}
    found = {}
    for east, down in itertools.product(range(-2, 3), repeat=2):
        centre, cube = (2 * east + down, 3 * down), (east, down, -east - down)
        for (dx, dy), step in {(0, 0): (0, 0, 0), **tips}.items():
            point = turned((centre[0] + dx, centre[1] + dy), 1)  # so that the ports are not ours
            found[point] = dict(zip("xyz", map(sum, zip(cube, step, strict=True)), strict=True))
    return [found[point] for point in HEX_POINTS], [found[point] for point in CORNER_POINTS]


HEXES, VERTICES = _cubes()
EDGES = [
    sorted((VERTICES[c] for c in ends), key=lambda v: sum(v.values())) for ends in EDGE_CORNERS
]


def tally(counts, names=RESOURCES):
    return {name: count for name, count in zip(names, counts, strict=True) if count}


def counts(cards):
    return tuple(cards.get(name, 0) for name in RESOURCES)


def as_objects(value, key=""):
    """As their client gives a state to a bot. The sizes of the other hands are lost."""
    if isinstance(value, list):
        items = [as_objects(item) for item in value]
        return SimpleNamespace(vertices=tuple(items)) if key == "edge" else items
    if not isinstance(value, dict):
        return Word[value] if value in Word.__members__ else value
    if set(value) <= {*Word.__members__, "cardCount", "remaining"}:
        counted = {"knight": value["remaining"]} if "remaining" in value else value
        return {Word[name]: count for name, count in counted.items() if name != "cardCount"}
    is_road = value.keys() == {"vertices", "player"}
    fields = {"edge" if is_road and k == "vertices" else k: v for k, v in value.items()}
    if "hand" in fields:
        fields["handSize"] = sum(as_objects(fields["hand"]).values())
    return SimpleNamespace(
        **{re.sub("([A-Z])", r"_\1", k).lower(): as_objects(v, k) for k, v in fields.items()}
    )


class Referee:
    def __init__(self, seats=2, seed=1, state=None, **rules):
        self.state = state or State(Board.generate(seed), Rules(seats=seats, **rules))
        self.colours, self.rng = COLOURS[: self.state.rules.seats], random.Random(seed)
        self.events, self.trades, self.rolls, self.left = [], [], [], []
        self.dice = {"die1": 3, "die2": 4} if self.state.position().rolled else None
        self.start = self.header()

    def header(self):
        state, rules, board = self.state, self.state.rules, self.state.board
        tiles = [
            {"location": at, "terrain": "desert"}
            if kind is None
            else {"location": at, "terrain": TERRAINS[kind], "number": number}
            for at, kind, number in zip(HEXES, board.terrain, board.numbers, strict=True)
        ]
        ports = [
            {"vertices": [VERTICES[corner] for corner in pair], "rate": 3}
            | ({} if kind is None else {"rate": 2, "resource": RESOURCES[kind]})
            for pair, kind in zip(PORT_CORNERS, board.ports, strict=True)
        ]
        config = {
            "victoryPoints": rules.points,
            "discardLimit": rules.discard_limit,
            "numPlayers": rules.seats,
            "robberMode": "friendly" if rules.friendly_robber else "normal",
            "diceMode": "balanced" if rules.balanced_dice else "random",
        }
        table = {"tiles": tiles, "ports": ports, "robber": HEXES[state.robber]}
        return {"config": config, "board": table, "turnOrder": list(self.colours)}

    def log(self):
        return {"openhex": "0.1", **self.start, "events": self.events}

    def colour(self, seat):
        return None if seat is None else self.colours[seat]

    def view(self, viewer=None):
        """Without a `viewer`, all is shown, as by their local runner."""
        state, position, found, players = self.state, self.state.position(), self.header(), []
        pieces = {"settlements": [], "cities": [], "roads": []}
        for colour, held in zip(self.colours, position.seats, strict=True):
            for name in ("settlements", "cities"):
                pieces[name] += [
                    {"vertex": VERTICES[c], "player": colour} for c in vars(held)[name]
                ]
            pieces["roads"] += [{"vertices": EDGES[edge], "player": colour} for edge in held.roads]
            secrets = {"hand": tally(held.hand), "devCards": tally(held.cards, CARDS)}
            secrets["devCardsBoughtThisTurn"] = tally(held.new_cards, CARDS)
            if viewer not in (None, colour):
                secrets = {key: {"cardCount": sum(each.values())} for key, each in secrets.items()}
            played = {"playedDevCards": tally(held.played, CARDS), "knightsPlayed": held.played[0]}
            players.append({"color": colour, **played, **secrets})
        found["board"] |= pieces
        return found | {
            "bank": tally(state.bank),
            "devCardDeck": {"remaining": state.deck_size}
            if viewer
            else tally(state.unseen_cards, CARDS),
            "players": players,
            "currentPlayer": self.colours[state.turn],
            "turnNumber": max(state.turns_done + 1 - 2 * len(players), 0),
            "dice": self.dice,
            "pendingAction": self.pending(),
            "playedDevCardThisTurn": position.card_played,
            "trades": [dict(trade) for trade in self.trades],
            "longestRoadPlayer": self.colour(state.longest_road),
            "largestArmyPlayer": self.colour(state.largest_army),
            "winner": self.colour(state.winner),
            "leftPlayers": self.left,
        }

    def pending(self):
        state, position = self.state, self.state.position()
        if state.phase not in PENDING:
            return None
        pending = {"type": PENDING[state.phase]}
        if state.phase is Phase.DISCARD:
            pending["players"] = tally(
                [held.discards_owed for held in position.seats], self.colours
            )
        elif state.phase is Phase.FREE_ROAD:
            pending["remaining"] = position.free_roads
        elif state.phase in (Phase.VICTIM, Phase.STEAL):
            victims = [move.value for move in state.legal_moves()] or [state.victim]
            pending["targets"] = [self.colours[seat] for seat in victims]
        return pending

    def tell(self, kind, player, **fields):
        self.events.append({"type": kind, "player": player, **fields})

    def chance(self):
        self.state.apply(outcome := self.state.sample_outcome(self.rng))
        return outcome.value

    def submit(self, action):
        """Raises if the action is not legal."""
        state, who = self.state, action["player"]
        awards = state.longest_road, state.largest_army
        if action["type"].endswith("Trade"):
            self.trade(action, who, self.colours.index(who))
            return
        assert who == self.colours[state.turn] or action["type"] == "discardResources"
        if action["type"] in PENDING.values():
            assert action["type"] == self.pending()["type"]
        elif action["type"].startswith("build"):
            assert self.pending() is None
        self.close(self.trades, "currentPlayerMoved")
        self.move(action, action["type"], who)
        if state.longest_road != awards[0]:
            self.tell("longestRoadAwarded", self.colour(state.longest_road))
        if state.largest_army != awards[1]:
            self.tell("largestArmyAwarded", who)
        if state.winner is not None:
            self.tell("gameWon", self.colours[state.winner])

    def move(self, action, kind, who):
        state = self.state
        details = {key: value for key, value in action.items() if key not in ("type", "player")}
        if kind in BUILDS:
            piece, event = BUILDS[kind]
            (place,) = details.values()
            state.apply(Move(piece, (EDGES if piece is Kind.ROAD else VERTICES).index(place)))
        elif kind == "rollDice":
            state.apply(Move(Kind.ROLL))
            before, total = state.copy(), self.chance()
            self.rolls.append((state.turn, total))
            self.dice = {"die1": total // 2, "die2": total - total // 2}
            self.tell("diceRolled", who, **self.dice)
            paid = {
                colour: tally(map(int.__sub__, state.hand(seat), before.hand(seat)))
                for seat, colour in enumerate(self.colours)
            }
            if paid := {colour: cards for colour, cards in paid.items() if cards}:
                self.events.append({"type": "resourcesProduced", "production": paid})
            return
        elif kind == "buyDevCard":
            state.apply(Move(Kind.BUY_CARD))
            event, details = "devCardBought", {"card": CARDS[self.chance()]}
        elif kind in ("playKnight", "moveRobber"):
            event = "knightPlayed" if kind == "playKnight" else "robberMoved"
            if kind == "playKnight":
                state.apply(Move(Kind.KNIGHT))
            assert HEXES.index(action["location"]) != state.robber
            if state.winner is None:
                state.apply(Move(Kind.ROBBER, HEXES.index(action["location"])))
        elif kind == "stealFromPlayer":
            assert action["target"] in self.pending()["targets"]
            if state.phase is Phase.VICTIM:
                state.apply(Move(Kind.VICTIM, self.colours.index(action["target"])))
            event, details = "resourceStolen", details | {"resource": RESOURCES[self.chance()]}
        elif kind == "discardResources":
            assert sum(action["resources"].values()) == self.pending()["players"][who]
            cards, event = counts(action["resources"]), "resourcesDiscarded"
            state.apply(Move(Kind.DISCARD, give=cards, seat=self.colours.index(who)))
        elif kind == "playRoadBuilding":
            state.apply(Move(Kind.ROAD_BUILDING))
            assert state.phase is Phase.FREE_ROAD
            event = "roadBuildingPlayed"
        elif kind == "playYearOfPlenty":
            state.apply(Move.year_of_plenty(*map(RESOURCES.index, action["resources"])))
            event = "yearOfPlentyPlayed"
        elif kind == "playMonopoly":
            resource, event = RESOURCES.index(action["resource"]), "monopolyPlayed"
            held = [state.hand(seat)[resource] * (c != who) for seat, c in enumerate(self.colours)]
            details["collected"] = tally(held, self.colours)
            state.apply(Move(Kind.MONOPOLY, resource))
        elif kind == "tradeWithBank":
            move = Move(Kind.TRADE, None, counts(action["offering"]), counts(action["requesting"]))
            assert move in state.legal_moves()
            state.apply(move)
            event = "bankTradeExecuted"
        else:
            assert kind == "endTurn"
            state.apply(Move(Kind.END_TURN))
            event, self.dice = "turnEnded", None
        self.tell(event, who, **details)

    def close(self, trades, reason):
        for trade in list(trades):
            self.trades.remove(trade)
            self.tell("tradeCancelled", trade["proposer"], tradeId=trade["tradeId"], reason=reason)

    def holds(self, seat, cards):
        return all(map(int.__le__, counts(cards), self.state.hand(seat)))

    def trade(self, action, who, seat):
        kind, on_turn = action["type"], seat == self.state.turn
        assert self.state.phase is Phase.MAIN
        standing = {trade["tradeId"]: trade for trade in self.trades}
        if kind == "proposeTrade":
            terms = {key: action[key] for key in ("offering", "requesting")}
            assert self.holds(seat, terms["offering"]) and all(terms.values())
            assert on_turn or standing[action["counterTo"]]["counterTo"] is None
            assert not any(t["proposer"] == who and t | terms == t for t in self.trades)
            terms |= {"tradeId": len(self.events), "counterTo": action.get("counterTo")}
            self.trades.append({"proposer": who, "accepting": [], "rejected": [], **terms})
            self.tell("tradeProposed", who, **terms)
            return
        trade = standing[number := action["tradeId"]]
        is_counter = trade["counterTo"] is not None
        if kind == "cancelTrade":
            assert who == trade["proposer"]
            self.close([trade], "cancelled")
        elif kind == "confirmTrade":
            partner, terms = action["partner"], {k: trade[k] for k in ("offering", "requesting")}
            assert on_turn and partner in (
                [trade["proposer"]] if is_counter else trade["accepting"]
            )
            give, take = list(map(counts, terms.values()))[:: -1 if is_counter else 1]
            self.state.apply(Move(Kind.PLAYER_TRADE, self.colours.index(partner), give, take))
            self.trades.remove(trade)
            self.close(self.trades, "currentPlayerMoved")
            other = who if is_counter else partner
            self.tell("tradeExecuted", trade["proposer"], partner=other, tradeId=number, **terms)
        else:
            assert on_turn == is_counter and who not in trade["accepting"] + trade["rejected"]
            if kind == "acceptTrade":
                assert not is_counter and self.holds(seat, trade["requesting"])
            trade["accepting" if kind == "acceptTrade" else "rejected"].append(who)
            self.tell(f"trade{kind.removesuffix('Trade').title()}ed", who, tradeId=number)
            if len(trade["rejected"]) == (1 if is_counter else len(self.colours) - 1):
                self.close([trade], "allRejected")

    def play(self, bots, show=lambda view: view):
        """To the end. A seat is shown the game only when it has something to decide."""
        while not self.state.is_over:
            silent = (
                colour
                for trade in self.trades
                for colour in self.colours
                if trade["counterTo"] is None
                and colour not in (trade["proposer"], *trade["accepting"], *trade["rejected"])
            )
            seat = self.state.turn if self.state.to_move is None else self.state.to_move
            colour = next(silent, self.colours[seat])
            self.submit(bots[colour].pick_action(show(self.view(colour)), Word[colour]))
        return self
