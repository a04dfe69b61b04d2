"""The board's server: static files, and one WebSocket for each open page."""

import asyncio
import socket
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from secrets import compare_digest
from typing import Generic, Self

from aiohttp import WSMsgType, web

from search.web import access, protocol
from search.web.feed import Feed
from search.web.lobby import LARGEST_FILE, Lobby
from search.web.session import Session
from search.web.view import SECONDS, M, S, Transcript, View

HOST = "127.0.0.1"
STATIC = Path(__file__).with_name("static")
RETRY = 1.0  # seconds between attempts to store a game that could not be stored
# Named here because Windows takes media types from the registry, where they are often wrong.
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Server(Generic[S, M]):
    """Serves the game of `view` on `port`, or any free one, while its `with` block lasts.

    Each page starts on `opening`, or on the `feed`'s game, or on the unfinished game that was
    played last, or else on a new game against the engine. A position is searched for `seconds`,
    and longer only when the person asks. `seed` decides the boards and the dice.
    """

    def __init__(
        self,
        view: View[S, M],
        opening: Transcript[S, M] | None = None,
        *,
        feed: Feed[Transcript[S, M]] | None = None,
        port: int = 0,
        seconds: float = SECONDS,
        seed: int | None = None,
    ) -> None:
        self.lobby = Lobby(view, opening, live=feed is not None, seconds=seconds, seed=seed)
        self.feed = feed
        self.port = port
        self._token = ""
        self._launcher: access.Launcher | None = None
        self._store = self.lobby.store
        self._sockets: set[web.WebSocketResponse] = set()
        self._files = dict.fromkeys(("/", "/link"), STATIC / "index.html") | {
            f"/{prefix}/{file.name}": file
            for prefix, folder in (("shell", STATIC), ("game", view.static))
            for file in folder.iterdir()
            if file.suffix in MEDIA_TYPES
        }

    @property
    def url(self) -> str:
        """With the secret that a page must know."""
        return f"http://{HOST}:{self.port}/?token={self._token}"

    def __enter__(self) -> Self:
        try:
            listener = socket.create_server((HOST, self.port))
        except (OSError, OverflowError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (")[0].lower()
            raise ValueError(f"cannot serve on port {self.port}: {cause}") from None
        self.port = listener.getsockname()[1]
        self._token = access.token_for(self.port)
        self._stopped = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, args=[listener], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join()
        if self._launcher is not None:
            self._launcher.clear()
        if problem := self._store.problem:
            print(f"warning: a game's last moves are lost. {problem}", file=sys.stderr)

    def announce(self, browser: bool) -> None:
        """Print the address to standard error, and open it too if `browser` is true."""
        print(f"The board is at {self.url}", file=sys.stderr, flush=True)
        if browser:
            self.open_browser()

    def open_browser(self) -> None:
        self._launcher = self._launcher or access.Launcher(self.url)
        threading.Thread(target=self._launcher.open, daemon=True).start()

    def wait(self) -> None:
        """Until Ctrl-C, which on Windows cannot break a wait that has no timeout."""
        with suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.5)

    def wait_until_stored(self) -> bool:
        """Whether every game is stored. If one cannot be, wait until it can or until Ctrl-C."""
        with suppress(KeyboardInterrupt):
            self._loop.call_soon_threadsafe(self._retry)
            if problem := self._store.problem:
                advice = "The board stops once it is. Ctrl-C stops it now, without the last moves."
                print(f"A game is not stored yet. {problem}\n{advice}", file=sys.stderr, flush=True)
            while self._store.problem and self._thread.is_alive():
                time.sleep(0.1)
        return not self._store.problem

    def _retry(self) -> None:
        stored = self._store.retry()
        for session in self.lobby.sessions:
            if session.table in stored:
                session.show()

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listener))

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/socket", self._socket)
        app.router.add_get("/{path:.*}", self._file)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        while not self._stopped.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopped.wait(), RETRY)
            self._retry()
        await asyncio.gather(*(page.close() for page in self._sockets))
        await runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Other sites can reach a loopback port, by a socket or by pointing their name at it."""
        host = request.headers.get("Host", "")
        if host.lower().partition(":")[0] not in (HOST, "localhost"):
            raise web.HTTPForbidden(text=f"The board answers only at {HOST} and localhost.")
        # Browsers send Origin with every socket, but not with a plain request for a page.
        unnamed = None if request.path == "/socket" else f"http://{host}"
        if request.headers.get("Origin", unnamed) != f"http://{host}":
            raise web.HTTPForbidden(text="The board answers only its own page.")
        # The scripts, the styles and a link's page are the same for everyone, and need no secret.
        token = request.query.get("token", "").encode(errors="replace")
        if request.path in ("/", "/socket") and not compare_digest(token, self._token.encode()):
            raise web.HTTPForbidden(text="Open the whole address that the board's command printed.")
        return await handler(request)

    async def _file(self, request: web.Request) -> web.StreamResponse:
        if (file := self._files.get(request.path)) is None:
            raise web.HTTPNotFound
        headers = {**HEADERS, "Content-Type": MEDIA_TYPES[file.suffix]}
        return web.Response(body=file.read_bytes(), headers=headers)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        page = web.WebSocketResponse(max_msg_size=LARGEST_FILE, heartbeat=30, timeout=1)
        await page.prepare(request)
        if self._launcher is not None:
            self._launcher.clear()
        outbox: asyncio.Queue[protocol.Message] = asyncio.Queue()
        session = self.lobby.enter(request.query, outbox.put_nowait)
        tasks = [asyncio.create_task(_deliver(outbox, page))]
        if self.feed is not None:
            tasks.append(asyncio.create_task(_follow(self.feed, session)))
        self._sockets.add(page)
        try:
            async for message in page:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    await session.receive(message.data)
        finally:
            self._sockets.remove(page)
            self.lobby.leave(session)
            for task in tasks:
                task.cancel()
        return page


async def _deliver(outbox: asyncio.Queue[protocol.Message], page: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await page.send_str(protocol.write_message(await outbox.get()))


async def _follow(feed: Feed[Transcript[S, M]], session: Session[S, M]) -> None:
    news, loop = asyncio.Event(), asyncio.get_running_loop()

    def wake() -> None:
        loop.call_soon_threadsafe(news.set)

    feed.listen(wake)
    try:
        while True:
            news.clear()
            if feed.latest is not None:
                try:
                    session.follow(feed.latest)
                except ValueError as error:
                    session.send({"type": "error", "message": f"The live game: {error}"})
            await news.wait()
    finally:
        feed.forget(wake)
