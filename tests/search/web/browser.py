"""A real browser for the board's tests. A page that throws or loads from outside fails its test.

It is Chromium, unless BOARD_FIREFOX names a Firefox executable.
"""

import os
import shutil
from contextlib import contextmanager, suppress
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.search.web.client import home
from tests.standin.browser import FLAGS, wait_until

PATIENCE_MS = 90_000
READY = "body[data-node]"
FIREFOX = os.environ.get("BOARD_FIREFOX")
FIREFOX_PREFERENCES = {"network.dns.disabled": True, "ui.prefersReducedMotion": 1}


@pytest.fixture(scope="module")
def browser(request, tmp_path_factory):
    expect.set_options(timeout=PATIENCE_MS)
    downloads = tmp_path_factory.mktemp("downloads")
    chromium = None if FIREFOX else request.getfixturevalue("chromium")
    with sync_playwright() as playwright:
        if FIREFOX:  # this channel drives a stock Firefox, through WebDriver BiDi
            browser = playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=shutil.which(FIREFOX) or FIREFOX,
                firefox_user_prefs=FIREFOX_PREFERENCES,
                downloads_path=downloads,
            )
        else:
            browser = playwright.chromium.launch(
                executable_path=chromium, args=FLAGS, downloads_path=downloads
            )
        browser.downloads = downloads
        yield browser
        browser.close()


def new_context(browser):
    """A browser profile of its own."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE_MS)
    return context


@contextmanager
def watched(context):
    """Its pages must not throw, and may load only what starts with one of `context.homes`."""
    faults, requests, context.homes = [], [], []
    listeners = {
        "weberror": lambda error: faults.append(error.error),
        "console": lambda line: line.type == "error" and faults.append(line.text),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    yield
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert not faults, faults
    assert all(url.startswith((*context.homes, "blob:")) for url in requests)


@pytest.fixture
def context(browser):
    with new_context(browser) as context, watched(context):
        yield context


@pytest.fixture
def visit(context):
    """Opens a server's page in a new tab."""
    return partial(visit_server, context)


def visit_server(context, server, ready=READY, through=None):
    context.homes.append(f"{home(server)}/")
    return open_page(context, through or server.url, ready)


def open_page(context, url, ready=READY):
    context.homes.append(url.partition("#")[0])
    page = context.new_page()
    page.goto(url, wait_until="commit")
    page.wait_for_selector(ready)
    return page


def node(page):
    return page.get_attribute("body", "data-node")


def moved(page, action):
    """Do something, and wait until the board shows another position."""
    before = node(page)
    action()
    page.wait_for_selector(f'body:not([data-node="{before}"])')


def press(page, key):
    moved(page, lambda: page.keyboard.press(key))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def downloaded(page, label="Save"):
    """The file that a button gives. The folder is watched, since Firefox does not report it."""
    folder = page.context.browser.downloads

    def finished():
        files = (f for f in folder.iterdir() if f.suffix not in (".part", ".crdownload"))
        with suppress(FileNotFoundError):  # an empty file holds the name until it is replaced
            return next((file for file in files if file.stat().st_size), None)

    button(page, label).click()
    file = wait_until(finished)
    data = file.read_bytes()
    file.unlink()
    return data


def drop(page, name, data):
    script = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    page.evaluate(script, [name, list(data)])
