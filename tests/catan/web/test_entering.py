"""Entering the board that is on the table, and positions as text."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from catan.analysis import format_position
from catan.engine import Kind, Move, Phase, Resource, Rules
from catan.engine.geometry import HEX_POINTS
from tests.catan.web.pages import paste, saved, shown_position, stored
from tests.catan.web.positions import (
    AT_A_TABLE,
    BOARD,
    LUMBER,
    MIXED,
    NONE,
    ORE,
    after_setup,
    four_seats,
    serve,
    white_robs_blue,
)
from tests.search.web.browser import button, moved, press

READING = sorted(range(19), key=lambda hex: HEX_POINTS[hex][::-1])
HEXES = [
    "d" if BOARD.terrain[hex] is None else f"{'lbwgo'[BOARD.terrain[hex]]}{BOARD.numbers[hex]}"
    for hex in READING
]
PORTS = "lbwg3333o"
ORE_HEX = next(place for place, keys in enumerate(HEXES) if keys[0] == "o")


@pytest.fixture
def page(visit):
    with serve() as server:
        page = visit(server)
        button(page, "Enter a board").click()
        yield page


def typed(**changes):
    hexes = [*HEXES[:ORE_HEX], changes.get("ore", HEXES[ORE_HEX]), *HEXES[ORE_HEX + 1 :]]
    return "".join(hexes) + changes.get("ports", PORTS)


def test_a_board_is_typed_or_clicked_and_enter_finishes_it(page):
    page.keyboard.type(" ".join(HEXES) + "\n")
    expect(page.locator(".problem")).to_contain_text("port is not filled in")
    page.keyboard.type(PORTS[:-1])
    button(page, "Ore").click()
    button(page, "Clear").focus()
    press(page, "Enter")
    expect(page.locator("#candidates .best")).to_contain_text("Settlement on")
    board, rules = (position := shown_position(page)).board, position.rules
    assert (board.terrain, board.numbers) == (BOARD.terrain, BOARD.numbers)
    assert board.ports[0] is Resource.LUMBER and board.ports.count(Resource.ORE) == 1
    assert rules == Rules(points=10, discard_limit=7, friendly_robber=False, balanced_dice=False)
    assert stored()[0].start == position


def test_what_differs_from_the_box_is_named_and_must_be_confirmed(page):
    page.keyboard.type(typed(ore="g" + HEXES[ORE_HEX][1:], ports="bbwg3333o") + "\n")
    for words in ("Grain: 5 here, 4 in", "Ore: 2 here, 3 in", "Brick port: 2 here, 1 in"):
        expect(page.locator(".problem")).to_contain_text(words)
    expect(page.locator(".faulty")).to_have_count(5 + 2)
    moved(page, button(page, "Use it anyway").click)
    assert shown_position(page).board.terrain.count(Resource.GRAIN) == 5


@pytest.mark.parametrize(
    ("slip", "words"),
    [("o7", "number 7"), ("o1", "number 1"), ("x" + HEXES[ORE_HEX][1:], "not understood")],
)
def test_a_wrong_key_is_pointed_at_and_shifts_nothing(page, slip, words):
    page.keyboard.type(typed(ore=slip) + "\n")
    expect(page.locator(".problem")).to_contain_text(words)
    expect(page.locator(".tools h3")).to_have_text(f"Hex {ORE_HEX + 1} of 19")
    expect(page.locator(".faulty")).to_have_count(1)
    page.keyboard.type(HEXES[ORE_HEX])
    press(page, "Enter")
    board = shown_position(page).board
    assert (board.terrain, board.numbers) == (BOARD.terrain, BOARD.numbers)


def test_correcting_a_tile_keeps_the_moves(page):
    page.keyboard.type(typed(ore="g" + HEXES[ORE_HEX][1:]) + "\n")
    moved(page, button(page, "Use it anyway").click)
    for _ in range(3):
        moved(page, page.locator(".target").first.click)
    before = stored()[0].events
    button(page, "Enter a board").click()
    expect(page.get_by_label("Keep the 3 moves")).to_be_checked()
    button(page, f"Hex {ORE_HEX + 1}").click()
    page.keyboard.type("o")
    press(page, "Enter")
    (game,) = stored()
    assert (game.start.board.terrain, game.events) == (BOARD.terrain, before)
    assert shown_position(page) == game.states()[-1].position()


def test_a_position_that_waits_for_the_dice_is_found_in_a_paste_and_not_rolled(visit):
    position = after_setup(Phase.ROLL).states()[0].after(Move(Kind.ROLL)).position()
    with serve() as server:
        page = visit(server)
        text = f"Look: \u201cC{format_position(position)[1:]}\u201d. What now?"
        moved(page, lambda: paste(page, text))
        expect(page.locator("#prompt")).to_contain_text("What was rolled?")
        assert shown_position(page) == position


def test_a_table_is_set_up_with_its_own_colours(visit):
    with serve() as server:
        page = visit(server)
        button(page, "Enter a board").click()
        button(page, "Copy the board in play").click()
        page.locator("dialog .choice").get_by_label("4").check()
        page.get_by_label("First to play").select_option("Orange")
        page.get_by_label("I am White").check()
        moved(page, button(page, "Get advice").click)
        moved(page, page.locator(".target").first.click)
        expect(page.locator(".pieces .seat0")).to_have_css("color", "rgb(255, 176, 0)")
        expect(page.locator(".pieces .emblem")).to_have_count(1)
        expect(page.locator(".own h3")).to_have_text("White (you)")
    (game,) = stored()
    assert (game.names, game.own_seat) == (("Orange", "Blue", "White", "Red"), 2)


def test_a_round_at_a_table_takes_few_clicks_and_a_slip_is_put_right(visit):
    record = four_seats(LUMBER, (0, 0, 1, 1, 2), NONE, NONE, **AT_A_TABLE | {"advice": "on"})
    with serve(record) as server:
        page = visit(server)
        moved(page, button(page.locator("#totals"), "12").click)
        moved(page, button(page, "Buy card").click)
        button(page, "Trade").click()
        page.get_by_role("button", name="Blue gives ore").click()
        page.get_by_role("button", name="Blue gets lumber").click()
        expect(page.locator(".verdict-line")).to_contain_text("It changes your win chance")
        moved(page, button(page.locator("dialog"), "Trade").click)
        press(page, "2")
        moved(page, page.locator("#history .step", has_text="Rolled 12").click)
        moved(page, button(page, "Change it").click)
        moved(page, button(page.locator("#totals"), "11").click)
        moved(page, button(page, "Done").click)
        next_roll = (Move(Kind.END_TURN), Move(Kind.ROLL))
        assert saved(page).events == (
            *(*next_roll, Move(Kind.DICE, 11), Move(Kind.BUY_CARD), Move(Kind.DRAW)),
            *(Move(Kind.PLAYER_TRADE, 0, ORE, LUMBER), *next_roll, Move(Kind.DICE, 2)),
        )


def test_an_unseen_steal_is_counted_and_a_monopoly_asks_what_it_took(visit):
    record = white_robs_blue(None, **AT_A_TABLE)
    seats = [*record.start.seats]
    seats[2] = replace(seats[2], unknown_cards=1)
    start = replace(record.start, seats=tuple(seats))
    with serve(replace(record, start=start, events=record.events[:-1])) as server:
        page = visit(server)
        moved(page, button(page, "Not seen").click)
        white = page.get_by_role("region", name="White")
        expect(white.locator(".more")).to_have_text(["+25%", "+75%"])
        button(page, "Monopoly").click()
        page.get_by_label("Take everyone's ore").check()
        button(page, "Play").click()
        page.get_by_label("Blue gave").fill("3")
        moved(page, button(page, "Play").click)
        assert saved(page).states()[-1].hand(2) == MIXED
