"""A program that starts Chrome on a debugging pipe, and relays that to whoever knows a secret.

Chrome's own debugging port answers every account on the computer. This serves the same requests
below a secret path, which only the owner of the address file can read. It lives as long as Chrome
does, since Chrome quits when the pipe closes. Its arguments are the lock, the address file and
Chrome's command. It imports nothing of the package, so that it stays small.
"""

import asyncio
import contextlib
import itertools
import json
import os
import secrets
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import filelock
from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

HOST = "127.0.0.1"
LOCK_TIMEOUT = 2.0  # seconds; a bridge takes the lock for a moment to see whether it is free


def launch(command: Sequence[str]) -> tuple[BinaryIO, BinaryIO]:
    """Start Chrome. Returns the pipe to it and the pipe from it."""
    (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
    command = [*command, "--remote-debugging-pipe"]
    if sys.platform == "win32":
        import msvcrt

        handles = [msvcrt.get_osfhandle(end) for end in (its_input, its_output)]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        subprocess.Popen(
            [
                *command,
                "--remote-debugging-io-pipes={},{}".format(*handles),
                "--edge-skip-compat-layer-relaunch",  # Edge would start again without the pipes
            ],
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            stdout=sys.stderr,
            stderr=sys.stderr,
        )
    else:
        on_3_and_4 = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        subprocess.Popen([*on_3_and_4, *command], stdin=its_input, stdout=its_output)
    os.close(its_input)
    os.close(its_output)
    return os.fdopen(our_output, "wb", buffering=0), os.fdopen(our_input, "rb")


class Pipe:
    """Chrome's debugging pipe, on which each message is JSON with a zero byte after it."""

    def __init__(self, output: BinaryIO, source: BinaryIO) -> None:
        self.closed = asyncio.Event()
        self.sessions: dict[str, asyncio.Queue[str | None]] = {}  # None ends a session
        self._output, self._ids = output, itertools.count(1)
        self._calls: dict[int, asyncio.Future[dict[str, Any]]] = {}
        post = asyncio.get_running_loop().call_soon_threadsafe
        # A thread, since asyncio cannot wait on such a pipe on Windows.
        threading.Thread(target=self._read, args=(source, post), daemon=True).start()

    def send(self, message: dict[str, Any]) -> None:
        with contextlib.suppress(OSError):  # Chrome has ended, which the reader tells
            self._output.write(json.dumps(message).encode() + b"\0")

    def call(self, method: str, **params: Any) -> asyncio.Future[dict[str, Any]]:
        """The result, which is empty if Chrome refuses the call."""
        answer = self._calls[number := next(self._ids)] = asyncio.Future()
        self.send({"id": number, "method": method, "params": params})
        return answer

    def _read(self, source: BinaryIO, post: Callable[..., object]) -> None:
        rest = b""
        while chunk := os.read(source.fileno(), 1 << 20):
            *messages, rest = (rest + chunk).split(b"\0")
            for message in messages:
                post(self._deliver, message.decode(errors="replace"))
        post(self.closed.set)

    def _deliver(self, text: str) -> None:
        message = json.loads(text)
        if "sessionId" in message:
            if queue := self.sessions.get(message["sessionId"]):
                queue.put_nowait(text)
        elif (answer := self._calls.pop(message.get("id"), None)) and not answer.done():
            answer.set_result(message.get("result", {}))
        elif message.get("method") == "Target.detachedFromTarget" and (
            queue := self.sessions.get(message["params"]["sessionId"])
        ):
            queue.put_nowait(None)


class Relay:
    """The requests of a debugging port that pychrome makes."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._secret = pipe, secrets.token_urlsafe(32)
        self._root = ""

    async def listen(self) -> str:
        """Returns the address, which holds the secret."""

        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            given = request.match_info.get("secret", "").encode(errors="replace")
            if not secrets.compare_digest(given, self._secret.encode()):
                raise web.HTTPForbidden
            return await handler(request)

        app = web.Application(middlewares=[guard])
        app.router.add_get("/{secret}/json", self._list_tabs)
        app.router.add_put("/{secret}/json/new", self._new_tab)
        app.router.add_get("/{secret}/tab/{target}", self._attach)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, HOST, 0).start()
        self._root = f"{HOST}:{runner.addresses[0][1]}/{self._secret}"
        return f"http://{self._root}"

    async def _list_tabs(self, _: web.Request) -> web.Response:
        targets = (await self._pipe.call("Target.getTargets"))["targetInfos"]
        return web.json_response([target | self._tab(target) for target in targets])

    async def _new_tab(self, request: web.Request) -> web.Response:
        target = await self._pipe.call("Target.createTarget", url=request.query_string)
        return web.json_response(self._tab(target))

    def _tab(self, target: dict[str, Any]) -> dict[str, str]:
        key = target["targetId"]
        return {"id": key, "webSocketDebuggerUrl": f"ws://{self._root}/tab/{key}"}

    async def _attach(self, request: web.Request) -> web.WebSocketResponse:
        pipe, target = self._pipe, request.match_info["target"]
        attached = await pipe.call("Target.attachToTarget", targetId=target, flatten=True)
        if (session := attached.get("sessionId")) is None:
            raise web.HTTPNotFound
        queue = pipe.sessions[session] = asyncio.Queue()
        socket = web.WebSocketResponse()

        async def pass_on() -> None:
            while (text := await queue.get()) is not None:
                await socket.send_str(text)
            await socket.close()

        try:
            await socket.prepare(request)
            passing = asyncio.create_task(pass_on())
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    pipe.send(frame.json() | {"sessionId": session})
            passing.cancel()
        finally:
            del pipe.sessions[session]
            pipe.call("Target.detachFromTarget", sessionId=session)
        return socket


async def serve(address_file: Path, command: Sequence[str]) -> None:
    pipe = Pipe(*launch(command))

    async def publish() -> None:
        await pipe.call("Browser.getVersion")
        address = await Relay(pipe).listen()
        # Only its owner can read a temporary file.
        with tempfile.NamedTemporaryFile(dir=address_file.parent, delete=False) as file:
            file.write(address.encode())
        os.replace(file.name, address_file)

    async with asyncio.TaskGroup() as tasks:
        publishing = tasks.create_task(publish())
        await pipe.closed.wait()
        publishing.cancel()


def main(lock: str, address_file: str, *command: str) -> None:
    with filelock.FileLock(lock, timeout=LOCK_TIMEOUT):
        try:
            asyncio.run(serve(Path(address_file), command))
        finally:
            Path(address_file).unlink(missing_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
