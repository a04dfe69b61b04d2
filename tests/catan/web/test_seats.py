"""Three and four seats, through the socket."""

import json
from dataclasses import replace

import pytest

from catan.analysis import read_record
from catan.engine import Kind, Move, Phase, Resource
from catan.web import CatanView, LiveBoard
from catan.web.transcripts import transcript_of
from colonist_bridge import load_record
from search.web.server import Server
from tests.catan.web.pages import store, stored
from tests.catan.web.positions import (
    AGAINST_BOTS,
    AT_A_TABLE,
    FOUR,
    ScriptedBots,
    four_seats,
    random_game,
    robbery,
    serve,
    view,
)
from tests.search.web.client import connect

NONE, LUMBER, ORE = (0, 0, 0, 0, 0), (1, 0, 0, 0, 0), (0, 0, 0, 0, 1)
MIXED = (1, 0, 0, 0, 3)


def white_robs_blue(card, **notes):
    record = four_seats(NONE, MIXED, NONE, NONE, turn=2, phase=Phase.ROBBER, **notes)
    return robbery(record, 1, card)


def ask(tab, topic, **details):
    tab.send({"type": "ask", "id": 0, "topic": topic, "details": details})
    return tab.until("answer")


def moves(tab):
    return [entry["move"] for entry in tab.position["moves"]]


@pytest.mark.parametrize("seats", [3, 4])
def test_a_game_against_bots_is_played_to_its_end_and_comes_back(seats):
    options = {"seats": seats, "points": 4, "engine": 0, "level": "beginner"}
    with serve() as server, connect(server) as tab:
        tab.ready()
        tab.do("new", options=options | {"paced": False, "hints": False})
        assert tab.position["names"][-1] == "You" and tab.position["actor"] == seats - 1
        tab.play(moves(tab)[0])
        tab.do("configure", options={"muted": True})
    with serve() as server, connect(server) as tab:
        assert tab.ready()["muted"] and tab.position["scene"]["phase"] == "setup_road"
        while tab.position["result"] is None:
            assert tab.position["actor"] == seats - 1
            tab.play(moves(tab)[0])
        (entry,) = tab.ask("entries", tab.ask("games")["value"])["value"]
    (game,) = stored()
    assert tab.position["result"].index(1) == game.winner
    assert entry["is_over"] and entry["result"].startswith(("Won 4 to", "Won 5 to", "Lost"))


def test_asking_for_seats_starts_such_a_game_and_not_the_last_one():
    store(random_game(4))
    with Server(CatanView(load_record, seats=3), seconds=0.01) as server, connect(server) as tab:
        assert tab.ready()["names"] == ["You", "Blue", "White"]
        assert sum(tab.until("analysis")["chance"]) == pytest.approx(1, abs=1e-3)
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


def test_the_review_of_a_game_that_goes_on_does_not_know_the_stolen_card():
    def reviewed(card):
        game = transcript_of(white_robs_blue(card, **AGAINST_BOTS), 0)
        return view().review(game, lambda done, total: None)

    assert reviewed(Resource.LUMBER) == reviewed(Resource.ORE)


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


@pytest.mark.parametrize(
    ("hand", "notes", "is_asked"),
    [(ORE, {}, True), (LUMBER, {}, False), (ORE, {"offers": "off"}, False)],
)
def test_an_offer_is_put_to_the_person_unless_it_is_muted_or_cannot_be_paid(hand, notes, is_asked):
    record = four_seats(hand, NONE, NONE, LUMBER, turn=3, **AGAINST_BOTS, **notes)
    bots = ScriptedBots(Move(Kind.OFFER, give=LUMBER, take=ORE, seat=3))
    with serve(record, bots=bots) as server, connect(server) as tab:
        assert tab.ready()["scene"]["phase"] == ("answer" if is_asked else "roll")


def test_playing_on_after_an_unseen_steal_deals_the_hands():
    record = white_robs_blue(None, **AT_A_TABLE)
    with serve(record, bots=ScriptedBots()) as server, connect(server) as tab:
        tab.ready()
        tab.do("configure", options={"engine": 1, "pick_chance": False, "paced": False})
        assert tab.position["actor"] == 0 and "the cards were set anew" in tab.words


def test_trade_advice_is_for_the_person_s_seat():
    record = four_seats((4, 0, 0, 2, 2), (0, 0, 0, 0, 4), NONE, NONE, turn=1, **AT_A_TABLE)
    with serve(record) as server, connect(server) as tab:
        tab.ready()
        advice = ask(tab, "judge_trade", partner=1, give=LUMBER, take=ORE)["value"]
        assert "Blue's" in advice["words"] and "city" in advice["words"]
        assert (
            "do not have"
            in ask(tab, "judge_trade", partner=1, give=[0, 1, 0, 0, 0], take=ORE)["problem"]
        )
        assert "cards to give" in ask(tab, "judge_trade", partner=1)["problem"]
        assert all(
            offer["partner"] == 1 and offer["gain"] > 0 for offer in ask(tab, "offers")["value"]
        )


def rolls(*totals):
    return tuple(
        m for n in totals for m in (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, n))
    )


def go_to(tab, words):
    tab.do("go", node=next(s["node"] for s in tab.position["history"] if s["words"] == words))


def test_a_wrong_roll_is_corrected_and_the_later_moves_stay():
    record = replace(four_seats(*[NONE] * 4, **AT_A_TABLE), events=rolls(5, 6, 8, 9, 10))
    with serve(record) as server, connect(server) as tab:
        tab.ready()
        go_to(tab, "rolled 6")
        tab.do("correct", way="change")
        tab.play({"kind": "dice", "value": 4})
        assert stored()[0].events == record.events
        assert tab.do("correct", way="resume")["correction"] is None
        assert not tab.position["astray"] and tab.position["scene"]["roll"]["total"] == 10
        assert "nothing to skip" in tab.refused({"type": "correct", "way": "skip"})
    (game,) = stored()
    assert (game.events, game.variations) == (rolls(5, 4, 8, 9, 10), (record.events,))


def test_a_correction_stops_at_a_move_that_does_not_fit_any_more():
    trade = Move(Kind.PLAYER_TRADE, 1, LUMBER, ORE)
    purchase = (Move(Kind.BUY_CARD), Move(Kind.DRAW, 0))
    record = four_seats((1, 0, 1, 1, 0), ORE, NONE, NONE, **AT_A_TABLE)
    record = replace(record, events=(trade, *purchase, *rolls(5)))
    with serve(record) as server, connect(server) as tab:
        tab.ready()
        for way, events in (("cancel", record.events), ("skip", rolls(5))):
            go_to(tab, "give Blue 1 lumber for 1 ore")
            stop = tab.do("correct", way="remove")["correction"]
            assert stop["next"] == "buy a development card"
            assert "you are short of 1 ore" in stop["problem"]
            assert tab.do("correct", way=way)["correction"] is None
            assert read_record(tab.saved().encode()).events == events


def test_a_hand_is_set_although_a_steal_was_not_seen():
    with serve(white_robs_blue(None, **AT_A_TABLE)) as server, connect(server) as tab:
        tab.ready()
        assert "ore" in ask(tab, "with_hand", seat=1, hand=[0, 0, 0, 0, 19])["problem"]
        tab.play(
            {
                "kind": "resync",
                "position": ask(tab, "with_hand", seat=1, hand=[1, 2, 0, 0, 2])["value"],
            }
        )
    end = stored()[0].states()[-1]
    assert (end.hand(1), end.hand(2)) == ((1, 2, 0, 0, 2), ORE)


def test_another_player_wins_at_the_table_by_showing_point_cards():
    record = four_seats(*[NONE] * 4, turn=1, **AT_A_TABLE)
    seats = [*record.start.seats]
    seats[1] = replace(seats[1], unknown_cards=2)
    start = replace(record.start, seats=tuple(seats), rules=replace(record.start.rules, points=4))
    with serve(replace(record, start=start)) as server, connect(server) as tab:
        tab.ready()
        assert tab.play(moves(tab)[-1])["result"] == [0, 1, 0, 0]
        assert tab.words == ["showed 2 victory points"]


def test_a_review_says_who_gained_from_a_trade_and_feeds_the_practice():
    gift = Move(Kind.PLAYER_TRADE, 2, (0, 0, 0, 2, 3), LUMBER)
    record = four_seats(LUMBER, NONE, LUMBER, (0, 0, 0, 2, 3), turn=3, seat="3")
    record = replace(record, names=("Ann", "Bo", "Cy", "Di"), events=(gift,))
    with serve(record) as server, connect(server) as tab:
        verdicts = tab.until("position", lambda position: position["verdicts"])["verdicts"]
        drill = ask(tab, "opening")["value"]
        assert tab.do("new", options=drill | {"scratch": True})["names"][3] == "Orange"
        assert "settlement" in ask(tab, "mark", **drill, give_up=True)["value"]["best"]
    assert [len(verdict["details"]["trades"]) for verdict in verdicts] == [0, 0, 1, 1]
    (trade,) = verdicts[3]["details"]["trades"]
    gains = dict(trade["gains"])
    assert trade["words"] == "Di gave Cy 2 grain, 3 ore for 1 lumber" and gains[2] > 0 > gains[3]


def test_a_game_of_four_is_reviewed_for_each_seat():
    with serve(random_game(40, FOUR)) as server, connect(server) as tab:
        position = tab.until("position", lambda position: position["verdicts"])
        chances = tab.until("graph")["chances"].values()
    assert len(position["verdicts"]) == 4 and {m["seat"] for m in position["mistakes"]} - {0, 1}
    assert all(len(each) == 4 and sum(each) == pytest.approx(1, abs=0.01) for each in chances)
    assert "seat " not in json.dumps([position["verdicts"], position["mistakes"], tab.words])
