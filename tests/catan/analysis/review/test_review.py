"""None of this depends on how good the shipped net is."""

import threading
from dataclasses import replace
from itertools import pairwise

import pytest

from catan.analysis import Record, Resync, parse_position
from catan.analysis.reports.tallies import tally
from catan.analysis.review import review_game
from catan.analysis.review.grades import Ledger, Severity
from catan.analysis.review.reasons import explain
from catan.analysis.review.verdicts import topic_of, verdict
from catan.engine import Kind, Move, Phase, Resource, Rules, State
from colonist_bridge import load_record
from tests.catan.analysis.games import (
    FOUR,
    SAMPLES,
    edited,
    middle,
    missed_win,
    random_game,
    table,
)
from tests.catan.analysis.review.reviews import (
    ORE,
    WOOL,
    reviewed,
    whole,
)
from tests.catan.engine.setups import DEAD

END, BUY = Move(Kind.END_TURN), Move(Kind.BUY_CARD)


def review(start, *moves, simulations=200):
    return review_game(Record(start, FOUR[: start.rules.seats], moves), simulations=simulations)


def first(position, kind):
    return next(m for m in State.from_position(position).legal_moves() if m.kind is kind)


def test_a_planted_blunder_is_found_with_the_line_that_wins():
    found = review_game(missed_win(), simulations=200)
    (error,) = found.errors
    assert (error.index, error.move, error.severity) == (0, END, Severity.BLUNDER)
    assert [move.kind for move in error.better] == [Kind.TRADE, Kind.CITY]
    assert (error.win_chance, error.topic) == (1, "missed win")
    assert found.players[0].worst == (error,)
    assert "through weaker play" in found.players[0].verdict
    assert found.players[1].loss == 0
    assert found.win_chances[-1] == (0, 1)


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
    assert 0 < players[0].luck == pytest.approx(-players[1].luck)


def test_every_kind_of_event_can_be_reviewed_and_the_result_repeats():
    record, calls = load_record((SAMPLES / "record-v1.jsonl").read_bytes()), []
    found = review_game(record, simulations=30, progress=lambda *call: calls.append(call))
    for threads in (1, 5):
        assert found == review_game(record, simulations=30, threads=threads)
    assert len(found.win_chances) == len(record.events) + 1
    assert calls == sorted(calls) and [done == total for done, total in calls[-2:]] == [False, True]
    assert "by forfeit" in found.players[0].verdict
    for d in found.decisions:
        assert not isinstance(record.events[d.index], Resync)
        assert d.move == record.events[d.index] and d.played[0] == d.move
        assert (d.best != d.move) == (d.loss > 0) == bool(d.topic) == bool(d.why)
        assert not any(move.is_chance for move in d.better)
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
    assert (found.decisions, found.players[0].rate.error_rate) == ((), 0)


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
    ("result", "luck", "loss", "start"),
    [
        ("lost", -0.6, 0.1, "Ann lost through bad luck, in spite of the play: luck cost 60%"),
        ("lost", 0.2, 0.9, "Ann lost through weaker play, in spite of the dice"),
        ("won", 0.4, 0.1, "Ann won mainly through good luck"),
        ("unfinished", 0.0, 0.2, "Ann did not finish"),
        ("drawn", 0.1, 0.2, "Ann drew, since nobody could reach the points: luck gave 10%"),
    ],
)
def test_the_verdict_names_the_cause(result, luck, loss, start):
    ledger = Ledger(0.5, luck, 0, 0, 0, loss, 0.2, trades=0, other_trades=-0.3, end=0)
    assert verdict("Ann", result, False, ledger).startswith(start)


def test_threads_change_nothing():
    game, review = whole(3)
    assert review_game(game, simulations=8, threads=3) == review


def test_the_choice_of_victim_is_graded_with_its_reason():
    state = table(
        (0, 0, 0, 2, 2), WOOL, WOOL, WOOL, phase=Phase.ROBBER, rules=Rules(seats=4, points=3)
    )
    state = next(s for s in map(state.after, state.legal_moves()) if s.phase is Phase.VICTIM)
    rich, poor, *_ = state.legal_moves()
    state = edited(state, rich.value, hand=ORE)
    (error,) = reviewed(poor, state=state)[1].errors
    assert (error.topic, error.best) == ("missed win", rich)
    assert topic_of(state, [poor], [rich], ()) == "choice of victim"
    words = explain(state, [rich], [poor], most=5, names=FOUR).words("It")
    assert f"gets ore, which you need, 100% of the time from {FOUR[rich.value]}" in words


@pytest.mark.parametrize(
    ("name", "viewer", "trades"),
    [("ranked-replay.json", None, 8), ("capture-against-bots.jsonl", 2, 11)],
)
def test_the_sites_games_are_reviewed(recordings, name, viewer, trades):
    record = load_record((recordings / "four-seats" / name).read_bytes())
    review = review_game(record, simulations=16, threads=1)
    assert (review.viewer, len(review.trades)) == (viewer, trades)
    assert review.players[record.winner].ledger.end == 1


def test_a_run_gets_one_verdict_and_is_shown_as_it_was_played():
    start = missed_win().start
    wrong = Move.trade(Resource.WOOL, 4, Resource.BRICK)
    (error,) = review(start, wrong, END).errors
    assert error.played == error.played_out.lines[1] == (wrong, END)


def test_no_turn_of_a_real_game_is_told_to_do_what_it_is_blamed_for(recordings):
    record = load_record((recordings / "replays" / "ranked-1.json").read_bytes())
    errors = review_game(record, simulations=400).errors
    for error in errors:
        assert record.events[error.index :][: len(error.played)] == error.played
        assert error.loss == error.played_out.gaps[1].mean > error.played_out.gaps[1].margin
    assert errors and all(a.index + len(a.played) <= b.index for a, b in pairwise(errors))
    assert not [error for error in errors if error.turn == 26 and error.better == (END,)]


def test_a_drawn_game_is_shared_evenly_and_no_move_in_it_is_graded():
    found = review(parse_position(DEAD.read_text()), Move(Kind.ROLL), Move(Kind.DICE, 8), END)
    assert set(found.win_chances) == {(0.25,) * 4} and not (found.decisions or found.chances)
    assert all(" drew, since " in player.verdict for player in found.players)


def test_moves_that_were_taken_over_from_another_game_do_not_count():
    game = random_game(3)
    whole, cut = replace(game, events=game.events[:90], ending=None), 60
    found = review_game(replace(whole, info={"played_from": str(cut)}), simulations=20)
    assert min(each.index for each in (*found.decisions, *found.chances)) >= cut == found.first
    assert (
        len(found.win_chances) == 91 and found.players[0].ledger.start == found.win_chances[cut][0]
    )
    assert found.players[0].ledger.rolls == pytest.approx(
        sum(c.luck[0] for c in found.chances if c.move.kind is Kind.DICE)
    )
    rolled = sum(roll.rolled for roll in tally(replace(whole, info={"played_from": "60"})).rolls)
    assert rolled == sum(move.kind is Kind.DICE for move in whole.events[cut:])
