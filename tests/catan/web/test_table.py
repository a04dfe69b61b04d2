"""A game that is entered by hand, and the slips in it."""

from dataclasses import replace

from catan.analysis import parse_position, read_record
from catan.analysis.reports.tallies import tally
from catan.engine import Kind, Move
from tests.catan.web.pages import stored
from tests.catan.web.positions import (
    AT_A_TABLE,
    LUMBER,
    NONE,
    ORE,
    ScriptedBots,
    four_seats,
    rolls,
    serve,
    table_game,
    white_robs_blue,
)
from tests.search.web.client import connect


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
        assert "ore" in tab.ask("with_hand", {"seat": 0, "hand": [0, 0, 0, 0, 19]})["problem"]
        tab.play(
            {
                "kind": "resync",
                "position": tab.ask("with_hand", {"seat": 1, "hand": [1, 2, 0, 0, 2]})["value"],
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
        assert tab.play(tab.moves[-1])["result"] == [0, 1, 0, 0]
        assert tab.words == ["showed 2 victory points"]


def test_playing_on_after_an_unseen_steal_deals_the_hands():
    record = white_robs_blue(None, **AT_A_TABLE)
    with serve(record, bots=ScriptedBots()) as server, connect(server) as tab:
        tab.ready()
        tab.do("configure", options={"engine": 1, "pick_chance": False, "paced": False})
        assert tab.position["actor"] == 0 and "the cards were set anew" in tab.words


def test_a_card_that_was_never_possible_settles_no_other_hand():
    with serve(white_robs_blue(None, **AT_A_TABLE)) as server, connect(server) as tab:
        tab.ready()
        for hand, unknown in (([0, 0, 1, 0, 0], 0), ([0, 0, 1, 0, 0], 1), ([0] * 5, 2)):
            text = tab.ask("with_hand", {"seat": 2, "hand": hand, "unknown": unknown})["value"]
            blue, white = parse_position(text).seats[1:3]
            assert (blue.hand, blue.unknown_resources) == ((0, 0, 0, 0, 2), 1)
            assert (list(white.hand), white.unknown_resources) == (hand, unknown)


def test_a_correction_is_not_left_by_accident():
    with serve(table_game(5, 6, 8)) as server, connect(server) as tab:
        start = tab.ready()["game"]
        go_to(tab, "rolled 6")
        tab.do("correct", way="change")
        assert "finish the correction" in tab.refused({"type": "go", "node": start})
        tab.play({"kind": "dice", "value": 7})
        stop = tab.do("correct", way="resume")["correction"]
        assert (stop["next"], stop["problem"]) == ("rolled 8", "the robber must be moved first")


def test_playing_on_after_a_discard_face_down_deals_the_hand_and_the_bank():
    record = table_game(7, hands=(NONE, NONE, (4, 0, 0, 0, 4), NONE))
    record = replace(record, events=(*record.events, Move(Kind.DISCARD, 4, seat=2)))
    assert tally(record).cards[2].discarded == 4
    with serve(record, bots=ScriptedBots()) as server, connect(server) as tab:
        tab.ready()
        tab.do("configure", options={"engine": 1, "pick_chance": False, "paced": False})
    dealt = stored()[0].states()[len(record.events) + 1]
    assert sum(dealt.hand(2)) == 4 and sum(dealt.bank) == 5 * 19 - 4
