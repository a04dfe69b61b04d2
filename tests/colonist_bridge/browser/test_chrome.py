"""Finding the browser, starting it, and who can reach it."""

import contextlib
import http.client
import os
import shlex
import stat
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from catan.analysis.records.folders import profile_folder
from colonist_bridge.browser import cdp
from colonist_bridge.browser.chrome import ADDRESS_FILE, LOCK_FILE, Chrome, find_chrome
from colonist_bridge.browser.page import Page
from tests.standin.browser import bridges_own_browser, quit_browser, script, wait_until
from tests.standin.server import StandIn

posix = pytest.mark.skipif(os.name != "posix", reason="needs a shell script and file modes")


def status_of(port, method, path):
    with contextlib.closing(http.client.HTTPConnection(cdp.HOST, port, timeout=60)) as client:
        client.request(method, path)
        return client.getresponse().status


@posix
def test_only_the_owner_of_the_profile_can_reach_the_browser(chromium):
    with bridges_own_browser() as address:
        port, secret = urlsplit(address).port, urlsplit(address).path
        ((_, tab),) = cdp.list_tabs(address)
        requests = [("GET", "/json"), ("PUT", "/json/new"), ("GET", tab.partition(secret)[2])]
        for root in ("", "/guess", secret[:-1], "/%C3%A9"):
            assert {status_of(port, method, root + path) for method, path in requests} == {403}
        assert stat.S_IMODE((profile_folder() / ADDRESS_FILE).stat().st_mode) == 0o600

        lock = str(profile_folder().resolve() / LOCK_FILE)
        (relay,) = (child for child in psutil.Process().children() if lock in child.cmdline())
        ports = set()
        for process in (relay, *relay.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                assert secret[1:] not in " ".join(process.cmdline())
                ports |= {c.laddr.port for c in process.net_connections() if c.status == "LISTEN"}
        assert ports == {port}
    assert not (profile_folder() / ADDRESS_FILE).exists()


def test_the_relay_carries_calls_and_ends_with_the_browser(monkeypatch):
    command = [sys.executable, str(Path(__file__).with_name("echo_chrome.py"))]
    monkeypatch.setattr(Chrome, "_command", command)
    address = Chrome(profile_folder(), sys.executable).start()
    try:
        assert Chrome(profile_folder(), "not started again").start() == address
        assert status_of(urlsplit(address).port, "GET", "/guess/json") == 403
        ((_, tab),), text = cdp.list_tabs(address), "Zoë\r\n" * 50_000
        assert cdp.Tab(tab).call("Echo.it", text=text) == {"text": text}
    finally:
        quit_browser(address)
    assert not (profile_folder() / ADDRESS_FILE).exists()


def test_the_address_of_a_relay_that_has_died_is_not_used(chromium):
    profile_folder().mkdir()
    with StandIn([]) as squatter:
        (profile_folder() / ADDRESS_FILE).write_text(squatter.url, encoding="utf-8")
        (profile_folder() / LOCK_FILE).touch()
        with bridges_own_browser() as address:
            assert not address.startswith(squatter.url)


def test_a_browser_with_no_window_is_taken_and_given_one(chromium):
    with bridges_own_browser("--no-startup-window") as address, StandIn([]) as site:
        assert cdp.list_tabs(address) == []
        assert Chrome(profile_folder(), "not started again").start() == address
        with contextlib.closing(Page(address, site.url)):
            wait_until(lambda: site.sockets)


def test_a_tab_that_closes_behind_the_relay_is_noticed(chromium):
    with bridges_own_browser() as address:
        tab = cdp.Tab(cdp.new_tab(address))
        with pytest.raises(cdp.TabClosed):
            tab.call("Page.close")
            while tab.next_event(120):
                pass


@posix
def test_a_chrome_that_does_not_start_is_quoted(tmp_path):
    chrome = script(tmp_path / "chrome", "echo Missing X server >&2; exit 1")
    with pytest.raises(OSError, match=r"did not start under remote control.*Missing X server"):
        Chrome(tmp_path / "profile", chrome).start()


def test_a_chrome_that_does_not_exist_is_named(tmp_path):
    with pytest.raises(OSError, match="--chrome crome: there is no such program"):
        Chrome(tmp_path / "profile", "crome").start()


@posix
@pytest.mark.parametrize(
    ("command", "profile", "used"),
    [
        ("chromium", ".local/share/browser", "snap/chromium/common/catan-nexus"),
        ("chromium-browser", ".local/share/browser", "snap/chromium/common/catan-nexus"),
        ("chromium", "nexus/browser", "nexus/browser"),
        ("google-chrome", ".local/share/browser", ".local/share/browser"),
    ],
)
def test_a_snap_gets_a_profile_that_it_may_write(tmp_path, monkeypatch, command, profile, used):
    monkeypatch.setenv("HOME", str(tmp_path))
    given, folder = tmp_path / "arguments", tmp_path / "bin"
    echo = f'echo "$1" > {shlex.quote(str(given))}'
    folder.mkdir()
    (folder / "chromium").symlink_to(script(folder / "snap", echo))
    script(folder / "chromium-browser", f'{echo}; exit\nexec /snap/bin/chromium "$@"')
    script(folder / "google-chrome", echo)
    chrome = Chrome(tmp_path / profile, str(folder / command))
    chrome.open_window("about:blank")
    assert given.read_text(encoding="utf-8") == f"--user-data-dir={tmp_path / used}\n"
    assert chrome.is_new
    Path(tmp_path, used, "Default").mkdir()
    assert not chrome.is_new


@pytest.mark.parametrize(
    ("platform", "variable", "place"),
    [
        pytest.param("linux", "PATH", "google-chrome", marks=posix),
        ("darwin", "HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("win32", "LOCALAPPDATA", "Google/Chrome/Application/chrome.exe"),
        pytest.param("linux", "PATH", "microsoft-edge", marks=posix),
        ("darwin", "HOME", "Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"),
        ("win32", "PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_chrome_or_edge_is_found_where_each_platform_keeps_it(tmp_path, platform, variable, place):
    if platform == sys.platform == "darwin":
        pytest.skip("the Chrome in /Applications would be found first")
    with pytest.raises(OSError, match="--chrome"):
        find_chrome(platform, {variable: str(tmp_path)})
    chrome = script(tmp_path / place, "")
    assert find_chrome(platform, {variable: str(tmp_path)}) == chrome
