"""A headless Chromium of the tests' own."""

import contextlib
import json
import os
import subprocess
import time
import urllib.request
from pathlib import Path

from catan.analysis.records.folders import profile_folder
from catan.analysis.records.locks import is_held
from colonist_bridge.browser import cdp
from colonist_bridge.browser.chrome import LOCK_FILE, Chrome

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n", encoding="utf-8")
    path.chmod(0o755)
    return str(path)


@contextlib.contextmanager
def bridges_own_browser(*flags):
    """Started as the bridge starts it, so that the bridge finds it running. Yields its address."""
    address = Chrome(profile_folder()).start(*FLAGS, *flags)
    try:
        yield address
    finally:
        quit_browser(address)


def quit_browser(address):
    with contextlib.suppress(OSError, cdp.TabClosed):
        cdp.Tab(cdp.new_tab(address)).call("Browser.close")
    wait_until(lambda: not is_held(profile_folder() / LOCK_FILE))


class Browser:
    def __init__(self, executable, profile):
        port_file = Path(profile, "DevToolsActivePort")
        command = [executable, *FLAGS, f"--user-data-dir={profile}", "--remote-debugging-port=0"]
        self.process = subprocess.Popen(
            [*command, "about:blank"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        wait_until(lambda: port_file.is_file() and "\n" in port_file.read_text(encoding="utf-8"))
        self.port = int(port_file.read_text(encoding="utf-8").split()[0])
        self.address = cdp.port_address(self.port)
        wait_until(self.tabs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def tabs(self):
        return [tab for tab in json.loads(self._ask("list")) if tab["type"] == "page"]

    def open(self, url):
        self._ask(f"new?{url}", "PUT")

    def close_tabs(self, url):
        """A blank tab is left, since the browser ends with its last one."""
        tabs = self.tabs()
        if all(tab["url"].startswith(url) for tab in tabs):
            self.open("about:blank")
        for tab in tabs:
            if tab["url"].startswith(url):
                self._ask(f"close/{tab['id']}")

    def close(self):
        self.process.terminate()
        self.process.wait()

    def _ask(self, path, method="GET"):
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/json/{path}", method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=60) as answer:
            return answer.read()
