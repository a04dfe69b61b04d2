"""Every game is stored as it is played, and comes back as it was."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from catan.analysis import format_position, format_record
from catan.analysis.records.folders import games_folder
from catan.engine import Card, Kind, Move, Phase
from tests.catan.terminal.terminal import piped
from tests.catan.web.pages import paste, saved, server_only, shown_position, store, stored
from tests.catan.web.positions import about_to_win, after_setup, random_game, serve
from tests.search.web.browser import button, downloaded, drop, moved, node, press

NEXUS_DRAWS = (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, 2), Move(Kind.BUY_CARD))


def place(page):
    moved(page, page.locator(".target").first.click)


def nexus_holds_a_card():
    events = (*NEXUS_DRAWS, Move(Kind.DRAW, Card.POINT))
    return replace(after_setup(other={"hand": (0, 0, 1, 1, 1)}), events=events)


def test_a_game_outlasts_the_tab_and_the_server(visit):
    with serve() as server:
        page = visit(server)
        assert stored() == []
        button(page, "New game").click()
        page.get_by_label("Casual").check()
        moved(page, button(page, "Start").click)
        place(page)
        before = shown_position(page)
        page.close()
    with serve() as server:
        page = visit(server)
        expect(page.locator(".notice")).to_contain_text("left unfinished")
        expect(page.locator("#mode")).to_contain_text("Casual")
        assert shown_position(page) == before
        other = visit(server)
        expect(other.locator("#history")).to_have_text("No moves yet.")
    assert len(stored()) == 1


@server_only
def test_save_works_without_the_server_and_keeps_the_secrets(visit):
    record = nexus_holds_a_card()
    store(replace(record, events=(*record.events, Move(Kind.END_TURN))))
    with serve() as server:
        page = visit(server)
    expect(page.locator("#idle")).to_contain_text("safe in My games")
    assert saved(page).events == (*NEXUS_DRAWS, Move(Kind.DRAW), Move(Kind.END_TURN))


@pytest.mark.parametrize("way", ["new", "open", "paste"])
def test_a_game_with_a_variation_is_not_lost_under_another(visit, way):
    game, other = random_game(6), after_setup()
    with serve(game) as server:
        page = visit(server)
        place(page)
        if way == "new":
            button(page, "New game").click()
        replace_it = {
            "new": button(page, "Start").click,
            "open": lambda: drop(page, "other.jsonl", format_record(other).encode()),
            "paste": lambda: paste(page, format_position(other.start)),
        }
        moved(page, replace_it[way])
        button(page, "My games").click()
        expect(page.locator(".games li")).to_contain_text(["Unfinished, setup"])
        moved(page, button(page.locator(".games li", has_text="Ann"), "Resume").click)
        expect(page.locator("#history .step.other")).to_have_count(1)
    (kept,) = (record for record in stored() if record.events)
    assert kept.events == game.events and len(kept.variations) == 1


def test_a_saved_file_holds_the_game_and_its_variation(visit):
    game = random_game(6)
    with serve(game) as server:
        page = visit(server)
        place(page)
        data = downloaded(page)
        next(games_folder().iterdir()).unlink()
        moved(page, lambda: drop(page, "saved.jsonl", data))
        expect(page.locator("#history .step:not(.other)")).to_have_count(6)
        moved(page, lambda: page.locator("#history .step.other").dispatch_event("click"))
        expect(page.locator("#history .step:not(.other)")).to_have_count(1)
        assert downloaded(page) == data


def test_a_file_saved_on_nexus_s_turn_goes_on_as_it_was(visit):
    data = format_record(store(nexus_holds_a_card())).encode()
    (games_folder() / "game.jsonl").unlink()
    with serve() as server:
        page = visit(server)
        drop(page, "saved.jsonl", data)
        expect(page.locator("#mode")).to_contain_text("Beginner")
        button(page, "Roll the dice").and_(page.locator(":enabled")).wait_for()
        assert shown_position(page).seats[1].unknown_cards >= 1
        expect(page.locator("#review")).to_be_hidden()
        expect(page.locator("#hints")).not_to_be_checked()
        moved(page, button(page, "Roll the dice").click)
        expect(button(page, "Back to the game")).to_have_count(0)
        assert saved(page).rolls == stored()[0].rolls == 2


def test_a_table_game_comes_back_without_rolling_its_own_dice(visit):
    with serve(after_setup(Phase.ROLL)) as server:
        page = visit(server)
        page.get_by_label("I enter rolls").check()
        moved(page, button(page, "Roll the dice").click)
        page.close()
    with serve() as server:
        expect(visit(server).locator("#prompt")).to_contain_text("What was rolled?")
    assert stored()[0].events == (Move(Kind.ROLL),)


def test_moves_after_the_end_of_an_unfinished_file_join_the_game(visit):
    game = random_game(60)
    length = max(i for i, state in enumerate(game.states()) if state.phase is Phase.MAIN)
    game = replace(game, events=game.events[:length])
    with serve(game) as server:
        page = visit(server)
        press(page, "End")
        press(page, "e")
        end = node(page)
        press(page, "Home")
        place(page)
        moved(page, button(page, "Back to the game").click)
        page.keyboard.press("End")
        expect(page.locator("body")).to_have_attribute("data-node", end)
        assert saved(page).events == (*game.events, Move(Kind.END_TURN))


def test_the_review_stays_while_a_better_move_is_tried(visit):
    with serve(random_game(8)) as server:
        page = visit(server)
        faults = page.locator("button.fault")
        faults.first.wait_for()
        found = faults.count()
        faults.first.click()
        expect(page.locator(".was-played")).to_be_attached()
        moved(page, page.locator("#candidates .best .move").click)
        expect(button(page, "Back to the game")).to_be_visible()
        expect(faults).to_have_count(found)
        button(page, "Review again").click()
        page.wait_for_selector("#review progress", state="detached")
        expect(page.locator("#review")).to_contain_text("Mistakes, worst first")
        page.locator("button.fault").last.click()
        expect(button(page, "Back to the game")).to_have_count(0)


def test_a_game_finished_from_here_is_filed_once_and_as_ones_own(visit):
    with serve(replace(about_to_win(), events=(Move(Kind.END_TURN),))) as server:
        page = visit(server)
        button(page, "Play from here").click()
        moved(page, button(page, "Play").click)
        for _ in range(2):
            moved(page, page.locator(".target.city").first.click)
            expect(page.locator("#prompt")).to_contain_text("You win 3 points to 2")
            press(page, "ArrowLeft")
        # The opened game is kept too, once its review is done.
        (game,) = (each for each in stored() if each.names != ("Ann", "Bo"))
        assert (game.names, game.winner, game.own_seat) == (("You", "nexus"), 0, 0)
        moved(page, button(page, "Back to the game").click)
        expect(page.locator("#panels")).to_contain_text("Bo")


def test_the_end_offers_a_rematch(visit):
    store(about_to_win())
    with serve() as server:
        page = visit(server)
        moved(page, page.locator(".target.city").first.click)
        expect(page.locator("#ending button")).to_have_text(["Review", "Rematch", "New game"])
        moved(page, button(page, "Rematch").click)
        expect(page.locator(".player h3")).to_have_text(["nexus", "You"])
        expect(page.locator("#mode")).to_contain_text("Beginner")
        assert shown_position(page).rules.points == 3


def test_my_games_lists_reviews_and_deletes(visit):
    game = about_to_win()
    city = next(move for move in game.states()[0].legal_moves() if move.kind is Kind.CITY)
    store(replace(game, events=(city,)), "a.jsonl", started="2031-05-06T12:00:00+00:00")
    (games_folder() / "b.jsonl").write_text("shopping list")
    with serve() as server:
        page = visit(server)
        expect(page.locator(".notice")).to_contain_text("b.jsonl")
        page.keyboard.press("m")
        damaged, won = page.locator(".games li").nth(0), page.locator(".games li").nth(1)
        for fact in ("You", "nexus", "2031", "Beginner", "Won 3 to 2"):
            expect(won).to_contain_text(fact)
        button(damaged, "Delete").click()
        button(damaged, "Delete for good").click()
        expect(page.locator(".games li")).to_contain_text(["Won"])
        expect(page.locator(".games .players")).to_have_count(1)
        moved(page, button(page, "Review").click)
        expect(page.locator(".verdict h3")).to_have_text(["You"])
    assert [path.name for path in games_folder().iterdir()] == ["a.jsonl"]


def test_the_terminal_and_the_board_resume_each_other_s_games(visit):
    options = ("--level", "casual", "--seat", "first", "--seed", 1)
    assert piped("catan.play", *options, typed="\n").returncode == 0
    with serve() as server:
        page = visit(server)
        expect(page.locator("#mode")).to_contain_text("Casual")
        press(page, "ArrowLeft")
        place(page)
        assert piped("catan.play", "--resume", "--pace", 0, typed="\n").returncode == 0
        (game,) = stored()
        assert (len(game.events), len(game.variations)) == (6, 1)
        before = node(page)
        page.reload()
        page.wait_for_selector(f'body[data-node]:not([data-node="{before}"])')
        assert shown_position(page) == game.states()[-1].position()


@server_only
def test_a_game_that_cannot_be_stored_says_so_until_it_can(visit):
    games_folder().write_text("in the way")
    with serve() as server:
        page = visit(server)
        place(page)
        expect(page.locator("#unsaved")).to_contain_text(str(games_folder()))
        assert len(saved(page).events) == 1
        games_folder().unlink()
        expect(page.locator("#unsaved")).to_be_hidden()
        assert len(stored()[0].events) == 1
