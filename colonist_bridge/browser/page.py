"""The site's tab: its game socket is read passively, and moves go through its own sender."""

import contextlib
import json
import math
import re
import time
from collections.abc import Collection, Iterator
from importlib import resources
from typing import Any
from urllib.parse import parse_qs, urlsplit

from colonist_bridge.browser import cdp
from colonist_bridge.files.har import BINARY
from colonist_bridge.site.actions import Request, Step
from colonist_bridge.site.fields import SiteError
from colonist_bridge.site.protocol import Action
from colonist_bridge.site.wire import Message

SENDER = resources.files(__package__).joinpath("sender.js").read_text(encoding="utf-8")
FRAMES = {"Network.webSocketFrameReceived": False, "Network.webSocketFrameSent": True}
BLANK = ("about:blank", "chrome://newtab/", "edge://newtab/")
REFUSALS = (401, 403, 429, 451)  # HTTP statuses; a check for robots answers 403
HANDSHAKE_STATUS = re.compile(r"response code: (\d+)")
SIGN_IN_REFUSED = "/signin/rejected"  # in the path of the page on which Google says so
# Chrome does not tell the code with which a socket was closed. So a refusal is a game socket that
# the server accepted and closed with no binary frame, if no other brings one in this many seconds.
REFUSAL_PATIENCE = 10.0


class Refused(OSError):
    """The site has turned this browser away. The bridge does not try to get around that."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"{what}, so the bridge stops here. To sign in, quit this browser and run "
            "`catan-nexus play --colonist --sign-in`. If the site still refuses, play in your "
            "usual browser, and review the game from a HAR export"
        )


class Hangup:
    """The game socket has closed, or the page has gone to another document."""


class Page:
    """Attaches to the site's tab, or opens one, in the `browser` with that debugging address.

    Any method may raise cdp.TabClosed. poll() raises Refused if the site turns the browser away.
    """

    def __init__(self, browser: str, url: str) -> None:
        self._site = _host(url).removeprefix("www.")
        self._port = urlsplit(url).port
        tabs = cdp.list_tabs(browser)
        open_tab = next((address for shown, address in tabs if self._is_site(shown)), None)
        blank = next((address for shown, address in tabs if shown in BLANK), None)
        self._tab = cdp.Tab(open_tab or blank or cdp.new_tab(browser))
        self._foreign: set[str] = set()  # sockets to other hosts
        self._own: set[str] = set()  # those that were seen to open to the site
        self._socket: str | None = None  # the one that last carried a game message
        self._accepted: dict[str, bool] = {}  # the game sockets that have had no binary frame yet
        self._refused_at = math.inf
        self._reloading = False
        try:
            # Bodies of responses are never read, so Chrome need not keep them.
            self._tab.call("Network.enable", maxTotalBufferSize=1, maxResourceBufferSize=1)
            self._tab.call("Page.enable")
            self._frame = self._tab.call("Page.getFrameTree")["frameTree"]["frame"]["id"]
            if open_tab:
                self.reload()  # a game in progress then sends its snapshot
            elif error := self._tab.call("Page.navigate", url=url).get("errorText"):
                list(self.poll(0))  # a refusal with no page to it fails like this too
                raise cdp.CallFailed(error)
        except Refused:
            self.close()
            raise
        except (cdp.CallFailed, cdp.TabClosed) as error:
            self.close()
            raise OSError(f"cannot open {url}: {error or 'the tab was closed'}") from None

    def poll(self, timeout: float) -> Iterator[Message | Hangup]:
        """All that has happened, after waiting up to `timeout` seconds for the first."""
        while event := self._tab.next_event(timeout):
            timeout = 0
            method, params = event
            socket = params.get("requestId", "")
            if refusal := self._refusal(method, params):
                raise Refused(refusal)
            self._watch_game_sockets(method, params)
            if method in FRAMES and socket not in self._foreign:
                if message := _decode(params["response"], FRAMES[method]):
                    self._socket = socket
                    yield message
            elif method == "Network.webSocketCreated":
                (self._own if self._is_ours(params["url"]) else self._foreign).add(socket)
            elif (method == "Network.webSocketClosed" and socket == self._socket) or (
                method == "Page.frameNavigated" and "parentId" not in params["frame"]
            ):
                self._socket, self._reloading = None, False
                yield Hangup()
            elif method == "Page.javascriptDialogOpening" and self._reloading:
                with contextlib.suppress(cdp.CallFailed):
                    leaving = params["type"] == "beforeunload"
                    self._tab.call("Page.handleJavaScriptDialog", accept=leaving)
        if time.monotonic() > self._refused_at + REFUSAL_PATIENCE:
            raise Refused(
                "the site closed the game's socket as soon as it had opened, as it does to refuse "
                "a browser or to ask for a check for robots"
            )

    def send(self, step: Step) -> bool:
        """False only if it is certain that nothing was sent, for want of a sender."""
        return self._run_sender(requests=step)

    def stand_by(self, offers: Collection[str]) -> None:
        """Keep the page's countdown from taking back our yes to `offers`, until the page reloads.

        send() does the same for each answer that it sends.
        """
        self._run_sender(standing=[*offers])

    def request_snapshot(self, server: str, by_routine: bool) -> bool:
        """As send(). The answer is numbered from 1 again, which stalls a page that does not expect
        it. So the page's own routine must ask, unless it is still waiting for an answer."""
        request = Request(Action.REQUEST_SNAPSHOT, server)
        return self._run_sender(requests=[request], restore=by_routine)

    def reload(self) -> None:
        """Unless the user has taken the tab to another site."""
        with contextlib.suppress(cdp.CallFailed):
            if self._is_site(self._tab.call("Page.getFrameTree")["frameTree"]["frame"]["url"]):
                self._reloading = True
                self._tab.call("Page.reload")

    def close(self) -> None:
        self._tab.close()

    def _run_sender(self, **order: object) -> bool:
        call = f"({SENDER})({json.dumps(order)})"
        try:
            answer = self._tab.call("Runtime.evaluate", expression=call)
        except cdp.CallFailed:
            return True
        return answer.get("result", {}).get("value") is not False

    def _refusal(self, method: str, params: dict[str, Any]) -> str | None:
        """What was refused, if an event tells of that."""
        if method == "Network.responseReceived":
            url, status = params["response"]["url"], params["response"]["status"]
            if (params.get("type"), params.get("frameId")) != ("Document", self._frame):
                return None
            if SIGN_IN_REFUSED in urlsplit(url).path:
                return "the sign-in was refused, as it may be in a browser under remote control"
            if status in REFUSALS and self._is_site(url):
                return f"the site refused this browser (HTTP status {status})"
        if method == "Network.webSocketFrameError" and params["requestId"] in self._own:
            found = HANDSHAKE_STATUS.search(params["errorMessage"])
            if found and int(found[1]) in REFUSALS:
                return f"the site refused the game's socket (HTTP status {found[1]})"
        return None

    def _watch_game_sockets(self, method: str, params: dict[str, Any]) -> None:
        socket = params.get("requestId", "")
        if method == "Network.webSocketCreated" and self._is_game_socket(params["url"]):
            self._accepted[socket] = False
        elif method == "Page.frameNavigated" and "parentId" not in params["frame"]:
            self._accepted.clear()
            if not self._is_site(params["frame"]["url"]):  # the user has left, as to sign in
                self._refused_at = math.inf
        elif socket not in self._accepted:
            pass
        elif method == "Network.webSocketHandshakeResponseReceived":
            self._accepted[socket] = True
        elif method == "Network.webSocketFrameReceived" and params["response"]["opcode"] == BINARY:
            del self._accepted[socket]
            self._refused_at = math.inf
        elif method == "Network.webSocketClosed" and self._accepted.pop(socket):
            self._refused_at = min(self._refused_at, time.monotonic())

    def _is_game_socket(self, url: str) -> bool:
        return self._is_ours(url) and "version" in parse_qs(urlsplit(url).query)

    def _is_site(self, url: str) -> bool:
        return _host(url).removeprefix("www.") == self._site and urlsplit(url).port == self._port

    def _is_ours(self, url: str) -> bool:
        return f".{_host(url)}".endswith(f".{self._site}")


def _host(url: str) -> str:
    host = urlsplit(url).hostname or ""
    return cdp.HOST if host == "localhost" else host


def _decode(frame: dict[str, object], outbound: bool) -> Message | None:
    if frame.get("opcode") != BINARY:
        return None
    try:
        return Message.from_base64(str(frame.get("payloadData")), outbound)
    except SiteError:  # if it was a game message, the gap that it leaves is noticed
        return None
