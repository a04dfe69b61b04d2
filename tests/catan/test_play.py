import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from catan.agent import default_checkpoint
from catan.analysis import Reason, format_position, format_record, parse_position, read_record
from catan.analysis.records.folders import games_folder, logged_games
from catan.engine import Kind
from tests.catan.analysis.full_disk import room_for
from tests.catan.analysis.games import middle, missed_win, random_game, table
from tests.catan.engine.setups import DEAD
from tests.catan.terminal.terminal import CTRL_C, DOWN, ESCAPE, ROOT, Terminal, environment, piped

QUICK = ("--level", "beginner", "--seed", 3, "--pace", 0)


def latest():
    return read_record(logged_games()[0].read_bytes())


def test_a_person_places_undoes_quits_and_resumes():
    with Terminal("catan.play", *QUICK, "--seat", "first") as terminal:
        terminal.wait("Where does the settlement go?", "1) 6 ore, 5 wool, 9 lumber")
        terminal.press("u", "no move of yours")
        terminal.press("2" + DOWN, ">3<")
        terminal.press("\r", "settlement on 8 brick, 5 wool", "Where does the road go?")
        terminal.press("\r", "△ road", "Where does the settlement go?")
        assert len(latest().events) == 6
        terminal.press("u", "Where does the road go?")
        assert terminal.finish("q") == 0
    assert (len(latest().events), latest().ending.reason) == (1, Reason.INTERRUPTION)

    with Terminal("catan.play", "--resume", "--pace", 0.01, NO_COLOR="1") as terminal:
        terminal.wait("beginner", "<3>", "Where does the road go?")
        terminal.press("\r", "(△)", "Where does the settlement go?")
        assert terminal.finish(CTRL_C) == 128 + signal.SIGINT
        assert "--resume" in terminal.text and "Traceback" not in terminal.text
    assert (len(logged_games()), len(latest().events)) == (1, 6)


def test_the_screen_is_drawn_again_for_a_new_size():
    with Terminal("catan.play", *QUICK, "--seat", "first") as terminal:
        assert "lum bri" not in terminal.wait("Where does the settlement go?")
        terminal.resize(80, 24)
        terminal.wait("lum bri", "Where does the settlement go?")


def test_a_hint_leads_to_the_win_from_a_position():
    text = format_position(missed_win().start)
    with Terminal("catan.play", *QUICK, "--position", text, size=(80, 24)) as terminal:
        terminal.wait("Your move")
        shown = terminal.press("p", "Copy the position").split("Copy")[0]
        assert parse_position(shown) == missed_win().start
        terminal.press(" t", "Give what?")
        terminal.press(ESCAPE, "Your move")
        terminal.press("two", "wool for 1 ore")
        terminal.press("h", "would choose", "city on")
        terminal.press("\r", "You beat Nexus 3 to 2")
        assert terminal.finish("q") == 0
    assert [move.kind for move in latest().events] == [Kind.TRADE, Kind.CITY]


def test_a_whole_game_through_pipes():
    done = piped("catan.play", *QUICK, "--points", 3, "--json", typed="\n" * 3000)
    result = json.loads(done.stdout)
    assert result["winner"] == latest().winner is not None
    assert "Your move" in done.stderr and "\x1b" not in done.stderr


def test_windows_default_encoding_draws_the_whole_screen_and_stores_any_name():
    words = ["-m", "catan.play", *map(str, QUICK), "--seat", "first", "--name", "Zoë 李"]
    done = subprocess.run(
        [sys.executable, *words],
        input=b"1\r\n1\r\n",
        capture_output=True,
        cwd=ROOT,
        env=environment(PYTHONIOENCODING="cp1252"),
    )
    shown = done.stdout.decode("cp1252").replace("Zoë ?", "Zoë").replace(" go?", "")
    assert done.returncode == 0 and "Zoë" in shown and "?" not in shown
    assert latest().names[0] == "Zoë 李" and len(latest().events) == 6


def test_the_opponents_unknown_cards_are_dealt_and_stay_hidden():
    text = format_position(middle({}, {"unknown_cards": 2}))
    done = piped("catan.play", *QUICK, "--position", text, typed="position\n")
    assert "2 hidden" in done.stdout and "d=2U" in done.stdout and "showed" not in done.stdout
    assert latest().events[0].kind is Kind.REVEAL


def test_watching_repeats_with_its_seed_and_logs_the_game(tmp_path):
    paths = [tmp_path / "première partie.jsonl", tmp_path / "b.jsonl"]
    for path in paths:
        done = piped(
            "catan.play",
            "--watch",
            "casual",
            "random",
            "--seed",
            1,
            "--points",
            4,
            "--dice",
            "plain",
            "--record",
            path,
        )
        assert " beat " in done.stdout
    first, second = (read_record(path.read_bytes()) for path in paths)
    assert first.events == second.events and first.names == ("casual", "random")
    assert (first.start.rules.points, first.start.rules.balanced_dice) == (4, False)


def test_a_finished_game_goes_on_only_from_an_earlier_turn_and_in_a_new_file(tmp_path):
    path, text = tmp_path / "game.jsonl", format_record(random_game(0))
    path.write_text(text, encoding="utf-8")
    refused = piped("catan.play", "--resume", path)
    assert refused.returncode == 2 and "--turn" in refused.stderr
    assert "Turn 9" in piped("catan.play", "--resume", path, "--turn", 9).stdout
    assert latest().rolls == 8 and path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume"], "no unfinished game"),
        (["--opponent", "nobody"], "unknown player 'nobody'"),
        (["--position", "hello"], "starts with catan1/"),
        (["--web"], "--web needs --colonist"),
        (["--resume", "--points", "10"], "--points is for a new game"),
        (["--seats", "5"], "--seats"),
        (["--seat", "third"], "a game of 2 has no third seat"),
        (["--seats", "3", "--level", *["casual"] * 3], "--level takes at most two players"),
        (["--watch", *["casual"] * 3], "--watch takes at most two players"),
        (["--checkpoint", "missing.safetensors"], "missing.safetensors"),
        (["--seats", "4", "--checkpoint", default_checkpoint(2)], "does not fit this game"),
        (["--opponent", "random", "--checkpoint", default_checkpoint(4)], "does not fit this game"),
        (["--opponent", f"{default_checkpoint(4)}:4"], "does not fit this game"),
    ],
)
def test_bad_input_gets_one_message_and_logs_no_game(arguments, message):
    done = piped("catan.play", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr and not logged_games()


@pytest.mark.parametrize("seats", [2, 4])
def test_the_first_prompt_waits_for_neither_the_net_nor_the_review(seats):
    done = piped("catan.play", "--seat", "first", "--seats", seats, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Where does the settlement go?" in done.stdout and "rich.console" in imported
    slow = {"numpy", "nn", "search.mcts", "catan.terminal.hints", "multiprocessing"}
    assert not imported & (slow | {"chardet", "pydantic", "aiohttp", "filelock"})


def saved_game(name, length):
    games_folder().mkdir(exist_ok=True)
    game, path = random_game(0), games_folder() / name
    notes = {"seat": "0", "opponent": "beginner"}
    record = replace(game, events=game.events[:length], ending=None, info=notes)
    path.write_text(format_record(record), encoding="utf-8")
    os.utime(path, (length, length))
    return path


def test_a_second_terminal_that_resumes_and_quits_costs_the_first_nothing():
    with Terminal("catan.play", *QUICK, "--seat", "first") as terminal:
        terminal.wait("Where does the settlement go?")
        terminal.press("\r", "Where does the road go?")
        assert piped("catan.play", "--resume").returncode == 0
        terminal.press("\r", "△ road", "Where does the settlement go?")
        assert terminal.finish("q") == 0
    assert (len(logged_games()), len(latest().events)) == (1, 6)


def test_resuming_on_a_full_disk_names_the_file_and_leaves_it_whole():
    path = saved_game("game.jsonl", 60)
    before = path.read_bytes()
    with room_for(1000):
        done = piped("catan.play", "--resume", "--pace", 0, typed="\n" * 9)
    assert done.returncode == 2 and f"error: {path}: " in done.stderr
    assert [path.read_bytes() for path in games_folder().iterdir()] == [before]


def test_a_damaged_latest_game_is_named_and_not_passed_over():
    older, newer = saved_game("older.jsonl", 8), saved_game("newer.jsonl", 9)
    newer.write_bytes(newer.read_bytes().replace(b"road", b"toad"))
    done = piped("catan.play", "--resume")
    assert done.returncode == 2
    assert f"{newer}: line 3" in done.stderr and f'--resume "{older}"' in done.stderr


@pytest.mark.parametrize("seats", [3, 4])
def test_a_whole_game_of_more_seats_through_pipes(seats):
    done = piped("catan.play", *QUICK, "--seats", seats, "--points", 4, "--json", typed="\n" * 3000)
    result = json.loads(done.stdout)
    assert result["winner"] == latest().winner is not None and len(result["points"]) == seats


def test_a_mix_of_levels_and_an_open_offer_survive_quitting():
    state = table((0, 0, 0, 0, 1), (0, 0, 0, 0, 1), (0, 0, 0, 0, 1), (2, 2, 2, 0, 0), turn=3)
    levels = ("--level", "beginner", "casual", "--position", format_position(state.position()))
    with Terminal("catan.play", *levels, "--seed", 1, size=(80, 24)) as terminal:
        assert "?" not in terminal.wait("Your move", "casual B")
        terminal.press("oq", '"q" is no resource')
        terminal.press("\x7fllbbww o", "2 lumber, 2 brick", "▲ yes")
        terminal.press("\r", "whom?")
        assert terminal.finish("q") == 0
    with Terminal("catan.play", "--resume", size=(80, 24)) as terminal:
        terminal.wait("▲ beginner", "△ casual A", "◆ casual B", "whom?")
        terminal.press("1\r", "○ gave ▲ beginner 2 lumber")
        assert terminal.finish("q") == 0
    assert len(logged_games()) == 1 and latest().events[-1].kind is Kind.PLAYER_TRADE


def test_watching_four_seats():
    piped("catan.play", "--seats", 4, "--watch", "beginner", "random", "--points", 3, "--seed", 1)
    assert latest().names == ("beginner", "random A", "random B", "random C")
    assert latest().winner is not None


def test_a_game_that_no_seat_can_win_ends_as_a_draw():
    done = piped("catan.play", "--position", DEAD, "--watch", "beginner", "--pace", 0)
    assert done.returncode == 0 and "A draw, since no seat can reach 15 points" in done.stdout
    assert (latest().ending.reason, latest().winner) == (Reason.DRAW, None)
