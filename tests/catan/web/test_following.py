"""A newcomer can follow a game, and a click does what it looks like."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from catan.analysis import Record
from catan.engine import Kind, Move, Phase, Resource, Rules
from catan.engine.terms import spell
from tests.catan.web.pages import click_at, middle_of, saved, slow_double_click, store
from tests.catan.web.positions import (
    AGAINST_BOTS,
    NONE,
    ORE,
    ScriptedBots,
    about_to_win,
    after_setup,
    four_seats,
    random_game,
    robbery,
    serve,
)
from tests.search.web.browser import button, moved, press

PHONE = {"width": 375, "height": 667}
ROLL, END = Move(Kind.ROLL), Move(Kind.END_TURN)


def paying_roll(state, seat):
    """A total that pays `seat`, and the words for what it gets."""
    for total in (6, 8, 5, 9, 4, 10, 3, 11):
        after = state.after(ROLL).after(Move(Kind.DICE, total))
        if any(gain := [b - a for a, b in zip(state.hand(seat), after.hand(seat), strict=True)]):
            return Move(Kind.DICE, total), spell(tuple(gain))
    raise AssertionError("no roll pays")


def after_nexus_s_turn(seat):
    record = after_setup(Phase.ROLL)
    record = replace(record, start=replace(record.start, turn=1 - seat, turns_done=5 - seat))
    dice, words = paying_roll(record.states()[0], seat)
    store(replace(record, events=(ROLL, dice, END)), seat=str(seat))
    return words


def test_what_a_roll_paid_is_told_until_the_player_acts(visit):
    words = after_nexus_s_turn(0)
    with serve() as server:
        page = visit(server)
        expect(page.locator("#history")).to_contain_text(f"You got {words}")
        expect(page.locator("#recap")).to_contain_text(f"you got {words}")
        expect(page.locator(".own .gain").first).to_be_visible()


def test_the_figure_of_a_city_builds_the_city(visit):
    record = after_setup(hand=(1, 1, 0, 2, 3))
    with serve(replace(record, start=replace(record.start, rules=Rules(points=3)))) as server:
        page = visit(server)
        button(page, "Think longer").wait_for()
        click_at(page, page.locator(".pill.best rect"))
        expect(page.locator("#history .step")).to_have_text([re.compile("City on")])


def test_a_double_click_makes_one_move(visit):
    record = after_setup(Phase.ROLL)
    dice, _ = paying_roll(record.states()[0], 0)
    with serve(replace(record, events=(ROLL, dice))) as server:
        page = visit(server)
        roll, end = button(page, "Roll the dice"), button(page, "End turn")
        places = middle_of(roll), middle_of(end)
        slow_double_click(page, roll, lambda: expect(end).to_be_enabled())
        assert (middle_of(roll), middle_of(end)) == places
        assert saved(page).events == (ROLL, dice)
    with serve(Record(random_game(0).start)) as server:
        page = visit(server)
        button(page, "Think longer").wait_for()
        best = page.locator("#candidates .best .move")
        slow_double_click(page, best, lambda: expect(best).to_contain_text("Road"))
        assert len(saved(page).events) == 1


def test_discard_buttons_stay_where_they_are(visit):
    with serve(after_setup(Phase.ROLL, hand=(8, 1, 0, 0, 1))) as server:
        page = visit(server)
        moved(page, page.get_by_role("button", name="Roll 7:").click)
        cards = page.locator("#actions .card")
        places = [middle_of(cards.nth(i)) for i in range(5)]
        moved(page, cards.nth(4).click)
        assert [middle_of(cards.nth(i)) for i in range(5)] == places
        prompt = page.locator("#prompt")
        slow_double_click(page, cards.nth(0), lambda: expect(prompt).to_contain_text("3 more"))
        expect(prompt).to_contain_text("Discard 2 more")


def test_a_typed_roll_is_that_roll(visit):
    with serve(after_setup(Phase.ROLL)) as server:
        page = visit(server)
        page.get_by_label("I enter rolls").check()
        press(page, " ")
        for total in ("6", "11", "12"):
            moved(page, lambda total=total: page.keyboard.type(total))
            expect(page.locator("#dice b")).to_have_text(total)
            press(page, "ArrowLeft")


def test_costs_and_refusals_are_explained(visit):
    record = after_setup(hand=(0, 0, 1, 1, 0), cards=(1, 0, 0, 0, 0))
    with serve(replace(record, start=replace(record.start, rules=Rules()))) as server:
        page = visit(server)
        notice = page.locator(".notice")
        button(page, "City costs 2 grain, 3 ore").click()
        expect(notice).to_contain_text("you are short of 1 grain, 3 ore")
        click_at(page, button(page, "Buy card"))
        expect(notice).to_have_text("No card now: you are short of 1 ore.")
        press(page, "k")
        expect(page.locator("#prompt")).to_contain_text("spares everyone, at 2 points or fewer")
        spared = {*range(19)} - {m.value for m in saved(page).states()[-1].legal_moves()}
        hex = min(spared - {record.start.robber})
        click_at(page, page.locator(".land > use").nth(hex))
        expect(notice).to_contain_text("friendly robber spares")


def test_analysis_asks_before_it_shows_the_other_cards(visit):
    store(after_setup(other={"cards": (0, 0, 1, 0, 0)}))
    with serve() as server:
        page = visit(server)
        secret = page.get_by_label("Monopoly: 1")
        button(page, "Analyse").click()
        button(page, "Analyse, and keep them hidden").click()
        button(page, "Play from here").click()
        expect(secret).to_have_count(0)
        button(page, "Play").click()
        button(page, "Analyse").click()
        expect(secret).to_have_count(0)
        button(page, "Show the cards").click()
        expect(secret).to_be_visible()


def test_advice_is_plain_and_in_the_order_of_its_figures_or_says_why(visit):
    with serve() as server:
        page = visit(server)
        button(page, "Think longer").wait_for()
        expect(page.get_by_text("Visits")).to_be_hidden()
        button(page, "Details").click()
        expect(page.get_by_text("Visits")).to_be_visible()
        rows = page.locator("#candidates .move").evaluate_all(
            "rows => rows.map(r => ['.win', '.doubt'].map(c => r.querySelector(c).textContent))"
        )
        wins = [(float(win[:-1]), doubt) for win, doubt in rows if win.endswith("%")]
        for rank, (win, doubt) in enumerate(wins[1:], 1):
            assert bool(doubt) == (win > min(above for above, _ in wins[:rank]))
        script = """async moves => (await import("./shell/ranking.js"))
            .ranked(moves.map(([visits, red]) => ({visits, chances: [red, 1 - red], seat: 1})))
            .map(({visits, doubted}) => [visits, doubted])"""
        order = page.evaluate(script, [[900, 0.5], [500, 0.53], [400, 0.49], [2, 0.1]])
        assert order == [[900, False], [400, True], [500, False], [2, True]]


def test_the_review_opens_on_one_s_own_verdict_and_is_filtered(visit):
    with serve(replace(random_game(8), info={"seat": "1"})) as server:
        page = visit(server)
        expect(page.locator(".verdict h3")).to_have_text(["Bo (you)"])
        expect(page.locator(".verdict h3")).to_be_in_viewport()
        for name, seats in (("Bo (you)", [1]), ("Ann", [0]), ("All", [0, 1])):
            button(page, name).click()
            assert [s for s in (0, 1) if page.locator(f"button.fault .seat{s}").count()] == seats
        button(page, "Bo (you)").click()
        press(page, "]")
        expect(page.locator("#prompt")).to_contain_text("Bo")


@pytest.mark.parametrize("seat", [0, 1])
def test_a_phone_shows_the_hand_the_last_turn_and_undo(visit, seat):
    after_nexus_s_turn(seat)
    with serve() as server:
        page = visit(server)
        page.set_viewport_size(PHONE)
        own = page.locator(".player").nth(seat).locator(".hand")
        for part in (own, page.locator("#recap p"), button(page, "Undo"), page.locator("#board")):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_tapping_a_mistake_on_a_phone_shows_the_board(visit):
    with serve(random_game(8)) as server:
        page = visit(server)
        page.set_viewport_size(PHONE)
        fault = page.locator("button.fault").last
        fault.scroll_into_view_if_needed()
        expect(page.locator("#board")).not_to_be_in_viewport()
        fault.click()
        expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)


def test_review_at_the_end_on_a_phone_shows_the_verdict(visit):
    store(about_to_win())
    with serve() as server:
        page = visit(server)
        page.set_viewport_size(PHONE)
        moved(page, page.locator(".target.city").first.click)
        button(page.locator("#ending"), "Review").click()
        expect(page.locator("#hints")).to_be_checked()  # which makes the page longer
        expect(page.locator(".verdict p")).to_be_in_viewport(ratio=0.99)


def test_a_theft_from_the_person_is_told(visit):
    record = four_seats(ORE, NONE, NONE, NONE, turn=3, phase=Phase.ROBBER, **AGAINST_BOTS)
    with serve(robbery(record, 0, Resource.ORE), bots=ScriptedBots()) as server:
        page = visit(server)
        expect(page.locator("#prompt")).to_contain_text("Your turn")
        expect(page.locator(".theft")).to_have_text("stole ore from you")
        expect(page.locator(".own .spent")).to_have_text("−1")
