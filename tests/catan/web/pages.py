"""What the browser tests do and look up again and again."""

from dataclasses import replace

import pytest

from catan.analysis import format_record, parse_position, read_record
from catan.analysis.records.folders import games_folder, logged_games
from tests.catan.web.positions import AGAINST_BOTS
from tests.search.web.browser import FIREFOX, button, downloaded

# For what the static site does not have: a live game, a server to stop, a disk to block.
server_only = pytest.mark.parametrize("transport", ["server"])
SECOND_CLICK = """([x, y]) => document.elementFromPoint(x, y).dispatchEvent(
    new MouseEvent("click", { detail: 2, bubbles: true, cancelable: true }))"""


def saved(page):
    return read_record(downloaded(page))


def stored():
    """My games, newest first."""
    return [read_record(path.read_bytes()) for path in logged_games()]


def store(record, name="game.jsonl", **notes):
    """As a game of the person, who has the first seat, against beginners."""
    names = ("You", "nexus", *record.names[2:])
    record = replace(record, names=names, info=AGAINST_BOTS | notes)
    games_folder().mkdir(exist_ok=True)
    (games_folder() / name).write_text(format_record(record), encoding="utf-8")
    return record


def shown_position(page):
    button(page, "Position").click()
    text = page.get_by_label("The position as text").input_value()
    button(page, "Cancel").click()
    return parse_position(text)


def paste(page, text):
    script = """text => {
        const event = new Event("paste", {bubbles: true});
        event.clipboardData = {getData: () => text};
        document.body.dispatchEvent(event);
    }"""
    page.evaluate(script, text)


def click_at(page, locator):
    """With the mouse, on whatever is on top there."""
    page.mouse.click(*middle_of(locator))


def middle_of(locator):
    script = (
        "e => { const b = e.getBoundingClientRect();"
        " return e.isConnected && [b.x + b.width / 2, b.y + b.height / 2]; }"
    )
    while not (middle := locator.evaluate(script)):
        pass  # the page drew it again between finding and measuring it
    return middle


def slow_double_click(page, locator, between):
    """As a person makes one: the page has changed before the second click."""
    place = middle_of(locator)
    page.mouse.click(*place)
    between()
    if FIREFOX:  # its driver ignores click_count, and would make a second single click
        page.evaluate(SECOND_CLICK, list(place))
    else:
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
