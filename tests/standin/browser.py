"""A headless Chromium of the tests' own."""

import json
import os
import subprocess
import time
import urllib.request
from pathlib import Path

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


class Browser:
    def __init__(self, executable, profile):
        port_file = Path(profile, "DevToolsActivePort")
        command = [executable, *FLAGS, f"--user-data-dir={profile}", "--remote-debugging-port=0"]
        self.process = subprocess.Popen(
            [*command, "about:blank"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        wait_until(lambda: port_file.is_file() and "\n" in port_file.read_text(encoding="utf-8"))
        self.port = int(port_file.read_text(encoding="utf-8").split()[0])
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
