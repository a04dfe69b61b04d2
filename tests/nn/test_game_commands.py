import io
import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nn import check, figures, match, play, replay, train
from search import games
from search.matches.logs import read_log
from tests.nn.helpers import DASH, Dash, command
from tests.search.bluff import Bluff

BLUFF = "tests.search.bluff:Bluff"


class Careless(Bluff):
    def position_key(self, viewer):
        return 1


class FromTheMover(Dash):
    def shares(self):
        return [0, 0, 1]


def result_of(capsys, *words):
    capsys.readouterr()
    assert match.main([*map(str, words), "--workers=0", "--seed=1", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def typed(monkeypatch, capsys):
    def run(lines, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        play.main([*map(str, arguments), "--seed", "1"])
        return capsys.readouterr().out

    return run


def test_a_match_is_logged_and_replays(tmp_path, capsys):
    log = str(tmp_path / "mes jeux" / "é.jsonl")
    words = [
        "onitama",
        "rollout:20",
        "random",
        "--games=4",
        "--workers=1",
        "--log",
        log,
        "--json",
    ]
    assert match.main(words) == 0
    assert json.loads(capsys.readouterr().out)["games"] == 4
    with pytest.raises(ValueError, match="never overwritten"):
        match.main(words)
    assert replay.main([log, "--check"]) == 0
    assert capsys.readouterr().out.count("wins") == 4
    replay.main([log, "--number", "2"])
    assert capsys.readouterr().out.count("spare") == len(read_log(log)[1].steps) + 1


def test_a_log_that_breaks_the_rules_exits_1(tmp_path, typed, capsys):
    typed(["h8", "h9"], "gomoku", "--opponent", "person", "--log", log := tmp_path / "log")
    log.write_text(log.read_text().replace("[112, 97]", "[112, 112]"))
    assert replay.main([str(log), "--check"]) == 1
    assert "game 1, step 2: action 112 is not legal" in capsys.readouterr().err


def test_two_people_play_gomoku_and_mistakes_cost_nothing(typed):
    moves = ["H 1", "h1", "z9", "?", "a1", "h2", "a2", "h3", "a3", "h4", "a4", "h5"]
    shown = typed(moves, "gomoku", "--opponent", "person")
    assert shown.count("is not a legal move") == 2
    assert shown.endswith("person (seat 0) wins\n")


def test_a_move_can_be_cut_short_and_a_game_left(typed, tmp_path):
    game = "onitama,cards=tiger crab boar eel ox"
    shown = typed(["tig", "c1c3", "q"], game, "--opponent", "random", "--log", tmp_path / "log")
    assert "which one? tiger a1a3" in shown
    assert "person (seat 0): tiger c1c3" in shown
    assert [(len(e.steps), e.value) for e in read_log(tmp_path / "log")] == [(2, None)]


def test_a_person_is_not_shown_the_hidden_card(typed):
    shown = typed([], BLUFF, "--seat", "1", "--opponent", "uniform:50")
    assert shown.startswith("  (hidden from you)")
    assert "card ?" in shown


def test_a_hint_finds_the_win_and_plays_nothing(typed, tmp_path):
    moves = ["a1", "a5", "b1", "b5", "c1", "c5", "d1", "d5", "hint"]
    shown = typed(moves, "gomoku,size=5", "--opponent", "person", "--log", log := tmp_path / "log")
    assert "hint: e1 (100% to win)" in shown
    assert len(read_log(log)[0].steps) == 8


def test_undo_takes_back_the_reply_too(typed, tmp_path):
    moves = ["undo", "h8", "a1", "undo", "undo", "b2"]
    shown = typed(moves, "gomoku", "--opponent", "random", "--log", log := tmp_path / "log")
    assert (shown.count("no move to take back"), shown.count("taken back")) == (1, 2)
    (entry,) = read_log(log)
    assert (len(entry.steps), entry.positions()[0].action_name(entry.steps[0])) == (2, "b2")


def test_undo_does_not_change_the_luck(typed, tmp_path):
    typed(["left", "up", "right"], "2048", "--log", tmp_path / "straight")
    typed(["left", "down", "undo", "up", "right"], "2048", "--log", tmp_path / "undone")
    assert read_log(tmp_path / "undone") == read_log(tmp_path / "straight")


def test_2048_can_be_watched(typed):
    assert "game over: score" in typed([], "2048", "--watch", "random")


def test_the_conformance_command_reports_each_check(capsys):
    assert check.main([BLUFF]) == 0
    assert capsys.readouterr().out.count("ok at") == 9
    assert check.main([f"{__name__}:Careless", "--json"]) == 1
    assert "keys" in json.loads(capsys.readouterr().out)["faults"]


def test_a_replay_steps_both_ways_at_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n\nb\n999\nq\n"))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    replay.main([str(Path(__file__).parents[1] / "samples" / "game-log-v1.jsonl")])
    assert re.findall(r"step (\d+) of", capsys.readouterr().out) == ["0", "1", "2", "1", "21"]


def test_the_figures_come_from_a_run_and_a_match(tmp_path, capsys):
    figures.main(["pig", "--run", str(tmp_path), "--minutes", "0.02", "--games", "6", "--json"])
    (result,) = json.loads(capsys.readouterr().out)["matches"]
    assert (result["games"], result["players"][1]) == (6, "optimal:0")
    assert (tmp_path / "pig" / "best.safetensors").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_reports_the_games_so_far(tmp_path):
    log = tmp_path / "log"
    words = "-m nn.match pig random rollout:50 --games 10000000 --workers 2 --json --log"
    with subprocess.Popen([sys.executable, *words.split(), log], stdout=subprocess.PIPE) as run:
        while run.poll() is None and not (log.exists() and log.stat().st_size > 10_000):
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        assert json.loads(run.communicate(timeout=120)[0])["games"] > 0
    assert run.returncode == 130


@pytest.mark.parametrize("game", [*(f"pig,seats={n},target=20" for n in (2, 3, 4)), DASH])
def test_a_game_is_checked_trained_and_then_beats_a_table_of_random_play(game, tmp_path, capsys):
    assert check.main([game, "--games=2"]) == 0
    sets = ["selfplay.simulations=20"] * (game == DASH)
    train.main(command(tmp_path, "--games", 150 if game == DASH else 600, game=game, sets=sets))
    result = result_of(capsys, game, f"{tmp_path}:0", "random", "--games=240")
    assert result["score_interval"][0] > 1 / games.load(game).num_seats
    assert result["games"] == 240


def test_shares_that_are_counted_from_the_mover_are_found(capsys):
    assert check.main([f"{__name__}:FromTheMover"]) == 1
    assert "shares() must list the seats from seat 0" in capsys.readouterr().out


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_equal_players_score_one_in_so_many_and_luck_can_be_subtracted(seats, capsys):
    game = f"pig,seats={seats},target=10"
    result = result_of(capsys, game, "random", "random", "--games=400", "--judge=uniform")
    for low, high in (result["score_interval"], result["raw_score_interval"]):
        assert low < 1 / seats < high
    assert result["elo_interval"][0] < 0 < result["elo_interval"][1]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_match_is_logged_and_replays_with_each_winner(seats, tmp_path, capsys):
    log = tmp_path / "games.jsonl"
    result = result_of(
        capsys, f"pig,seats={seats},target=10", "rollout:9", "random", "--games=12", "--log", log
    )
    assert [entry.players.index("rollout:9") for entry in read_log(log)] == [*range(seats)] * (
        12 // seats
    )
    assert replay.main([str(log), "--check"]) == 0
    shown = capsys.readouterr().out
    assert [shown.count(name) for name in ("rollout:9", "random")] == result["wins"]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_person_plays_in_the_last_seat_and_gets_a_hint(seats, typed):
    words = f"pig,seats={seats},target=30 --seat={seats - 1} --opponent=random --hints=rollout:50"
    shown = typed(["hint", *["roll"] * 500], *words.split())
    assert f"person (seat {seats - 1}): roll" in shown
    assert "% to win" in shown and shown.endswith("wins\n")
