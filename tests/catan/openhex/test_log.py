import json
from dataclasses import replace

import pytest

from catan.analysis.records.record import SEAT_NAMES, Ending, Reason, RecordWarning, Resync
from catan.commands import replay
from catan.engine import IllegalMove, Kind, Phase
from catan.engine.geometry import CORNER_EDGES
from colonist_bridge import load_games, load_record
from tests.catan.openhex.games import all_but_one_hex, played
from tests.catan.openhex.referee import EDGES, HEXES, VERTICES, Referee

pytestmark = pytest.mark.filterwarnings("ignore:the log stops")


def opened(log):
    return load_record(json.dumps(log).encode())


def roll(player, total):
    return {"type": "diceRolled", "player": player, "die1": total // 2, "die2": total - total // 2}


def after_setup(*events, **rules):
    """Four seats whose settlements touch every hex but the robber's."""
    referee, (corners, robber) = Referee(4, **rules), all_but_one_hex()
    for corner in corners:
        who = referee.colours[referee.state.turn]
        referee.submit(
            {"type": "placeInitialSettlement", "player": who, "vertex": VERTICES[corner]}
        )
        edge = EDGES[CORNER_EDGES[corner][0]]
        referee.submit({"type": "placeInitialRoad", "player": who, "vertices": edge})
    referee.start["board"]["robber"] = HEXES[robber]
    referee.events += events
    return referee.log()


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_log_gives_the_game_that_was_played(seats):
    referee = played(seats)
    record, true = opened(referee.log()), referee.state
    end = record.states()[-1]
    assert not any(isinstance(event, Resync) for event in record.events)
    assert (record.names, record.ending) == (SEAT_NAMES[:seats], Ending(Reason.WIN, true.winner))
    for read in ("hand", "points", "production", "trade_rates", "road_length"):
        ours, theirs = (list(map(getattr(state, read), range(seats))) for state in (end, true))
        assert ours == theirs
    assert any(event.kind is Kind.ACCEPT for event in record.events) == (seats > 2)


@pytest.mark.parametrize("seats", [2, 4])
def test_a_log_without_the_secrets_of_the_others_opens_too(seats):
    referee = played(seats)
    loser = referee.colours[referee.state.winner - 1]
    events = [dict(event) for event in referee.events]
    for event in events:
        if event["type"] in ("devCardBought", "resourceStolen") and loser not in event.values():
            event |= {"card": None, "resource": None}
    assert opened(referee.log() | {"events": events}).winner == referee.state.winner


def test_replay_checks_a_log_with_the_ladders_names(tmp_path, monkeypatch, capsys):
    players = [{"color": "red", "name": "alpha"}, {"color": "white", "name": "nexus"}]
    (path := tmp_path / "log.json").write_text(json.dumps(played(2).log() | {"players": players}))
    monkeypatch.setattr("sys.argv", ["replay", str(path), "--check"])
    assert replay.main() == 0
    assert "alpha" in capsys.readouterr().out


def test_a_file_may_hold_several_logs():
    logs = [played(2).log(), played(3).log() | {"turnOrder": 3}]
    first, second = load_games(json.dumps(logs, indent=1).encode())
    assert (first.open().names, "entry 2" in second.title) == (SEAT_NAMES[:2], True)


def test_a_friendly_robber_with_nowhere_to_go_stays():
    events = roll("white", 7), {"type": "turnEnded", "player": "white"}
    states = opened(after_setup(*events, friendly_robber=True)).states()
    assert len({state.robber for state in states}) == 1
    assert (states[-2].phase, states[-1].turn) == (Phase.MAIN, 1)


def test_a_seat_that_left_gets_no_card_and_no_turn():
    events = [{"type": "playerLeft", "player": "red", "resources": {}}]
    for total, colour in zip([4, 5, 6, 8, 9, 10], ["white", "orange", "blue"] * 2, strict=True):
        events += [roll(colour, total), {"type": "turnEnded", "player": colour}]
    end = opened(after_setup(*events)).states()[-1]
    assert (end.turn, end.hand_size(1), end.points(1)) == (0, 0, 2)


def test_an_aborted_game_is_a_forfeit_and_a_short_log_says_so():
    log = played(2).log() | {"events": played(2).events[:30]}
    with pytest.warns(RecordWarning, match="stops before the end"):
        short = opened(log)
    ladder = {"status": "aborted", "winnerBotId": "b", "players": [{"color": "red", "botId": "b"}]}
    assert opened(log | ladder) == replace(short, ending=Ending(Reason.FORFEIT, 1))


@pytest.mark.parametrize(
    ("events", "error", "cause"),
    [
        ([roll("red", 5)], IllegalMove, r"event 17 \(diceRolled\): it is not the turn of red"),
        ([{"type": "turnEnded", "player": "white"}], IllegalMove, "event 17"),
        ([{"type": "gameWon", "player": "white"}], IllegalMove, "has not won"),
        (
            [roll("white", 2), {"type": "resourcesProduced", "production": {"red": {"ore": 9}}}],
            IllegalMove,
            "the roll pays",
        ),
        ([{"type": "shipBuilt", "player": "white"}], ValueError, "no such event"),
        ([{"type": "cityBuilt", "player": "white"}], ValueError, "the vertex is missing"),
        ([roll("white", 14)], ValueError, "events.16.die1"),
    ],
)
def test_a_fault_is_named_with_its_event(events, error, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        opened(after_setup(*events))
    assert caught.type is error
