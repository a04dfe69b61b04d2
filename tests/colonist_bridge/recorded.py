"""Reading the real recordings, with as little of the bridge as a test can manage."""

import copy
import json


def lines(recordings, name, folder="captures"):
    text = (recordings / folder / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def seat_lines(recordings, seat):
    return lines(recordings, f"two-player-seat-{'ab'[seat]}")


def inbound(lines, *types):
    data = [line["body"]["data"] for line in lines if line["dir"] == "in"]
    return [message for message in data if not types or message["type"] in types]


def merged(state, diff):
    """The diff rule, written apart from the bridge's. Changes neither argument."""
    state = dict(state)
    for key, value in diff.items():
        if isinstance(value, dict):
            state[key] = merged(state.get(key) or {}, value)
        elif value is None:
            state.pop(key, None)
        else:
            state[key] = value
    return state


def snapshots(lines):
    """The seat's first snapshot, and the one that the server would send after each diff."""
    first, *diffs = (message["payload"] for message in inbound(lines, 4, 91))
    found = [first]
    for payload in diffs:
        found.append(first | {"gameState": merged(found[-1]["gameState"], payload["diff"])})
    return found


def comparable(value, skip=()):
    """Cards as multisets, and no null keys."""
    if isinstance(value, dict):
        kept = {k: v for k, v in value.items() if v is not None and k not in skip}
        return {key: comparable(item, skip) for key, item in kept.items()}
    return sorted(value) if isinstance(value, list) else copy.copy(value)


def as_file(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def assert_same_game(state, site, colours):
    """The engine's state against the site's JSON, wherever that hides nothing."""

    def ids(counts, first):
        return [first + kind for kind, count in enumerate(counts) for _ in range(count)]

    def owned(section, colour, building=None):
        places = site["mapState"][section].items()
        found = [
            k for k, v in places if v.get("owner") == colour and v.get("buildingType") == building
        ]
        return tuple(sorted(map(int, found)))

    assert state.bank == tuple(site["bankState"]["resourceCards"][key] for key in "12345")
    assert state.robber == site["mechanicRobberState"]["locationTileIndex"]
    assert state.turns_done == site["currentState"]["completedTurns"]
    assert colours[state.turn] == site["currentState"]["currentTurnPlayerColor"]
    for seat, colour in enumerate(colours):
        held, key = state.holdings(seat), str(colour)
        player = site["playerStates"][key]
        deck = site["mechanicDevelopmentCardsState"]["players"][key]
        road = site["mechanicLongestRoadState"][key]
        size, hand = sum(held.hand) + held.unknown_resources, player["resourceCards"]["cards"]
        assert len(hand) == size
        assert sorted(hand) in (ids(held.hand, 1), [0] * size)
        cards = [10] * held.unknown_cards + ids(held.cards, 11)
        assert sorted(deck["developmentCards"]["cards"]) == cards
        assert sorted(deck["developmentCardsUsed"]) == ids(held.played, 11)
        assert held.settlements == owned("tileCornerStates", colour, 1)
        assert held.cities == owned("tileCornerStates", colour, 2)
        assert held.roads == owned("tileEdgeStates", colour)
        assert state.road_length(seat) == road["longestRoad"]
        assert (state.longest_road == seat) == ("hasLongestRoad" in road)
        assert (state.largest_army == seat) == bool(site["mechanicLargestArmyState"][key])
        assert state.trade_rates(seat) == tuple(player["bankTradeRatiosState"][k] for k in "12345")
        worth = {"0": 1, "1": 2, "2": 1, "3": 2, "4": 2}
        points = sum(worth[kind] * count for kind, count in player["victoryPointsState"].items())
        told = "2" in player["victoryPointsState"]  # in 2024 the cards showed, but not their points
        assert (state.points if told else state.visible_points)(seat) == points


def masked(replay, seat):
    """A replay with only the view of one seat."""
    replay = copy.deepcopy(replay)
    own = replay["playerPerspective"] = replay["playOrder"][seat]
    for event in replay["eventHistory"]["events"]:
        diff = event["stateChange"]
        for other in {*replay["playOrder"]} - {own}:
            player = diff.get("playerStates", {}).get(str(other), {})
            decks = diff.get("mechanicDevelopmentCardsState", {}).get("players", {})
            deck = decks.get(str(other), {})
            player.get("victoryPointsState", {}).pop("2", None)
            deck.pop("developmentCardsBoughtThisTurn", None)
            for pile, back in (player.get("resourceCards"), 0), (deck.get("developmentCards"), 10):
                if pile:
                    pile["cards"] = [back] * len(pile["cards"])
        log = diff.get("gameLogState", {})
        for key in [key for key in log if own not in log[key].get("specificRecipients", [own])]:
            del log[key]
    return replay
