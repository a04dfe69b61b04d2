"""The secret, as a browser meets it. test_server.py has what is refused without it."""

import stat
import sys

import pytest

from tests.search.web.browser import button
from tests.search.web.client import eventually
from tests.search.web.test_server import gomoku


@pytest.mark.skipif(sys.platform != "linux", reason="others cannot read command lines there")
def test_the_browser_gets_the_secret_from_a_private_file(visit, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", lambda url: not opened.append(url))
    with gomoku() as server:
        server.open_browser()
        eventually(lambda: opened)
        (file,) = tmp_path.iterdir()
        assert opened == [file.as_uri()] and stat.S_IMODE(file.stat().st_mode) == 0o600
        assert visit(server, through=opened[0]).url == server.url
        assert not file.exists()


def test_an_open_tab_reconnects_after_a_restart(visit):
    with gomoku() as server:
        page = visit(server)
    page.wait_for_selector("body.closed")
    with gomoku(port=server.port):
        button(page, "Reconnect").click()
        page.wait_for_selector("body[data-node]:not(.closed)")
