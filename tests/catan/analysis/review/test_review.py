"""None of this depends on how good the shipped net is."""

import threading
from dataclasses import replace

import pytest

from catan.analysis import Record, Resync
from catan.analysis.review.game_review import review_game
from catan.analysis.review.grades import Severity
from catan.analysis.review.verdicts import topic_of, verdict
from catan.engine import Kind, Move, Resource, Rules, State
from colonist_bridge import load_record
from tests.catan.analysis.games import SAMPLES, middle, missed_win, random_game

END, BUY = Move(Kind.END_TURN), Move(Kind.BUY_CARD)


def review(start, *moves, simulations=200):
    return review_game(Record(start, events=moves), simulations=simulations)


def first(position, kind):
    return next(m for m in State.from_position(position).legal_moves() if m.kind is kind)


def test_a_planted_blunder_is_found_with_the_line_that_wins():
    found = review_game(missed_win(), simulations=200)
    (error,) = found.errors
    assert (error.index, error.move, error.severity) == (0, END, Severity.BLUNDER)
    assert [move.kind for move in error.plan] == [Kind.TRADE, Kind.CITY]
    assert (error.win_chance, error.topic) == (1, "missed win")
    assert found.players[0].worst == (error,)
    assert "through weaker play" in found.players[0].verdict
    assert found.players[1].loss == 0
    assert found.win_chances[-1] == 0


def test_the_loss_falls_on_the_move_that_threw_the_win_away():
    start = missed_win().start
    right = Move.trade(Resource.WOOL, 4, Resource.ORE)
    wrong = Move.trade(Resource.WOOL, 4, Resource.BRICK)
    assert [d.move for d in review(start, wrong, END).errors] == [wrong]
    assert [d.move for d in review(start, right, END).errors] == [END]
    assert review(start, right).players[0].loss == 0  # cut off, with the win still in hand


def test_the_order_of_a_turns_moves_does_not_change_its_loss():
    start = middle({"hand": (1, 1, 4, 2, 3)})
    trade = Move.trade(Resource.WOOL, 4, Resource.BRICK)
    road, city = first(start, Kind.ROAD), first(start, Kind.CITY)
    orders = [(road, city, trade), (trade, city, road), (city, trade, road)]
    losses = [review(start, *order, END).players[0].loss for order in orders]
    assert losses == pytest.approx([losses[0]] * 3)


def test_the_best_turn_loses_nothing_in_either_order():
    start = middle({"hand": (0, 0, 0, 4, 6)}, rules=Rules(points=4))
    cities = [Move(Kind.CITY, corner) for corner in start.seats[0].settlements]
    for order in (cities, cities[::-1]):
        found = review(start, *order)
        assert [(d.loss, d.best) for d in found.decisions] == [(0, move) for move in order]


def test_a_decision_is_judged_without_the_opponents_cards():
    decisions = [
        review(middle({"hand": (1, 1, 1, 3, 4)}, {"cards": cards}), END).decisions
        for cards in ((3, 0, 0, 0, 0), (0, 2, 1, 0, 0))
    ]
    assert decisions[0] and decisions[0] == decisions[1]


def test_the_winning_card_is_lucky_for_its_buyer_and_as_unlucky_for_the_other():
    start = middle({"hand": (0, 0, 1, 1, 1)}, rules=Rules(points=3))
    players = review(start, BUY, Move(Kind.DRAW, 1)).players
    assert players[0].luck == -players[1].luck > 0


def test_every_kind_of_event_can_be_reviewed_and_the_result_repeats():
    record, calls = load_record((SAMPLES / "record-v1.jsonl").read_bytes()), []
    found = review_game(record, simulations=30, progress=lambda *call: calls.append(call))
    for threads in (1, 5):
        assert found == review_game(record, simulations=30, threads=threads)
    assert len(found.win_chances) == len(record.events) + 1
    assert calls == [(done, len(calls) - 1) for done in range(len(calls))]
    assert "by forfeit" in found.players[0].verdict
    for d in found.decisions:
        assert not isinstance(record.events[d.index], Resync)
        assert d.move == record.events[d.index] and d.line[0] == d.best
        assert (d.best != d.move) == (d.loss > 0) == bool(d.topic) == bool(d.why)
        assert not any(move.is_chance for move in d.line)
        record.states()[d.index].after(d.best)
    assert {d.seat for d in found.decisions if d.move.kind is Kind.DISCARD} == {0, 1}


def test_a_cancelled_review_stops_its_threads_at_once():
    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        review_game(random_game(3), simulations=10**8, progress=cancel, threads=2)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("review")]


def test_a_position_alone_has_nothing_to_grade():
    found = review_game(replace(missed_win(), events=(), ending=None))
    assert (found.decisions, found.players[0].error_rate) == ((), 0)


@pytest.mark.parametrize(
    ("played", "plan", "topic"),
    [
        ([Move(Kind.ROAD, 1), END], [END], "needless road"),
        ([Move(Kind.ROAD, 1), END], [Move(Kind.ROAD, 2), END], "road placement"),
        ([BUY], [Move(Kind.CITY, 2), END], "missed city"),
        ([Move(Kind.CITY, 2), END], [Move(Kind.KNIGHT)], "card held back"),
    ],
)
def test_mistakes_have_kinds(played, plan, topic):
    assert topic_of(State.from_position(middle()), played, plan, facts=()) == topic


@pytest.mark.parametrize(
    ("won", "luck", "loss", "start"),
    [
        (False, -0.6, 0.1, "Ann lost through bad luck, in spite of the play: luck cost 60%"),
        (False, 0.2, 0.9, "Ann lost through weaker play, in spite of the dice"),
        (True, 0.4, 0.1, "Ann won mainly through good luck"),
        (None, 0.0, 0.2, "Ann did not finish"),
    ],
)
def test_the_verdict_names_the_cause(won, luck, loss, start):
    assert verdict("Ann", won, False, luck, loss, 0.2).startswith(start)
