"""The stand-in against the real server's recording."""

import asyncio
from dataclasses import replace

import pytest

from catan.analysis.records.record import Record
from catan.engine import Board, Kind, Move, Resource, Rules, State
from tests.colonist_bridge import recorded
from tests.standin.game import Chance, Game
from tests.standin.host import Host
from tests.standin.server import Line
from tests.standin.soak import Witness, new_game

CLOCK = ("startTime", "allocatedTime")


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


@pytest.mark.parametrize(
    ("seat", "action", "payload"),
    [(1, 15, 18), (0, 2, True), (0, 11, 30), (0, 15, 99), (0, 15, "x"), (0, 49, None), (0, 200, 1)],
)
def test_it_ignores_a_wrong_move_without_a_word(seat, action, payload):
    game = Game(State(Board.generate(1)))
    assert not game.act(seat, action, payload)
    assert game.outbox == {0: [], 1: []}
    assert game.state == State(Board.generate(1))


def test_its_judges_notice_a_repeated_move_a_wrong_one_and_a_false_state():
    host = Host([new_game(0)], None, 100, None)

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
