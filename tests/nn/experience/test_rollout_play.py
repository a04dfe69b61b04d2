"""Labels from rollouts, against the exact solution of Pig and on Catan."""

import numpy as np
import pytest

from nn.experience.rollout_play import RolloutPlay
from nn.experience.rows import joined
from nn.inference.evaluators import evaluator_of
from search import games
from search.evaluator import Uniform
from search.games.pig_optimal import Optimal
from tests.nn.experience.test_returns import PIG, errors_of
from tests.nn.helpers import CATAN, lively_net, plan_of

EVERY = ["labels.share=1", "labels.opening_share=1", "selfplay.decided=1"]


def rows_of(spec, evaluator, count, *keys):
    game = games.load(spec)
    player = RolloutPlay(game, game.encoder(), evaluator, plan_of(spec, *EVERY, *keys).first, 0)
    return joined([player.play() for _ in range(count)])


def test_with_true_values_the_labels_are_true():
    rows = rows_of(PIG, Optimal(20), 80, "labels.plan=64", "labels.opening_horizon=8")
    assert np.abs(errors_of(rows)).mean() < 0.02


def test_each_decision_gives_its_ends_and_then_itself_with_a_policy():
    rows = rows_of(PIG, Optimal(20), 10, "labels.more_rollouts=0", "selfplay.opening_moves=0")
    assert rows.counts.tolist() == [0, 0, 2] * (len(rows.counts) // 3) != []
    assert rows.siblings.tolist() == [1, -1, 0] * (len(rows.counts) // 3)
    assert rows.policy.reshape(-1, 2).sum(1) == pytest.approx(1)


def test_a_surprise_earns_a_second_set_of_rows():
    def ends_per_decision(more):
        rows = rows_of(PIG, Uniform(), 30, f"labels.more_rollouts={more}")
        return np.count_nonzero(rows.counts == 0) / np.count_nonzero(rows.counts)

    assert ends_per_decision(0) <= 2 < ends_per_decision(1) - 0.2


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_catan_rows_are_whole(seats):
    spec = f"{CATAN},seats={seats}"
    net = evaluator_of(lively_net(spec).checkpoint(), games.load(spec))
    keys = ["labels.share=0.02", "labels.opening_share=0.3", "labels.simulations=8"]
    rows = rows_of(spec, net, 1, *keys, "labels.opening_horizon=2", "labels.horizon=2")
    owners = np.repeat(np.arange(len(rows.counts)), rows.counts)
    assert np.bincount(owners, rows.policy)[np.unique(owners)] == pytest.approx(1)
    assert len(rows.obs) > len(set(owners)) > 0
    siblings = np.arange(len(rows.obs)) + rows.siblings
    assert sorted(siblings) == list(range(len(rows.obs))) and rows.siblings.any()
    assert seats == 2 or not (rows.siblings % seats).any()  # each side meets the same side
    assert np.isfinite(rows.value).all() and np.isnan(rows.aux).all()
