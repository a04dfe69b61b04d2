import json
import random
import signal
import subprocess
import sys
import threading
import urllib.request
from dataclasses import asdict, replace

import pytest

from catan.agent import default_checkpoint
from catan.analysis import Ending, Reason, Record, Resync, format_record, read_record
from catan.engine import Board, Card, Kind, Move, Phase, Resource, Rules, State
from catan.web import CatanView, LiveBoard
from catan.web.transcripts import transcript_of
from colonist_bridge import load_record
from search.web.server import Server
from tests.catan.web.pages import store, stored
from tests.catan.web.positions import (
    FOUR,
    SEATS,
    about_to_win,
    after_setup,
    random_game,
    rolls,
    serve,
    view,
    white_robs_blue,
)
from tests.search.web.client import PATIENCE, connect

COMMAND = [sys.executable, "-m", "catan.board", "--no-browser"]


def bought(card):
    record = after_setup(hand=(0, 0, 1, 1, 1))
    events = (Move(Kind.BUY_CARD), Move(Kind.DRAW, card), Move(Kind.END_TURN))
    return replace(record, events=events)


def test_the_page_cannot_tell_which_card_the_opponent_drew():
    def told(card):
        with LiveBoard(view(), browser=False) as board, connect(board) as tab:
            board.update(bought(card), 1)
            position = tab.ready()
            chances = list(tab.until("graph")["chances"].values())
            return position["scene"], position["moves"], tab.words, chances

    assert told(Card.POINT) == told(Card.KNIGHT)


def test_both_sides_of_a_record_can_be_seen():
    with serve(bought(Card.POINT)) as server, connect(server) as tab:
        tab.until("position", lambda position: position["verdicts"])
        assert tab.do("step", way="last")["scene"]["seats"][0]["points"] == 3
        assert tab.do("configure", options={"seat": 1})["scene"]["seats"][0]["points"] == 2
        assert "victory" not in json.dumps(tab.words)


def test_playing_on_deals_the_cards_that_the_file_hides():
    with serve(after_setup(other={"unknown_cards": 3})) as server, connect(server) as tab:
        tab.ready()
        scene = tab.do("configure", options={"engine": 1})["scene"]
        assert scene["seats"][1]["unknown_cards"] == 3
        assert tab.words == ["hidden cards were settled"]
        assert sum(read_record(tab.saved().encode()).states()[-1].holdings(1).cards) == 3


def test_undo_brings_no_new_dice_unless_the_roll_is_entered():
    with serve(after_setup(Phase.ROLL)) as server, connect(server) as tab:
        tab.ready()
        tab.do("configure", options={"hints": False})
        rolls = set()
        for _ in range(6):
            rolls.add(tab.play({"kind": "roll"})["scene"]["roll"]["total"])
            tab.do("step", way="back")
        assert len(rolls) == 1
        tab.do("configure", options={"pick_chance": True})
        assert len(tab.play({"kind": "roll"})["moves"]) == 11
        assert tab.play({"kind": "dice", "value": 12})["scene"]["roll"] == {"seat": 0, "total": 12}


def test_a_gap_and_a_forfeit_are_shown_and_saved():
    first, later = random_game(4), random_game(30).states()[-1].position()
    events = (*first.events, Resync(later))
    record = Record(first.start, first.names, events, Ending(Reason.FORFEIT, 1))
    with serve(record) as server, connect(server) as tab:
        tab.until("position", lambda position: position["verdicts"])
        assert tab.do("step", way="last")["ending"] == "Bo won by forfeit"
        assert tab.words[-1] == "some moves were not seen"
        assert tab.saved() == format_record(record)


def test_a_game_that_was_saved_without_notes_goes_on_too():
    def opened(names):
        game = random_game(6, names)
        rules = replace(game.start.rules, balanced_dice=False)
        game = replace(game, start=replace(game.start, rules=rules))
        with serve(game) as server, connect(server) as tab:
            position = tab.ready()
        assert position["node"] == position["history"][-1]["node"]
        return position["engine"], position["pick_chance"]

    assert opened(("You", "nexus")) == (1, False)
    assert opened(("Red", "Blue")) == (None, True)


def test_two_tabs_on_one_game_both_keep_their_moves():
    store(random_game(0))
    with serve() as server, connect(server) as first, connect(server) as second:
        key = first.ready()["key"]
        assert second.ready()["key"] is None
        second.do("resume", key=key)
        first.play({"kind": "settlement", "value": 3})
        assert second.play({"kind": "settlement", "value": 40})["key"] != key
        assert any("as a copy" in message.get("message", "") for message in second.heard)
        for key in ("../game.jsonl", "", "absent.jsonl"):
            assert first.refused({"type": "resume", "key": key})
    assert sorted(game.events[0].value for game in stored()) == [3, 40]


def test_a_variation_is_where_a_game_resumes_and_can_become_the_game():
    game = replace(random_game(40), info={"mode": "analysis"})
    with serve(game) as server, connect(server) as tab:
        tab.ready()
        tab.do("step", way="first")
        assert tab.play(tab.position["moves"][0]["move"])["astray"]
    with serve() as server, connect(server) as tab:
        assert tab.ready()["astray"] and len(tab.words) == 1
        assert not tab.do("promote")["astray"]
    (kept,) = stored()
    assert len(kept.events) == 1 and kept.variations == (game.events,)


def test_a_correction_that_drops_moves_keeps_the_old_game_too():
    game = store(random_game(120), mode="analysis")
    terrain = [None if kind is None else (kind + 1) % 5 for kind in game.start.board.terrain]
    options = asdict(game.start.rules) | {"board": asdict(game.start.board) | {"terrain": terrain}}
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.send({"type": "amend", "options": options})
        assert "do not fit" in tab.until("opened")["notes"][0]
    new, old = sorted(stored(), key=lambda record: len(record.events))
    assert old.events == game.events and 8 <= len(new.events) < 120


def test_a_cut_off_file_opens_with_a_note():
    transcript = view().load(format_record(random_game(10)).encode()[:-9])
    assert len(transcript.moves) == 9 and "cut off" in transcript.notes[0]


def test_bad_moves_and_boards_are_refused():
    with serve() as server, connect(server) as tab:
        node = tab.ready()["node"]
        for move in (5, {"kind": "fly"}, {"kind": "road", "value": 99}, {"kind": "roll"}, {}):
            assert tab.refused({"type": "play", "node": node, "moves": [move]})
        for options in ({"points": 99}, {"board": 3}, {"board": {"terrain": []}}):
            assert tab.refused({"type": "new", "options": options})
        assert tab.do("step", way="last")["node"] == node


def test_closing_a_tab_stops_its_review():
    stopped = threading.Event()
    slow = CatanView(read_record, simulations=5000)
    review = slow.review

    def watched(transcript, progress):
        try:
            review(transcript, progress)
        except BaseException:
            stopped.set()
            raise

    slow.review = watched
    with Server(slow, transcript_of(random_game(600)), seconds=0.01) as server:
        with connect(server) as tab:
            tab.until("review", lambda message: message["progress"])
        assert stopped.wait(PATIENCE)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_a_file_until_interrupted(tmp_path):
    path = tmp_path / "my gäme.jsonl"
    path.write_text(format_record(random_game(10)), encoding="utf-8")

    def allow_interrupts():  # a background shell job inherits an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*COMMAND, path], stderr=subprocess.PIPE, text=True, preexec_fn=allow_interrupts
    ) as process:
        try:
            url = process.stderr.readline().split()[-1]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(url.replace("/?", "/game/art.svg?")) as response:
                assert response.status == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")


def test_the_command_names_what_is_wrong(tmp_path):
    lines = format_record(random_game(4)).splitlines()
    (tmp_path / "broken.jsonl").write_text("\n".join([*lines, lines[1]]), encoding="utf-8")
    for argument, status, cause in [
        (tmp_path / "absent.json", 2, "absent.json: No such file"),
        ("catan1/half", 2, "was all of it copied?"),
        (tmp_path / "broken.jsonl", 1, "illegal move"),
    ]:
        result = subprocess.run([*COMMAND, argument], capture_output=True, text=True, timeout=120)
        assert result.returncode == status
        assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize("seats", SEATS)
def test_a_game_against_bots_is_played_to_its_end_and_comes_back(seats):
    options = {"seats": seats, "points": 4, "engine": 0, "level": "beginner"}
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.do("new", options=options | {"paced": False, "hints": False})
        assert tab.position["names"][-1] == "You" and tab.position["actor"] == seats - 1
        tab.play(tab.moves[0])
        tab.do("configure", options={"muted": True})
    with serve() as server, connect(server) as tab:
        assert tab.ready()["muted"] and tab.position["scene"]["phase"] == "setup_road"
        while tab.position["result"] is None:
            assert tab.position["actor"] == seats - 1
            tab.play(tab.moves[0])
        (entry,) = tab.ask("entries", tab.ask("games")["value"])["value"]
    (game,) = stored()
    assert tab.position["result"].index(1) == game.winner
    assert entry["is_over"] and entry["result"].startswith(("Won 4 to", "Won 5 to", "Lost"))


@pytest.mark.parametrize("seats", SEATS)
def test_every_value_has_a_number_for_each_seat(seats):
    with serve(random_game(40, FOUR[:seats])) as server, connect(server) as tab:
        position = tab.until("position", lambda position: position["verdicts"])
        graph, report = tab.until("graph"), tab.do("step", way="first") and tab.until("analysis")
    lucks = [step["luck"] for step in position["history"] if "luck" in step]
    searched = [each["chances"] for each in (report, *report["candidates"])]
    for values, total in ((graph["chances"].values(), 1), (searched, 1), (lucks, 0)):
        assert {len(value) for value in values} == {seats}
        assert all(sum(value) == pytest.approx(total, abs=0.01) for value in values)


def test_asking_for_seats_starts_such_a_game_and_not_the_last_one():
    store(random_game(4))
    with Server(CatanView(load_record, seats=3), seconds=0.01) as server, connect(server) as tab:
        assert tab.ready()["names"] == ["You", "Blue", "White"]
        assert "from 2 to 4" in tab.refused({"type": "new", "options": {"seats": 5}})
        for names in (["A", "A", "B"], ["A", "B"], "ABC", [1, 2, 3]):
            assert "different name" in tab.refused({"type": "new", "options": {"names": names}})


def test_the_page_cannot_tell_what_one_player_stole_from_another():
    def told(card):
        with LiveBoard(view(), browser=False) as board, connect(board) as tab:
            board.update(white_robs_blue(card), 0)
            position = tab.ready()
            chances = list(tab.until("graph")["chances"].values())
            effects = [step.get("effects") for step in position["history"]]
            backups = [m["file"]["text"] for m in tab.heard if m["type"] == "backup"]
            return position["scene"], position["moves"], tab.words, effects, chances, backups

    scene, _, words, *_ = seen = told(Resource.LUMBER)
    assert seen == told(Resource.ORE)
    assert words[-1] == scene["recap"][-1]["moves"][-1]["words"] == "stole a card from Blue"
    blue, white = (scene["seats"][seat]["count"] for seat in (1, 2))
    assert (blue["sure"], blue["unknown"]) == ([0, 0, 0, 0, 2], 1)
    assert white["more"] == pytest.approx([0.25, 0, 0, 0, 0.75])


def test_the_page_s_own_copy_of_a_game_replays_after_an_unseen_steal_and_a_monopoly():
    record = white_robs_blue(Resource.LUMBER)
    seats = [*record.start.seats]
    seats[2] = replace(seats[2], cards=(0, 0, 1, 0, 0))
    events = (*record.events, Move(Kind.MONOPOLY, Resource.ORE))
    record = replace(record, start=replace(record.start, seats=tuple(seats)), events=events)
    with LiveBoard(view(), browser=False) as board, connect(board) as tab:
        board.update(record, 0)
        copy = read_record(tab.until("backup")["file"]["text"].encode())
        effects = tab.ready()["history"][-1]["effects"]
    assert copy.states()[-1].hand(2) == (1, 0, 0, 0, 3)
    assert effects == [[2, "got 3 ore"], [1, "lost 3 ore"]]


@pytest.mark.parametrize(("seats", "other"), [(2, 4), (3, 2), (4, 2)])
def test_new_and_opened_games_must_fit_the_checkpoint(seats, other):
    fitting, wrong = (CatanView(load_record, default_checkpoint(n)) for n in (seats, other))
    file = format_record(Record(State(Board.generate(1), Rules(seats=seats)).position())).encode()
    assert fitting.start({"seats": seats}, random.Random(0)).rules.seats == seats
    assert fitting.load(file).start.rules.seats == seats
    with pytest.raises(ValueError, match="does not fit this game"):
        wrong.start({"seats": seats}, random.Random(0))
    with pytest.raises(ValueError, match="does not fit this game"):
        wrong.load(file)


def test_a_review_from_the_middle_of_a_game_goes_when_the_game_ends():
    store(replace(about_to_win(), events=rolls(2, 12)))
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.send({"type": "review"})
        tab.until("position", lambda position: position["verdicts"])
        tab.send(
            {
                "type": "play",
                "node": tab.position["node"],
                "moves": [next(move for move in tab.moves if move["kind"] == "city")],
            }
        )
        assert not tab.until("position", lambda position: position["is_over"])["verdicts"]


def test_exercises_lead_back_to_the_game_before_them():
    store(random_game(1))
    with serve() as server, connect(server) as tab:
        game = tab.ready()["game"]
        for _ in range(2):
            tab.do("new", options={"scratch": True, "hints": False})
        assert tab.do("previous")["game"] == game
