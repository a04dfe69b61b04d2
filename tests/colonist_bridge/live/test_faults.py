"""Faults injected between the stand-in and the bridge, in a real browser."""

import contextlib
import math
import random
from collections import Counter

import pytest

from catan.agent import Limit
from catan.analysis.records.record import Reason
from catan.engine import Phase
from colonist_bridge import load_record
from colonist_bridge.browser import page
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.live import connection, pilot
from tests.colonist_bridge.rig import Rig, rich_game, rigged, serving
from tests.standin import view
from tests.standin.bot import QuickThinker, whole_move
from tests.standin.browser import wait_until
from tests.standin.host import NOT_MOVES

# By the site's actionState: setup, building, robber, discard, free roads and the two choices.
EVERY_PHASE = {"roll", "main", "their turn", 1, 3, 4, 6, 7, 24, 28, 30, 31, 32, 33}


def phase_name(host):
    if not host.game.awaits(host.seat):
        return "their turn"
    return view.action_state(host.game) or host.game.state.phase.name.lower()


def once_in_each(phases, fault):
    """Takes each phase out of the set as it strikes."""

    def faults(host):
        phase = phase_name(host) if host.game.state.turns_done else "the game's start"
        # Their turn comes last, since the game goes on through a fault there.
        if phase in phases and (phase != "their turn" or len(phases) == 1):
            phases.remove(phase)
            return fault
        return None

    return faults


def moves(rig):
    return [(action, payload) for action, payload in rig.ledger.actions if action not in NOT_MOVES]


class Dreamer(QuickThinker):
    """Never finishes thinking, so that the person at the page can move first."""

    def step(self, seconds):
        return True


@pytest.mark.parametrize("fault", ["drop", "early drop", "reload"])
def test_the_socket_drops_or_the_page_reloads_in_every_phase(browser, fault):
    phases = set(EVERY_PHASE)
    with rigged(browser, [rich_game()], once_in_each(phases, fault)) as rig:
        rig.run_until(lambda: not phases)
        turn = rig.host.game.state.turns_done
        rig.run_until(lambda: rig.state.turns_done > turn + 1)
        rig.finish()
        assert rig.connection.snapshots > len(EVERY_PHASE)
        assert rig.site.page_loads == 1 + len(EVERY_PHASE) * (fault == "reload")


@pytest.mark.parametrize(
    ("fault", "phases"),
    [
        ("lost move", {"roll", 4, 28}),
        ("slow move", {"main"}),
        ("timer", {1, 3, "roll", 24, 28, 30}),
        ("lost frame", {"main", "their turn"}),
        ("late frame", {3, "roll", "their turn"}),
        ("repeated frames", EVERY_PHASE - {32, 33}),
        ("stale snapshot", {3, "main", "their turn"}),
        ("wrong count", {3, "main", "their turn"}),
    ],
)
def test_play_goes_on_through(browser, fault, phases, capsys):
    phases = set(phases)
    with rigged(browser, [rich_game()], once_in_each(phases, fault)) as rig:
        rig.run_until(lambda: not phases and not rig.host.trap)
        turn = rig.host.game.state.turns_done
        rig.run_until(lambda: rig.state.turns_done > turn + 1)
        rig.finish()
    said = capsys.readouterr().err
    assert ("Out of step: the bank should be" in said) == (fault == "wrong count")
    if fault in ("lost move", "slow move", "lost frame", "wrong count"):
        assert (67, "0B9832") in rig.ledger.actions


def test_a_socket_that_closes_at_once_is_no_refusal_if_the_next_one_works(browser, monkeypatch):
    with rigged(browser, [rich_game()]) as rig:
        rig.run_until(lambda: rig.state)
        monkeypatch.setattr(page, "REFUSAL_PATIENCE", math.inf)
        rig.site.refusing = 1012  # a server that restarts
        rig.site.call(rig.host.drop)
        rig.run_until(lambda: rig.site.sockets > 2)
        rig.site.refusing = None
        rig.run_until(lambda: rig.connection.snapshots > 1)
        monkeypatch.setattr(page, "REFUSAL_PATIENCE", 0)
        rig.finish()


def test_both_seats_discard_at_once(browser):
    game = rich_game(dice=[(3, 4)])
    with rigged(browser, [game]) as rig:
        rig.run_until(lambda: rig.state and rig.state.turns_done > 5)
        rig.finish()
    discards = [e["text"]["playerColor"] for e in game[0].log if e["text"]["type"] == 55]
    assert sorted(discards[:2]) == [2, 5]


def test_unknown_types_and_offers_pass_and_a_capture_keeps_no_secret(browser, tmp_path):
    def faults(host):
        offers = host.ledger.faults["offer"]
        their_main = phase_name(host) == "their turn" and host.game.state.phase is Phase.MAIN
        if their_main and offers < 2 and not host.game.trades.open:
            return "offer"
        return "unknown types" if host.ledger.faults["unknown types"] < 3 else None

    path = tmp_path / "fänge mit raum" / "capture.jsonl"
    with (
        contextlib.closing(CaptureWriter(path)) as capture,
        rigged(browser, [rich_game(dice=[])], faults, capture=capture) as rig,
    ):
        rig.host.waits_for_answers = True
        rig.run_until(lambda: rig.state)
        rig.site.by_hand([0, "secret-greeting"])
        rig.run_until(lambda: rig.state.turns_done > 6)
        rig.finish()
    answers = [payload for action, payload in rig.ledger.actions if action == 50]
    assert [answer["response"] for answer in answers] == [1, 1]
    assert len({answer["id"] for answer in answers}) == 2
    assert (0, "secret-greeting") in rig.ledger.actions
    text = path.read_text(encoding="utf-8")
    assert "secret" not in text.lower()
    assert "777000" not in text
    assert load_record(path.read_bytes()).events == load_record(rig.paths[0].read_bytes()).events


def test_a_late_attach_joins_the_game_in_progress(browser):
    with serving(browser, [rich_game()]) as site:
        first = Rig(browser, site)
        first.run_until(lambda: first.state and first.state.turns_done > 5)
        first.page.close()
        rig = Rig(browser, site)
        with contextlib.closing(rig.page):
            rig.run_until(lambda: rig.state and rig.state.turns_done > 9)
            rig.finish()
        assert len([tab for tab in browser.tabs() if tab["url"] == site.url]) == 1
    assert load_record(rig.paths[0].read_bytes()).start.turns_done > 5


def test_it_follows_moves_made_by_hand(browser):
    slow = Limit()
    with rigged(browser, [rich_game()], thinker=Dreamer(), limit=slow) as rig:
        rig.run_until(lambda: rig.state)
        for order, phase in (([15, 18], Phase.SETUP_ROAD), ([11, 30], Phase.SETUP_SETTLEMENT)):
            rig.site.by_hand(order)
            rig.run_until(lambda phase=phase: rig.state.phase is phase)
        assert rig.state.holdings(0).roads == (30,)
        rig.finish()
    assert moves(rig) == [(15, 18), (11, 30)]


def test_it_waits_for_a_move_begun_by_hand_and_then_takes_over(browser, monkeypatch):
    game, seat = rich_game()
    while game.state.phase is not Phase.MAIN:
        game.play(whole_move(game.state, game.state.to_move, random.Random(0)))
    assert game.act(seat, 10, True)  # to build a road, where the bridge wants a city
    game.outbox[seat].clear()
    monkeypatch.setattr(pilot, "HAND_PATIENCE", math.inf)
    with rigged(browser, [(game, seat)]) as rig:
        rig.run_until(lambda: rig.loop.game and rig.loop.game.advisor.decision)
        rig.catch_up()
        assert moves(rig) == []
        monkeypatch.setattr(pilot, "HAND_PATIENCE", 0)
        rig.run_until(lambda: rig.state.holdings(seat).cities)
        assert [action for action, _ in moves(rig)[:3]] == [47, 17, 18]


def test_a_reused_sequence_number_forces_a_reconnect_that_it_survives(browser):
    with rigged(browser, [rich_game()]) as rig:
        rig.run_until(lambda: rig.state and rig.state.turns_done > 2)
        rig.site.by_hand("rewind")
        rig.run_until(lambda: rig.ledger.forced_reconnects)
        turn = rig.host.game.state.turns_done
        rig.run_until(lambda: rig.state.turns_done > turn + 1)
        rig.finish()


def test_without_a_sender_it_says_so_and_advises_until_one_is_back(browser, capsys):
    with rigged(browser, [rich_game()], sender=False) as rig:
        rig.run_until(lambda: rig.loop.game and rig.loop.game.pilot.obstacle)
        assert moves(rig) == []
        said = capsys.readouterr().err
        assert "Not sending moves: the page's sender was not found" in said
        assert "Advice: settlement on" in said
        rig.site.sender = True  # and under another module number, as on every load
        rig.site.by_hand("reload")
        rig.run_until(lambda: rig.state.turns_done > 3)
        rig.finish()


def test_when_no_snapshot_mends_a_mismatch_it_stops_and_says_why(browser, capsys, monkeypatch):
    monkeypatch.setattr(connection, "REQUEST_PATIENCE", 0.05)
    game, seat = rich_game()
    truth = game.snapshot

    def faults(host):
        if phase_name(host) != 3:
            return None
        game.snapshot = lambda viewer: (
            truth(viewer) | {"gameState": lie(truth(viewer)["gameState"])}
        )
        return "wrong count"

    def lie(state):
        return state | {"bankState": {"resourceCards": dict.fromkeys("12345", 0)}}

    with rigged(browser, [(game, seat)], faults) as rig:
        rig.run_until(lambda: rig.connection.given_up)
        rig.catch_up()
        assert len(moves(rig)) == 1
        assert rig.site.page_loads == 2
    assert "Stopped: the size of the second seat's hand should be" in capsys.readouterr().err


def test_a_move_that_the_server_keeps_ignoring_is_given_up(browser, capsys, monkeypatch):
    monkeypatch.setattr(pilot, "LONGEST_WAIT", 0.05)
    game, seat = rich_game()
    act = game.act
    game.act = lambda seat, action, payload: action == 11 or act(seat, action, payload)
    with rigged(browser, [(game, seat)]) as rig:
        rig.run_until(lambda: rig.loop.game and rig.loop.game.pilot.obstacle)
    roads = Counter(payload for action, payload in moves(rig) if action == 11)
    assert list(roads.values()) == [3, 3, 3]
    assert "the server ignores every move" in capsys.readouterr().err


def test_advice_sends_nothing_and_the_timer_moves_for_the_player(browser, capsys):
    with rigged(browser, [rich_game()], advise=True) as rig:
        rig.run_until(lambda: rig.loop.game and rig.loop.game.advisor.decision)
        rig.site.call(rig.host.hurry, 0.002)
        rig.run_until(lambda: rig.state.turns_done > 5)
        rig.finish()
    assert {action for action, _ in rig.ledger.actions} <= {66}  # the page's own hovers
    assert rig.ledger.timeouts >= 5
    assert "Advice: settlement on" in capsys.readouterr().err


def test_it_refuses_what_it_may_not_play_and_takes_the_next_game(browser, capsys):
    five, seafarers, person, bot = games = [rich_game(bot=n == 3, board=n) for n in range(4)]
    five[0].header = {"playOrder": [5, 2, 3, 4, 1]}
    seafarers[0].header = {"gameSettings": {"extensionSetting": 1}}
    with rigged(browser, games) as rig:
        for count, (game, _) in enumerate((five, seafarers, person), 1):
            rig.run_until(lambda count=count: rig.connection.snapshots == count)
            rig.catch_up()
            assert (rig.loop.game, moves(rig), rig.witness.checked) == (None, [], 0)
            rig.site.call(game.resign, 1)
        rig.run_until(lambda: bot[0].state.turns_done)
        rig.finish()
    said = capsys.readouterr().err
    assert "this game has 5 players" in said
    assert "this game uses an expansion" in said
    assert "start again with --vs-people" in said


def test_with_consent_it_plays_a_person_who_then_resigns(browser):
    with rigged(browser, [rich_game(seat=1, bot=False)], vs_people=True) as rig:
        rig.run_until(lambda: rig.state and rig.state.turns_done > 3)
        rig.finish()
    record = load_record(rig.paths[0].read_bytes())
    assert (record.ending.reason, record.winner) == (Reason.FORFEIT, 1)


def test_closing_the_tab_ends_the_session_and_keeps_the_record(browser, capsys):
    with rigged(browser, [rich_game()], advise=True) as rig:
        rig.run_until(lambda: rig.state)
        browser.close_tabs(rig.site.url)
        wait_until(lambda: all(tab["url"] != rig.site.url for tab in browser.tabs()))
        assert rig.loop.run() == 1
    assert "The tab or the browser was closed." in capsys.readouterr().err
    assert load_record(rig.paths[0].read_bytes()).ending.reason is Reason.INTERRUPTION
