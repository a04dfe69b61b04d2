"""The slips that people make at a real table, and what they enter there."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from catan.engine import Card, Kind, Move, Phase
from tests.catan.web.pages import click_at, shown_position, store, stored
from tests.catan.web.positions import (
    AT_A_TABLE,
    LUMBER,
    NONE,
    ORE,
    after_setup,
    four_seats,
    long_game,
    rolls,
    serve,
    table_game,
    white_robs_blue,
)
from tests.search.web.browser import button, moved, press


def step(page, words):
    return page.locator("#history .step:not(.other)", has_text=words)


def total(page, number):
    return button(page.locator("#totals"), str(number))


def test_the_rolls_after_one_that_is_removed_move_up_by_one_player(visit):
    with serve(table_game(5, 8, 3, 11)) as server:
        page = visit(server)
        moved(page, step(page, "Rolled 5").click)
        moved(page, button(page, "Remove it").click)
        expect(page.locator("#detour")).to_be_hidden()
        assert stored()[0].events == rolls(8, 3, 11)


def test_another_total_changes_the_roll_that_was_clicked(visit):
    with serve(table_game(5, 8, 3)) as server:
        page = visit(server)
        for old, new, game in ((8, 9, rolls(5, 9, 3)), (3, 4, rolls(5, 9, 4))):
            step(page, f"Rolled {old}").click()
            expect(page.locator("#totals")).to_contain_text(f"Change this {old} to")
            moved(page, total(page, new).click)
            assert stored()[0].events == game
        moved(page, total(page, 6).click)
        assert stored()[0].events == rolls(5, 9, 4, 6)


def test_a_win_that_was_clicked_by_mistake_is_undone(visit):
    record = four_seats(*[NONE] * 4, turn=1, **AT_A_TABLE)
    seats = [*record.start.seats]
    seats[1] = replace(seats[1], unknown_cards=2)
    start = replace(record.start, seats=tuple(seats), rules=replace(record.start.rules, points=4))
    with serve(replace(record, start=start)) as server:
        page = visit(server)
        moved(page, button(page, "Wins with cards").click)
        moved(page, button(page, "Undo").click)
        page.close()
    with serve() as server:
        page = visit(server)
        moved(page, total(page, 6).click)
        expect(page.locator("#detour")).to_be_hidden()
        assert (stored()[0].events, stored()[0].ending) == (rolls(6), None)


def test_the_pencil_keeps_an_uncertain_card_and_guesses_nothing(visit):
    with serve(white_robs_blue(None, **AT_A_TABLE)) as server:
        page = visit(server)
        before = shown_position(page)
        button(page, "Set the cards of White").click()
        expect(page.get_by_label("not known")).to_have_value("1")
        button(page, "Set").click()
        assert shown_position(page) == before
        button(page, "Set the cards of White").click()
        page.get_by_role("button", name="White holds lumber").click()  # the less likely card
        moved(page, button(page, "Set").click)
        assert [held.hand for held in shown_position(page).seats[1:3]] == [(0, 0, 0, 0, 3), LUMBER]


@pytest.mark.parametrize(
    ("hand", "cause"),
    [((8, 0, 0, 0, 0), "must be discarded first"), (NONE, "robber must be moved")],
)
def test_a_roll_that_is_typed_too_early_plays_nothing_and_says_why(visit, hand, cause):
    with serve(table_game(7, hands=(hand, NONE, NONE, NONE), advice="on")) as server:
        page = visit(server)
        before = shown_position(page)
        page.locator("#candidates .best").wait_for()
        page.keyboard.press("2")
        expect(page.locator(".notice")).to_contain_text(cause)
        assert shown_position(page) == before


def test_a_discard_face_down_is_entered_and_counted(visit):
    with serve(table_game(7, hands=(NONE, NONE, (7, 0, 0, 0, 1), NONE), advice="on")) as server:
        page = visit(server)
        moved(page, button(page, "Not seen").click)
        white = page.get_by_role("region", name="White")
        expect(white.get_by_label("Lumber: 3")).to_be_visible()
        expect(white.locator(".more")).to_have_text(["+50%", "+50%"])
        expect(page.locator("#recap")).to_contain_text("White discarded 4 cards face down")
        assert stored()[0].events[-1] == Move(Kind.DISCARD, 4, seat=2)
        page.locator("#candidates .best").wait_for()
        page.get_by_role("tab", name="Review").click()
        button(page, "Review this game").click()
        expect(page.locator(".verdict").first).to_be_visible()


def test_two_players_trade_in_a_game_of_two(visit):
    record = after_setup(hand=LUMBER, other={"hand": ORE})
    with serve(replace(record, info={"mode": "analysis", "rolls": "entered"})) as server:
        page = visit(server)
        button(page, "Trade").click()
        page.get_by_role("button", name="Ann gives lumber").click()
        page.get_by_role("button", name="Ann gets ore").click()
        moved(page, button(page.locator("dialog"), "Trade").click)
        assert stored()[0].events == (Move(Kind.PLAYER_TRADE, give=LUMBER, take=ORE),)


def test_a_click_that_can_do_nothing_says_why(visit):
    with serve(table_game(2)) as server:
        page = visit(server)
        for name, cause in (("Buy card", "Blue is short of"), ("Bank", "the bank wants")):
            click_at(page, button(page, name))
            expect(page.locator(".notice")).to_contain_text(cause)
        step(page, "Rolled 2").click()
        expect(button(page, "Remove it")).to_be_visible()
        page.close()
    store(long_game())
    with serve() as server:
        page = visit(server)
        click_at(page, button(page, "Roll the dice"))
        expect(page.locator(".notice")).to_contain_text("have been rolled")
        step(page, "Rolled").last.click()
        expect(page.locator(".notice")).to_contain_text("already shows")


@pytest.mark.parametrize("card", [Card.KNIGHT, Card.POINT])
def test_a_hidden_card_of_another_seat_can_be_tried_whatever_it_is(visit, card):
    cards = tuple(int(kind is card) for kind in Card)
    record = after_setup(Phase.MAIN, other={"cards": cards})
    game = store(replace(record, events=rolls(2)), mode="analysis", view="0")
    with serve() as server:
        page = visit(server)
        press(page, "k")
        expect(page.locator("#prompt")).to_contain_text("Move the robber")
        expect(page.locator("#detour")).to_contain_text("in a variation")
        assert stored()[0].events == game.events
