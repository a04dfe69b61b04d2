"""catan.replay with three and four seats."""

import json
from dataclasses import replace

import pytest

from catan.analysis import Record, format_position, format_record
from catan.engine import Kind, Move, Rules
from catan.engine.terms import NOTHING
from tests.catan.analysis.games import FOUR, missed_win, table
from tests.catan.terminal.terminal import Terminal, piped

QUICK = ("--checkpoint", "heuristic", "--sims", 64, "--threads", 1)
WOOLS, ORE = (0, 0, 3, 0, 0), (0, 0, 0, 0, 1)


def gift():
    """Bo sells Ann the ore for her winning city."""
    state = table((0, 0, 3, 2, 2), ORE, NOTHING, NOTHING, rules=Rules(seats=4, points=3))
    moves = (
        Move(Kind.OFFER, None, WOOLS, ORE, 0),
        Move(Kind.ACCEPT, seat=1),
        Move(Kind.PLAYER_TRADE, 1, WOOLS, ORE),
        Move(Kind.CITY, state.holdings(0).settlements[0]),
    )
    return Record(state.position(), FOUR, moves)


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "gift.jsonl"
    path.write_text(format_record(gift()), encoding="utf-8")
    return path


def replay(*arguments, typed=""):
    return piped("catan.replay", *arguments, *QUICK, typed=typed)


def test_the_report_says_who_gained_from_the_trade(game, tmp_path):
    text = replay(game, "--play-out", "--html", tmp_path / "page.html").stdout
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for words in ("Ann gave Bo 3 wool for 1 ore", "ad trade accepted", "Di lost", "Ann won"):
        assert words in text and words in page


def test_json_has_every_seat(game):
    found = json.loads(replay(game, "--review", "--json", "--player", "di").stdout)
    assert found["seat"] == 3 and found["seat_chances"][-1] == [1, 0, 0, 0]
    assert [player["name"] for player in found["players"]] == list(FOUR)
    (trade,) = found["trades"]
    assert (trade["seat"], trade["partner"]) == (0, 1) and trade["gains"][0] > 0 > trade["gains"][1]


def test_a_folder_may_mix_games_of_two_and_four(game):
    (game.parent / "duel.jsonl").write_text(format_record(missed_win(("Bo", "Eve"))), "utf-8")
    found = json.loads(replay(game.parent, "--review", "--json", "--player", "Bo").stdout)
    assert (found["games"], found["losses"]) == (2, 2)
    assert "bad trade accepted" in {habit["topic"] for habit in found["habits"]}


def test_a_position_gets_advice_on_trades():
    state = table((0, 0, 6, 2, 0), (6, 0, 0, 0, 0), (0, 0, 0, 0, 6))
    found = json.loads(replay(format_position(state.position()), "--review", "--json").stdout)
    assert found["advice"] and found["offers"][0]["words"].startswith(
        ("Offer Second", "Offer Third")
    )
    asked = format_position(replace(gift(), events=gift().events[:1]).states()[-1].position())
    assert "decline the offer" in replay(asked, "--review").stdout
    refused = replay(asked, "--play-out")
    assert refused.returncode == 2 and "Rollouts make no trades" in refused.stderr


def test_stepping_through_shows_every_seat_and_the_mistake(game):
    with Terminal("catan.replay", game, *QUICK, "--player", "Bo") as terminal:
        terminal.wait("Win chance: Ann", "Di", "Next, Ann: offer 3 wool for 1 ore")
        terminal.press("m", "bad trade accepted", "decline the offer")
        terminal.press("o", "Rollouts make no trades")
        assert terminal.finish("q") == 0


def test_the_quiz_asks_for_an_answer_again(game):
    with Terminal("catan.replay", game, *QUICK, "--quiz", "--player", "Bo") as terminal:
        terminal.wait("Find a better way")
        terminal.press("d", "Well found")
        assert terminal.finish("\r") == 0 and "Solved 1 of 1" in terminal.text


def test_the_drill_deals_boards_for_four():
    shown = replay("--drill", "--seats", 4, "--seed", 1, typed="a\nq\n").stdout
    assert "Nexus" in shown and "○" in shown and "Solved 0 of 1" in shown
    assert "--seats goes with --drill" in replay("--seats", 4).stderr
