"""Trades between players, by clicking."""

from dataclasses import replace

from playwright.sync_api import expect

from catan.engine import Kind, Move
from catan.web import LiveBoard
from tests.catan.web.pages import saved, server_only
from tests.catan.web.positions import (
    AGAINST_BOTS,
    LUMBER,
    NONE,
    ORE,
    ScriptedBots,
    four_seats,
    serve,
    view,
)
from tests.catan.web.test_following import PHONE
from tests.search.web.browser import button, moved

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


@server_only
def test_a_live_offer_is_judged_before_the_other_seats_have_answered(visit):
    record = four_seats(ORE, LUMBER, NONE, NONE, turn=1)
    offer = Move(Kind.OFFER, give=LUMBER, take=ORE, seat=1)
    with LiveBoard(view(), browser=False) as board:
        board.update(replace(record, events=(offer,)), 0)
        page = visit(board)
        expect(page.locator("#offer")).to_contain_text("Blue offers")
        expect(page.locator(".verdict-line")).to_contain_text("It changes your win chance")
