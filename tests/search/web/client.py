"""A page's side of the socket, without a browser."""

import asyncio
import contextlib
import time

import aiohttp

PATIENCE = 90


class Client:
    """`position` is the latest one, and `heard` is every message so far."""

    def __init__(self, loop, socket):
        self.run, self.socket = loop.run_until_complete, socket
        self.position = None
        self.heard = []
        self.token = self.until("hello")["session"]

    def until(self, kind, fits=lambda message: True):
        while True:
            message = self.run(self.socket.receive_json(timeout=PATIENCE))
            self.heard.append(message)
            if message["type"] == "position":
                self.position = message
            if message["type"] == kind and fits(message):
                return message
            assert message["type"] != "error", message

    def send(self, data):
        sender = {bytes: "send_bytes", str: "send_str"}.get(type(data), "send_json")
        self.run(getattr(self.socket, sender)(data))

    def do(self, kind, **fields):
        """Send a command, and wait until it is the person's move again."""
        self.send({"type": kind, **fields})
        return self.ready()

    def ready(self):
        return self.until("position", lambda position: not position["waiting"])

    def play(self, *moves):
        return self.do("play", node=self.position["node"], moves=moves)

    def refused(self, data):
        self.send(data)
        return self.until("error")["message"]

    def ask(self, topic, details=None):
        self.send({"type": "ask", "id": 0, "topic": topic, "details": details})
        return self.until("answer")

    def saved(self):
        self.send({"type": "save"})
        return self.until("file")["text"]

    @property
    def moves(self):
        return [entry["move"] for entry in self.position["moves"]]

    @property
    def words(self):
        return [step["words"] for step in self.position["history"]]


def home(server):
    """The address without its secret."""
    return server.url.partition("/?")[0]


@contextlib.contextmanager
def connect(server, token=""):
    async def start():
        http = aiohttp.ClientSession(headers={"Origin": home(server)})
        return http, await http.ws_connect(
            f"{server.url.replace('/?', '/socket?')}&session={token}"
        )

    with contextlib.closing(asyncio.new_event_loop()) as loop:
        http, socket = loop.run_until_complete(start())
        try:
            yield Client(loop, socket)
        finally:
            loop.run_until_complete(socket.close())
            loop.run_until_complete(http.close())


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
