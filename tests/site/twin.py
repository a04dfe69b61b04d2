"""The static site in the place of a test's server, so that the board's tests run on both.

The site gets the server's settings, and its storage is kept the same as the test's games folder.
"""

import inspect
import json
import os
import pickle
from pathlib import Path

from catan.analysis.records.folders import games_folder
from tests.catan.web.positions import ScriptedBots, view
from tests.site.hosting import Host

_IMPORT = b'python.pyimport("entry")'
_SETTINGS = """
import pickle, entry
from catan.engine import Kind
from catan.web import CatanView
from catan.web.transcripts import transcript_of
from colonist_bridge import load_games
from search.web.lobby import Lobby
{source}
record, planned, seconds = pickle.loads({settings!r})
board = view() if planned is None else ScriptedBots(*planned)
entry.lobby = lambda: Lobby(board, record and transcript_of(record), seconds=seconds, seed=1)
entry.MOST_HELPERS = {helpers}
entry
"""
MIRROR = Path(__file__).with_name("mirror.js")


class Twin(Host):
    def stand_in_for(self, server, helpers=0):
        lobby = server.lobby
        record, planned = (
            lobby.opening and lobby.opening.source,
            getattr(lobby.view, "planned", None),
        )
        settings = _SETTINGS.format(
            source=inspect.getsource(view) + inspect.getsource(ScriptedBots),
            settings=pickle.dumps((record, planned, lobby.seconds)),
            helpers=helpers,
        )
        before, after = self.engine.split(_IMPORT)
        self.files["site/engine.js"] = (
            before + b"python.runPython(%s)" % json.dumps(settings).encode() + after
        )

    def __init__(self):
        super().__init__()
        self.engine = self.files["site/engine.js"]

    def answer(self, method, path, body):
        """mirror.js reads the games folder, and reports each change, at /games."""
        if path != "/games":
            return super().answer(method, path, body)
        if method == "POST":
            change = json.loads(body)
            file = games_folder() / change["name"]
            file.parent.mkdir(exist_ok=True)
            if "text" in change:
                file.with_suffix(".part").write_bytes(change["text"].encode())
                os.replace(file.with_suffix(".part"), file)
            else:
                file.unlink(missing_ok=True)
            return "done.txt", b""
        games = [
            {"name": f.name, "text": f.read_text("utf-8"), "time": f.stat().st_mtime_ns // 10**6}
            for f in games_folder().glob("*.jsonl")
        ]
        return "games.json", json.dumps(games).encode()
