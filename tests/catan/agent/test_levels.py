from itertools import pairwise

import pytest

from benchmarks.trials import play_out
from catan.agent import Player
from catan.agent.level_names import LEVEL_NAMES
from catan.agent.levels import LEVELS
from catan.engine import Kind, Phase, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES
from tests.catan.analysis.games import missed_win


def test_each_level_judges_better_than_the_one_before():
    assert tuple(LEVELS) == LEVEL_NAMES
    assert all(a.misjudgement > b.misjudgement for a, b in pairwise(LEVELS.values()))


def test_a_beginner_errs_but_plays_no_nonsense():
    record = play_out([Player("beginner", 1), Player("beginner", 2)], 3)
    judge, choices, differs = Player("nexus:48", 0), 0, 0
    for state, move in zip(record.states(), record.events, strict=False):
        if len(state.legal_moves()) < 2:
            continue
        is_best = judge.choose(state) == move
        choices, differs = choices + 1, differs + (not is_best)
        if state.phase is Phase.SETUP_SETTLEMENT:
            assert sum(pips(state.board.numbers[h]) for h in CORNER_HEXES[move.value]) >= 6
        if move.kind is Kind.END_TURN and not is_best:
            assert Kind.CITY not in {other.kind for other in state.legal_moves()}
    assert differs > choices / 5


@pytest.mark.parametrize("seed", range(5))
def test_a_beginner_takes_a_win(seed):
    state, player = State.from_position(missed_win().start), Player("beginner", seed)
    while state.winner is None:
        move = player.choose(state)
        assert move.kind is not Kind.END_TURN
        state.apply(move)
