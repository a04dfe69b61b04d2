import json
import subprocess
import sys

import pytest

from catan import arena
from catan.analysis import read_record
from catan.engine import Kind, Rules


def test_a_pair_has_one_board_and_one_run_of_dice(tmp_path, capsys):
    flags = "--games 4 --workers 1 --seed 1 --points 8 --dice plain --no-friendly-robber --json"
    arena.main(["heuristic:20", "random", *flags.split(), "--save", str(tmp_path)])
    result = json.loads(capsys.readouterr().out)
    records = [read_record(path.read_bytes()) for path in sorted(tmp_path.iterdir())]
    winners = [record.names[record.winner] for record in records]
    assert result["wins"] == [winners.count("heuristic:20"), winners.count("random")]
    assert (result["games"], result["draws"]) == (4, 0)
    assert result["elo_interval"][0] < result["elo"] < result["elo_interval"][1]
    first, second, third, _ = records
    assert first.start == second.start != third.start
    assert first.names == second.names[::-1]
    assert first.start.rules == Rules(points=8, balanced_dice=False, friendly_robber=False)
    dice = [[e.value for e in record.events if e.kind is Kind.DICE][:20] for record in records]
    assert dice[0] == dice[1] != dice[2]


def test_workers_change_nothing_but_the_time(capsys):
    results = []
    for workers in "12":
        flags = ["--games", "12", "--seed", "5", "--json", "--workers", workers]
        arena.main(["heuristic:10", "heuristic:lookahead", *flags])
        results.append(json.loads(capsys.readouterr().out) | {"cpu_seconds": None})
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("nexos random", "unknown player 'nexos'"), ("random", "at least 2 players")],
)
def test_bad_input_exits_2_with_one_message(arguments, message):
    command = [sys.executable, "-m", "catan.arena", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
