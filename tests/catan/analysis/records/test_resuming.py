import os
import sys
from dataclasses import replace

import pytest

from catan.analysis import Ending, Reason, format_record
from catan.analysis.records import resuming
from catan.analysis.records.folders import games_folder
from catan.analysis.records.resuming import unfinished_game
from tests.catan.web.positions import random_game


def stored(age, ending=None, **notes):
    path = games_folder() / f"{age}.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text(format_record(replace(random_game(8), ending=ending, info=notes)), "utf-8")
    os.utime(path, (100 - age, 100 - age))
    return path


def test_the_newest_unfinished_game_is_found_and_no_file_is_replayed_twice(monkeypatch):
    opened, open_game = [], resuming.open_game
    monkeypatch.setattr(resuming, "open_game", lambda *it: opened.append(it[0]) or open_game(*it))
    stored(1, Ending(Reason.FORFEIT, 0), opponent="casual")
    studied, left = stored(2), stored(3, Ending(Reason.INTERRUPTION), opponent="casual")
    older = stored(4, opponent="casual")
    assert unfinished_game() == unfinished_game() == left
    assert opened == [studied, left]
    stored(3, Ending(Reason.FORFEIT, 1), opponent="casual")
    assert unfinished_game() == older


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_what_is_no_file_is_passed_over():
    game = stored(1, opponent="casual")
    (games_folder() / "dangling.jsonl").symlink_to("nowhere")
    (games_folder() / "folder.jsonl").mkdir()
    os.mkfifo(games_folder() / "pipe.jsonl")
    assert unfinished_game() == game
