"""`python -m catan.play --colonist`, as a person runs it."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from catan.analysis.records.folders import logged_games, profile_folder
from catan.analysis.records.record import Reason
from catan.analysis.records.sources import open_game
from catan.engine import Kind, Move, Rules
from colonist_bridge import load_record
from colonist_bridge.browser import cdp, page
from colonist_bridge.browser.chrome import Chrome
from tests.colonist_bridge.rig import SLOW_CLOCK, rich_game, serving
from tests.standin import soak
from tests.standin.browser import FLAGS, quit_browser, script, wait_until
from tests.standin.server import StandIn

ROOT = Path(__file__).parents[2]
PLAY = [sys.executable, "-m", "catan.play", "--colonist"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a pseudo-terminal")


def records():
    return sorted(Path(os.environ["CATAN_NEXUS_HOME"], "games").glob("*.jsonl"))


def test_nexus_plays_whole_games_from_either_seat_in_one_tab(browser):
    games = [soak.new_game(seed, Rules(points=points)) for seed, points in ((0, 7), (1, 15))]
    with serving(browser, games) as site:
        witness, results = soak.play(site, browser.port, 2, "--sims", "16")
    ledger = site.host.ledger
    assert (ledger.wrong, ledger.repeated, ledger.crashes, witness.mismatches) == ([], [], [], [])
    assert (ledger.timeouts, ledger.forced_reconnects, site.page_loads) == (0, 0, 1)
    assert [(result["seat"], result["ending"]) for result in results] == [(0, "win"), (1, "win")]
    for result, (game, _) in zip(results, games, strict=True):
        assert soak.record_is_true(result["record"], game)


@posix
def test_it_starts_chrome_and_ends_when_the_browser_is_closed(chromium, tmp_path, monkeypatch):
    home, pid = tmp_path / "Zoë's files", tmp_path / "pid"
    monkeypatch.setenv("CATAN_NEXUS_HOME", str(home))
    launch = f'echo $$ > {shlex.quote(str(pid))}; exec {shlex.join([chromium, *FLAGS])} "$@"'
    chrome = script(tmp_path / "my chrome", launch)
    with StandIn([rich_game()], clock_scale=SLOW_CLOCK) as site:
        site.host.opponent_delay = 1000
        monkeypatch.setenv("http_proxy", site.url)  # which must not be given Chrome's traffic
        monkeypatch.setenv("no_proxy", "")
        command = [*PLAY, "--url", site.url, "--chrome", chrome, "--sims", "8", "--json"]
        bridge = subprocess.Popen(
            command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        try:
            wait_until(
                lambda: (
                    bridge.poll() is not None or [r for r in records() if b"road" in r.read_bytes()]
                )
            )
            running = Chrome(home / "browser", "not started again")
            assert [url for url, _ in cdp.list_tabs(running.start())] == [site.url]
            with pytest.raises(OSError, match="still open, under remote control"):
                running.open_window(site.url)
            assert not running.is_new
        finally:
            os.kill(int(pid.read_text(encoding="utf-8")), signal.SIGTERM)
        output, said = bridge.communicate(timeout=120)
    assert bridge.returncode == 1
    assert "forbid tools that play for you" in said
    assert "--colonist --sign-in" in said
    assert "The tab or the browser was closed." in said
    assert "Traceback" not in said
    assert json.loads(output)["ending"] == "interruption"
    assert len(load_record(records()[0].read_bytes()).events) == 2


@posix
def test_ctrl_c_leaves_the_browser_open_and_the_game_can_be_rejoined(chromium, tmp_path):
    import pexpect

    chrome = script(tmp_path / "chrome", f'exec {shlex.join([chromium, *FLAGS])} "$@"')
    with StandIn([rich_game()], clock_scale=SLOW_CLOCK) as site:
        site.host.opponent_delay = 1000
        words = [*PLAY[1:], "--url", site.url, "--chrome", chrome, "--sims", "8", "--json"]
        try:
            for loads in (1, 2):
                with pexpect.spawn(PLAY[0], words, cwd=ROOT, timeout=120) as bridge:
                    bridge.expect("Playing the first seat")
                    said = bridge.before
                    bridge.sendintr()
                    bridge.expect(pexpect.EOF)
                address = Chrome(profile_folder(), "not started again").start()
                assert [url for url, _ in cdp.list_tabs(address)] == [site.url]
                assert (bridge.exitstatus, site.page_loads) == (130, loads)
                assert address.rpartition("/")[2].encode() not in said + bridge.before
        finally:
            quit_browser(Chrome(profile_folder(), chrome).start())


@posix
@pytest.mark.parametrize("death", ["SIGHUP", "SIGTERM", "SIGKILL"])
def test_a_recording_keeps_every_move_however_it_ends(browser, death):
    game, seat = seating = rich_game(bot=False)
    with serving(browser, [seating]) as site:
        site.host.opponent_delay = 1000
        words = ["--record-only", "--url", site.url, "--port", str(browser.port)]
        with subprocess.Popen([*PLAY, *words], cwd=ROOT, stdin=subprocess.DEVNULL) as bridge:
            try:
                wait_until(records)
                for action in ((15, 18), (11, 30)):
                    assert site.call(game.act, seat, *action)
                wait_until(lambda: len(records()[0].read_bytes().splitlines()) == 3)
                assert logged_games() == []
            finally:
                bridge.send_signal(getattr(signal, death))
    (path,) = logged_games()
    assert open_game(path, load_record).events == (Move(Kind.SETTLEMENT, 18), Move(Kind.ROAD, 30))


@posix
def test_the_dashboard_shows_the_game_and_ctrl_c_keeps_the_record(browser):
    import pexpect
    import pyte

    screen = pyte.Screen(110, 38)
    terminal = pyte.Stream(screen)
    wanted = ("win chance", "simulations", "clock", "in step", "next roll", "their cards", "visits")

    def shows_it_all():
        assert bridge.isalive(), "\n".join(screen.display)
        if bridge.expect([pexpect.TIMEOUT, "(?s).+"], timeout=0.05):
            terminal.feed(bridge.after)
        return all(word in "".join(screen.display) for word in (*wanted, "your move  settlement"))

    with serving(browser, [rich_game()]) as site:
        arguments = [
            *PLAY[1:],
            "--url",
            site.url,
            "--port",
            str(browser.port),
            "--advise",
            "--sims",
            "50",
        ]
        environment = {**os.environ, "TERM": "xterm-256color"}
        bridge = pexpect.spawn(
            PLAY[0], arguments, cwd=ROOT, env=environment, dimensions=(38, 110), encoding="utf-8"
        )
        with bridge:
            wait_until(shows_it_all)
            bridge.sendintr()
            bridge.expect(pexpect.EOF, timeout=120)
        assert any(tab["url"] == site.url for tab in browser.tabs())
    assert bridge.exitstatus == 130
    assert "Traceback" not in bridge.before
    assert str(records()[0]) in bridge.before
    assert load_record(records()[0].read_bytes()).ending.reason is Reason.INTERRUPTION


@posix
def test_signing_in_opens_the_profile_with_no_debugging_port(tmp_path):
    given, url = tmp_path / "arguments", "http://127.0.0.1:9/"
    chrome = script(tmp_path / "chrome", f'printf "%s\\n" "$@" > {shlex.quote(str(given))}')
    command = [*PLAY, "--sign-in", "--chrome", chrome, "--url", url]
    done = subprocess.run(command, cwd=ROOT, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    profile = Path(os.environ["CATAN_NEXUS_HOME"], "browser").resolve()
    assert given.read_text(encoding="utf-8").splitlines() == [
        *(f"--user-data-dir={profile}", "--no-first-run", "--no-default-browser-check", url)
    ]


@pytest.mark.parametrize(
    "flags",
    [
        "--sign-in --games 1",
        "--sign-in --advise",
        "--record-only --web",
        "--record-only --advise",
        "--record-only --sims 5",
    ],
)
def test_flags_that_contradict_the_mode_are_refused(flags):
    command = [*PLAY, *flags.split(), "--chrome", "never started", "--url", "http://127.0.0.1:9/"]
    done = subprocess.run(command, cwd=ROOT, text=True, capture_output=True)
    assert done.returncode == 2
    assert all(flag in done.stderr for flag in flags.split()[:2])


@pytest.mark.parametrize(
    ("refusing", "message"),
    [
        ("page", "this browser .*403"),
        ("socket", "socket .*403"),
        ("sign-in", "sign-in was refused"),
        *((code, "closed the game's socket") for code in (4007, 4018, 4019)),
    ],
)
def test_a_refusal_is_reported_and_not_worked_around(browser, refusing, message, monkeypatch):
    monkeypatch.setattr(page, "REFUSAL_PATIENCE", 0.1)
    with serving(browser, [rich_game()]) as site:
        site.refusing = refusing
        with pytest.raises(OSError, match=f"{message}.*stops here.*--sign-in"):
            soak.play(site, browser.port, 1, "--record-only")
    assert site.page_loads == (refusing not in ("page", "sign-in"))
    assert site.sockets == isinstance(refusing, int)


@posix
def test_a_recorded_game_is_reviewed_at_the_press_of_enter(browser):
    import pexpect

    game, seat = seating = rich_game(bot=False)
    with serving(browser, [seating]) as site:
        words = ["--record-only", "--games", "1", "--url", site.url, "--port", str(browser.port)]
        with pexpect.spawn(
            PLAY[0], PLAY[1:] + words, cwd=ROOT, encoding="utf-8", timeout=300
        ) as bridge:
            bridge.expect("(?s)consent.*Recording this game")
            site.call(game.resign, seat)
            bridge.expect("(?s)Lost by forfeit.*Press Enter.*--review")
            bridge.sendline()
            bridge.expect(pexpect.EOF)
    assert bridge.exitstatus == 0
    assert "Secret0" in bridge.before
    assert "Traceback" not in bridge.before


def test_a_port_without_chrome_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = str(unused.getsockname()[1])
        command = [*PLAY, "--url", f"http://127.0.0.1:{port}/", "--port", port]
        done = subprocess.run(command, cwd=ROOT, text=True, capture_output=True)
    assert done.returncode == 2
    assert f"error: no Chrome answers on port {port}" in done.stderr
    assert "Traceback" not in done.stderr
