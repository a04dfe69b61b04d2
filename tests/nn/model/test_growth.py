import dataclasses

import pytest

from nn.inference.torch_evaluator import TorchEvaluator
from nn.model.growth import cut_down
from search import games
from tests.nn.helpers import CATAN, flat, leaves, lively_net


def test_cutting_a_net_down_drops_the_units_and_blocks_that_do_nothing():
    net = lively_net(CATAN, "net.depth=2").requires_grad_(False)
    idle, busy = net.blocks
    for layer in (net.stem, busy.second):
        layer.weight[:6], layer.bias[:6] = 0, 0
    busy.first.weight[::3], busy.first.bias[::3] = 0, 0
    idle.second.weight[:], idle.second.bias[:] = 0, 0
    smaller = dataclasses.replace(net.architecture, width=14, inner=8, depth=1)
    whole, cut = (
        flat(TorchEvaluator(each.checkpoint(), games.load(CATAN)).evaluate_batch(leaves(CATAN)))
        for each in (net, cut_down(net.checkpoint(), smaller))
    )
    assert cut == pytest.approx(whole, abs=1e-4)
