"""The window, the losses and the optimizer."""

import copy
import dataclasses

import numpy as np
import pytest
import torch

from nn.config import Loss, Optimizer
from nn.experience.rows import Rows
from nn.model.heads import Outputs, log_policy
from nn.training.learner import Diverged, Learner, learning_rate
from nn.training.losses import (
    activity_loss,
    gap_loss,
    head_losses,
    optimism,
    softened,
    total_loss,
    value_loss,
)
from nn.training.soap import Soap
from nn.training.window import Window
from nn.workers.tasks import ExportTask, run_task
from search import games
from tests.nn.helpers import CATAN, EVERY_HEAD, lively_net, plan_of

CPU = torch.device("cpu")


def numbered(first, count):
    """Rows whose every field says which row it is."""
    numbers = np.arange(first, first + count, dtype=np.float32)
    counts = (numbers % 5).astype(np.int32)
    moves, column = np.repeat(numbers, counts), numbers[:, None]
    slots = moves.astype(np.int32)
    return Rows(
        column,
        numbers,
        numbers,
        column,
        column,
        numbers < 0,
        0 * counts,
        counts,
        slots,
        slots,
        moves[:, None],
        moves,
    )


def test_the_window_keeps_the_newest_rows_with_their_moves():
    window, rng, total = Window(100, seed=0), np.random.default_rng(0), 0
    for count in [1, 0, 3, 250, *rng.integers(0, 40, 60)]:
        window.add(numbered(total, count))
        total += count
        batch = window.sample(1500)
        assert set(batch.value.tolist()) == set(range(max(0, total - 100), total))
        assert torch.equal(batch.obs[:, 0], batch.value)
        assert torch.equal(torch.bincount(batch.moves.rows, minlength=1500), batch.value.long() % 5)
        for column in (batch.policy, batch.moves.features[:, 0], batch.moves.slots.float()):
            assert torch.equal(column, batch.value[batch.moves.rows])
    assert window.rows.length == 100 and window.moves.length <= 320
    assert window.sample(200, newest=10).value.min() == total - 10


def played(spec, *overrides, count=1):
    terms = ["selfplay.simulations=4", "selfplay.full_share=1", "selfplay.record=0", *overrides]
    return run_task(ExportTask(plan_of(spec, *terms).first, None, 0, count)).rows


def test_symmetries_turn_the_moves_with_the_board():
    spec = "gomoku,size=7"
    window = Window(1000, 0, games.load(spec).encoder().symmetries())
    window.add(played(spec))
    batch = window.batch(np.full(100, 9))
    assert len({obs.numpy().tobytes() for obs in batch.obs}) == 8
    stones = batch.obs.reshape(100, 3, 49)[:, :2].sum(1)
    assert stones[batch.moves.rows, batch.moves.slots].sum() == 0, "moves stay on empty squares"


def test_log_policy_is_a_softmax_within_each_row():
    logits, rows = torch.tensor([1.0, 2, 3, 500, 501]), torch.tensor([0, 0, 0, 2, 2])
    expected = torch.cat([logits[:3].log_softmax(0), logits[3:].log_softmax(0)])
    assert torch.allclose(log_policy(logits, rows, 3), expected)


def test_the_soft_target_is_the_policy_at_temperature_four():
    soft = softened(torch.tensor([16 / 17, 1 / 17, 1, 0]), torch.tensor([0, 0, 1, 1]), 2, 4)
    assert soft.tolist() == pytest.approx([2 / 3, 1 / 3, 1, 0])


def test_the_value_settles_on_the_mean_target_even_beyond_one():
    logit = (2 * torch.atanh(torch.tensor(0.8))).requires_grad_()
    value_loss(logit, torch.tensor([1.3, 0.3])).backward()
    assert logit.grad.item() == pytest.approx(0, abs=1e-6)


def test_targets_beyond_one_cannot_run_the_logit_away():
    logits = torch.linspace(0, 50, 101)
    losses = torch.stack([value_loss(logit, torch.tensor(1.2)) for logit in logits])
    assert 5 <= logits[losses.argmin()] <= 7


def test_optimism_counts_only_surprisingly_good_rows():
    bad, expected, edge, good = optimism(torch.tensor([-0.3, 0, 0.15, 0.3]), torch.tensor(0.09))
    assert bad < expected < 0.02 and edge == pytest.approx(0.5) and good > 0.98


def test_the_error_head_settles_on_the_short_term_root_mean_square():
    window = Window(10, 0)
    window.add(numbered(0, 2))
    batch = window.batch(np.arange(2))._replace(short=torch.tensor([[0.1], [-0.3]]))
    error, short = (
        torch.tensor(0.05**0.5, requires_grad=True),
        torch.zeros(2, 1, requires_grad=True),
    )
    outputs = Outputs(torch.zeros(2), error.expand(2), short, None, torch.zeros(1, 1))
    head_losses(outputs, batch, Loss(error=1), ("main",))["error"].backward()
    assert error.grad.item() == pytest.approx(0, abs=1e-7)
    assert short.grad is None, "the value must not be pulled toward its own error"


@pytest.fixture(scope="module")
def catan_batch():
    window = Window(2000, 0)
    window.add(played(CATAN, "selfplay.simulations=2", "targets.luck=0"))
    return window.sample(64)


def test_every_head_learns_and_the_normed_set_takes_most_of_the_loss(catan_batch):
    terms = [*EVERY_HEAD, "net.batch_norm=true", "optimizer.warmup_steps=0"]
    net, config = lively_net(CATAN, *terms), plan_of(CATAN, *terms).first
    policies, heads = net.architecture.policies, net.every_head(catan_batch.obs, catan_batch.moves)
    both, before = total_loss(heads, catan_batch, config.loss, policies)
    plain, normed = (total_loss([one], catan_batch, config.loss, policies)[0] for one in heads)
    assert both.item() == pytest.approx((0.2 * plain + 0.8 * normed).item())
    learner = Learner(net, CPU)
    for _ in range(120):
        learner.step(catan_batch, config, 0)
    heads = net.every_head(catan_batch.obs, catan_batch.moves)
    after = total_loss(heads, catan_batch, config.loss, policies)[1]
    assert set(after) == {field.name for field in dataclasses.fields(Loss)} - {"soft_temperature"}
    for name in set(after) - {"error", "optimistic_policy"}:  # their targets move with the net
        assert after[name] < before[name], name


def test_steps_equal_those_of_torch_adamw(catan_batch):
    terms = ["optimizer.warmup_steps=0", "optimizer.weight_decay=0.5", "optimizer.clip=0.1"]
    config, net = plan_of(CATAN, *terms).first, lively_net(CATAN)
    twin, learner = copy.deepcopy(net), Learner(net, CPU)
    groups = [
        {"params": [p for p in twin.parameters() if (p.ndim > 1) == decays], "weight_decay": rate}
        for decays, rate in [(True, 0.5), (False, 0)]
    ]
    optimizer = torch.optim.AdamW(groups, config.optimizer.learning_rate, betas=(0.9, 0.99))
    for _ in range(5):
        # Both get the same gradients, since Adam blows up the rounding in one that should be zero.
        heads = net.every_head(catan_batch.obs, catan_batch.moves)
        loss = total_loss(heads, catan_batch, config.loss, ("main",))[0]
        gradients = torch.autograd.grad(loss, list(net.parameters()), materialize_grads=True)
        for weight, gradient in zip(twin.parameters(), gradients, strict=True):
            weight.grad = gradient.contiguous().clone()
        assert torch.nn.utils.clip_grad_norm_(twin.parameters(), 0.1) > 0.1
        optimizer.step()
        learner.step(catan_batch, config, 0)
    for name, tensor in twin.tensors().items():
        np.testing.assert_allclose(net.tensors()[name], tensor, atol=1e-6, rtol=0, err_msg=name)


def gradient_of(batch, *terms):
    learner = Learner(lively_net(CATAN), CPU)
    learner.step(batch, plan_of(CATAN, "optimizer.clip=0", "loss.gaps=2", *terms).first, 0)
    return torch.cat([vector.grad for vector in learner.vectors])


@pytest.mark.parametrize("rows", [7, 16, 63])
def test_a_batch_gives_the_same_gradient_in_pieces(catan_batch, monkeypatch, rows):
    whole = gradient_of(catan_batch)
    monkeypatch.setattr("nn.training.learner.CPU_ROWS", rows)
    assert (gradient_of(catan_batch) - whole).norm() < 1e-5 * whole.norm()


def test_bfloat16_only_rounds_the_gradient(catan_batch, monkeypatch):
    monkeypatch.setattr("nn.training.learner.has_bfloat16", lambda _: True)
    exact, rounded = gradient_of(catan_batch), gradient_of(catan_batch, "optimizer.bfloat16=true")
    assert 0 < (rounded - exact).norm() < 0.1 * exact.norm()


def test_soap_learns_the_small_differences_between_features_that_repeat_each_other():
    torch.manual_seed(0)
    inputs = torch.randn(512, 1) + 0.01 * torch.randn(512, 8)
    inputs = torch.cat([inputs, torch.zeros(512, 2)], 1)
    true = torch.randn(3, 10)
    by_soap, by_adam = torch.zeros(3, 10), torch.zeros(3, 10)
    soap, adam = Soap(by_soap), torch.optim.Adam([by_adam], 0.03, betas=(0.9, 0.99))
    for _ in range(300):
        by_soap -= 0.03 * soap.direction((by_soap - true) @ inputs.T @ inputs)
        by_adam.grad = (by_adam - true) @ inputs.T @ inputs
        adam.step()
    errors = [(found - true)[:, :8].square().mean() for found in (by_soap, by_adam)]
    assert errors[0] < errors[1] / 10


def test_soap_moves_every_weight_that_adamw_does_and_a_run_can_change_between_them(catan_batch):
    configs = [plan_of(CATAN, f"optimizer.method={name}").first for name in ("adamw", "soap")]
    learner, moved = Learner(lively_net(CATAN), CPU), []
    for config in [*configs, configs[0]]:
        before = learner.net.tensors()
        for _ in range(60):
            learner.step(catan_batch, config, 0)
        moved.append({k for k, v in learner.net.tensors().items() if (v != before[k]).any()})
        losses = learner.samples["loss"]
        assert losses[-1] < losses[-7]
    assert moved[0] == moved[1] == moved[2]


def test_a_restored_learner_goes_on_exactly(catan_batch):
    config = plan_of(CATAN).first
    first, second = (Learner(lively_net(CATAN, seed=seed), CPU) for seed in (0, 1))
    for _ in range(3):
        first.step(catan_batch, config, 0)
    second.restore(dataclasses.replace(first.net.checkpoint(), tensors=first.state()), first.steps)
    for learner in (first, second):
        learner.step(catan_batch, config, 0)
    np.testing.assert_equal(first.state(), second.state())
    assert not torch.equal(first.average.stem.weight, first.net.stem.weight)


def test_a_non_finite_loss_leaves_the_weights_alone(catan_batch):
    learner = Learner(lively_net(CATAN), CPU)
    before = learner.state()
    with pytest.raises(Diverged):
        learner.step(catan_batch._replace(obs=catan_batch.obs / 0), plan_of(CATAN).first, 0)
    np.testing.assert_equal(learner.state(), before)


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [("cosine", [1, 0.868, 0.1]), ("linear", [1, 0.775, 0.1]), ("constant", [1, 1, 1])],
)
def test_schedules(schedule, rates):
    settings = Optimizer(learning_rate=1, schedule=schedule, final_share=0.1, warmup_steps=9)
    found = [learning_rate(settings, progress, 9) for progress in (0, 0.25, 1)]
    assert found == pytest.approx(rates, abs=1e-3)
    assert learning_rate(settings, 0, 0) == pytest.approx(0.1)


def test_only_an_error_that_neighbours_of_one_side_do_not_share_is_a_gap():
    errors = torch.tensor([[0.5], [0.5], [0.1], [0.4], [0.0], [0.9]])
    turned = torch.tensor([False, False, True, True, True, False])
    assert gap_loss(errors, turned).item() == pytest.approx(0.3**2 / 2 / 3)


def test_activity_counts_the_units_that_are_on_whatever_their_scale():
    layers = [torch.tensor([[7.0, 1, 0, 0], [7, 1, 5, 1]]), torch.tensor([[0.0, 2], [3, 0]])]
    assert 1000 * activity_loss(layers).item() == pytest.approx(3 + 1, abs=1e-4)


def test_each_row_is_paired_with_its_sibling():
    columns = dict.fromkeys(Rows._fields, np.zeros(0, np.float32))
    columns |= dict.fromkeys(["value", "outcome", "short", "aux"], np.arange(50, dtype=np.float32))
    columns |= {"obs": np.zeros((50, 1), np.float32), "turned": np.zeros(50, bool)}
    columns |= {"counts": np.zeros(50, np.int32), "siblings": np.tile([1, 1, -2, 0, 0], 10)}
    window = Window(100, 0)
    window.add(Rows(**columns))
    firsts, seconds = window.sample(200, paired=True).value.view(-1, 2).T
    found = set(zip((firsts % 5).tolist(), (seconds - firsts).tolist(), strict=True))
    assert found == {(0, 1), (1, 1), (2, -2), (3, 0), (4, 0)}
