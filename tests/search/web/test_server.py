import http.client
import signal
import stat
import sys
import threading
from argparse import Namespace
from urllib.parse import urlsplit

import pytest

from search.matches import logs
from search.players import Roster
from search.support.folders import user_folder
from search.web import command
from search.web.boards import view_of
from search.web.server import Server
from tests.search.web.client import connect, eventually, home

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def gomoku(**options):
    return Server(view_of("gomoku,size=7", Roster()), **{"seconds": 0.05, "seed": 1, **options})


@pytest.fixture
def server():
    with gomoku() as server:
        yield server


@pytest.fixture
def tab(server):
    with connect(server) as tab:
        tab.ready()
        tab.do("new", options={"hints": False})
        yield tab


def get(server, path, query=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    query = urlsplit(server.url).query if query is None else query
    connection.request("GET", f"{path}?{query}", headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def searchers():
    return {thread for thread in threading.enumerate() if thread.name.startswith("board-search")}


def test_it_answers_only_under_its_own_name(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert get(server, "/").status == 200
    assert get(server, "/", Host=f"localhost:{server.port}").status == 200
    for host in ("board.invalid", f"127.0.0.1.invalid:{server.port}", ""):
        assert get(server, "/", Host=host).status == 403


def test_only_its_own_page_gets_a_socket(server):
    assert get(server, "/socket", Origin=home(server), **UPGRADE).status == 101
    assert get(server, "/socket", **UPGRADE).status == 403
    for origin in ("http://board.invalid", "null", "http://127.0.0.1"):
        assert get(server, "/socket", Origin=origin, **UPGRADE).status == 403
        assert get(server, "/", Origin=origin).status == 403


def test_the_page_and_its_socket_need_the_secret(server):
    secret = server.url.partition("token=")[2]
    for query in ("", "token=", f"token={secret[:-1]}", f"token={secret}0", "token=%C3%A9%FF"):
        assert get(server, "/", query).status == 403
        assert get(server, "/socket", query, Origin=home(server), **UPGRADE).status == 403
    for host in ("board.invalid", f"127.0.0.1:{server.port}"):
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        connection.request("GET", "/", headers={"Host": host})
        assert secret not in connection.getresponse().read().decode()
        connection.close()


def test_the_secret_outlives_a_restart_but_fits_one_port_and_one_user(tmp_path, monkeypatch):
    with gomoku() as first, gomoku() as other:
        assert urlsplit(first.url).query != urlsplit(other.url).query
    with gomoku(port=first.port) as again:
        assert again.url == first.url
    monkeypatch.setenv("CATAN_NEXUS_HOME", str(tmp_path))
    with gomoku(port=first.port) as stranger:
        assert stranger.url != first.url


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_a_key_that_others_can_read_is_replaced():
    key = user_folder() / "board-key"
    with gomoku() as first:
        key.chmod(0o644)
    with gomoku(port=first.port) as again:
        assert again.url != first.url and stat.S_IMODE(key.stat().st_mode) == 0o600


def test_ctrl_c_right_after_the_address_is_a_clean_stop(monkeypatch, capsys):
    announce = Server.announce

    def interrupted(server, browser):
        announce(server, browser)
        signal.default_int_handler(signal.SIGINT, None)

    monkeypatch.setattr(Server, "announce", interrupted)
    options = Namespace(port=0, seconds=1, seed=1, no_browser=True)
    try:
        command.serve(view_of("gomoku,size=7", Roster()), None, options)
    except KeyboardInterrupt:
        pytest.fail("the command would exit 130")
    assert capsys.readouterr().err.count("\n") == 1


def test_it_serves_its_own_files_and_forbids_outside_ones(server):
    script = get(server, "/shell/app.js")
    assert script.getheader("Content-Type").startswith("text/javascript")
    assert "default-src 'self'" in get(server, "/").getheader("Content-Security-Policy")
    for path in ("/shell/../server.py", "/game/%2e%2e/views.py", "/shell/", "/server.py"):
        assert get(server, path).status == 404


def test_a_port_that_is_taken_is_named(server):
    with pytest.raises(ValueError, match=f"port {server.port}: "), gomoku(port=server.port):
        pass


def test_the_search_streams_and_stops_by_itself():
    with gomoku(seconds=600) as server, connect(server) as tab:
        first = tab.until("analysis")
        later = tab.until("analysis", lambda report: report["simulations"] > first["simulations"])
        assert later["running"]
        tab.send({"type": "stop"})
        best = tab.until("analysis", lambda report: not report["running"])["candidates"][0]
        assert best["visits"] > 0 and best["prior"] == pytest.approx(1 / 49)
    with gomoku() as server, connect(server) as tab:
        assert tab.until("analysis", lambda report: not report["running"])["candidates"]


def test_closing_a_tab_stops_its_search_and_no_other():
    before = searchers()
    with gomoku(seconds=600) as server, connect(server) as staying:
        staying.until("analysis")
        own = searchers() - before
        with connect(server) as leaving:
            leaving.until("analysis")
            (thread,) = searchers() - before - own
        eventually(lambda: not thread.is_alive())
        staying.do("configure", options={})
        assert staying.until("analysis")["running"]


def test_two_tabs_have_a_game_each_even_if_one_is_a_copy(server, tab):
    tab.play(24)
    with connect(server, tab.token) as other:
        assert other.ready()["history"] == []
        other.do("new", options={"hints": False})
        other.play(0)
        tab.play(25)
        assert (tab.words, other.words) == (["d4", "e4"], ["a7"])


def test_a_reload_keeps_the_game(server):
    before = searchers()
    with connect(server) as tab:
        tab.until("analysis")
        tab.do("configure", options={"engine": None})
        tab.play(24, 25)
    eventually(lambda: searchers() <= before)
    with connect(server, tab.token) as again:
        again.ready()
        assert again.words == ["d4", "e4"]


def test_a_variation_keeps_the_game_that_it_leaves(tab):
    tab.send(logs.Entry("gomoku,size=7", ["A", "B"], 0, [0, 1, 2]).line().encode())
    tab.ready()
    tab.do("step", way="forward")
    assert tab.play(10)["astray"]
    assert tab.words == ["a7", "d6"]
    assert [other["words"] for other in tab.position["history"][1]["others"]] == ["b7"]
    assert logs.parse_log(tab.saved())[0].steps == [0, 10]
    back = tab.do("step", way="game")
    assert tab.words == ["a7", "b7", "c7"]
    assert not back["astray"] and back["node"] == back["history"][0]["node"]


def test_undo_against_the_engine_returns_to_the_persons_move(tab):
    tab.do("new", options={"engine": 1, "level": "quick", "paced": False, "hints": False})
    start = tab.position["node"]
    end = tab.play(24)["node"]
    assert len(tab.words) == 2
    assert tab.do("step", way="back")["node"] == start
    assert tab.do("step", way="forward")["node"] == end


def test_a_second_click_on_an_old_position_is_dropped(tab):
    old = tab.position["node"]
    tab.play(24)
    tab.send({"type": "play", "node": old, "moves": [0]})
    tab.play(1)
    assert tab.words == ["d4", "b7"]


def test_bad_input_is_refused_and_loses_nothing(tab):
    node = tab.play(24)["node"]
    onitama = logs.Entry("onitama", ["A", "B"], 0, []).line().encode()
    for data, cause in [
        ("{", "JSON object"),
        ("[]", "does not know"),
        ({"type": "go", "node": "there"}, "does not know"),
        ({"type": "dance"}, "does not know"),
        ({"type": "play", "node": node, "moves": [0, 24]}, "not legal"),
        ({"type": "play", "node": node, "moves": [10**30]}, "not a move"),
        ({"type": "step", "way": "sideways"}, "sideways"),
        ({"type": "configure", "options": {"engine": 0, "level": "grand"}}, "grand"),
        ({"type": "configure", "options": {"seat": True}}, "seat"),
        ({"type": "review"}, "no review"),
        (b"\x00\x01\x02\xff", "not"),
        (onitama, "log of 'onitama'"),
    ]:
        assert cause in tab.refused(data)
    assert tab.play(0)["engine"] is None
    assert tab.words == ["d4", "a7"]
