"""Chrome's DevTools protocol. pychrome stays behind this module."""

import contextlib
import logging
import os
import queue
import warnings
from typing import Any
from urllib.parse import urlsplit

import pychrome

HOST = "127.0.0.1"
TIMEOUT = 20.0  # seconds, for any one call

Event = tuple[str, dict[str, Any]]


class TabClosed(Exception):
    """The tab, or the whole browser, is gone."""


class CallFailed(Exception):
    """Chrome refused a call, or did not answer in time. It may still have had its effect."""


class _Link(pychrome.Tab):  # type: ignore[misc]
    """Leaves events on the queue, in order with the answers to calls, and marks the tab's end."""

    def _handle_event_loop(self) -> None:
        pass

    def _recv_loop(self) -> None:
        with contextlib.suppress(ValueError):  # pychrome reads the closing frame as JSON
            super()._recv_loop()
        self._stopped.set()
        self.event_queue.put(None)


class Tab:
    def __init__(self, address: str) -> None:
        logging.getLogger("pychrome.tab").disabled = True  # it logs a traceback as a tab closes
        self._link = _Link(webSocketDebuggerUrl=address)
        self._link.debug = False  # DEBUG in the environment would print tokens and chat
        try:
            self._link.start()
        except Exception as error:  # websocket-client's errors share no base with the socket's
            raise OSError(f"cannot attach to Chrome's tab: {error}") from None

    def call(self, method: str, **params: Any) -> dict[str, Any]:
        try:
            with warnings.catch_warnings(action="ignore"):
                result: dict[str, Any] = self._link.call_method(method, _timeout=TIMEOUT, **params)
        except (pychrome.CallMethodException, pychrome.TimeoutException) as error:
            raise CallFailed(str(error)) from None
        except Exception:  # what is left is pychrome's or the socket's word for a closed link
            raise TabClosed from None
        return result

    def next_event(self, timeout: float) -> Event | None:
        try:
            event = self._link.event_queue.get(timeout=timeout)
        except queue.Empty:
            return None
        if event is None or event["method"] in ("Inspector.detached", "Inspector.targetCrashed"):
            raise TabClosed
        return event["method"], event.get("params", {})

    def close(self) -> None:
        """Detach. The tab stays open."""
        self._link._stopped.set()
        with contextlib.suppress(OSError, AttributeError):  # unless it is shut already
            self._link._ws.abort()
            self._link._ws.shutdown()


def port_address(port: int) -> str:
    """The debugging address of a browser that the user has opened."""
    return f"http://{HOST}:{port}"


def list_tabs(browser: str) -> list[tuple[str, str]]:
    """The URL and the debugging address of each tab. A browser with no window has none."""
    try:
        tabs = [tab._kwargs for tab in _browser(browser).list_tab(timeout=TIMEOUT)]
        return [(tab["url"], tab["webSocketDebuggerUrl"]) for tab in tabs]
    except (OSError, ValueError, TypeError, KeyError):
        parts = urlsplit(browser)
        if parts.path:  # the relay's secret
            raise OSError("the bridge's browser does not answer: quit it, and try again") from None
        raise OSError(
            f"no Chrome answers on port {parts.port}: start it with --remote-debugging-port="
            f"{parts.port} and a --user-data-dir, or leave out --port to have one started"
        ) from None


def new_tab(browser: str) -> str:
    """The debugging address of a new, blank tab."""
    try:
        return str(_browser(browser).new_tab("about:blank", timeout=TIMEOUT)._websocket_url)
    except (OSError, ValueError):  # whose text would show the relay's secret
        raise OSError("the browser did not open a tab: quit it, and try again") from None


def _browser(address: str) -> Any:
    # pychrome's HTTP and WebSocket clients would send loopback traffic to a configured proxy.
    exempt = os.environ.get("no_proxy", os.environ.get("NO_PROXY", ""))
    if exempt != "*" and HOST not in exempt.split(","):
        os.environ["no_proxy"] = f"{exempt},{HOST}".lstrip(",")
    return pychrome.Browser(address)
