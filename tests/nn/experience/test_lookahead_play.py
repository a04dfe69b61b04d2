"""Self-play that learns the margin of victory."""

import numpy as np
import pytest

from nn.experience.lookahead_play import LookaheadPlay
from nn.experience.rows import joined
from nn.inference.native import NativeEvaluator, Weights
from nn.training.design import design
from search import games
from tests.nn.helpers import CATAN, lively_net, plan_of

KEYS = ["selfplay.method=lookahead", "selfplay.margin=0.03", "selfplay.record=1"]


def player(*overrides, forecasts=True, net=None):
    game, net = games.load(CATAN), net or lively_net(CATAN, *KEYS)
    encoder, config = game.encoder(), plan_of(CATAN, *KEYS, *overrides).first
    evaluator = NativeEvaluator(Weights(net.checkpoint()), encoder, forecasts=forecasts)
    return LookaheadPlay(game, encoder, evaluator, config, 0)


def test_without_corrections_every_row_gets_the_end_of_the_game_from_its_own_side():
    play = player("targets.td_lambda=1", "targets.luck=0", "targets.exploration=0")
    rows = next(rows for rows in iter(play.play, None) if rows.outcome.any())
    margins = rows.aux @ games.load(CATAN).encoder().margin
    assert rows.value == pytest.approx(rows.outcome, abs=1e-4)
    assert margins * rows.outcome == pytest.approx(abs(margins[0]))
    assert abs(margins[0]) * 15 == pytest.approx(round(abs(margins[0]) * 15), abs=1e-4)
    assert abs(margins[0]) > 0


def test_haste_takes_from_the_leaders_margin_and_leaves_the_value():
    net = lively_net(CATAN, *KEYS).requires_grad_(False)
    net.heads.values["main"].weight.zero_()
    net.heads.values["main"].bias.fill_(20)  # each side is sure to win
    plain, hurried = (
        player("selfplay.cut=1", "targets.td_lambda=1", f"selfplay.haste={haste}", net=net).play()
        for haste in (0, 0.01)
    )
    taken = (plain.aux - hurried.aux) @ games.load(CATAN).encoder().margin
    assert hurried.value.tolist() == plain.value.tolist()
    assert taken[-1] == pytest.approx(0.01 * np.sign(plain.value[-1]), abs=1e-6)
    assert abs(taken) == pytest.approx(0.01, abs=1e-6)


def test_a_forecast_gets_the_same_returns_as_the_value():
    """Here the first auxiliary output is the value, since tanh(x / 2) is nearly x / 2."""
    net = lively_net(CATAN, *KEYS).requires_grad_(False)
    value, aux = net.heads.values["main"], net.heads.values["aux"]
    for name in ("weight", "bias"):
        getattr(value, name).mul_(0.02)
        getattr(aux, name)[0] = getattr(value, name)[0] / 2
        getattr(aux, name)[6] = -getattr(value, name)[0] / 2
    play = player("selfplay.cut=0.1", "selfplay.epsilon=0.5", net=net)
    rows = joined([play.play() for _ in range(10)])
    assert rows.value.std() > 1e-3
    assert rows.aux[:, 0] == pytest.approx(rows.value, abs=5e-5)


def test_the_opening_can_be_recorded_more_often_than_the_rest():
    play = player("selfplay.record=1e-9", "selfplay.opening_record=1", "selfplay.cut=1")
    assert np.count_nonzero(play.play().counts > 1) == 8


def test_a_margin_needs_forecasts_and_a_game_that_has_one():
    with pytest.raises(ValueError, match="gives forecasts"):
        player(forecasts=False)
    with pytest.raises(ValueError, match="has learned a margin"):
        player(net=lively_net(CATAN))
    for spec in ("pig", f"{CATAN},seats=3"):
        with pytest.raises(ValueError, match="needs two seats, and an encoder that has a margin"):
            design(games.load(spec), plan_of(spec, *KEYS))


def test_a_net_keeps_its_margin_unless_it_goes_on_to_more_seats():
    old = lively_net(CATAN, *KEYS).architecture
    assert design(games.load(CATAN), plan_of(CATAN), old).margin == old.margin != ()
    assert design(games.load(f"{CATAN},seats=4"), plan_of(CATAN), old).margin == ()
