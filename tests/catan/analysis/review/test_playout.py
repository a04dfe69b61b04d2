from dataclasses import replace

import pytest

from catan.analysis import Record
from catan.analysis.review import playout, review_game
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import Severity
from catan.analysis.review.verdicts import played_out_words
from catan.engine import Kind, Move, Rules, State
from tests.catan.analysis.games import BOARD, middle, missed_win

END = Move(Kind.END_TURN)


def barren_opening():
    state = State(BOARD)
    poorest = min(state.legal_moves(), key=lambda move: sum(state.after(move).production(0)))
    return Record(state.position(), events=(poorest, state.after(poorest).legal_moves()[0]))


def test_rollouts_confirm_a_win_and_pair_their_dice():
    record = missed_win()
    state, (error,) = record.states()[0], review_game(record, simulations=100).errors
    found = Coach(simulations=80).play_out(state, [error.plan, (END,), (END,)])
    assert (found.games, found.win_chances[0].mean, found.win_chances[0].margin) == (16, 1, 0)
    assert found.win_chances[1] == found.win_chances[2] and found.gaps[1].mean > 0.5
    assert "confirms it" in played_out_words(found)
    swapped = Coach(simulations=80).play_out(state, [(END,), error.plan])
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


def test_an_opening_blunder_is_played_out_before_it_is_named():
    error = review_game(barren_opening(), simulations=400).errors[0]
    gap = error.played_out.gaps[1]
    assert error.severity is Severity.BLUNDER and gap.mean > gap.margin
    assert error.played_out.lines == (error.plan, error.played)


@pytest.mark.parametrize(
    ("gaps", "severity"),
    [([0.03], Severity.INACCURACY), ([-0.5, 0.8], Severity.MISTAKE), ([-0.1], Severity.FINE)],
)
def test_rollouts_that_disagree_lower_the_grade(monkeypatch, gaps, severity):
    monkeypatch.setattr(playout, "_scores", lambda *_: [[0.5, 0.5 - gap] for gap in 4 * gaps])
    review = review_game(barren_opening(), simulations=100)
    first = review.decisions[0]
    assert first.severity is severity and (first.best == first.move) == (not first.why)
    assert review.players[0].unexplained == pytest.approx(0)


def test_playing_out_the_worst_errors_leaves_their_grades():
    coach, record, calls = Coach(simulations=100), missed_win(), []
    review = coach.review(record)
    (error,) = coach.play_out_worst(record, review, [0], lambda *call: calls.append(call)).errors
    assert error.played_out and replace(error, played_out=None) == review.errors[0]
    assert calls[-1][0] == calls[-1][1]
