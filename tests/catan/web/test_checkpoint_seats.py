"""A net for another number of seats is refused before a game is on the board."""

import random

import pytest

from catan.agent import default_checkpoint
from catan.analysis.records.record import Record
from catan.analysis.records.record_format import format_record
from catan.engine import Board, Rules, State
from catan.web.view import CatanView
from colonist_bridge import load_record


@pytest.mark.parametrize(("seats", "other"), [(2, 4), (3, 2), (4, 2)])
def test_new_and_opened_games_must_fit_the_checkpoint(seats, other):
    fitting, wrong = (CatanView(load_record, default_checkpoint(n)) for n in (seats, other))
    file = format_record(Record(State(Board.generate(1), Rules(seats=seats)).position())).encode()
    assert fitting.start({"seats": seats}, random.Random(0)).rules.seats == seats
    assert fitting.load(file).start.rules.seats == seats
    with pytest.raises(ValueError, match="does not fit this game"):
        wrong.start({"seats": seats}, random.Random(0))
    with pytest.raises(ValueError, match="does not fit this game"):
        wrong.load(file)
