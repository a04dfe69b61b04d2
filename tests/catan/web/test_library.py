import errno
import os
import sys
from dataclasses import replace

import pytest

from catan.analysis import Reason, parse_position, read_record
from catan.analysis.records import move_tree
from catan.analysis.records.folders import games_folder
from catan.analysis.records.game_file import GameFile
from catan.analysis.records.locks import withheld
from catan.engine import State
from catan.web import library
from catan.web.library import GamesLibrary
from search.web import Transcript
from tests.catan.engine.setups import DEAD
from tests.catan.web.pages import store, stored
from tests.catan.web.positions import FOUR, SEATS, random_game, serve
from tests.search.web.client import connect, eventually

FIRST_MOVE = {"kind": "settlement", "value": 3}


class Disk:
    """Full until it is told otherwise."""

    def __init__(self, monkeypatch):
        self.is_full, write = True, GameFile.write

        def refuse(file, text):
            if self.is_full:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            write(file, text)

        monkeypatch.setattr(GameFile, "write", refuse)


@pytest.fixture
def disk(monkeypatch):
    store(random_game(0), mode="analysis")
    return Disk(monkeypatch)


@pytest.mark.parametrize("replaced", [False, True])
def test_a_game_is_stored_once_there_is_room_although_its_tab_has_gone(disk, replaced):
    with serve() as server:
        with connect(server) as tab:
            tab.ready()
            assert "No space" in tab.play(FIRST_MOVE)["unsaved"]
            for _ in range(2 * replaced):
                tab.do("new", options={"hints": False})
        disk.is_full = False
        eventually(lambda: sorted(len(game.events) for game in stored()) == [0] * replaced + [1])


def test_stopping_stores_what_was_waiting_or_says_that_it_is_lost(disk, capsys, monkeypatch):
    monkeypatch.setattr("search.web.server.RETRY", 600)
    for is_full, moves in ((True, 0), (False, 1)):
        with serve() as server, connect(server) as tab:
            tab.ready()
            tab.play(FIRST_MOVE)
            disk.is_full = is_full
        assert len(stored()[0].events) == moves
        assert ("are lost" in capsys.readouterr().err) == is_full


def test_the_command_waits_for_room_before_it_stops(disk, capsys, monkeypatch):
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.play(FIRST_MOVE)
        monkeypatch.setattr("time.sleep", lambda _: setattr(disk, "is_full", False))
        assert server.wait_until_stored() and stored()[0].events
    assert "not stored yet. No space" in capsys.readouterr().err


def test_a_deleted_game_does_not_come_back_when_there_is_room(disk):
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.do("delete", key=tab.play(FIRST_MOVE)["key"])
        disk.is_full = False
    assert not stored()


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")
def test_a_bad_entry_in_the_folder_costs_only_itself():
    folder = games_folder()
    folder.mkdir()
    (folder / "text.jsonl").write_text("shopping list")
    os.utime(folder / "text.jsonl", (1, 1))
    store(random_game(4))
    (folder / "dangling.jsonl").symlink_to("nowhere")
    (folder / "loop.jsonl").symlink_to("loop.jsonl")
    (folder / "folder.jsonl").mkdir()
    os.mkfifo(folder / "pipe.jsonl")
    with serve() as server, connect(server) as tab:
        assert tab.ready()["key"] == "game.jsonl"
        keys = tab.ask("games")["value"]
        game, text, gone = tab.ask("entries", [*keys, "gone.jsonl"])["value"]
        assert tab.ask("progress")["value"]["waiting"] == 1
        tab.send((folder / "game.jsonl").read_bytes())
        assert tab.ready()["key"] == "game.jsonl"
    assert game["names"] == ["You", "nexus"] and not text["names"] and not gone["names"]


def test_a_game_that_is_only_being_recorded_is_neither_listed_nor_opened():
    store(random_game(4))
    with withheld(games_folder() / "game.jsonl"), serve() as server, connect(server) as tab:
        assert tab.ready()["key"] is None and tab.ask("games")["value"] == []
        assert "still being recorded" in tab.refused({"type": "resume", "key": "game.jsonl"})


def test_a_game_is_read_again_only_once_it_has_changed(monkeypatch):
    reads, read = [], library._read
    monkeypatch.setattr(library, "_read", lambda path: reads.append(path) or read(path))
    store(random_game(4))
    first = GamesLibrary().facts("game.jsonl")
    assert GamesLibrary().facts("game.jsonl") == first and len(reads) == 1
    store(random_game(40))
    changed = GamesLibrary().facts("game.jsonl")
    assert changed.entry.result != first.entry.result and changed.fingerprint != first.fingerprint


@pytest.mark.parametrize("seats", SEATS)
def test_a_move_writes_out_only_what_is_new_however_many_variations_there_are(seats, monkeypatch):
    game = random_game(150, FOUR[:seats])
    lines = [
        (*game.events[:ply], move)
        for ply, state in enumerate(game.states()[:-1])
        for move in state.legal_moves()[:2]
        if move != game.events[ply]
    ]
    store(replace(game, variations=tuple(lines)), mode="analysis", view="0")
    written, event_line = [], move_tree.event_line
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.do("step", way="first")
        monkeypatch.setattr(
            move_tree, "event_line", lambda *it: written.append(it) or event_line(*it)
        )
        tab.play(tab.moves[-1])
    assert len(written) == 1
    (kept,) = stored()
    assert kept.events == game.events and kept.variations[:-1] == tuple(lines)
    copy = [message for message in tab.heard if message["type"] == "backup"][-1]["file"]["text"]
    assert list(map(len, read_record(copy.encode()).variations)) == list(map(len, kept.variations))


def test_a_draw_is_stored_and_listed_as_one():
    game = Transcript(State.from_position(parse_position(DEAD.read_text("utf-8"))), names=FOUR)
    library = GamesLibrary()
    library.new_slot().store(game)
    entry = library.entry(library.keys()[0])
    assert (entry.result, entry.is_over, stored()[0].ending.reason) == ("A draw", True, Reason.DRAW)
