"""Looking at the past never changes the real game, and a restart forgets nothing."""

from dataclasses import replace

from playwright.sync_api import expect

from catan.engine import Kind
from tests.catan.web.pages import middle_of, server_only, shown_position, store, stored
from tests.catan.web.positions import about_to_win, long_game, random_game, serve
from tests.search.web.browser import button, moved, node, press
from tests.search.web.touch import Finger


def test_a_finger_that_scrolls_from_the_graph_goes_nowhere_and_a_tap_says_where(visit):
    game = store(long_game())
    with serve() as server:
        page = visit(server)
        finger, end = Finger(page), node(page)
        x, y = middle_of(page.locator("#graph"))
        finger.slide(*((x, y - 15 * step) for step in range(8)))
        page.wait_for_function("scrollY > 0")
        moved(page, page.locator(".target.road").first.click)
        *before, road = stored()[0].events
        assert (tuple(before), road.kind) == (game.events, Kind.ROAD)
        end = node(page)
        moved(page, lambda: finger.tap(page.locator("#graph")))
        expect(page.locator("#detour")).to_contain_text("of 13. A move here starts a variation")
        moved(page, button(page, "Back to the game").click)
        assert node(page) == end
        expect(page.locator("#detour")).to_be_hidden()


def test_the_better_move_at_a_mistake_of_an_unfinished_game_is_a_variation(visit):
    game = store(random_game(8), advice="on")
    with serve() as server:
        page = visit(server)
        page.get_by_role("tab", name="Review").click()
        button(page, "Review this game").click()
        faults = page.locator("button.fault")
        moved(page, faults.first.click)
        found = faults.count()
        moved(page, page.locator("#candidates li:not(.played) .move").first.click)
        expect(page.locator("#detour")).to_contain_text("The setup, in a variation")
        expect(faults).to_have_count(found)
        assert stored()[0].events == game.events


def test_undo_replaces_the_last_turn_unasked_and_more_only_after_a_yes(visit):
    game = store(long_game())
    with serve() as server:
        page = visit(server)
        detour, roads = page.locator("#detour"), page.locator(".target.road")
        moved(page, roads.first.click)
        first = stored()[0].events
        press(page, "ArrowLeft")
        expect(detour).to_contain_text("Undone to turn 13. A move here replaces")
        moved(page, roads.last.click)
        second = stored()[0].events
        assert second[:-1] == game.events and second != first
        for _ in range(3):
            press(page, "ArrowLeft")
        expect(detour).to_contain_text("Looking back at turn 11 of 13")
        moved(page, roads.first.click)
        button(page, "Make this the game").click()
        expect(page.locator("dialog")).to_contain_text("played from turn 11 to turn 13")
        button(page, "Cancel").click()
        assert stored()[0].events == second
        button(page, "Make this the game").click()
        button(page, "Replace").click()
        expect(detour).to_be_hidden()
        assert stored()[0].rolls == 10 and second in stored()[0].variations


@server_only
def test_a_finished_game_comes_back_at_its_end(visit):
    store(about_to_win())
    with serve() as server:
        page = visit(server)
        moved(page, page.locator(".target.city").first.click)
        address = page.url
        page.goto("about:blank")
    with serve(port=server.port):
        page.goto(address)
        expect(page.locator("#prompt")).to_contain_text("You win")
        expect(button(page, "Rematch")).to_be_visible()


def test_an_undo_outlasts_a_restart(visit):
    game = store(long_game())
    with serve() as server:
        page = visit(server)
        for _ in range(4):
            press(page, "ArrowLeft")
        undone = shown_position(page)
        page.close()
    with serve() as server:
        page = visit(server)
        assert shown_position(page) == undone and stored()[0].events == game.events
        expect(page.locator("#detour")).to_contain_text("turn 9 of 13")


def test_the_level_and_the_rules_outlast_a_restart_before_the_first_move_and_a_delete(visit):
    with serve() as server:
        page = visit(server)
        for level in ("Beginner", "Casual"):
            button(page, "New game").click()
            page.get_by_label(level).check()
            page.get_by_label("Friendly robber").uncheck()
            moved(page, button(page, "Start").click)
        page.close()
    assert len(stored()) == 1
    with serve() as server:
        page = visit(server)
        expect(page.locator("#mode")).to_contain_text("Casual")
        button(page, "My games").click()
        button(page, "Delete").click()
        moved(page, button(page, "Delete for good").click)
        button(page, "Close").click()
        expect(page.locator("#mode")).to_contain_text("Casual")
        assert not shown_position(page).rules.friendly_robber and not stored()


def test_the_game_after_a_finished_one_has_its_level_and_rules(visit):
    game = about_to_win()
    city = next(move for move in game.states()[0].legal_moves() if move.kind is Kind.CITY)
    store(replace(game, events=(city,)))
    with serve() as server:
        page = visit(server)
        expect(page.locator("#mode")).to_contain_text("Beginner")
        position = shown_position(page)
        assert (position.turns_done, position.rules.points) == (0, 3)
