"""Site files as people have them."""

import base64
import gzip
import json
from contextlib import closing
from pathlib import Path

import pytest

from catan.analysis.records.record import Reason, RecordWarning
from catan.analysis.records.record_format import format_record
from catan.engine import IllegalMove
from colonist_bridge import load_games, load_record
from colonist_bridge.files import held, replays
from colonist_bridge.files.capture_writer import CaptureWriter
from colonist_bridge.site.wire import Message
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped, b64, har, socket_entry

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(scope="module")
def taped():
    return Taped.played(1, points=4)


@pytest.fixture(scope="module")
def events(taped):
    return load(taped.replay()).events


def load(value):
    return load_record(json.dumps(value).encode())


def shuffled(value):
    """The keys in reverse order, and one more."""
    if isinstance(value, dict):
        return {"note": None} | {key: shuffled(value[key]) for key in reversed(value)}
    return [shuffled(item) for item in value] if isinstance(value, list) else value


FORMS = {
    "plain": lambda values: "".join(json.dumps(v) + "\n" for v in values).encode(),
    "marked": lambda values: FORMS["plain"](values).decode().encode("utf-8-sig"),
    "utf-16": lambda values: FORMS["plain"](values).decode().encode("utf-16"),
    "crlf and blank lines": lambda values: FORMS["plain"](values).replace(b"\n", b"\r\n\r\n"),
    "pretty": lambda values: "\n".join(json.dumps(v, indent=2) for v in values).encode(),
    "other keys": lambda values: FORMS["plain"](shuffled(values)),
    "one array": lambda values: json.dumps(values).encode(),
    "gzipped": lambda values: gzip.compress(FORMS["plain"](values)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_game(taped, events, form):
    replay, capture = taped.replay(), taped.capture(0)
    assert load_record(FORMS[form]([replay])).events == events
    assert load_record(FORMS[form]([replay["data"]])).events == events
    assert load_record(FORMS[form](capture)) == load(capture)


def test_a_capture_of_raw_frames(taped):
    lines = [{"dir": "in", "text": "{}"}, {"dir": "out", "b64": "BAgAgA=="}]
    lines += [{"dir": "in", "b64": b64(body)} for body in taped.bodies(1)]
    assert load(lines) == load(taped.capture(1))
    assert load(lines).info["seat"] == "1"


def test_a_har_export_with_a_replay(taped, events):
    text = json.dumps(taped.replay())
    encoded = {"text": base64.b64encode(text.encode()).decode(), "encoding": "base64"}
    for content in ({"text": text}, encoded):
        assert load(har({"response": {"content": content}})).events == events


def test_a_har_export_with_the_game_socket_and_a_reconnect(taped):
    bodies, lines = taped.bodies(0), taped.capture(0)
    noise = {"_webSocketMessages": [{"type": "receive", "opcode": 2, "data": "wQ=="}]}
    cut = next(at for at in range(20, len(bodies)) if bodies[at - 1]["data"]["type"] == 91)
    again = [bodies[0]["data"], {"type": 4, "payload": recorded.snapshots(lines[:cut])[-1]}]
    again += [body["data"] for body in bodies[cut:]]
    second = [{"id": "130", "data": data | {"sequence": n}} for n, data in enumerate(again, 1)]
    assert load(har(noise, socket_entry(bodies[:cut]), socket_entry(second))) == load(lines)


def test_late_and_repeated_lines(taped):
    lines = taped.capture(0)
    whole = load(lines)
    assert load([line for line in lines for _ in range(2)]) == whole
    assert load(lines[:9] + lines[:1] + lines[9:]) == whole
    for start in (0, 1):
        pairs = [lines[at : at + 2][::-1] for at in range(start, len(lines), 2)]
        assert load(lines[:start] + [line for pair in pairs for line in pair]) == whole


def test_files_that_open_in_part_say_so(taped, events):
    lines = taped.capture(0)
    with pytest.warns(RecordWarning, match="cut off in line 30"):
        record = load_record(recorded.as_file(lines[:30])[:-20])
    assert record == load(lines[:29])
    assert record.ending.reason is Reason.INTERRUPTION
    at = next(n for n in range(29, 99) if lines[n]["body"]["data"]["type"] == 91)
    with pytest.warns(RecordWarning, match=f"entry {at + 1}: message {at + 1} is missing"):
        assert load(lines[:at] + lines[at + 1 :]) == record
    replay = taped.replay()
    del replay["data"]["eventHistory"]["events"][20:]
    with pytest.warns(RecordWarning, match="stops before the end"):
        assert load(replay).winner is None


def games(value):
    return [found.game for found in load_games(json.dumps(value).encode())]


def page_load(replay):
    return {"response": {"content": {"text": json.dumps(replay)}}}


def test_every_game_of_a_file_opens_and_the_newest_is_last(taped):
    other = Taped.played(3, points=3, bots=(False,) * 4)
    played = [load(other.capture(1)), load(taped.capture(0))]
    assert games(other.capture(1) + taped.capture(0)) == played
    assert games(har(socket_entry(other.bodies(1) + taped.bodies(0)))) == played
    replayed = [load(other.replay()), load(taped.replay())]
    assert games([other.replay(), taped.replay()]) == replayed
    assert games(har(*map(page_load, (other.replay(), taped.replay(), taped.replay())))) == replayed
    joined = "".join(map(format_record, played)).encode()
    assert [found.game for found in load_games(joined)] == played
    with pytest.warns(RecordWarning, match="holds 2 games: opened the last"):
        assert load(other.capture(1) + taped.capture(0)) == played[1]


def test_an_old_replay_does_not_hide_the_game_that_was_played(taped):
    old, socket = Taped.played(3, points=3).replay(), socket_entry(taped.bodies(0))
    for entries in ((page_load(old), socket), (socket, page_load(old))):
        assert games(har(*entries)) == [load(old), load(taped.capture(0))]
    assert games(har(socket, page_load(taped.replay()))) == [load(taped.replay())]


def test_a_faulty_game_costs_only_itself(taped):
    good, bad = taped.capture(0), Taped.played(3, points=3).capture(1)
    diff = recorded.inbound(bad, 91)[10]["payload"]["diff"]
    diff["mechanicRobberState"] = {"locationTileIndex": 77}
    fault, game = games(bad + good)
    assert isinstance(fault, IllegalMove) and game == load(good)
    game, fault = games(good + bad)
    assert isinstance(fault, IllegalMove) and game == load(good)
    recorded.inbound(bad, 4)[0]["payload"]["playerColor"] = 99
    for lines in (bad + good, good + bad):
        with pytest.warns(RecordWarning, match="another game was left out .* being watched"):
            assert load(lines) == game


def edited(replay, path, value):
    *parents, last = (int(key[1:]) if key[0] == "#" else key for key in path.split("."))
    place = replay["data"]
    for key in parents:
        place = place.setdefault(key, {}) if isinstance(place, dict) else place[key]
    place[last] = value
    return replay


EVENTS = "eventHistory.events"


@pytest.mark.parametrize(
    ("path", "value", "breaks_rules", "message"),
    [
        ("playOrder", [1, 2, 3, 4, 5], False, "has 5 players; only games of two to four"),
        ("gameSettings.extensionSetting", 2, False, "uses an expansion"),
        ("gameSettings.victoryPointsToWin", 99, False, "points to win must be"),
        ("gameSettings", None, False, "replay.gameSettings is missing"),
        ("eventHistory.version", 1, False, "format version 1"),
        ("eventHistory.initialState.mapState.tileHexStates.19", {}, False, "another map"),
        (f"{EVENTS}.#3", "x", False, "event 3: event must be an object"),
        (f"{EVENTS}.#8.stateChange.gameLogState.16.text.firstDice", 7, False, "event 8: .* show 7"),
        (
            f"{EVENTS}.#1.stateChange.mapState.tileEdgeStates",
            {"99": {"owner": 4}},
            False,
            "off the",
        ),
        (
            f"{EVENTS}.#1.stateChange.mapState.tileEdgeStates",
            {"0": {"owner": 4}},
            True,
            "event 1: illegal move .*must touch",
        ),
        (f"{EVENTS}.#2.stateChange.gameLogState.5.text.playerColor", 4, True, "on seat 1's turn"),
        (
            f"{EVENTS}.#2.stateChange.playerStates.4.resourceCards.cards",
            [5],
            True,
            "event 2: the first seat's hand should be nothing",
        ),
    ],
)
def test_a_faulty_replay_names_the_cause_and_the_place(taped, path, value, breaks_rules, message):
    with pytest.raises(ValueError, match=message) as caught:
        load(edited(taped.replay(), path, value))
    assert isinstance(caught.value, IllegalMove) == breaks_rules


def test_a_spectators_replay_is_refused(taped):
    hidden = {colour: {"resourceCards": {"cards": [0]}} for colour in ("1", "4")}
    with pytest.raises(ValueError, match="event 6: both hands are hidden"):
        load(edited(taped.replay(), f"{EVENTS}.#6.stateChange.playerStates", hidden))


def test_a_capture_that_contradicts_itself_names_the_line(taped):
    lines = taped.capture(0)
    at = [n for n, line in enumerate(lines) if line["body"]["data"]["type"] == 91][10]
    lines[at]["body"]["data"]["payload"]["diff"]["mechanicRobberState"] = {"locationTileIndex": 77}
    with pytest.raises(IllegalMove, match=f"line {at + 1}: the robber's hex"):
        load_record(recorded.as_file(lines))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (
            b'{"error": "Unauthorized\\u001b[2J", "statusCode": 401}',
            r"error page.*Unauthorized\[2J; 401",
        ),
        (b"<!DOCTYPE html><title>Just a moment</title>", "web page"),
        (b'{"data": {"eventHistory": {"events": [{"inp', "line 1: .* cut off"),
        (b'{"events": [], "initialState": {}}', "only a replay's eventHistory"),
        (b"Ann placed a Road\nBob rolled\nBob got\n", "text of a game's log.* Export HAR"),
        (b"https://colonist.io/replay?gameId=1\n", "link to colonist.io.* Export HAR"),
        (b"look: https://example.org/game.json", "a link, .* save the file first"),
        (b"PK\3\4" + bytes(50), "an archive: unpack it"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file. What opens is"),
        (b"[hello] there", '"\\[hello] there", is not a game or a position.* catan1/'),
        (b'// exported\n{"dir": "in"}', '"// exported" is not JSON: delete'),
        (b"12345", "is not a game or a position"),
        (b"[1, 2]", "not a game record"),
        (b'{"log": {"entries": []}}', "HAR export holds no replay"),
        (b'{"dir": "in", "body": {}}', "no snapshot"),
        (b'{"dir": "in", "body": {}, "version": 2}', "line 1: .* format version 2"),
        (b'{"dir": "in", "body": {}}\n{"dir": "up"}', 'line 2: "dir" must be'),
        (b'{"dir": "in", "b64": "?"}', "line 1: .* base64"),
        (b'{"dir": "out", "b64": "AwEG"}', "inside its header"),
        (b'{"dir": "in", "b64": "%s"}' % base64.b64encode(b"\x91" * 100 + b"\x01"), "nested more"),
        (b'{"dir": "in", "b64": "%s"}' % base64.b64encode(b"\xdd\x7f\xff\xff\xff"), "MessagePack"),
        (b'{"eventHistory": ' + b"[" * 100_000, "nested more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_get_one_plain_message(data, message):
    with pytest.raises(ValueError, match=message) as caught:
        load_record(data)
    assert not isinstance(caught.value, IllegalMove)


def test_the_limits_on_length(taped, monkeypatch):
    monkeypatch.setattr(replays, "MAX_EVENTS", 5)
    monkeypatch.setattr(held, "MAX_MESSAGES", 5)
    for value in (taped.replay(), taped.capture(0)):
        with pytest.raises(ValueError, match="at most 5"):
            load(value)


def test_a_real_capture_of_a_solo_game_is_refused(recordings):
    with pytest.raises(ValueError, match=r"line \d: this game has 1 player;"):
        load_record((recordings / "captures" / "solo-three-reconnects.jsonl").read_bytes())


def test_the_sample_capture_opens():
    record = load_record((SAMPLES / "capture-v1.jsonl").read_bytes())
    last = record.states()[-1]
    assert (record.rolls, last.points(0), last.points(1), record.winner) == (3, 3, 2, 0)


def test_a_capture_never_replaces_a_file(tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="exists already"):
        CaptureWriter(path)
    assert path.read_text(encoding="utf-8") == "mine"


def test_a_full_disk_names_the_capture_and_keeps_its_whole_lines(taped, tmp_path):
    resource = pytest.importorskip("resource")
    messages = [Message.from_body(body, False) for body in taped.bodies(0)]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (10, 15_000):
        path = tmp_path / f"{room}.jsonl"
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with pytest.raises(OSError) as caught, closing(CaptureWriter(path)) as capture:
                for message in messages:
                    capture.write(message)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert caught.value.filename == str(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes().endswith(b"}\n")
    assert load_record(path.read_bytes()).events


def test_the_base_random_map_is_accepted_and_other_maps_are_not(taped, events):
    assert load(edited(taped.replay(), "gameSettings.mapSetting", 2)).events == events
    with pytest.raises(ValueError, match="another map"):
        load(edited(taped.replay(), "gameSettings.mapSetting", 3))
    with pytest.raises(ValueError, match="ports are not where"):
        load(edited(taped.replay(), "eventHistory.initialState.mapState.portEdgeStates.0.z", 1))
