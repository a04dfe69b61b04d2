"""A loopback stand-in for the site: its page, and one game socket for the person's seat."""

import asyncio
import json
import random
import threading
from pathlib import Path

import msgpack
from aiohttp import WSMsgType, web

from tests.standin.controls import controls
from tests.standin.host import SERVER_ID, Host

FOLDER = Path(__file__).parent


class Line:
    """One game socket. Either direction can be stalled, and keeps its order as TCP does."""

    def __init__(self, socket):
        self.socket, self.sequence = socket, 0
        self.inbound, self.outbound = asyncio.Queue(), asyncio.Queue()
        self.joined = False
        self.tasks = []

    def frame(self, kind, payload):
        self.sequence += 1
        data = {"type": kind, "payload": payload, "sequence": self.sequence}
        return msgpack.packb({"id": "130", "data": data})

    def write(self, item):
        """A frame; or seconds to stall for, a function to call in its turn, or None to close."""
        self.outbound.put_nowait(item)

    async def pump(self):
        while (item := await self.outbound.get()) is not None:
            if isinstance(item, bytes):
                await self.socket.send_bytes(item)
            elif callable(item):
                item()
            else:
                await asyncio.sleep(item)
        await self.socket.close()


class StandIn:
    """Serves `games` one after another from a thread of its own, for as long as it is entered."""

    def __init__(self, games, faults=None, clock_scale=1.0, sender=True, port=0):
        self.host = Host(games, faults, clock_scale, self._tell_person)
        self.sender = sender  # whether the page exports it
        self.routine = True  # whether it exports its routine for getting a snapshot
        # What a controlled browser is denied: "page", "socket" or "sign-in". Or a code with which
        # each game socket is closed as soon as it has opened.
        self.refusing = None
        self.sockets = 0  # how many game sockets have opened
        self.page_loads = 0
        self._port = port
        self._person, self._orders = None, []
        self._transports = set()
        self._last_sequence = 0
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda _, fault: self.host.ledger.crashes.append(fault))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def call(self, function, *arguments):
        """Run a function on the server's thread, then let the game go on."""

        async def run():
            result = function(*arguments)
            self.host.advance()
            return result

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    def by_hand(self, order):
        """The person at the page does something: an [action, payload], "reload" or "rewind".

        Or time passes there: {"expire": id} ends the countdown of that offer.
        """
        self.call(self._tell_person, order)

    def _tell_person(self, *orders):
        """Orders wait for a page that can take them."""
        self._orders += orders
        while self._orders and (line := self._person):
            order = self._orders.pop(0)
            self._spawn(line, line.socket.send_json(order))
            if order == "reload":
                self._person = None

    async def _start(self):
        app = web.Application()
        app.router.add_get("/", self._root)
        app.router.add_get("/person", self._person_socket)
        app.router.add_get(r"/{name:(client|controls|countdowns|msgpack)\.js}", self._script)
        app.router.add_get("/controls", self._controls)
        app.router.add_post("/stalled", self._stalled)
        app.router.add_get("/v3/signin/rejected", self._rejection)
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/"

    async def _stop(self):
        self.host.stop()
        for transport in self._transports:
            transport.abort()
        await self._runner.cleanup()

    async def _script(self, request):
        text = (FOLDER / request.match_info["name"]).read_text(encoding="utf-8")
        return web.Response(text=text, content_type="text/javascript")

    async def _controls(self, _):
        return web.json_response(controls(self.host))

    async def _stalled(self, _):
        self.host.ledger.page_stalls += 1
        return web.Response()

    async def _rejection(self, _):
        return web.Response(text="This browser may not be secure.")

    async def _root(self, request):
        if self.refusing == ("socket" if "version" in request.query else "page"):
            raise web.HTTPForbidden
        if "version" in request.query:
            return await self._game_socket(request)
        if self.refusing == "sign-in":
            raise web.HTTPFound("/v3/signin/rejected")
        self.page_loads += 1
        module = random.randrange(10, 99999)
        deployment = {"module": module, "sender": self.sender, "routine": self.routine}
        deployment["answerTime"] = self.host.answer_time
        page = (FOLDER / "page.html").read_text(encoding="utf-8")
        text = page.replace("/* deployment */", json.dumps(deployment))
        return web.Response(text=text, content_type="text/html")

    async def _frames(self, request, line):
        """The frames of a socket, while its writer runs."""
        await line.socket.prepare(request)
        self._transports.add(transport := request.transport)
        self._spawn(line, line.pump())
        if "version" in request.query:
            await line.socket.send_json({"type": "Connected", "userSessionId": "secret-session"})
            await line.socket.send_json({"type": "SessionEstablished"})
        try:
            async for message in line.socket:
                if message.type is WSMsgType.BINARY:
                    yield message.data
        finally:
            self._transports.discard(transport)
            line.joined = False
            for task in line.tasks:
                task.cancel()

    def _spawn(self, line, work):
        def check(task):
            fault = None if task.cancelled() else task.exception()
            if fault and not isinstance(fault, ConnectionError):
                self.host.ledger.crashes.append(fault)

        line.tasks.append(asyncio.ensure_future(work))
        line.tasks[-1].add_done_callback(check)

    async def _person_socket(self, request):
        line = Line(web.WebSocketResponse(compress=False))
        await line.socket.prepare(request)
        self._person = line
        self._tell_person()
        line.write(b"\xc1 not MessagePack")
        async for _ in self._frames(request, line):
            pass
        if self._person is line:
            self._person = None
        return line.socket

    async def _game_socket(self, request):
        line = Line(web.WebSocketResponse(compress=False))
        self.sockets += 1
        if isinstance(code := self.refusing, int):
            await line.socket.prepare(request)
            await line.socket.close(code=code)
            return line.socket
        self._spawn(line, self.host.serve(line))
        async for frame in self._frames(request, line):
            route, family, end = frame[0], frame[1], 3 + frame[2]
            body = msgpack.unpackb(frame[end:])
            if family == 8:
                line.write(frame[end:])
            elif family == 2 and body["payload"]["fresh"]:
                self._last_sequence = 0
                line.inbound.put_nowait((67, SERVER_ID, False))
            elif (route, family, frame[3:end]) == (3, 1, SERVER_ID.encode()):
                if body["sequence"] <= self._last_sequence:
                    self.host.ledger.forced_reconnects += 1
                    self.host.drop()
                else:
                    self._last_sequence = body["sequence"]
                    self.host.arrive(line, body["action"], body["payload"])
        return line.socket
