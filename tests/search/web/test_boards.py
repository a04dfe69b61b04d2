"""The small games, played by clicking in a browser."""

import random
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from search import games
from search.matches import logs
from search.players import Roster
from search.web import Transcript
from search.web.boards import view_of
from search.web.server import Server
from tests.search.web.browser import button, downloaded, moved, press


def serve(spec, opening=None):
    view = view_of(spec, Roster())
    return Server(view, opening and view.load(opening.line().encode()), seconds=0.05, seed=2)


def new_game(page, side):
    button(page, "New game").click()
    page.get_by_label(side, exact=True).check()
    page.get_by_label("Quick").check()
    page.get_by_label("Pause between").uncheck()
    page.get_by_label("Show advice").uncheck()
    moved(page, button(page, "Start").click)


def saved(page):
    (entry,) = logs.parse_log(downloaded(page).decode())
    return entry


def test_gomoku_is_won_by_clicks_and_keys(visit):
    with serve("gomoku") as server:
        page = visit(server)
        new_game(page, "All")
        for square in ("h8", "a1", "i8", "a2", "j8", "a3", "k8", "a4"):
            moved(page, button(page, square).click)
        page.keyboard.press("Tab")
        button(page, "k8").focus()
        page.keyboard.press("ArrowRight")
        press(page, "Enter")
        expect(page.locator("#prompt")).to_contain_text("Black wins")
        expect(page.locator(".five")).to_have_count(1)
        entry = saved(page)
        assert entry.value == 1 and entry.steps[0] == 7 * 15 + 7 and len(entry.positions()) == 10


def test_gomoku_is_answered_by_the_engine_and_advised_on_the_board(visit):
    with serve("gomoku,size=7") as server:
        page = visit(server)
        new_game(page, "Second")
        expect(page.locator(".stones .stone")).to_have_count(1)
        page.locator('.square[aria-disabled="false"]').first.click()
        expect(page.locator(".stones .stone")).to_have_count(3)
        expect(page.locator(".pill")).to_have_count(0)
        page.keyboard.press("a")
        button(page, "Think longer").click()
        expect(page.locator(".pill.best")).to_contain_text("%")


def test_onitama_is_played_to_its_end_against_the_engine(visit):
    rng = random.Random(0)
    with serve("onitama") as server:
        page = visit(server)
        new_game(page, "Second")
        turn = page.locator("#prompt", has_text="Your turn").or_(page.locator("#bar.over"))
        while turn.wait_for() or not page.locator("#bar.over").count():
            pieces = page.get_by_role("button", name="Piece on").all()

            def move(pieces=pieces):
                if pieces:
                    rng.choice(pieces).click()
                    rng.choice(page.get_by_role("button", name="Move to").all()).click()
                if page.locator("#actions button").count():
                    page.locator("#actions button").first.click()

            moved(page, move)
        entry = saved(page)
        assert entry.players == ["nexus", "You"] and entry.value is not None
        assert entry.positions()[-1].value() == entry.value


def test_onitama_asks_for_the_card_when_both_would_do(visit):
    spec = "onitama,cards=ox boar eel crab frog"
    with serve(spec, logs.Entry(spec, ["A", "B"], 0, [])) as server:
        page = visit(server)
        button(page, "Piece on a1").click()
        button(page, "Move to a2").click()
        moved(page, button(page, "Use Boar").click)
        expect(page.locator("#history")).to_contain_text("Boar a1a2")


def test_onitama_is_drawn_at_its_move_cap():
    view, rng = view_of("onitama", Roster()), random.Random(0)
    state = start = view.start({}, rng)
    while (moves := view.moves(state)) and len(state.actions) < 300:
        after = [view.after(state, move) for move in moves]
        quiet = [s for s in after if s.game.board.count(".") == 15 and s.game.value() == 0]
        state = rng.choice(quiet or after)
    assert (len(state.actions), view.result(state)) == (games.load("onitama").max_moves, [0.5, 0.5])
    text = view.save(Transcript(start, state.actions))
    assert view.load(text.encode()).moves == list(state.actions)


def test_a_game_of_chance_is_played_through_its_text(visit):
    with serve("pig,target=10") as server:
        page = visit(server)
        new_game(page, "First")
        turn = page.locator(".choices button").or_(page.locator("#bar.over")).first
        while turn.wait_for() or not page.locator("#bar.over").count():
            moved(page, page.locator(".choices button").first.click)
        entry = saved(page)
        assert page.locator(".picture").text_content() == str(entry.positions()[-1])
        assert entry.value in (1, -1)


def test_a_game_of_four_has_a_chance_and_a_bot_for_each_seat(visit):
    with serve("pig,target=10,seats=4") as server:
        page = visit(server)
        button(page, "Think longer").wait_for()
        chances = [int(text[:-1]) for text in page.locator(".sides b").all_text_contents()]
        assert len(chances) == 4 and abs(sum(chances) - 100) <= 2
        expect(page.locator("#graph .curve")).to_have_count(4)
        new_game(page, "Third")
        turn = page.locator(".choices button").or_(page.locator("#bar.over")).first
        while turn.wait_for() or not page.locator("#bar.over").count():
            expect(page.locator("#prompt")).to_contain_text("Your turn")
            moved(page, page.locator(".choices button").first.click)
        entry = saved(page)
        winner = entry.players[entry.positions()[-1].shares().index(1)]
        assert entry.players[2] == "You" and len(set(entry.players)) == 4
        expect(page.locator("#prompt")).to_contain_text(f"{winner} win")


def test_a_game_for_one_has_no_opponent_and_its_moves_are_rated(visit):
    with serve("2048") as server:
        page = visit(server)
        expect(page.locator("#mode")).to_contain_text("You play alone")
        moved(page, page.locator(".choices .best", has_text="%").click)
        entry = saved(page)
        assert entry.players == ["You"]
        assert sum(game.turn() == 0 for game in entry.positions()) == 2


def test_a_secret_is_kept_from_the_other_seat():
    view = view_of("tests.search.bluff:Bluff", Roster())
    start = view.start({}, random.Random(0))
    dealt = [view.after(start, card) for card in range(3)]
    assert view.secrets and view.is_chance(start)
    assert [view.words(start, 2, seat) for seat in (0, 1)] == ["2", "(hidden from you)"]
    assert [view.scene(dealt[2], seat, [])["text"] for seat in (0, 1)] == ["card 2", "card ?"]
    assert len({str(view.seen(state, 1).game) for state in dealt}) == 1


def test_a_log_opens_only_on_the_board_of_its_own_class():
    bluff = logs.Entry("tests.search.bluff:Bluff", ["A", "B"], 0, [2, 1]).line().encode()
    assert view_of("tests.search.bluff:Bluff", Roster()).load(bluff).moves == [2, 1]
    with pytest.raises(ValueError, match="this board is 'pig'"):
        view_of("pig", Roster()).load(bluff)
    with pytest.raises(ValueError, match="this board is 'pig'"):
        view_of("pig", Roster()).load(logs.Entry("pig,seats=3", [*"ABC"], 0, []).line().encode())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "unknown game 'chess'"),
        (["gomoku", "--checkpoint", "absent.safetensors"], "absent.safetensors: No such file"),
        (["gomoku", "--no-browser", "pyproject.toml"], "pyproject.toml: line 1"),
    ],
)
def test_the_command_names_what_is_wrong(arguments, cause):
    command = [sys.executable, "-m", "nn.board", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 2
    assert cause in result.stderr and result.stderr.count("\n") == 1


def test_a_game_of_gomoku_outlasts_a_restart_and_is_listed(visit):
    with serve("gomoku,size=7") as server:
        page = visit(server)
        new_game(page, "First")
        button(page, "d4").click()
        expect(page.locator(".stones .stone")).to_have_count(2)
        before = saved(page)
        page.close()
    with serve("gomoku,size=9") as server:
        expect(visit(server).locator("#history")).to_have_text("No moves yet.")
    with serve("gomoku,size=7") as server:
        page = visit(server)
        expect(page.locator("#mode")).to_contain_text("Quick")
        assert saved(page) == before
        button(page, "My games").click()
        expect(page.locator(".games li")).to_contain_text(["Unfinished, move 3"])


def test_a_stored_game_with_bad_notes_is_listed_with_the_reason():
    view = view_of("gomoku,size=7", Roster())
    view.library.new_slot().store(Transcript(view.start({}, random.Random(0)), [3], own=7))
    (key,) = view.library.keys()
    assert "does not say how" in view.library.entry(key).result
