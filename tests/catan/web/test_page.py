"""The Catan board in a browser, used as a person would."""

import re

from playwright.sync_api import expect

from catan.analysis import format_position, format_record, read_record
from catan.analysis.records.folders import logged_games
from catan.engine import Kind, Move, Phase, Resource
from catan.web import LiveBoard
from tests.catan.web.pages import saved, server_only, shown_position
from tests.catan.web.positions import after_setup, random_game, serve, view
from tests.search.web.browser import button, drop, moved, node, press

WANTED = [
    ".target.city",
    ".target.settlement",
    ".target.robber",
    ".target.road",
    "#actions .card:enabled",
    "[data-kind=roll]:enabled",
    "[data-kind=buy_card]:enabled",
    "[data-kind=end_turn]",
]


def test_a_game_against_nexus_is_played_by_clicking_and_then_reviewed(visit):
    with serve() as server:
        page = visit(server)
        button(page, "New game").click()
        page.get_by_label("Points to win").press("ControlOrMeta+a")  # fill() appends in Firefox
        page.keyboard.type("4")
        page.get_by_label("Pause between").uncheck()
        page.get_by_label("Show advice").uncheck()
        moved(page, button(page, "Start").click)
        turn = page.locator("#prompt", has_text="Your turn").or_(page.locator("#bar.over"))
        while turn.wait_for() or not page.locator("#bar.over").count():
            first = page.evaluate("all => all.find(one => document.querySelector(one))", WANTED)
            moved(page, page.locator(first).last.click)
        record = saved(page)
        assert record.names == ("You", "nexus") and record.rolls > 0
        assert record.states()[-1].points(record.ending.winner) >= 4
        expect(page.locator("#prompt")).to_contain_text(("You win", "nexus wins")[record.winner])
        assert [read_record(path.read_bytes()).events for path in logged_games()] == [record.events]
        button(page, "Review").click()
        expect(page.locator(".verdict h3")).to_have_text(["You"])
        button(page, "All").click()
        expect(page.locator(".verdict")).to_have_count(2)


def test_a_real_replay_is_dropped_reviewed_and_branched(visit, recordings):
    data = (recordings / "replays" / "ranked-2.json").read_bytes()
    with serve() as server:
        page = visit(server)
        moved(page, lambda: drop(page, "ranked.json", data))
        expect(page.locator(".verdict").first).to_contain_text("Luck")
        start = node(page)
        press(page, "End")
        expect(page.locator("#prompt")).to_contain_text("wins")
        moved(page, page.locator("button.fault").first.click)
        expect(page.locator("button.fault[aria-current]")).to_contain_text("Better: ")

        graph = page.locator("#graph")
        moved(page, lambda: graph.click(position={"x": graph.bounding_box()["width"] / 2, "y": 20}))
        assert 20 < shown_position(page).turns_done < 80
        press(page, "Home")
        assert node(page) == start

        moved(page, page.locator(".target").first.click)
        assert [len(line) for line in saved(page).variations] == [1]
        moved(page, button(page, "Back to the game").click)
        assert saved(page).events == tuple(view().load(data).moves)


def test_candidates_are_drawn_in_place_and_open_into_a_tree(visit):
    with serve(seconds=600) as server:
        page = visit(server)
        expect(page.locator("#board .pill.best")).to_have_text(re.compile(r"\d+%"))
        expect(page.locator("#searched")).to_contain_text("K")
        button(page, "Stop").click()
        button(page, "Think longer").wait_for()
        best = page.locator("#candidates > ol > li").first
        expect(best.locator(".line")).to_contain_text("then road")
        best.locator(".toggle").click()
        reply = page.locator("#candidates ol ol .move").first
        reply.hover()
        expect(page.locator(".planned").nth(1)).to_be_attached()
        moved(page, reply.click)
        assert [move.kind for move in saved(page).events[:2]] == [Kind.SETTLEMENT, Kind.ROAD]


def test_trades_cards_and_keys(visit):
    record = after_setup(
        hand=(4, 0, 1, 1, 1), cards=(1, 0, 1, 0, 1), other={"hand": (0, 3, 0, 0, 0)}
    )
    with serve(record) as server:
        page = visit(server)
        page.keyboard.press("t")
        page.get_by_label("Get ore").check()
        moved(page, page.locator("dialog .primary").click)
        assert shown_position(page).seats[0].hand[Resource.ORE] == 2
        press(page, "Control+z")

        button(page, "Year of plenty").click()
        page.get_by_label("Take grain").check()
        page.get_by_label("And grain").check()
        moved(page, button(page, "Play").click)
        expect(page.get_by_label("Grain: 3")).to_be_visible()
        press(page, "ArrowLeft")

        button(page, "Monopoly").click()
        page.get_by_role("radio", name="brick").check()
        moved(page, button(page, "Play").click)
        expect(page.get_by_label("Ann").get_by_label("Brick: 3")).to_be_visible()
        press(page, "ArrowLeft")

        press(page, "k")
        page.locator(".target.robber").first.focus()
        page.keyboard.press("Tab")
        press(page, "Enter")
        press(page, "e")
        press(page, " ")
        kinds = [move.kind for move in saved(page).events if move.kind is not Kind.STEAL]
        assert kinds == [Kind.KNIGHT, Kind.ROBBER, Kind.END_TURN, Kind.ROLL, Kind.DICE]


def test_a_roll_is_chosen_and_cards_are_discarded(visit):
    with serve(after_setup(Phase.ROLL, hand=(9, 1, 0, 0, 0))) as server:
        page = visit(server)
        moved(page, page.get_by_role("button", name="Roll 7:").click)
        expect(page.locator("#prompt")).to_contain_text("Discard 5 more")
        moved(page, page.get_by_role("button", name="Discard brick:").click)
        assert saved(page).events[1:] == (Move(Kind.DICE, 7), Move.discard(0, Resource.BRICK))


def test_a_position_is_copied_and_opened_as_text(visit):
    position = after_setup(hand=(1, 2, 3, 4, 0)).states()[0].position()
    with serve() as server:
        page = visit(server)
        button(page, "Position").click()
        page.get_by_label("The position as text").fill("catan1/nonsense")
        page.locator("dialog .primary").click()
        expect(page.locator(".problem")).to_contain_text("was all of it copied?")
        page.get_by_label("The position as text").fill(format_position(position))
        moved(page, page.locator("dialog .primary").click)
        page.keyboard.press("c")
        expect(page.locator(".notice")).to_contain_text("clipboard")
        press(page, "e")
        press(page, "ControlOrMeta+v")
        assert shown_position(page) == position


def test_names_are_text_and_a_bad_file_loses_nothing(visit):
    names = ("<img src=x onerror=y>", "<b id=bold>\u202eBo")
    with serve() as server:
        page = visit(server)
        page.set_viewport_size({"width": 380, "height": 700})
        file = {"name": "game.jsonl", "mimeType": "text/plain"}
        file["buffer"] = format_record(random_game(12, names)).encode()
        moved(page, lambda: page.set_input_files("#file", file))
        expect(page.locator(".verdict h3")).to_have_text([names[0], "<b id=bold>Bo"])
        expect(page.locator("main img, #bold")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        drop(page, "<i>notes.txt", b"shopping list")
        expect(page.locator(".notice")).to_contain_text("Could not open <i>notes.txt: ")
        assert len(saved(page).events) == 12


@server_only
def test_a_live_game_is_followed(visit):
    with LiveBoard(view(), browser=False) as board:
        page = visit(board, ready="#idle:has-text('Waiting for a game')")
        pieces = page.locator(".pieces .piece")  # and the robber
        board.update(random_game(2), 1)
        expect(pieces).to_have_count(3)
        board.update(random_game(4), 1)
        expect(pieces).to_have_count(5)
        press(page, "Home")
        board.update(random_game(6), 1)
        expect(page.locator("#history .step")).to_have_count(6)
        expect(pieces).to_have_count(1)
        button(page, "Back to live").click()
        expect(pieces).to_have_count(7)
        button(page, "New game").click()
        moved(page, button(page, "Start").click)
        button(page, "Live game").click()
        expect(pieces).to_have_count(7)
    expect(page.locator("#idle")).to_contain_text("connection to the board was lost")


def test_a_file_with_several_games_asks_which_one_to_open(visit):
    texts = [format_record(random_game(4, names)) for names in (("Ann", "Bo"), ("<i>Cy", "Di"))]
    with serve() as server:
        page = visit(server)
        for title, names in (("Ann", ["Ann", "Bo"]), ("<i>Cy", ["<i>Cy", "Di"])):
            drop(page, "two.jsonl", "".join(texts).encode())
            moved(page, page.locator(".titles button", has_text=title).click)
            expect(page.locator(".player h3")).to_have_text(names)
            # Once reviewed it is stored, and must not be taken for the next, which has its moves.
            expect(page.locator("#review")).to_contain_text("Mistakes, worst first")
