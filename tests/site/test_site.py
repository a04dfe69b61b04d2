"""What only the static site does. tests/catan/web runs the rest of the board's tests on it."""

import io
import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from catan.analysis import format_record, read_record
from catan.web import CatanView
from colonist_bridge import load_games
from tests.catan.web.pages import saved, shown_position
from tests.catan.web.positions import random_game
from tests.search.web.browser import FIREFOX, READY, button, downloaded, drop, moved, open_page
from tests.site.hosting import Host, built_files

FILL_THE_STORAGE = """isFull => {
    window.realPut ??= IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = isFull ? function () { this.transaction.abort(); } : realPut;
    const error = { get: () => new DOMException("", "QuotaExceededError"), configurable: true };
    Object.defineProperty(IDBTransaction.prototype, "error", error);
}"""


@pytest.fixture
def host(built_site):
    with Host() as host:
        yield host


def place(page):
    moved(page, page.locator(".target").first.click)


def quiet_game(page):
    """Nothing is searched, and nobody else moves."""
    page.get_by_label("Advice").uncheck()
    place(page)


def exported(page):
    button(page, "My games").click()
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "Export all"))) as archive:
        games = {name: read_record(archive.read(name)) for name in archive.namelist()}
    button(page, "Close").click()
    return games


def test_one_visit_is_enough_to_play_and_review_offline(context, host):
    page = open_page(context, host.url, ready="#idle:has(svg .token):has(progress)")
    page.wait_for_selector(READY)
    quiet_game(page)
    before = shown_position(page)
    page.close()
    host.is_up = False

    page = open_page(context, host.url)
    assert shown_position(page) == before
    moved(page, lambda: drop(page, "long.jsonl", format_record(random_game(400)).encode()))
    page.wait_for_function("() => document.querySelector('#review progress')?.value > 0")
    button(page, "Stop the review").click()
    button(page, "Review this game").wait_for()

    data, view = format_record(random_game(4)).encode(), CatanView(load_games)
    moved(page, lambda: drop(page, "short.jsonl", data))
    review = view.review(view.load(data), lambda *_: None)
    for seat, verdict in enumerate(review.verdicts):
        expect(page.locator(".verdict").nth(seat)).to_contain_text(verdict.sentence)


def test_a_review_can_be_stopped_just_as_a_helper_reports(context, host):
    page = open_page(context, host.url)
    engine = next(worker for worker in page.workers if worker.url.endswith("engine.js"))
    engine.evaluate("""() => {
        self.Worker = class {
            postMessage() {
                const { port1, port2 } = (this.channel = new MessageChannel());
                port1.onmessage = () => {
                    port2.postMessage(0);
                    if (this.isStopping) this.onmessage?.({ data: { done: 1, total: 2 } });
                };
                addEventListener("message", () => (this.isStopping = true));
                port2.postMessage(0);
            }
            terminate() {
                this.channel.port1.close();
            }
        };
    }""")
    moved(page, lambda: drop(page, "long.jsonl", format_record(random_game(400)).encode()))
    button(page, "Stop the review").click()
    button(page, "Review this game").wait_for()
    moved(page, lambda: drop(page, "short.jsonl", format_record(random_game(4)).encode()))
    expect(page.get_by_text("Nexus has stopped")).to_be_hidden()


def test_the_loading_page_fits_a_phone(context, host):
    context.add_init_script("Worker = class { postMessage() {} }")  # so it never gets further
    page = open_page(context, host.url, ready="#idle:has(svg .token):has(progress)")
    page.set_viewport_size({"width": 390, "height": 760})
    expect(page.locator("main")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_helpers_mark_a_puzzle_and_rate_boards(context, host):
    """The board's own tests run on the site without helpers, so no call is repeated in them."""
    page = open_page(context, host.url)
    moved(page, lambda: page.evaluate("location.hash = '#daily=2027-01-02'"))
    place(page)
    place(page)
    expect(page.locator("#practice")).to_contain_text("That loses")
    button(page, "Fair board").click()
    button(page, "Find a board").click()
    expect(page.locator(".fair .tried")).to_contain_text("Board 1")


def test_the_first_load_is_at_most_12_megabytes(built_site, context):
    with Host(compress=True) as host:
        open_page(context, host.url)
        assert host.sent <= 12e6


def test_a_newer_site_is_offered_and_keeps_the_games(context, host):
    page = open_page(context, host.url)
    quiet_game(page)
    before = shown_position(page)
    host.files["index.html"] = host.files["index.html"].replace(b">Moves<", b">News<")
    listed = re.sub(rb'"version": "\w+"', b'"version": "newer"', host.files["service-worker.js"])
    host.files["service-worker.js"] = re.sub(rb'("index.html": \[\d+, ")', rb"\1new", listed)
    sent = host.sent
    page.evaluate("async () => void (await navigator.serviceWorker.ready).update()")
    button(page, "Update").click()
    expect(page.locator("#moves-tab")).to_have_text("News")
    page.wait_for_selector(READY)
    assert shown_position(page) == before
    assert host.sent - sent < 100_000
    assert len(page.evaluate("caches.keys()")) == 1


@pytest.mark.parametrize("tabs_hear", [True, False], ids=["in turn", "at the same moment"])
def test_two_tabs_on_one_game_both_keep_their_moves(context, host, tabs_hear):
    if not tabs_hear:
        context.add_init_script("BroadcastChannel.prototype.postMessage = () => {}")
    first = open_page(context, host.url)
    quiet_game(first)
    second = open_page(context, host.url)
    expect(second.locator("#history")).to_have_text("No moves yet.")
    button(second, "My games").click()
    moved(second, button(second, "Resume").click)
    lines = []
    for page, road in ((first, 0), (second, 1)):
        page.bring_to_front()
        moved(page, page.locator(".target").nth(road).click)
        lines.append(saved(page).events[:2])
    assert {game.events[:2] for game in exported(second).values()} == {*lines}
    assert lines[0] != lines[1]


def test_refused_and_full_storage_are_told_and_lose_nothing(context, host):
    context.add_init_script("if (navigator.storage) navigator.storage.persist = async () => false")
    page = open_page(context, host.url)
    quiet_game(page)
    expect(page.locator(".notice")).to_contain_text("has not promised to keep your games")
    page.evaluate(FILL_THE_STORAGE, True)
    moved(page, lambda: page.keyboard.press("ArrowLeft"))
    moved(page, page.locator(".target").nth(1).click)
    expect(page.locator("#unsaved")).to_contain_text("storage is full")
    before = shown_position(page)
    page.evaluate(FILL_THE_STORAGE, False)
    expect(page.locator("#unsaved")).to_be_hidden()
    page.close()
    assert shown_position(open_page(context, host.url)) == before


def test_games_are_imported_once_and_exported(context, host):
    games = {"a.jsonl": random_game(3), "b.jsonl": random_game(5, ("Cy", "Di", "Ed"))}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, game in games.items():
            archive.writestr(f"games/{name}", format_record(game))
    page = open_page(context, host.url)
    page.get_by_label("Advice").uncheck()
    button(page, "My games").click()
    for data, words in (
        (packed.getvalue(), "2 games were added."),
        (packed.getvalue(), "0 games were added. 2 were here already."),
        (b"shopping list", "Could not import games.zip: it is not a zip file of games"),
    ):
        file = {"name": "games.zip", "mimeType": "application/zip", "buffer": data}
        page.get_by_label("Games to import").set_input_files(file)
        expect(page.locator("dialog[open] .problem")).to_contain_text(words)
        expect(page.locator("dialog[open] .games .players")).to_have_count(2)
    page.close()
    assert exported(open_page(context, host.url)) == games


@pytest.mark.skipif(bool(FIREFOX), reason="it asks Chromium")
def test_it_can_be_added_to_a_home_screen(context, host):
    page = open_page(context, host.url, ready="#idle svg")
    found = context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["display"]) == ([], "standalone")
    assert found["manifest"]["startUrl"] == host.url
    assert {icon["src"] for icon in manifest["icons"]} <= host.files.keys()


def test_each_bundled_library_has_its_licence(built_site):
    text = built_files()["licences.txt"].decode()
    required = (built_site.parents[1] / "tools/site/requirements.txt").read_text("utf-8")
    for name in ("Pyodide", "Python", "Figtree", *re.findall(r"(?m)^(\w+).*==", required)):
        assert f"=\n{name}" in text
