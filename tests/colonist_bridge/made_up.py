"""Site files of made-up games, from the stand-in."""

import base64
import json
import random

import msgpack

from catan.engine import Board, Rules, State
from tests.standin import bot, traders
from tests.standin.game import Chance, Game


class Taped:
    """A game that can be saved as a replay, or as any seat's capture."""

    def __init__(self, state, chance=None, bots=(False, False), viewers=(None, 0, 1)):
        self.game = Game(state, chance, (4, 1, 11, 2)[: len(bots)], bots, viewers)
        self.first = {viewer: self.game.snapshot(viewer) for viewer in viewers}

    @classmethod
    def played(cls, seed, points=5, bots=(False, False), **options):
        state = State(Board.generate(seed), Rules(points=points, seats=len(bots)))
        return cls(state, Chance(seed), bots, **options).play_on(seed)

    def play_on(self, seed, turns=1000):
        game, rng = self.game, random.Random(seed)
        while game.winner is None and game.state.turns_done < turns:
            if traders.speak(game, game.seats, rng) or traders.settle(game, rng):
                continue
            seat = rng.choice([seat for seat in game.seats if game.awaits(seat)])
            game.play(bot.whole_move(game.state, seat, rng))
        return self

    def replay(self, viewer=None):
        top = dict(self.first[viewer])
        diffs = [payload["diff"] for kind, payload in self.game.outbox[viewer] if kind == 91]
        history = {
            "version": 0,
            "initialState": top.pop("gameState"),
            "events": [{"input": {"deltaS": 1}, "stateChange": diff} for diff in diffs],
            "endGameState": self.game.result()["endGameState"],
        }
        top["playerPerspective"] = top.pop("playerColor")
        return json.loads(json.dumps({"data": {**top, "eventHistory": history}}))

    def bodies(self, seat):
        messages = [(1, {"serverId": "0B9832"}), (4, self.first[seat]), *self.game.outbox[seat]]
        return [
            {"id": "130", "data": {"type": kind, "payload": payload, "sequence": number}}
            for number, (kind, payload) in enumerate(messages, 1)
        ]

    def capture(self, seat):
        return json.loads(json.dumps([{"dir": "in", "body": body} for body in self.bodies(seat)]))


def b64(body):
    return base64.b64encode(msgpack.packb(body)).decode()


def har(*entries):
    script = {"response": {"content": {"text": "function load(){return data.eventHistory}"}}}
    return {"log": {"version": "1.2", "entries": [script, *entries, {"response": {"content": {}}}]}}


def socket_entry(bodies):
    frames = [{"type": "receive", "opcode": 1, "data": '{"type":"Connected"}'}]
    frames += [{"type": "send", "opcode": 2, "data": "BAgAgA=="}]
    frames += [{"type": "receive", "opcode": 2, "data": b64(body)} for body in bodies]
    return {"request": {"url": "wss://socket.example/?version=2"}, "_webSocketMessages": frames}
