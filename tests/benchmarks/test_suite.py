from itertools import islice

import pytest

from benchmarks.suite import ends_of, made
from catan.engine import Phase


@pytest.mark.parametrize(
    ("kind", "seats", "turns_done"),
    [("end of setup", 2, 4), ("end of setup", 4, 8), ("turn 30", 2, 30)],
)
def test_a_position_stands_before_the_roll_that_its_kind_names(kind, seats, turns_done):
    cases = islice(made(kind, "nexus", seats, rollouts=2, seed=1), 12)
    states = [ends_of(case)[0].state for case in cases]
    assert {(state.turns_done, state.phase) for state in states} == {(turns_done, Phase.DICE)}
