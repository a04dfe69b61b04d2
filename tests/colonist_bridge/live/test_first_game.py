"""What the site's own client and bots do, and the ways to play along by hand."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path

import pytest

from catan.analysis.records.folders import logged_games
from catan.analysis.records.record import Resync
from catan.analysis.records.sources import open_game
from catan.analysis.records.words import move_words
from catan.engine import Board, Card, Holdings, Kind, Move, Phase, Position, Rules, State
from colonist_bridge import load_record
from tests.colonist_bridge.rig import Rig, rich_game, rigged, serving, tab_of
from tests.standin.controls import RESOURCES, SINGLE
from tests.standin.game import Game
from tests.standin.host import SERVER_ID
from tests.standin.soak import record_is_true


@pytest.mark.parametrize("routine", [True, False])
def test_a_snapshot_is_asked_for_by_the_pages_routine_or_else_by_action_67(browser, routine):
    def faults(host):
        return "wrong count" if host.game.state.turns_done and not host.ledger.faults else None

    with serving(browser, [rich_game()], faults) as site:
        site.routine = routine
        rig = Rig(browser, site)
        with contextlib.closing(rig.page):
            rig.run_until(lambda: rig.state and rig.state.turns_done > 4)
            rig.run_until(lambda: routine or rig.ledger.page_stalls)
            rig.finish()
    assert rig.ledger.page_stalls == (not routine)
    assert site.page_loads == 1


@pytest.mark.parametrize("lost", [1, 2])
def test_a_request_that_gets_no_snapshot_is_sent_again_with_no_reload(browser, lost):
    def faults(host):
        return "wrong count" if host.game.state.turns_done and not host.ledger.faults else None

    with rigged(browser, [rich_game()], faults) as rig:
        rig.host.lost_requests = lost
        rig.run_until(lambda: rig.connection.snapshots == 2)
        assert (rig.ledger.actions.count((67, SERVER_ID)), rig.site.page_loads) == (lost + 1, 1)
        rig.ledger.faults.clear()  # for another wrong count, which the page's routine must mend
        rig.run_until(lambda: rig.connection.snapshots == 3)
        rig.finish()


def test_a_bot_that_leaves_every_choice_unmade_is_followed_without_a_snapshot(browser):
    game, seat = rich_game(seat=1, dice=[])
    with rigged(browser, [(game, seat)]) as rig:
        rig.host.forgetfulness = 1
        rig.run_until(lambda: rig.state and sum(rig.state.holdings(0).played) > 1)
        rig.finish()
        assert rig.connection.snapshots == 1
    assert sum(isinstance(e, Resync) for e in load_record(rig.paths[0].read_bytes()).events) > 1


def one_road_left():
    seats = (Holdings(settlements=(18,), hand=(14, 14, 0, 0, 0)), Holdings(settlements=(41,)))
    start = Position(board=Board.generate(1), rules=Rules(), seats=seats, turns_done=4)
    state = State.from_position(replace(start, phase=Phase.MAIN))
    for _ in range(14):
        state.apply(next(move for move in state.legal_moves() if move.kind is Kind.ROAD))
    position = state.position()
    mine = replace(position.seats[0], cards=(0, 0, 0, 1, 0))
    state = State.from_position(replace(position, seats=(mine, position.seats[1])))
    return Game(state, bots=(False, True), viewers=[0]), 0


def test_road_building_is_not_played_with_room_for_one_road(browser):
    with rigged(browser, [one_road_left()]) as rig:
        rig.run_until(lambda: rig.state and rig.state.turns_done > 4)
        assert rig.state.holdings(0).cards[Card.ROAD_BUILDING] == 1
        rig.finish()


def test_a_free_road_that_has_no_place_is_not_cancelled(browser):
    game, seat = one_road_left()
    game.play(Move(Kind.ROAD_BUILDING))
    game.play(game.state.legal_moves()[0])
    game.outbox[seat].clear()
    with rigged(browser, [(game, seat)]) as rig:
        rig.run_until(lambda: rig.loop.game and rig.loop.game.advisor.decision)
        rig.loop.step(0)
        assert "free road" in rig.loop.game.pilot.obstacle
        rig.site.call(game.time_out, seat, Move(Kind.END_TURN))
        rig.run_until(lambda: rig.state.turns_done > 6)
        rig.finish()


def test_a_mismatch_at_road_building_is_not_taken_for_a_road_with_no_place(browser, capsys):
    def faults(host):
        ours = host.game.awaits(host.seat) and host.game.state.phase is Phase.FREE_ROAD
        return "wrong count" if ours and not host.ledger.faults else None

    with rigged(browser, [rich_game()], faults) as rig:
        rig.run_until(lambda: rig.connection.snapshots == 2)
        rig.finish()
    assert "Not sending moves" not in capsys.readouterr().err


def test_recording_sends_and_shows_nothing_until_the_game_ends(browser, capsys):
    game, seat = rich_game(bot=False)

    def faults(host):
        return "wrong count" if game.state.turns_done == 5 and not host.ledger.faults else None

    with rigged(browser, [(game, seat)], faults, thinker=None) as rig:
        rig.page.reload = lambda: pytest.fail("a reload costs the player time")
        rig.run_until(lambda: rig.state)
        rig.site.call(rig.host.hurry, 0.002)
        rig.run_until(lambda: rig.connection.follower.problem)
        rig.site.call(rig.host.hurry, 100)
        rig.catch_up()
        assert {action for action, _ in rig.ledger.actions} <= {66}  # the page's own hovers
        assert (rig.site.page_loads, rig.witness.checked, logged_games()) == (1, 0, [])
        with pytest.raises(ValueError, match="still being recorded"):
            open_game(rig.loop.game.path, load_record)
        said = capsys.readouterr()
        assert said.out == ""
        assert [line[:20] for line in said.err.splitlines()] == [
            *("Recording this game.", "The recording has lo")
        ]
        assert not any(character.isdigit() for character in said.err)
        rig.site.by_hand("reload")
        rig.run_until(lambda: rig.connection.in_step)
        rig.site.call(game.resign, 1 - seat)
        rig.run_until(lambda: rig.loop.game is None)
    (path,) = logged_games()
    assert list(path.parent.iterdir()) == [path]
    assert record_is_true(path, game)
    assert str(path) in capsys.readouterr().out


def test_each_kind_of_advice_can_be_followed_with_the_pages_buttons(browser):
    def labels(state, move):
        opening = state.phase in (Phase.ROLL, Phase.MAIN) and move.kind in SINGLE
        yield from [move.kind.value.replace("_", " ")] * opening
        if move.kind is Kind.MONOPOLY:
            yield RESOURCES[move.value]
        elif move.kind in (Kind.DISCARD, Kind.YEAR_OF_PLENTY):
            for name, count in zip(RESOURCES, map(max, move.give, move.take), strict=True):
                yield from [name] * count
        elif move.value is not None or move.kind is Kind.TRADE:
            yield move_words(state.board, move)

    game, seat = rich_game()
    left = {Kind.ROBBER, Kind.DISCARD, Kind.TRADE, Kind.CITY, Kind.MONOPOLY, Kind.ROAD_BUILDING}
    with rigged(browser, [(game, seat)], advise=True) as rig, tab_of(browser, rig) as page:
        rig.run_until(lambda: rig.state)
        while left:
            rig.run_until(
                lambda: rig.state == game.state.view(seat) and rig.loop.game.advisor.decision
            )
            state, move = rig.state, rig.loop.game.advisor.decision
            for label in labels(state, move):
                button = f'main:not([inert]) button:enabled:text-is("{label}")'
                page.locator(button).first.dispatch_event("click")
            rig.run_until(lambda state=state: rig.state != state)
            left.discard(move.kind)
        rig.finish()


@pytest.mark.parametrize("room", [100, 900])
def test_a_full_disk_is_named_and_leaves_no_empty_record(browser, room):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with rigged(browser, [rich_game()]) as rig:
        rig.loop._dashboard.say = lambda _: None  # pytest keeps the output in a file
        rig.loop._dashboard.result = lambda _: None
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with pytest.raises(OSError) as caught:
                rig.loop.run()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    home = Path(os.environ["CATAN_NEXUS_HOME"])
    assert Path(caught.value.filename).parent == home / "games"
    kept = [load_record(path.read_bytes()) for path in home.rglob("*") if path.is_file()]
    assert [bool(record.events) for record in kept] == [True] * (room == 900)
