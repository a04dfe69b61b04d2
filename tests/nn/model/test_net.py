import numpy as np
import pytest
import torch

from nn.inference.torch_evaluator import TorchEvaluator
from nn.model.growth import grown
from nn.model.heads import Moves
from nn.model.net import Net, find_device
from nn.training.design import design
from search import games
from tests.nn.helpers import CATAN, EVERY_HEAD, flat, leaves, lively_net, plan_of

NO_MOVES = Moves(torch.zeros(0, dtype=int), torch.zeros(0, dtype=int), torch.zeros(0, 0))
LARGER = ["net.width=33", "net.depth=3", "net.inner=17", "net.embedding=11"]


@pytest.mark.parametrize("depth", [1, 4, 12])
def test_fixed_variance_keeps_the_heads_input_at_one_scale(depth):
    torch.manual_seed(0)
    plan = plan_of("pig", "net.width=256", "net.inner=256", f"net.depth={depth}")
    net = Net(design(games.load("pig"), plan))
    obs = torch.randn(256, net.architecture.size) / 2**0.5
    assert (net.trunk(obs) * net.scale).square().mean().item() == pytest.approx(1, abs=0.35)


def test_only_the_second_set_of_heads_depends_on_the_batch():
    net = lively_net("pig", "net.batch_norm=true")
    obs = torch.randn(16, net.architecture.size)
    (plain, normed), (plain_part, normed_part) = (
        net.every_head(rows, NO_MOVES) for rows in (obs, obs[:4])
    )
    assert torch.allclose(plain.value[:4], plain_part.value, atol=1e-6)
    assert torch.equal(net(obs, NO_MOVES).value, plain.value)
    assert not torch.allclose(normed.value[:4], normed_part.value, atol=1e-2)


def test_a_conv_policy_reads_each_move_at_its_square():
    net = lively_net("gomoku,size=9", "net.depth=0")
    obs = torch.zeros(2, 3, 9, 9)
    obs[1, 0, 2, 6] = 1
    empty, stone = net.heads.table(net.trunk(obs).relu(), "main")
    changed = {divmod(action, 9) for action in torch.nonzero(empty != stone).flatten().tolist()}
    assert changed == {(row, column) for row in (1, 2, 3) for column in (5, 6, 7)}


def catan_blocks(order):
    names = [name for name, _ in games.load(CATAN).encoder().blocks]
    return f"net.blocks={names[order]}"


@pytest.mark.parametrize(
    ("spec", "before", "after"),
    [
        (CATAN, [catan_blocks(slice(None, None, -2))], LARGER),
        (CATAN, [], [*EVERY_HEAD, "net.policy=optimistic", "net.batch_norm=true"]),
        (CATAN, LARGER, [catan_blocks(slice(2))]),  # a net never shrinks
        ("onitama", [], LARGER),
    ],
)
def test_growing_keeps_the_function(spec, before, after):
    game, old = games.load(spec), lively_net(spec, *before).checkpoint()
    new = grown(old, design(game, plan_of(spec, *after), old.architecture)).checkpoint()
    batch = leaves(spec)
    expected, found = (TorchEvaluator(net, game).evaluate_batch(batch) for net in (old, new))
    assert flat((*found[:2], None)) == pytest.approx(flat(expected), abs=1e-4)
    assert {*new.architecture.blocks} == {*game.encoder().blocks}


def test_every_new_weight_can_learn():
    old = lively_net("pig").checkpoint()
    net = grown(old, design(games.load("pig"), plan_of("pig", *LARGER), old.architecture))
    before, obs = net.tensors(), torch.randn(64, net.architecture.size)
    optimizer = torch.optim.SGD(net.parameters(), 0.1)
    for _ in range(3):
        optimizer.zero_grad()
        (net(obs, NO_MOVES).value - obs[:, 0]).square().mean().backward()
        optimizer.step()
    for name, tensor in net.tensors().items():
        if name.startswith(("stem.w", "blocks")) and tensor.ndim == 2:
            assert np.mean(tensor != before[name]) > 0.8, name


def test_growing_across_games_or_kinds_is_refused():
    old = lively_net("onitama").architecture
    with pytest.raises(ValueError, match="trained for onitama, not pig"):
        design(games.load("pig"), plan_of("pig"), old)
    with pytest.raises(ValueError, match="holds a conv net"):
        design(games.load("onitama"), plan_of("onitama", "net.kind=mlp"), old)
    with pytest.raises(ValueError, match="conv net needs planes"):
        design(games.load("pig"), plan_of("pig", "net.kind=conv"))


@pytest.mark.parametrize("name", ["cuda:99", "abacus"])
def test_a_missing_device_is_named(name):
    with pytest.raises(ValueError, match=f"device '{name}' is not available"):
        find_device(name)
