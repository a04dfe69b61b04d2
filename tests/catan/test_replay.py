import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from catan.analysis import Record, format_position, format_record, parse_position
from catan.analysis.records.folders import games_folder
from catan.engine import Kind, Move, Rules
from catan.engine.terms import NOTHING
from tests.catan.analysis.games import FOUR, SAMPLES, SHELTERED, missed_win, random_game, table
from tests.catan.terminal.terminal import DOWN, END, LEFT, RIGHT, UP, Terminal, piped

GAME = random_game(3)
HOSTILE = ("<script>alert(1)</script>", "[red]\x1b[2J[/x]")
QUICK = ("--checkpoint", "heuristic", "--sims", 64, "--threads", 1)
WOOLS, ORE = (0, 0, 2, 0, 0), (0, 0, 0, 0, 1)


def saved(folder, record, name="game.jsonl"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(format_record(record), encoding="utf-8")
    return folder / name


def test_keys_step_jump_and_autoplay(tmp_path):
    with Terminal("catan.replay", saved(tmp_path, GAME), "--pace", 0.01) as terminal:
        terminal.wait("Setup", "move 0 of", "Win chance")
        terminal.press(RIGHT * 3 + LEFT, "move 2 of")
        terminal.press("g12\r", "Turn 12 ")
        terminal.press(DOWN + DOWN + UP, "Turn 13 ")
        terminal.press(END, "Win chance", " beat ")
        terminal.press(LEFT * 5, "Next, ")
        terminal.press(" ", f"move {len(GAME.events)} of", " beat ")
        assert terminal.finish("q") == 0


def test_the_next_mistake_even_if_it_is_the_first_move(tmp_path):
    path = saved(tmp_path, missed_win())
    with Terminal("catan.replay", path, "--sims", 200, size=(80, 24)) as terminal:
        terminal.wait("Win chance")
        terminal.press("m", "Ann: blunder", "played end turn", "The best line wins")
        terminal.press("m", "No mistake after")
        terminal.press(END + "M", "Ann: blunder")
        assert terminal.finish("q") == 0


def test_the_quiz_grades_the_whole_answer(tmp_path):
    with Terminal("catan.replay", saved(tmp_path, missed_win()), "--quiz", "--sims", 200) as quiz:
        quiz.wait("question 1 of 1", "Find a better way")
        quiz.press("twoe", "That loses")
        quiz.press("rtwoc\r", "Well found")
        assert quiz.finish("\r") == 0
        assert "Solved 0 of 1 at the first try" in quiz.text


def test_advice_and_rollouts_while_stepping(tmp_path):
    with Terminal("catan.replay", saved(tmp_path, missed_win()), "--sims", 100) as terminal:
        terminal.wait("Win chance")
        terminal.press("a", "It wins this turn.")
        terminal.press("o", "Played out 32 times", "100.0% ± 0.0%", "end turn")
        terminal.press(END + "a", "Nobody has a move")
        assert terminal.finish("q") == 0


def test_the_drill_marks_an_opening_and_deals_another():
    with Terminal("catan.replay", "--drill", "--sims", 50, "--seed", 1) as drill:
        drill.wait("opening 1", "Place the best settlement")
        drill.press("38\r", "So far")
        drill.press("\r", "That loses", "best ", "The best line")
        drill.press("\r", "opening 2")
        assert drill.finish("q") == 0
        assert "Solved 0 of 1 at the first try" in drill.text


def test_a_position_gets_advice_with_reasons_and_rollouts(tmp_path):
    report = tmp_path / "advice.html"
    done = piped("catan.replay", SHELTERED, "--play-out", "--json", "--html", report)
    result = json.loads(done.stdout)
    assert result["advice"][0]["line"] == ["end turn"]
    assert "at 2 points you cannot be robbed" in result["advice"][0]["why"]
    assert result["played_out"]["lines"][1]["gap"]["margin"] > 0
    text = piped("catan.replay", SHELTERED, "--review", "--sims", 200).stdout
    for shown in (" ".join(text.split()), report.read_text(encoding="utf-8")):
        assert "at 2 points you cannot be robbed" in shown


def test_an_error_in_the_report_has_both_hands_the_odds_and_its_position(tmp_path):
    record, report = missed_win(), tmp_path / "report.html"
    done = piped(
        "catan.replay", saved(tmp_path, record), "--html", report, "--play-out", "--sims", 100
    )
    page = report.read_text(encoding="utf-8")
    error = page[page.index('id="move-0"') :]
    assert "hand: 4 wool, 2 grain, 2 ore" in error and "hand: 2 grain, 3 ore" in error
    assert "<td>14</td><td>17</td><td>14</td>" in error
    assert parse_position(re.search("<code>(.*?)</code>", error)[1]) == record.start
    for shown in (page, " ".join(done.stdout.split())):
        for words in ("wins this turn", "confirms it", "unexplained", "expected income"):
            assert words in shown


def test_one_player_of_one_game(tmp_path):
    path = saved(tmp_path, missed_win())
    ann, bob = (
        piped("catan.replay", path, "--review", "--sims", 100, "--player", name).stdout
        for name in ("ann", "Bob")
    )
    assert "missed win" in ann and "Bob won" not in ann
    assert "missed win" not in bob and "Bob won" in bob


def test_a_folder_with_no_obvious_player_lists_the_names(tmp_path):
    for name in "ab":
        saved(tmp_path, missed_win(), f"{name}.jsonl")
    done = piped("catan.replay", tmp_path, "--review")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--player" in done.stderr and "Ann (2), Bob (2)" in done.stderr


def test_piped_it_tells_the_latest_game_and_draws_the_board():
    saved(games_folder(), GAME)
    text = piped("catan.replay", PYTHONIOENCODING="ascii").stdout
    assert text.count(" rolled ") >= GAME.rolls and "ROBBER" in text
    assert "\x1b" not in text and "?" not in text


def test_check_reports_the_result_and_exits_1_on_a_breach():
    text = format_record(GAME)
    result = json.loads(piped("catan.replay", "-", "--check", "--json", typed=text).stdout)
    points = [GAME.states()[-1].points(seat) for seat in (0, 1)]
    assert (result["rolls"], result["points"], result["winner"]) == (
        GAME.rolls,
        points,
        GAME.winner,
    )
    lines = text.splitlines()
    done = piped("catan.replay", "-", "--check", typed="\n".join(lines[:2] + lines[3:]))
    assert done.returncode == 1 and "line 3: illegal move" in done.stderr
    done = piped("catan.replay", "-", "--check", typed=text[:-40])
    assert done.returncode == 0 and done.stderr.startswith("warning: standard input: ")


def test_a_review_shows_names_as_text_and_its_report_loads_nothing(tmp_path):
    path, report = saved(tmp_path, missed_win(HOSTILE)), tmp_path / "mon rapport é.html"
    done = piped("catan.replay", path, "--html", report, "--sims", 200)
    assert "[red][2J[/x] won" in done.stdout and "missed win" in done.stdout
    page = report.read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page and "missed win" in page and page.count("<svg") == 3
    assert not re.search(r"<script|src=|https?:|url\(|@import|\x1b", page)


def test_a_folder_gives_one_summary_of_the_usual_player(tmp_path):
    for rival in ("Bob", "Cy"):
        saved(tmp_path / rival, missed_win(("Ann", rival)))
    saved(tmp_path, replace(GAME, names=("Di", "Ed")))
    (tmp_path / "notes.json").write_text("{}")
    report = tmp_path / "summary.html"
    done = piped("catan.replay", tmp_path, "--review", "--json", "--sims", 200, "--html", report)
    summary = json.loads(done.stdout)
    assert (summary["player"], summary["games"], summary["wins"]) == ("Ann", 2, 0)
    assert [game["result"] for game in summary["history"]] == ["lost", "lost"]
    assert summary["phases"]["middle"]["loss"] == summary["loss"] > 1
    assert [(h["topic"], h["count"]) for h in summary["habits"]] == [("missed win", 2)]
    assert list(summary["skipped"]) == ["notes.json"] and "skipped" in done.stderr
    assert "missed win" in report.read_text(encoding="utf-8")


def test_a_real_replay_is_reviewed(recordings):
    path = recordings / "replays" / "ranked-2.json"
    result = json.loads(piped("catan.replay", path, "--review", "--json", "--sims", 20).stdout)
    first, second = result["players"]
    assert first["luck"] == pytest.approx(-second["luck"])
    for seat, player in enumerate(result["players"]):
        losses = [move["loss"] for move in result["moves"] if move["seat"] == seat]
        assert (len(losses), sum(losses)) == (player["moves"], pytest.approx(player["loss"]))
        assert player["moves"] > 30
    assert result["win_chances"][-1] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "there are no games"),
        (["missing.jsonl"], "missing.jsonl: No such file"),
        (["https://colonist.io/replay?gameId=1"], "a link to colonist.io"),
        (["catan1/W12"], "was all of it copied"),
        ([SAMPLES / "record-v1.jsonl", "--quiz", "--player", "Eve"], "Eve did not play"),
        (["game.jsonl", "--drill"], "takes no file"),
    ],
)
def test_bad_input_gets_one_message(arguments, message):
    done = piped("catan.replay", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_the_report_does_not_overwrite_the_game(tmp_path):
    path = saved(tmp_path, missed_win())
    assert piped("catan.replay", path, "--html", path).returncode == 2
    assert path.read_text(encoding="utf-8") == format_record(missed_win())


def test_a_file_with_several_games_is_a_folder_of_them(tmp_path):
    games = [missed_win(("Ann", "Bob")), missed_win(("Ann", "Cy"))]
    for number, game in enumerate(games, 1):
        saved(tmp_path / "apart", game, f"{number}.jsonl")
    path = tmp_path / "joined" / "both.jsonl"
    path.parent.mkdir()
    path.write_text("".join(map(format_record, games)), encoding="utf-8")

    def output(source, *flags):
        done = piped("catan.replay", source, "--json", *flags)
        assert done.returncode == 0
        return re.sub(r"both\.jsonl#(\d)", r"\1.jsonl", done.stdout)

    for flags in (["--check"], ["--review", "--sims", 50, "--threads", 1]):
        assert output(path, *flags) == output(tmp_path / "apart", *flags)
    assert output(path.parent, "--check") == output(path, "--check")
    assert json.loads(output(f"{path}#2"))["names"] == ["Ann", "Cy"]
    assert "has no game 3" in piped("catan.replay", f"{path}#3").stderr
    assert "both.jsonl#2: Cy beat Ann" in piped("catan.play", "--resume", path).stderr


def test_a_check_imports_neither_the_net_nor_the_screen():
    command = [sys.executable, "-X", "importtime", "-m", "catan.replay", "--check"]
    done = subprocess.run([*command, SAMPLES / "capture-v1.jsonl"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "catan.engine" in imported and not imported & {"numpy", "rich", "ijson", "filelock"}


def gift():
    """Bo sells Ann the ore for her winning city."""
    state = table(
        (0, 0, 2, 2, 2), (0, 0, 0, 2, 4), NOTHING, NOTHING, rules=Rules(seats=4, points=3)
    )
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
    for words in ("Ann gave Bo 2 wool for 1 ore", "ad trade accepted", "Di lost", "Ann won"):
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
        terminal.wait("Win chance: Ann", "Di", "Next, Ann: offer 2 wool for 1 ore")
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
