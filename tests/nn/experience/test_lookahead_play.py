import numpy as np
import pytest

from nn.experience.lookahead_play import LookaheadPlay
from nn.inference.native import NativeEvaluator, Weights
from search import games
from tests.nn.helpers import CATAN, lively_net, plan_of

KEYS = ["selfplay.method=lookahead", "selfplay.record=1"]


def player(*overrides):
    game, net = games.load(CATAN), lively_net(CATAN, *KEYS)
    encoder, config = game.encoder(), plan_of(CATAN, *KEYS, *overrides).first
    evaluator = NativeEvaluator(Weights(net.checkpoint()), encoder)
    return LookaheadPlay(game, encoder, evaluator, config, 0)


def test_without_corrections_every_row_gets_the_end_of_the_game_from_its_own_side():
    play = player("targets.td_lambda=1", "targets.luck=0", "targets.exploration=0")
    rows = next(rows for rows in iter(play.play, None) if rows.outcome.any())
    assert rows.value == pytest.approx(rows.outcome, abs=1e-4)
    leads = (rows.aux[:, 0] - rows.aux[:, 6]) * rows.outcome  # in points
    assert leads == pytest.approx(leads[0]) and leads[0] > 0


def test_the_opening_can_be_recorded_more_often_than_the_rest():
    play = player("selfplay.record=1e-9", "selfplay.opening_record=1", "selfplay.cut=1")
    assert np.count_nonzero(play.play().counts > 1) == 8
