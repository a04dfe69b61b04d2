"""The coach's parts of the board, in a real browser."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from catan.analysis import Record, format_record, parse_position
from catan.analysis.records.folders import games_folder, logged_games
from search.support.folders import user_folder
from tests.catan.analysis.games import SHELTERED, missed_win
from tests.catan.web.positions import serve
from tests.search.web.browser import button, moved


def store(name, record, **info):
    games_folder().mkdir(parents=True, exist_ok=True)
    text = format_record(replace(record, info={"seat": "0", **info}))
    (games_folder() / name).write_text(text, encoding="utf-8")


def test_advice_says_why_and_can_be_played_out(visit):
    with serve(Record(parse_position(SHELTERED)), seconds=1) as server:
        page = visit(server)
        reason = re.compile("at 2 points you cannot be robbed|cards in 36 rolls|about equal")
        expect(page.locator("#candidates")).to_contain_text(reason)
        expect(page.locator("#candidates")).not_to_contain_text("rolled")
        page.get_by_role("button", name="Explore end turn").click()
        expect(page.locator("#candidates ol ol")).to_contain_text(["Roll"])
        button(page, "Play it out").click()
        expect(page.locator(".played-out p")).to_contain_text("Played out 16 times")
        expect(page.locator(".played-out dt").first).to_contain_text("% ± ")


def test_a_review_has_reasons_rollouts_a_ledger_and_counts(visit):
    with serve(missed_win()) as server:
        page = visit(server)
        fault = page.locator("button.fault")
        expect(fault).to_contain_text("Missed win. The best line wins this turn.")
        page.keyboard.press("End")
        page.get_by_text("How it adds up").click()
        fault.click()
        page.locator("#review").get_by_role("button", name="Play it out further").click()
        expect(page.locator("#review .played-out")).to_contain_text("confirms it")
        expect(page.locator(".ledger tr").last).to_have_text("Win chance at the end0.0%100.0%")
        expect(page.locator(".ledger")).to_be_visible()
        page.get_by_text("Dice and robber").click()
        expect(page.get_by_label("2 came 1 times")).to_be_visible()
        expect(page.locator("table.cards")).to_contain_text("Discarded to 7s")


def test_progress_counts_each_game_once_and_its_mistakes_can_be_retried(visit):
    lost = missed_win()
    store("lost.jsonl", lost, started="2025-03-01T12:00")
    store("left.jsonl", replace(lost, events=lost.events[:1], ending=None))
    store("borrowed.jsonl", lost, played_from="1")
    (games_folder() / "damaged.jsonl").write_text("{")
    with serve() as server:
        page = visit(server)
        button(page, "My games").click()
        button(page, "Review 3 games to see your progress").click()
        expect(page.locator("#progress")).to_contain_text("2 games, 0 won, 1 lost, 1 unfinished")
        expect(page.locator("#progress circle")).to_have_count(2)
        cache = user_folder() / "cache" / "reviews.txt"
        cache.write_text(cache.read_text().replace('"luck": ', '"luck": "much", "was": ', 1))
        button(page, "Close").click()
        button(page, "My games").click()
        expect(button(page, "Review 1 game to see your progress")).to_be_visible()

        moved(page, button(page, "Retry my mistakes").click)
        practice = page.locator("#practice")
        expect(practice).to_contain_text("Find a better way")
        expect(page.locator("#candidates")).to_be_hidden()
        page.locator("#actions").get_by_role("button", name="End turn").click()
        expect(practice).to_contain_text("The best line wins this turn.")
        expect(practice).to_contain_text("0 of 1 at the first try")
        button(page, "Advice").click()
        for words in ("Trade", "City"):
            best = page.locator("#candidates .best .move")
            expect(best.locator(".words")).to_contain_text(words)
            moved(page, best.click)
        expect(practice).to_contain_text("Well found")
    assert len(logged_games()) == 4


def test_a_retry_keeps_the_names_fits_a_phone_and_asks_for_the_whole_turn(visit):
    store("lost.jsonl", missed_win())
    with serve() as server:
        page = visit(server)
        page.set_viewport_size({"width": 390, "height": 760})
        button(page, "My games").click()
        button(page, "Review 1 game to see your progress").click()
        moved(page, button(page, "Retry my mistakes").click)
        practice = page.locator("#practice")
        expect(practice.get_by_text("Find a better way")).to_be_in_viewport(ratio=1)
        expect(page.locator("#panels")).to_contain_text(re.compile("Ann.*Bob|Bob.*Ann", re.DOTALL))
        page.locator("#hints").evaluate("box => box.click()")
        moved(page, page.locator("#candidates .best .move").click)
        expect(practice).to_contain_text("Finish your turn to have your answer marked.")


def test_the_opening_drill_marks_a_placement_and_stores_no_game(visit):
    with serve() as server:
        page = visit(server)
        expect(page.locator(".target.settlement").first).to_be_visible()
        before = page.locator("body").get_attribute("data-node")
        button(page, "My games").click()
        moved(page, button(page, "Opening drill").click)
        practice = page.locator("#practice")
        expect(practice).to_contain_text("Place the best settlement and road.")
        moved(page, page.locator(".target.settlement").first.click)
        moved(page, page.locator(".target.road").first.click)
        expect(practice).to_contain_text("of 1 at the first try")
        moved(page, button(page, "Next").click)
        expect(practice).to_contain_text("Opening 2")
        button(page, "Show the answer").click()
        expect(practice).to_contain_text("Best: Settlement on")
        button(page, "Stop").first.click()
        expect(practice).to_be_hidden()
        expect(page.locator("body")).to_have_attribute("data-node", before)
        expect(page.locator("#hints")).to_be_checked()
    assert logged_games() == []
