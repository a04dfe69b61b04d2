"""Joins the board, Catan and the browser. The site's Web Workers import it first."""

import importlib.machinery
import sys

import bundles
from pyodide.ffi import create_proxy, to_js

from search.web.site.helpers import Helpers, answer

MOST_HELPERS = 4  # each has its own Python, and a phone has more cores than memory


class SeldomNeeded:
    """The last place where an import looks. It fetches pydantic, a sixth of all the site."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "pydantic":
            return None
        if (packed := bundles.fetch_seldom_needed()) is None:
            raise ValueError("its reader is not kept for use offline: try again with a network")
        bundles.unpack(packed)
        sys.path_importer_cache.clear()
        return importlib.machinery.PathFinder.find_spec(name)


sys.meta_path.append(SeldomNeeded)


def help(request, progress):
    return to_js(answer(request.to_bytes(), progress))


def lobby():
    """The board is imported only here, so that a helper starts without it."""
    from catan.web.view import CatanView
    from colonist_bridge import load_games
    from search.web.lobby import Lobby

    return Lobby(CatanView(load_games))


async def start(cores, post, start_helper):
    from catan.analysis.records.folders import games_folder
    from search.support.folders import user_folder
    from search.web.site.folder import Folder
    from search.web.site.host import Host

    board = lobby()
    folder = Folder(user_folder(), games_folder(), board.view.suffix)
    helpers = Helpers(lambda: Helper(start_helper()), min(cores, MOST_HELPERS))
    return Engine(Host(board, folder, helpers, lambda reply: post(to_js(reply))))


class Engine:
    def __init__(self, host):
        self._host = host

    async def receive(self, letter):
        await self._host.receive(_plain(letter.to_py()))


class Helper:
    def __init__(self, worker):
        self._worker = worker
        self.close = worker.close

    async def ask(self, request, progress):
        report = create_proxy(progress)
        try:
            return (await self._worker.ask(to_js(request), report)).to_bytes()
        except BaseException:
            self.close()  # or its next report would call what is destroyed below
            raise
        finally:
            report.destroy()


def _plain(value):
    """Pyodide makes a memoryview of an array of bytes."""
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return bytes(value) if isinstance(value, memoryview) else value
