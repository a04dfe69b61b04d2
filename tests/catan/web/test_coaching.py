import json
from dataclasses import replace

import pytest

from catan.analysis.records.folders import logged_games
from catan.engine import Kind, Move, Resource
from catan.web.transcripts import transcript_of
from search.support.folders import user_folder
from tests.catan.web.pages import store
from tests.catan.web.positions import (
    AGAINST_BOTS,
    FOUR,
    LUMBER,
    NONE,
    SEATS,
    four_seats,
    random_game,
    serve,
    view,
    white_robs_blue,
)
from tests.search.web.client import connect


def test_the_review_of_a_game_that_goes_on_does_not_know_the_stolen_card():
    def reviewed(card):
        game = transcript_of(white_robs_blue(card, **AGAINST_BOTS), 0)
        return view().review(game, lambda done, total: None)

    assert reviewed(Resource.LUMBER) == reviewed(Resource.ORE)


def test_a_review_says_who_gained_from_a_trade_and_feeds_the_practice():
    gift = Move(Kind.PLAYER_TRADE, 2, (0, 0, 0, 2, 3), LUMBER)
    record = four_seats(LUMBER, NONE, LUMBER, (0, 0, 0, 2, 3), turn=3, seat="3")
    record = replace(record, names=("Ann", "Bo", "Cy", "Di"), events=(gift,))
    with serve(record) as server, connect(server) as tab:
        verdicts = tab.until("position", lambda position: position["verdicts"])["verdicts"]
        drill = tab.ask("opening")["value"]
        assert tab.do("new", options=drill | {"scratch": True})["names"][3] == "Orange"
        assert "settlement" in tab.ask("mark", dict(**drill, give_up=True))["value"]["best"]
    assert [len(verdict["details"]["trades"]) for verdict in verdicts] == [0, 0, 1, 1]
    (trade,) = verdicts[3]["details"]["trades"]
    gains = dict(trade["gains"])
    assert trade["words"] == "Di gave Cy 2 grain, 3 ore for 1 lumber" and gains[2] > 0 > gains[3]


@pytest.mark.parametrize("seats", SEATS)
def test_a_game_is_reviewed_for_each_seat(seats):
    with serve(random_game(40, FOUR[:seats])) as server, connect(server) as tab:
        position = tab.until("position", lambda position: position["verdicts"])
    assert len(position["verdicts"]) == seats
    assert {mistake["seat"] for mistake in position["mistakes"]} == set(range(seats))
    assert "seat " not in json.dumps([position["verdicts"], position["mistakes"], tab.words])


@pytest.mark.parametrize("seats", SEATS)
def test_a_wrong_value_in_the_cache_costs_one_review(seats):
    for length in (20, 21):
        store(random_game(length, FOUR[:seats]), f"{length}.jsonl", mode="analysis")
    cache = user_folder() / "cache" / "reviews.txt"
    with serve() as server, connect(server) as tab:
        whole = tab.ask("progress", {"review": True})["value"]
        cache.write_text(cache.read_text().replace('"slips": [[', '"slips": [[9999', 1))
        assert tab.ask("progress")["value"]["waiting"] == 1
        assert tab.ask("past_mistakes")["value"]
        assert tab.ask("progress", {"review": True})["value"] == whole
    assert whole["waiting"] == 0 and len(whole["trend"]["games"]) == 2


@pytest.mark.parametrize("name", ["replays/ranked-2.json", "captures/two-player-seat-b.jsonl"])
def test_a_file_from_the_site_is_stored_once_it_is_reviewed_and_only_once(recordings, name):
    data = (recordings / name).read_bytes()
    with serve() as server, connect(server) as tab:
        for _ in range(2):
            tab.send(data)
            tab.until("opened")
            tab.send({"type": "review"})
            tab.until("position", lambda position: position["verdicts"])
            assert len(logged_games()) == 1
            tab.do("go", node=tab.position["game"])
            tab.play(tab.moves[0])
            tab.do("new", options={"scratch": True})
    assert len(logged_games()) == 1
