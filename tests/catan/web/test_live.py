"""`catan.play --colonist --web`, against the stand-in for the site."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from catan.engine import Rules
from tests.search.web.client import connect
from tests.standin.browser import Browser
from tests.standin.server import StandIn
from tests.standin.soak import new_game


@pytest.mark.skipif(sys.platform == "win32", reason="needs a browser command that does nothing")
@pytest.mark.parametrize("seats", [2, 4])
def test_the_board_follows_a_live_game_to_its_end(seats, chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    game, seat = new_game(1, Rules(points=4, seats=seats))
    with Browser(chromium, tmp_path) as chrome, StandIn([(game, seat)], clock_scale=100) as site:
        command = [sys.executable, "-m", "catan.play", "--colonist", "--web", "--games", "2"]
        command += ["--url", site.url, "--port", str(chrome.port), "--sims", "8"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as bridge:
            try:
                url = next(line for line in bridge.stderr if "The board is at" in line).split()[-1]
                with connect(SimpleNamespace(url=url)) as tab:
                    end = tab.until("position", lambda p: p["result"] is not None or p["ending"])
            finally:
                bridge.terminate()
    assert end["live"] and end["seat"] == seat and not end["astray"]
    for side, shown in enumerate(end["scene"]["seats"]):
        assert shown["roads"] == list(game.state.holdings(side).roads)
        if side == seat or seats == 2:
            assert shown["hand"] == list(game.state.hand(side))
        assert all(map(int.__le__, shown["hand"], game.state.hand(side)))
