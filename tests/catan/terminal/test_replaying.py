"""The review's panel, while stepping through a game and in the quiz."""

from types import SimpleNamespace

import pytest

from catan.analysis import Record
from catan.analysis.records.words import line_words
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import Decision, Stage
from catan.engine import Kind, Move
from catan.terminal import quiz
from catan.terminal.replaying import Replay
from tests.catan.analysis.games import FOUR, table
from tests.catan.terminal.test_view import beside_island, draw

END = Move(Kind.END_TURN)
WHY = (
    "The best line leaves a hand that pays for a development card after the next roll 100% of the "
    "time instead of 11%. It also leaves an extra 2 lumber and 2 brick in your hand."
)


@pytest.fixture(params=[2, 3, 4])
def case(request):
    state = table(*[(1, 1, 0, 2, 3)] * request.param)
    road, city = (
        next(m for m in state.legal_moves() if m.kind is kind) for kind in (Kind.ROAD, Kind.CITY)
    )
    error = Decision(0, 0, 1, Stage.EARLY, (END,), (city, road, END), 0.5, 0.1, "missed city", WHY)
    return Record(state.position(), FOUR[: request.param], (END,)), error


def assert_shown(view, error):
    shown = beside_island(draw(view, 80, 24))
    assert line_words(view.state.board, error.better) in shown and WHY in shown
    assert "q quit" in shown


def test_the_best_line_and_its_reason_fit_a_small_screen(case):
    record, error = case
    replay = Replay(record, Coach(simulations=8), 0, [0])
    replay._review = SimpleNamespace(errors=[error])
    assert_shown(replay.view(), error)


def test_so_they_do_in_the_quiz_which_does_not_praise_the_games_move(case, monkeypatch):
    views, results = [], []
    monkeypatch.setattr(quiz, "_answer", lambda *_: [END])
    (question,) = quiz.past_mistakes([case], Coach(simulations=8))
    quiz._put(SimpleNamespace(show=views.append, key=lambda: "q"), question, results)
    assert_shown(views[0], case[1])
    assert results == [False] and "That loses 10.0%" in draw(views[0])
