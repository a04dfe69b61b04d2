from dataclasses import replace

import pytest

from catan.analysis import Record
from catan.analysis.review import playout, review_game
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import Severity
from catan.analysis.review.verdicts import played_out_words
from catan.engine import Kind, Move, Rules, State
from catan.engine.terms import NOTHING
from tests.catan.analysis.games import (
    BOARD,
    middle,
    missed_win,
    table,
)

END = Move(Kind.END_TURN)


def barren_opening():
    state = State(BOARD)
    poorest = min(state.legal_moves(), key=lambda move: sum(state.after(move).production(0)))
    return Record(state.position(), events=(poorest, state.after(poorest).legal_moves()[0]))


def test_rollouts_confirm_a_win_and_pair_their_dice():
    record = missed_win()
    state, (error,) = record.states()[0], review_game(record, simulations=100).errors
    found = Coach(simulations=80).play_out(state, [error.better, (END,), (END,)])
    assert (found.games, found.win_chances[0].mean, found.win_chances[0].margin) == (16, 1, 0)
    assert found.win_chances[1] == found.win_chances[2] and found.gaps[1].mean > 0.5
    assert "confirms it" in played_out_words(found)
    swapped = Coach(simulations=80).play_out(state, [(END,), error.better])
    assert "overturns it" in played_out_words(swapped)


def test_rollouts_repeat_on_any_number_of_threads_and_do_not_see_hidden_cards():
    results = [
        Coach(simulations=80, threads=threads).play_out(
            State.from_position(middle({}, {"cards": cards}, rules=Rules(points=6))), [(END,)] * 2
        )
        for threads, cards in ((1, (2, 0, 0, 0, 0)), (3, (0, 2, 0, 0, 0)))
    ]
    assert results[0] == results[1] and results[0].win_chances[0].margin > 0
    assert "too close to call" in played_out_words(results[0])


def test_an_error_is_played_out_before_it_is_named_and_its_loss_is_what_that_shows():
    record = barren_opening()
    (error,) = review_game(record, simulations=400).errors
    gap = error.played_out.gaps[1]
    assert error.severity is Severity.BLUNDER and error.loss == gap.mean > gap.margin
    assert error.played_out.lines == (error.better, record.events)


@pytest.mark.parametrize(
    ("near", "far", "loss", "rollouts"),
    [
        ([0.03, 0.05], [0.04], 0.04, 48),
        ([-0.1], [0.3], 0, 16),
        ([0.06], [-0.01], 0, 48),  # it fades in the long run
        ([0.12], [0.03], 0.03, 48),
        ([-0.5, 0.55], [0.025], 0, 512),  # too close to call
    ],
)
def test_rollouts_go_on_while_the_verdict_is_in_doubt(monkeypatch, near, far, loss, rollouts):
    made = []

    def batch(ends, seat, first, horizon, judge):
        made.extend(numbers := range(first, first + 16))
        gaps = ([near[n % len(near)]] * 10 + [far[0]] * 14 for n in numbers)
        return [[[0.7] * horizon] * 16, [[0.7 - gap for gap in each[:horizon]] for each in gaps]]

    monkeypatch.setattr(playout, "_batch", batch)
    review = review_game(replace(missed_win(), events=(END,), ending=None), simulations=175)
    first = review.decisions[0]
    assert (first.loss, len(made)) == (pytest.approx(loss), rollouts)
    assert (first.best == first.move) == (not first.why)


def test_playing_out_the_worst_errors_leaves_their_grades():
    coach, record, calls = Coach(simulations=100), missed_win(), []
    review = coach.review(record)
    (error,) = coach.play_out_worst(record, review, [0], lambda *call: calls.append(call)).errors
    assert calls and error.played_out != (before := review.errors[0]).played_out
    assert replace(error, played_out=before.played_out) == before


def test_rollouts_tell_a_win_from_a_wait():
    state = table(
        NOTHING, (0, 0, 0, 2, 3), NOTHING, turn=1, turns_done=7, rules=Rules(seats=3, points=3)
    )
    city = Move(Kind.CITY, state.holdings(1).settlements[0])
    found = Coach(simulations=40, threads=1).play_out(state, [(city,), (END,)])
    assert found.win_chances[0].mean == 1 and 0.33 < found.win_chances[1].mean < 1
