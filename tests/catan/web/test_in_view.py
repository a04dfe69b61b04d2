"""The board says what happened, and keeps it and its buttons in view on small screens."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from catan.engine import Card, Kind, Move, Phase
from tests.catan.web.pages import click_at, middle_of, shown_position, store, stored
from tests.catan.web.positions import (
    AGAINST_BOTS,
    BOARD,
    LUMBER,
    NONE,
    ORE,
    ScriptedBots,
    after_setup,
    four_seats,
    long_game,
    random_game,
    rolls,
    serve,
    table_game,
)
from tests.catan.web.test_entering import HEXES, ORE_HEX, PORTS, typed
from tests.search.web.browser import button, moved, press
from tests.search.web.touch import SIDEWAYS, UPRIGHT, Finger

LAPTOP = {"width": 1366, "height": 650}
WOOL = (0, 0, 1, 0, 0)


def test_one_s_own_draw_and_knight_are_told_and_the_cards_are_explained(visit):
    store(after_setup(hand=(0, 0, 1, 1, 1), cards=(1, 0, 0, 0, 0)), rolls="entered")
    with serve() as server:
        page = visit(server)
        finger = Finger(page)
        press(page, "b")
        moved(page, button(page.locator("#actions"), "Monopoly").click)
        finger.tap(page.get_by_role("button", name="Monopoly (bought this turn)"))
        for words in ("give you every card", "cannot be played in the turn in which it was bought"):
            expect(page.locator("dialog")).to_contain_text(words)
        button(page, "Close").click()
        finger.tap(button(page, "Knight: 1"))
        moved(page, button(page, "Play").click)
        expect(page.locator("#recap")).to_contain_text("bought a monopoly card, played a knight")
        button(page, "What the development cards do").click()
        expect(page.locator(".explained")).to_have_count(len(Card))


def test_trades_and_discards_are_told_also_while_an_offer_is_open(visit):
    record = four_seats((1, 0, 1, 0, 0), (1, 0, 0, 0, 1), (0, 8, 0, 0, 0), NONE, **AGAINST_BOTS)
    events = (Move(Kind.PLAYER_TRADE, 1, LUMBER, ORE), *rolls(7))
    events += (Move(Kind.DISCARD, give=(0, 4, 0, 0, 0), seat=2),)
    state = replace(record, events=events).states()[-1]
    robber = next(move for move in state.legal_moves() if state.after(move).phase is Phase.MAIN)
    offer = Move(Kind.OFFER, None, LUMBER, ORE, 1)
    events += (robber, offer, Move(Kind.OFFER, None, WOOL, LUMBER, 0), Move(Kind.WITHDRAW), offer)
    with serve(replace(record, events=events), bots=ScriptedBots()) as server:
        page = visit(server)
        expect(button(page, "Accept")).to_be_visible()
        for words in ("gave Blue 1 lumber for 1 ore", "White discarded 4 brick", "you countered"):
            expect(page.locator("#recap")).to_contain_text(words)
        for size in (LAPTOP, UPRIGHT):
            page.set_viewport_size(size)
            for part in ("#recap", "#offer", "#actions"):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_corner_that_is_taken_is_refused_as_such(visit):
    with serve(after_setup(hand=NONE)) as server:
        page = visit(server)
        click_at(page, page.locator('.pieces .seat1[href="#settlement"]').first)
        expect(page.locator(".notice")).to_have_text("No settlement here: that corner is taken.")


def test_a_laptop_shows_the_best_moves_of_a_table_game(visit):
    hands = ((3, 2, 2, 0, 0), (0, 0, 0, 3, 3), (0, 0, 0, 3, 3), NONE)
    with serve(table_game(2, 12, 2, 12, hands=hands, advice="on")) as server:
        page = visit(server)
        page.set_viewport_size(LAPTOP)
        page.locator("#advice-extras .ideas > *").first.wait_for()
        expect(page.locator("#candidates .move").first).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#candidates .move").nth(1)).to_be_in_viewport()
        expect(page.locator("#history .step").last).to_be_in_viewport()


def test_the_editor_s_warning_is_in_view_and_a_filled_board_is_typed_over(visit):
    with serve() as server:
        page = visit(server)
        page.set_viewport_size(LAPTOP)
        button(page, "Enter a board").click()
        page.keyboard.type(typed(ore="g" + HEXES[ORE_HEX][1:]) + "\n\n")
        expect(page.locator(".problem")).to_contain_text("differs from the box")
        expect(page.locator(".problem")).to_be_in_viewport(ratio=0.99)
        button(page, "Copy the board in play").click()
        page.keyboard.type("".join(HEXES) + PORTS)
        press(page, "Enter")
        board = shown_position(page).board
        assert (board.terrain, board.numbers) == (BOARD.terrain, BOARD.numbers)
        assert len(stored()) == 1


@pytest.mark.parametrize("size", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
@pytest.mark.parametrize("game", ["against nexus", "at a table"])
def test_a_small_phone_shows_the_board_the_buttons_and_undo(visit, size, game):
    if game == "against nexus":
        store(long_game())
    with serve(table_game(5, 8, 3) if game == "at a table" else None) as server:
        page = visit(server)
        finger, undo = Finger(page, size), button(page, "Undo")
        for _ in range(2):
            for part in (page.locator("#board"), button(page, "End turn"), undo):
                expect(part).to_be_in_viewport(ratio=0.99)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
            moved(page, lambda: finger.tap(undo))
            press(page, "ArrowLeft")


def test_the_correction_buttons_are_beside_the_move_that_was_tapped(visit):
    with serve(table_game(5, 8, 3)) as server:
        page = visit(server)
        finger, roll = Finger(page), page.locator("#history .step", has_text="Rolled 8")
        moved(page, lambda: finger.tap(roll))
        change = button(page, "Change it")
        expect(change).to_be_in_viewport(ratio=0.99)
        assert abs(middle_of(change)[1] - middle_of(roll)[1]) < 80
        moved(page, lambda: finger.tap(change))
        for part in (button(page, "Done"), page.locator("#totals")):
            expect(part).to_be_in_viewport(ratio=0.99)


def test_a_tap_takes_the_nearest_place_that_is_offered(visit):
    game = store(random_game(1))
    with serve() as server:
        page = visit(server)
        finger, spot = Finger(page), page.locator(".target.road .spot").first
        words = page.locator(".target.road").first.get_attribute("aria-label")
        corner, edge = middle_of(page.locator('.pieces [href="#settlement"]')), middle_of(spot)
        x, y = (2.2 * far - 1.2 * near for near, far in zip(corner, edge, strict=True))
        moved(page, lambda: finger.slide((x, y)))  # beyond the edge's far corner
        expect(page.locator("#history .step").nth(len(game.events))).to_have_text(words)


def test_the_rows_of_my_games_stay_when_the_progress_arrives(visit):
    store(long_game())
    with serve() as server:
        page = visit(server)
        button(page, "My games").click()
        before = middle_of(button(page, "Resume"))
        page.get_by_role("button", name="Review 1 game").click()
        page.locator("#progress svg").wait_for()
        assert middle_of(button(page, "Resume")) == before
