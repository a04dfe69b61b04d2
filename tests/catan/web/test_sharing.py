"""Links, the daily puzzle and the fair board."""

import base64
import gzip
from dataclasses import replace
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from catan.analysis import format_position, format_record
from catan.analysis.records.links import game_fragment
from catan.analysis.records.record_format import MAX_BYTES
from catan.analysis.records.sources import open_game
from catan.engine import Card, Kind, Move, Phase, Resource
from catan.web import fair
from catan.web.daily import daily_opening
from colonist_bridge import load_games
from tests.catan.web.pages import paste, saved, shown_position, store
from tests.catan.web.positions import SEATS, after_setup, random_game, serve, white_robs_blue
from tests.search.web.browser import button, moved
from tests.search.web.client import connect

NAMES = ("Ann", "Bo", "Cy", "Di")
HOST = "https://example.org/nexus/"


def opened(fragment):
    return open_game(HOST + fragment, load_games)


def rival_draws(card):
    turn = (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, 2), Move(Kind.BUY_CARD))
    events = (*turn, Move(Kind.DRAW, card), Move(Kind.END_TURN))
    return replace(after_setup(other={"hand": (0, 0, 1, 1, 1)}), events=events)


def rival_holds(cards):
    return after_setup(other={"cards": cards})


@pytest.mark.parametrize(
    ("make", "secrets"),
    [
        (rival_draws, (Card.POINT, Card.KNIGHT)),
        (rival_holds, ((1, 0, 0, 0, 0), (0, 0, 1, 0, 0))),
        (white_robs_blue, (Resource.LUMBER, Resource.ORE)),
    ],
)
def test_a_link_is_the_same_whatever_its_maker_could_not_see(make, secrets):
    def waiting(record):
        """The rivals would move on, so the person only looks, through their own eyes."""
        store(record, mode="analysis", view="0", rolls="entered")
        with serve() as server, connect(server) as client:
            client.ready()
            return client.ask("links")["value"]

    one, other = (waiting(make(secret)) for secret in secrets)
    assert one == other


@pytest.mark.parametrize("seats", SEATS)
def test_links_give_the_game_back_and_names_only_if_chosen(seats):
    game = replace(random_game(4 * seats, NAMES[:seats]), info={"source": "Ann's game"})
    with serve(game) as server, connect(server) as client:
        client.ready()
        client.do("step", way="last")
        links = client.ask("links")["value"]
    for kind, events in (("game", game.events), ("position", ())):
        plain, named = (opened(links[kind][choice]) for choice in ("plain", "named"))
        assert plain.events == named.events == events
        assert plain.states()[-1] == named.states()[-1] == game.states()[-1]
        assert named.names == game.names and "Ann" not in format_record(plain)


def test_a_link_that_is_cut_or_damaged_says_so():
    fragment = game_fragment(random_game(60))
    for text in (
        *(fragment[:-cut] for cut in range(1, 6)),
        fragment[:99] + fragment[103:],
        "#game=",
    ):
        with pytest.raises(ValueError, match="cut off or damaged"):
            opened(text)
    huge = gzip.compress(format_record(random_game(2)).encode() + b" " * MAX_BYTES)
    with pytest.raises(ValueError, match="larger than the limit"):
        opened(f"#game={base64.urlsafe_b64encode(huge).decode()}")


def test_a_link_is_copied_opened_and_pasted(visit):
    game = random_game(6, ("<i>Ann", "Bo"))
    with serve(game) as server:
        page = visit(server)
        button(page, "Copy link").click()
        position = page.get_by_label("The link").input_value()
        page.get_by_label("The whole game").check()
        page.get_by_label("Include the players' names").check()
        link = page.get_by_label("The link").input_value()
        page.locator("dialog .primary").click()
        expect(page.locator("dialog .primary")).to_have_text("Copied")
        assert "token" not in link + position
        page.close()

        page = visit(server, ready="#history:has-text('No moves yet')", through=position)
        assert shown_position(page) == game.start
        moved(page, lambda: paste(page, f"Look at this: {link}."))
        expect(page.locator(".player h3")).to_have_text(list(game.names))
        assert saved(page).events == game.events and "#" not in page.url
        page.evaluate("location.hash = '#game=H4sI'")
        expect(page.locator(".notice")).to_contain_text("cut off or damaged")


def test_the_puzzle_of_a_date_never_changes():
    days = [date(2027, 1, 1) + timedelta(days) for days in range(60)]
    states = [daily_opening(day) for day in days]
    assert all(state.phase is Phase.SETUP_SETTLEMENT for state in states)
    assert len({state.board for state in states}) == len(days)
    assert len({(state.rules.seats, state.turns_done) for state in states}) == 4 + 8
    assert format_position(states[1].position()) == (
        "catan2/W12G9G10DB8W3O6W2B5L8O4L11G6W5L4O9L10B3G11/3GLB333WO/seats=4,win=10,limit=7"
        "/s=6,r=62/s=41,r=49/s=37,r=44/s=18.52,r=30.67,h=1L1G1O/-"
        "/done=5,seat=2,robber=3,phase=setup_settlement"
    )


def test_the_daily_puzzle_is_marked_with_reasons_and_has_a_link(visit):
    with serve() as server:
        page = visit(server)
        puzzle, before = page.locator("#practice"), date.today()
        moved(page, button(page, "Daily puzzle").click)
        today = date.fromisoformat(puzzle.locator("h2").text_content()[-10:])
        assert before <= today <= date.today()
        assert shown_position(page) == daily_opening(today).position()

        moved(page, lambda: paste(page, f"{HOST}#daily=2027-01-02"))
        for _ in range(2):
            moved(page, page.locator(".target").first.click)
        expect(puzzle).to_contain_text("That loses")
        expect(puzzle).to_contain_text("cards in 36 rolls")

        moved(page, lambda: page.evaluate("location.hash = '#daily=2026-12-31'"))
        assert shown_position(page) == daily_opening(date(2026, 12, 31)).position()
        button(page, "Show the answer").click()
        expect(puzzle).to_contain_text("Compared with")
        paste(page, "#daily=someday")
        expect(page.locator(".notice")).to_contain_text("is not a date")


@pytest.mark.parametrize(
    ("chances", "rollouts", "is_fair"),
    [
        ((0.48, 0.52), 512, True),
        ((0.47, 0.53), 512, False),
        ((0.5, 0.5), 96, False),
        ((0.26, 0.26, 0.27, 0.21), 512, False),
    ],
)
def test_only_close_chances_from_the_last_round_are_fair(chances, rollouts, is_fair):
    assert fair.Rating((), chances, rollouts).is_fair is is_fair


def test_a_fair_board_is_found_and_put_on_the_table(visit):
    with serve() as server:
        page = visit(server)
        button(page, "Fair board").click()
        page.get_by_label("2", exact=True).check()
        button(page, "Find a board").click()
        expect(page.locator(".fair h3")).to_contain_text("Fair: ")
        chances = [float(text[:-1]) for text in page.locator(".fair dd").all_inner_texts()]
        assert len(chances) == 2 and max(chances) - min(chances) <= 100 * fair.FAIR + 0.1
        page.get_by_label("Show nexus's openings").check()
        expect(page.locator(".fair .piece")).to_have_count(8)
        numbers = page.locator(".fair .token text").all_text_contents()
        moved(page, button(page, "Use this board").click)
        position = shown_position(page)
        assert [str(number) for number in position.board.numbers if number] == numbers
        assert (position.rules.seats, position.rules.points) == (2, 10)
