"""A net as a swarm plays with it: values only, and as few passes over memory as may be."""

import torch
from torch import Tensor
from torch.nn import functional

from catan.swarm.kernels import SIZES
from nn.model.net import Net
from nn.model.places import Places

SPARE_UNITS = 8  # one is always 1 and carries a block's second bias; the rest keep rows aligned


def summarise(net: Places, corners: Tensor, kind: torch.dtype) -> Tensor:
    if corners.is_cuda:
        from catan.swarm import fused

        return fused.summarise(net, corners, kind)
    summary: Tensor = net(corners / SIZES["corner_unit"])
    return summary


def precision(device: torch.device) -> torch.dtype:
    """Of features and of play. The values of two moves are often too close for bfloat16."""
    return torch.float16 if device.type == "cuda" else torch.float32


class Actor:
    """It copies the weights of `net`, which reads every block, apart from those for the corners."""

    @torch.no_grad()
    def __init__(self, net: Net) -> None:
        self.places, self.kind = net.places, precision(net.scale.device)
        self.inputs = net.architecture.inputs
        self.stem = self.layer(net.stem.weight, net.stem.bias)
        self.blocks = []
        for block in net.blocks:
            first = functional.pad(block.first.weight * block.scale, (0, 0, 0, SPARE_UNITS))
            bias = functional.pad(block.first.bias, (0, SPARE_UNITS), value=1)
            second = torch.cat([block.second.weight, block.second.bias[:, None]], 1)
            second = functional.pad(second, (0, SPARE_UNITS - 1))
            self.blocks.append((self.layer(first, bias), second.to(self.kind).T))
        main, aux = net.heads.values["main"], net.heads.values["aux"]
        spare = SIZES["outputs"] - SIZES["values"]
        self.head = self.layer(
            functional.pad(torch.cat([main.weight[:1], aux.weight]) * net.scale, (0, 0, 0, spare)),
            functional.pad(torch.cat([main.bias[:1], aux.bias]), (0, spare)),
        )

    def layer(self, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        return weight.to(self.kind, copy=True), bias.to(self.kind, copy=True)

    @torch.no_grad()
    def summaries(self, corners: Tensor) -> Tensor:
        return summarise(self.places, corners, self.kind).to(self.kind)

    def outputs(self, inputs: Tensor) -> Tensor:
        x = functional.linear(inputs, *self.stem)
        for first, second in self.blocks:
            x.addmm_(functional.linear(x.relu(), *first).relu_(), second)
        return functional.linear(x.relu_(), *self.head)
