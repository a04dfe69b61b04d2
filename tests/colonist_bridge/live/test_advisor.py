import itertools
import math
import time
from dataclasses import replace

import pytest

from catan.agent import Limit, Thinker
from catan.engine import Board, Holdings, Kind, Move, Phase, Position, State
from colonist_bridge.live.advisor import MARGIN, Advisor, allowance

MINE, THEIRS = Holdings(settlements=(18,), roads=(30,)), Holdings(settlements=(41,), roads=(49,))


def state_of(mine=MINE, theirs=THEIRS, **position):
    position = {"phase": Phase.MAIN, "turns_done": 4, **position}
    return State.from_position(Position(board=Board.generate(1), seats=(mine, theirs), **position))


def thought_out(advisor, state, only=None, time_left=math.inf):
    advisor.consider(state, only, time_left)
    while advisor.think(time_left):
        pass
    return advisor.decision


@pytest.fixture
def advisor():
    return Advisor(Thinker("heuristic", seed=0), Limit(simulations=300), seat=0)


def test_the_clock_bounds_every_decision():
    roll, main = state_of(phase=Phase.ROLL), state_of()
    assert 0 < allowance(roll, 3) <= 0.5
    assert allowance(main, MARGIN / 2) == 0
    left = 30
    for _ in range(40):  # however long the turn
        left -= allowance(main, left)
    assert left > MARGIN


def test_the_clock_cuts_a_boundless_search_short(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks) / 10)
    advisor = Advisor(Thinker("heuristic", seed=0), Limit(), seat=0)
    advisor.consider(state_of(replace(MINE, cards=(1, 0, 0, 0, 0)), phase=Phase.ROLL), None, 3)
    for _ in range(20):
        advisor.think(3)
    assert advisor.decision in (Move(Kind.ROLL), Move(Kind.KNIGHT))


def test_a_forced_move_takes_no_thought(advisor):
    advisor.consider(state_of(phase=Phase.ROLL), None, 3)
    assert advisor.decision == Move(Kind.ROLL)


def test_it_thinks_on_the_opponents_time_and_keeps_the_tree(advisor):
    theirs = state_of(
        replace(MINE, cards=(1, 0, 0, 0, 0)), replace(THEIRS, hand=(1, 1, 0, 0, 0)), turn=1
    )
    assert thought_out(advisor, theirs) is None
    after = theirs.after(advisor.report().candidates[0].move)
    after = after if after.turn == 0 else after.after(Move(Kind.END_TURN))
    advisor.consider(after, None, 3)
    assert advisor.report().simulations > 10


def test_all_discards_are_one_move_even_while_the_other_seat_owes(advisor):
    owing = {"hand": (2, 2, 2, 2, 3), "discards_owed": 5}
    state = state_of(replace(MINE, **owing), replace(THEIRS, **owing), phase=Phase.DISCARD, turn=1)
    move = thought_out(advisor, state)
    assert state.after(move).holdings(0).discards_owed == 0


def test_a_decision_stands_while_it_is_among_the_choices(advisor):
    state = state_of(replace(MINE, hand=(1, 1, 0, 2, 3)))
    first = thought_out(advisor, state)
    advisor.consider(state, [first, Move(Kind.END_TURN)], 30)
    assert advisor.decision == first
    others = [move for move in state.legal_moves() if move != first]
    assert thought_out(advisor, state, others) in others
