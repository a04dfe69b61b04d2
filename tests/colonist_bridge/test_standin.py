"""The stand-in against the real server's recordings.

In the games of four, only one seat's actions were recorded. So the others' offers and answers are
read off the diffs, and their moves off the game's record.
"""

import asyncio
import itertools
import json
from dataclasses import replace

import pytest

from catan.analysis.records.record import Record
from catan.engine import Board, IllegalMove, Kind, Move, Phase, Resource, Rules, State
from colonist_bridge import load_record
from tests.colonist_bridge import recorded
from tests.standin.game import Chance, Game
from tests.standin.host import Host
from tests.standin.server import Line
from tests.standin.soak import Witness, new_game

CLOCK = ("startTime", "allocatedTime")
TRADING = (Kind.OFFER, Kind.ACCEPT, Kind.DECLINE, Kind.WITHDRAW, Kind.REVEAL)
UNLIKE = (*CLOCK, "isConnected", "hideBankCards", "gameChatState")
NOTICES = (0, 24, 64)  # of connections, and of a bot's discard


def recorded_game(lines):
    """A game with the first seat's board, rules and luck."""
    snapshot, *_, last = recorded.snapshots(lines)
    island = snapshot["gameState"]["mapState"]
    hexes, ports = island["tileHexStates"].values(), island["portEdgeStates"].values()
    board = Board(
        tuple(Resource(tile["type"] - 1) if tile["type"] else None for tile in hexes),
        tuple(tile["diceNumber"] for tile in hexes),
        tuple(Resource(port["type"] - 2) if port["type"] > 1 else None for port in ports),
    )
    log = [entry["text"] for entry in last["gameState"]["gameLogState"].values()]
    diffs = [message["payload"]["diff"] for message in recorded.inbound(lines, 91)]
    offers = [diff.get("tradeState", {}).get("activeOffers", {}) for diff in diffs]
    chance = Chance(
        dice=[(entry["firstDice"], entry["secondDice"]) for entry in log if entry["type"] == 10],
        draws=recorded.inbound(lines, 45)[0]["payload"]["endGameState"]["developmentCardStats"],
        steals=[entry["cardEnums"][0] for entry in log if entry["type"] in (14, 15)],
        offers=dict.fromkeys(key for changed in offers for key in changed),
    )
    return Game(State(board, Rules(points=10, discard_limit=7)), chance)


def actions_in_order(both):
    """Both seats see every diff, so the diffs that a seat had seen put its actions in order."""
    found = []
    for seat, lines in enumerate(both):
        diffs = 0
        for line in lines:
            if line["dir"] == "out":
                found.append((diffs, seat, line["body"]["action"], line["body"].get("payload")))
            else:
                diffs += line["body"]["data"]["type"] == 91
    # Where both act after the same diff, the action that makes the next one is the later.
    return sorted(found, key=lambda item: (item[0], item[2] not in (8, 53, 62, 66)))


def prompts(messages):
    lists = [
        (kind, sorted(payload)) for kind, payload in messages if kind in (30, 31, 33) and payload
    ]
    forms = [payload["selectCardFormat"] for kind, payload in messages if kind == 13]
    return lists, [
        (form["amountOfCardsToSelect"], sorted(form["validCardsToSelect"])) for form in forms
    ]


def test_given_the_recorded_actions_it_reaches_each_recorded_state(recordings):
    both = [recorded.seat_lines(recordings, seat) for seat in (0, 1)]
    game = recorded_game(both[0])
    first = [game.snapshot(seat)["gameState"] for seat in (0, 1)]
    opening = [game.prompts(seat) for seat in (0, 1)]
    for _, seat, action, payload in actions_in_order(both):
        assert game.act(seat, action, payload), (seat, action, payload)
    for seat, lines in enumerate(both):
        states = [first[seat]]
        for kind, payload in game.outbox[seat]:
            if kind == 91:
                states.append(recorded.merged(states[-1], payload["diff"]))
        for ours, theirs in zip(states, recorded.snapshots(lines), strict=True):
            assert recorded.comparable(ours) == recorded.comparable(theirs["gameState"], CLOCK)
        real = [(message["type"], message.get("payload")) for message in recorded.inbound(lines)]
        assert prompts(opening[seat] + game.outbox[seat]) == prompts(real)
    assert game.winner == 0


def with_steals_named(state, moves):
    """`moves`, with cards for the unseen steals that make all the rest legal. None if none do."""
    for at, move in enumerate(moves):
        if move == Move(Kind.STEAL):
            tries = (
                with_steals_named(state, [Move(Kind.STEAL, r), *moves[at + 1 :]]) for r in Resource
            )
            rest = next(filter(None, tries), None)
            return rest and moves[:at] + rest
        try:
            state = state.after(move)
        except IllegalMove:
            return None
    return moves


def game_like(record, colours, bots, viewer, log, diffs):
    """A game with the recorded luck, and the recorded decisions other than trading."""
    state = State.from_position(record.start)
    moves = with_steals_named(state, list(record.events))
    offers = (diff.get("tradeState", {}).get("activeOffers", {}) for diff in diffs)
    chance = Chance(
        dice=[(entry["firstDice"], entry["secondDice"]) for entry in log if entry["type"] == 10],
        draws=[move.value + 11 for move in moves if move.kind is Kind.DRAW],
        steals=[move.value + 1 for move in moves if move.kind is Kind.STEAL],
        offers=dict.fromkeys(key for changed in offers for key in changed),
    )
    decisions = (move for move in moves if not move.is_chance and move.kind not in TRADING)
    return Game(state, chance, colours, bots, [viewer]), decisions


def trade_actions(game, diff):
    """The actions behind what a diff says of offers, each as (colour, action, payload)."""
    for entry in texts(diff):
        if entry["type"] in (113, 114):
            yield entry["playerColor"], 52, entry["embargoedPlayerColor"]
            return
    for key, offer in diff.get("tradeState", {}).get("activeOffers", {}).items():
        if offer is None:
            yield game.trades.turn, 50, {"id": key, "response": 1}
        elif "creator" in offer:
            yield offer["creator"], 49, offer | {"isBankTrade": False}
        else:
            for colour, answer in offer.get("playerResponses", {}).items():
                again = game.trades.open[key]["playerResponses"][colour]
                yield int(colour), 50, {"id": key, "response": (answer or again) - 1}
            for colour, editing in offer.get("playersCreatingCounterOffer", {}).items():
                yield int(colour), 50, {"id": key, "response": 3 - editing}


def texts(state):
    entries = sorted(state.get("gameLogState", {}).items(), key=lambda item: int(item[0]))
    return [entry["text"] for _, entry in entries if entry["text"]["type"] not in NOTICES]


def in_order(log):
    """The site has an order of its own for the payouts of one roll."""
    runs = itertools.groupby(map(recorded.comparable, log), lambda entry: entry["type"] == 47)
    return [sorted(run, key=lambda e: e["playerColor"]) if paid else [*run] for paid, run in runs]


def make(game, move):
    """By the actions that only more than two seats have, where there are any."""
    turn, colours = game.state.turn, game.colours
    if move.kind is Kind.VICTIM:
        return game.act(turn, 5, colours[move.value])
    if move.kind is not Kind.PLAYER_TRADE:
        return game.play(move)
    for key, terms in reversed(game.trades.of_this_turn.items()):
        same = [tuple(map(cards.count, range(1, 6))) for cards in terms.values()]
        if key in game.trades.open and same == [move.give, move.take]:
            deal = {"tradeId": key, "playerToExecuteTradeWith": colours[move.value]}
            return game.act(turn, 51, deal)
    return False


def check(data, header, first, diffs, viewer, skip=()):
    """Returns the stand-in's game, and how many states were compared."""
    sites = [first]
    for diff in diffs:
        sites.append(recorded.merged(sites[-1], diff))
    colours, log = header["playOrder"], texts(sites[-1])
    bots = {user["selectedColor"]: user["isBot"] for user in header["playerUserStates"]}
    game, decisions = game_like(
        load_record(data), colours, [*map(bots.get, colours)], viewer, log, diffs
    )
    compared, skip = 0, (*UNLIKE, *skip, "gameLogState")
    for diff, site in zip(diffs, sites[1:], strict=True):
        told = [entry for entry in texts(site) if entry["type"] not in (113, 114, 117, 118)]
        ours = texts(game.snapshot(viewer)["gameState"])
        if len(told) > sum(entry["type"] not in (113, 114, 117, 118) for entry in ours):
            assert make(game, next(decisions))
        elif game.winner is None:
            for colour, action, payload in trade_actions(game, diff):
                assert game.act(colours.index(colour), action, payload), (colour, action, payload)
        now = site["currentState"]
        robbing = now["actionState"] == 27 and game.state.phase is not Phase.VICTIM
        passing = robbing or now["actionState"] in (4, 6, 7, 33)
        if not passing and (game.winner is None or now["turnState"] == 3):
            shown = game.snapshot(viewer)["gameState"]
            assert recorded.comparable(shown, skip) == recorded.comparable(site, skip)
            compared += 1
    ours = texts(game.snapshot(viewer)["gameState"])
    assert in_order(ours) == in_order(log)
    return game, compared


def test_it_reaches_each_state_of_the_ranked_replay(recordings):
    data = (recordings / "four-seats" / "ranked-replay.json").read_bytes()
    replay = json.loads(data).get("data") or json.loads(data)
    history = replay["eventHistory"]
    diffs = [event["stateChange"] for event in history["events"]]
    game, compared = check(data, replay, history["initialState"], diffs, None)
    assert (game.winner, compared) == (3, len(diffs) - 1)  # the site announces a win a diff late


def test_it_shows_a_seat_what_the_site_showed_it_in_the_game_against_bots(recordings):
    lines = recorded.lines(recordings, "capture-against-bots", "four-seats")
    first, *later = (message["payload"] for message in recorded.inbound(lines, 4, 91))
    diffs = [payload["diff"] for payload in later]
    then_shown = ("developmentCards", "bankDevelopmentCards", "developmentCardsBoughtThisTurn")
    game, compared = check(recorded.as_file(lines), first, first["gameState"], diffs, 2, then_shown)
    assert (game.winner, compared) == (2, 380)  # the rest are in the middle of a move
    asked = [
        (kind, sorted(payload.get("selectPlayerFormat", payload)["playersToSelect"]))
        for kind, payload in game.outbox[2]
        if kind in (20, 29)
    ]
    assert asked == [(29, [3, 4]), (20, [3, 4])]


@pytest.mark.parametrize(
    ("seat", "action", "payload"),
    [(1, 15, 18), (0, 2, True), (0, 11, 30), (0, 15, 99), (0, 15, "x"), (0, 49, None), (0, 200, 1)],
)
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_it_ignores_a_wrong_move_without_a_word(seats, seat, action, payload):
    start = State(Board.generate(1), Rules(seats=seats))
    game = Game(
        start.copy(), colours=range(1, seats + 1), bots=[False] * seats, viewers=range(seats)
    )
    assert not game.act(seat, action, payload)
    assert game.outbox == {viewer: [] for viewer in range(seats)}
    assert game.state == start


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_its_judges_notice_a_repeated_move_a_wrong_one_and_a_false_state(seats):
    host = Host([new_game(0, seats=seats)], None, 100, None)

    async def settle_twice():
        line = Line(None)
        serving = asyncio.create_task(host.serve(line))
        for actions in ([(67, None)], [(15, 18), (15, 18)]):
            for action in actions:
                host.arrive(line, *action)
            await asyncio.sleep(0)
        serving.cancel()
        host.stop()

    asyncio.run(settle_twice())
    assert host.ledger.repeated == host.ledger.wrong == [(15, 18)]
    start = Record(host.game.history[0].position())
    for corner, mismatches in ((18, 0), (41, 1)):
        witness = Witness(host)
        witness(replace(start, events=(Move(Kind.SETTLEMENT, corner),)), 0)
        assert len(witness.mismatches) == mismatches
