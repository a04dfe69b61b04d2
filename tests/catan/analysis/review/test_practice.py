import pytest

from catan.analysis.review.coach import Coach
from catan.analysis.review.judge import ready_for
from catan.engine import Kind, Move, Resource
from colonist_bridge import load_record
from tests.catan.analysis.games import missed_win

END = Move(Kind.END_TURN)


def test_the_move_from_the_game_gets_the_reviews_own_verdict(recordings):
    record = load_record((recordings / "replays" / "ranked-1.json").read_bytes())
    coach, states = Coach(simulations=200), record.states()
    errors = coach.review(record).errors
    for error in errors:
        view = ready_for(states[error.index], error.seat).view(error.seat)
        again = coach.mark(view, error.played, error)
        assert (again.solved, again.loss, again.why) == (False, error.loss, error.why)
        assert coach.mark(view, error.better, error).solved
    assert errors


def test_another_answer_is_played_out_against_the_better_line():
    record, coach = missed_win(), Coach(simulations=100)
    (error,), view = coach.review(record).errors, record.states()[0].view(0)
    answer = Move.trade(Resource.WOOL, 4, Resource.BRICK), END
    mark = coach.mark(view, answer, error)
    assert mark.loss == pytest.approx(coach.mark(view, answer).loss)
    assert (mark.solved, mark.best, mark.why) == (False, error.better, error.why)
