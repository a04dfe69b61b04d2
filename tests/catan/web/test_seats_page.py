"""Three and four seats, by clicking."""

from dataclasses import replace

from playwright.sync_api import expect

from catan.engine import Kind, Move, Phase, Resource
from catan.web import LiveBoard
from tests.catan.web.pages import saved, stored
from tests.catan.web.positions import (
    AGAINST_BOTS,
    AT_A_TABLE,
    ScriptedBots,
    four_seats,
    robbery,
    serve,
    view,
)
from tests.catan.web.test_following import PHONE
from tests.catan.web.test_seats import LUMBER, MIXED, NONE, ORE, white_robs_blue
from tests.search.web.browser import button, moved, press

TWO_LUMBER = (2, 0, 0, 0, 0)


def test_an_offer_is_built_from_cards_and_a_partner_is_picked(visit):
    record = four_seats(TWO_LUMBER, ORE, ORE, ORE, **AGAINST_BOTS)
    counter = Move(Kind.OFFER, give=ORE, take=TWO_LUMBER, seat=3)
    bots = ScriptedBots(Move(Kind.DECLINE, seat=1), Move(Kind.ACCEPT, seat=2), counter)
    with serve(record, bots=bots) as server:
        page = visit(server)
        button(page, "Lumber: 2").click()
        button(page, "Offer").click()
        expect(page.locator(".problem")).to_contain_text("at least one card on each side")
        expect(button(page, "You get wool: 0")).to_be_disabled()
        button(page, "You get ore: 0").click()
        button(page, "Offer").click()
        expect(page.locator(".answer")).to_have_text(["Blue✕ No", "White✓ Yes", "Orangefor"])
        moved(page, button(page, "Give Orange 2 lumber for 1 ore").click)
        end = saved(page).states()[-1]
        assert (end.hand(0), end.hand(3)) == (ORE, TWO_LUMBER)


def test_an_offer_is_countered_on_a_phone_and_the_next_one_muted(visit):
    record = four_seats((0, 0, 0, 0, 2), NONE, NONE, (3, 0, 0, 0, 0), turn=3, **AGAINST_BOTS)
    offer, no = Move(Kind.OFFER, give=LUMBER, take=ORE, seat=3), Move(Kind.DECLINE, seat=1)
    deal = Move(Kind.PLAYER_TRADE, 0, TWO_LUMBER, ORE)
    bots = ScriptedBots(offer, no, replace(no, seat=2), deal, offer)
    with serve(record, bots=bots) as server:
        page = visit(server)
        page.set_viewport_size(PHONE)
        expect(page.locator("#prompt")).to_contain_text("Give Orange 1 ore for 1 lumber?")
        for part in ("#scores", "#board", "#offer", "#actions", ".own .hand", "#steps"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        button(page, "Counter").click()
        button(page, "You get lumber: 1").click()
        moved(page, button(page.locator("dialog"), "Counter").click)
        button(page, "Mute").click()
        expect(page.locator("#recap")).to_contain_text("Orange gave you 2 lumber for 1 ore")
        expect(button(page, "Unmute offers")).to_be_attached()
        assert saved(page).states()[-1].hand(0) == (2, 0, 0, 0, 1)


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
        page.get_by_label("Take all the other players' ore").check()
        button(page, "Play").click()
        page.get_by_label("Blue gave").fill("3")
        moved(page, button(page, "Play").click)
        assert saved(page).states()[-1].hand(2) == MIXED


def test_a_live_offer_is_judged_before_the_other_seats_have_answered(visit):
    record = four_seats(ORE, LUMBER, NONE, NONE, turn=1)
    offer = Move(Kind.OFFER, give=LUMBER, take=ORE, seat=1)
    with LiveBoard(view(), browser=False) as board:
        board.update(replace(record, events=(offer,)), 0)
        page = visit(board)
        expect(page.locator("#offer")).to_contain_text("Blue offers")
        expect(page.locator(".verdict-line")).to_contain_text("It changes your win chance")


def test_a_theft_from_the_person_is_told(visit):
    record = four_seats(ORE, NONE, NONE, NONE, turn=3, phase=Phase.ROBBER, **AGAINST_BOTS)
    with serve(robbery(record, 0, Resource.ORE), bots=ScriptedBots()) as server:
        page = visit(server)
        expect(page.locator("#prompt")).to_contain_text("Your turn")
        expect(page.locator(".theft")).to_have_text("stole ore from you")
        expect(page.locator(".own .spent")).to_have_text("−1")
