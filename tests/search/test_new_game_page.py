"""Follows docs/new-game.md in an empty folder, as its reader would."""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "new-game.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"Save this as `(.+?)`.*?```\w+\n(.*?)```", PAGE, re.DOTALL))
COMMANDS = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)).splitlines()


def test_the_python_game_is_under_60_lines():
    assert len(FILES["tictactoe.py"].splitlines()) < 60


def test_every_command_works(tmp_path):
    importlib.import_module("torch")  # the commands need it: see tests/without_torch.py
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    printed = []
    for command in COMMANDS:
        shortened = command.replace("--minutes 1", "--games 10 --workers 0 --set progress.games=2")
        done = subprocess.run(
            [sys.executable, *shortened.split()[1:], *["--workers=1"] * ("nn.match" in command)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT), "CFLAGS": "-O0"},
            input="".join(f"{square}\n" for square in range(9)),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        printed.append(done.stdout)
    check, _, match, play, _, fast_check, fast_match = printed
    assert check == fast_check
    assert re.search("wins|a draw", play)
    for report in (match, fast_match):
        won, lost = map(int, re.search(r"(\d+) won, (\d+) lost", report).groups())
        assert won > lost
