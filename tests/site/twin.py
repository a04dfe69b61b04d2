"""The static site in the place of a test's server, so that the board's tests run on both.

The site gets the server's settings, and its storage is kept the same as the test's own folder.
Starting Python costs more than most tests do, so its workers are lent to one page after another,
each time with a new board and an empty folder. test_site.py starts the site as a visitor does.
"""

import inspect
import json
import pickle
from contextlib import contextmanager
from pathlib import Path

from search.support.folders import user_folder
from search.support.writing import write_atomic
from tests.catan.web.positions import ScriptedBots, view
from tests.search.web.browser import READY, new_context, watched
from tests.site.hosting import Host

_RESET = """
import entry, shutil
for session in entry.last.sessions if hasattr(entry, "last") else ():
    entry.last.leave(session)
shutil.rmtree("/user", ignore_errors=True)
"""
_SETTINGS = """
import pickle
from catan.engine import Kind
from catan.web import CatanView
from catan.web.transcripts import transcript_of
from colonist_bridge import load_games
from search.web.lobby import Lobby
{source}
record, planned, seconds = pickle.loads({settings!r})
board = view() if planned is None else ScriptedBots(*planned)
entry.last = Lobby(board, record and transcript_of(record), seconds=seconds, seed=1)
entry.lobby, entry.MOST_HELPERS = lambda: entry.last, 0
entry
"""
_LEND = """name => new Promise((ready) => {
    window.engines ??= {};
    if (engines[name]) return ready();
    engines[name] = new Worker("lent-engine.js", { type: "module", name });
    engines[name].onmessage = () => ready();
})"""
_CLEAR = """reset => new Promise((done) => {
    for (const engine of Object.values(window.engines ?? {})) engine.postMessage(reset);
    localStorage.clear();
    indexedDB.deleteDatabase("catan-nexus").onsuccess = () => done();
})"""
_HERE = Path(__file__).parent


class Twin(Host):
    def __init__(self, browser):
        super().__init__()
        self.files["keeper.html"] = b'<link rel="icon" href="shell/icon.svg">'
        self.files["lent-engine.js"] = (_HERE / "lent-engine.js").read_bytes()
        self._context, self._borrowers = new_context(browser), {}

    def __enter__(self):
        super().__enter__()
        self._keeper = self._context.new_page()
        self._keeper.goto(f"{self.url}keeper.html")
        return self

    def __exit__(self, *exception):
        self._context.close()
        super().__exit__(*exception)

    @contextmanager
    def visits(self):
        """Those of one test."""
        with watched(self._context):
            self._context.homes.append(self.origin)
            yield self._visit
            for page in self._borrowers.values():
                page.close()
            self._keeper.evaluate(_CLEAR, _RESET)

    def _visit(self, server, ready=READY, through=None):
        lobby, busy = server.lobby, self._borrowers
        given = lobby.opening and lobby.opening.source, getattr(lobby.view, "planned", None)
        source = inspect.getsource(view) + inspect.getsource(ScriptedBots)
        settings = _SETTINGS.format(source=source, settings=pickle.dumps((*given, lobby.seconds)))
        free = next((name for name, page in busy.items() if page.is_closed()), f"e{len(busy)}")
        self._keeper.evaluate(_LEND, free)
        page = busy[free] = self._context.new_page()
        loan = json.dumps({"name": free, "settings": _RESET + settings})
        page.add_init_script(f"const loan = {loan};\n{(_HERE / 'twin.js').read_text('utf-8')}")
        page.goto(through or self.url, wait_until="commit")
        page.wait_for_selector(ready)
        return page

    def answer(self, method, path, body):
        """twin.js reads the user's folder, and reports each change, at /user."""
        if path != "/user":
            return super().answer(method, path, body)
        root = user_folder()
        if method == "POST":
            change = json.loads(body)
            if "text" in change:
                write_atomic(root / change["name"], change["text"])
            else:
                (root / change["name"]).unlink(missing_ok=True)
            return "done.txt", b""
        files = [
            {
                "name": file.relative_to(root).as_posix(),
                "text": file.read_text("utf-8"),
                "time": file.stat().st_mtime_ns // 10**6,
            }
            for file in root.glob("*/[!.]*")
        ]
        return "files.json", json.dumps(files).encode()
