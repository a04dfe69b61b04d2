import pytest

from catan.analysis.review.coach import Coach
from catan.analysis.review.judge import ready_for
from catan.analysis.review.practice import mark_retry, mark_run
from catan.engine import Kind, Move, Resource
from colonist_bridge import load_record
from tests.catan.analysis.games import missed_win

END = Move(Kind.END_TURN)


def test_the_move_from_the_game_gets_the_reviews_own_verdict(recordings):
    record = load_record((recordings / "replays" / "ranked-1.json").read_bytes())
    coach, states = Coach(simulations=200), record.states()
    errors = coach.review(record).errors
    with coach.panel() as panel:
        for error in errors:
            view = ready_for(states[error.index], error.seat).view(error.seat)
            again = mark_retry(panel, view, error, error.played)
            assert (again.solved, again.loss, again.why) == (False, error.loss, error.why)
            assert mark_retry(panel, view, error, error.better).solved
    assert errors


def test_another_answer_is_played_out_against_the_better_line():
    record, coach = missed_win(), Coach(simulations=100)
    (error,), view = coach.review(record).errors, record.states()[0].view(0)
    answer = Move.trade(Resource.WOOL, 4, Resource.BRICK), END
    with coach.panel() as panel:
        mark = mark_retry(panel, view, error, answer)
        assert mark.loss == pytest.approx(mark_run(panel, view, answer).loss)
    assert (mark.solved, mark.best, mark.why) == (False, error.better, error.why)
