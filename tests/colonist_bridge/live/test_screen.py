import math
from types import SimpleNamespace

import pytest

from catan.agent import Limit, Thinker
from catan.analysis import Record, move_words
from catan.terminal.advice import advice_reason
from colonist_bridge.live.advisor import Advisor
from colonist_bridge.live.screen import game_screen
from tests.catan.analysis.games import FOUR, table
from tests.catan.terminal.test_view import beside_island, draw
from tests.colonist_bridge.live.test_advisor import thought_out


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_move_and_its_whole_reason_fit_a_small_screen(seats):
    state, names = table(*[(2, 2, 1, 2, 3)] * seats), FOUR[:seats]
    advisor = Advisor(Thinker("heuristic", seed=0), Limit(300), seat=0)
    move = thought_out(advisor, state)
    site, trading = SimpleNamespace(names=names), SimpleNamespace(known=lambda state: state)
    game = SimpleNamespace(
        seat=0,
        states=[state],
        advisor=advisor,
        pilot=None,
        remarks=[],
        recorder=SimpleNamespace(record=Record(state.position(), names)),
        mirror=SimpleNamespace(state=state, is_over=False, site=site, trading=trading),
        connection=SimpleNamespace(
            in_step=True, given_up="", doubt="", paused=False, time_left=math.inf
        ),
    )
    shown = beside_island(draw(game_screen(game), 80, 24))
    assert move_words(state.board, move, names) in shown
    assert advice_reason(state, advisor.report(), names).plain in shown
