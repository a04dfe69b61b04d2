"""A net as a swarm plays with it: values only, and as few passes over memory as may be."""

from collections.abc import Iterator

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


def linear_of(net: Net, name: str) -> tuple[Tensor, Tensor]:
    return net.get_parameter(f"{name}.weight"), net.get_parameter(f"{name}.bias")


def blocks_of(net: Net) -> Iterator[tuple[tuple[Tensor, Tensor], tuple[Tensor, Tensor]]]:
    """The weight and the bias of each block's two layers. The first has taken the scale in."""
    for block in (f"blocks.{i}" for i in range(net.architecture.depth)):
        weight, bias = linear_of(net, f"{block}.first")
        yield (weight * net.get_buffer(f"{block}.scale"), bias), linear_of(net, f"{block}.second")


class Actor:
    """`net` must read every block. Its weights are copied, apart from those for the corners."""

    @torch.no_grad()
    def __init__(self, net: Net) -> None:
        self.places, self.kind = net.places, precision(net.scale.device)
        self.inputs = net.architecture.inputs
        self.stem = self.layer(*linear_of(net, "stem"))
        self.blocks = []
        for (weight, bias), (second, second_bias) in blocks_of(net):
            first = self.layer(
                functional.pad(weight, (0, 0, 0, SPARE_UNITS)),
                functional.pad(bias, (0, SPARE_UNITS), value=1),
            )
            second = torch.cat([second, second_bias[:, None]], 1)
            self.blocks.append(
                (first, functional.pad(second, (0, SPARE_UNITS - 1)).to(self.kind).T)
            )
        heads = zip(
            linear_of(net, "heads.values.main"), linear_of(net, "heads.values.aux"), strict=True
        )
        weight, bias = (torch.cat([main[:1], aux]) for main, aux in heads)
        spare = SIZES["outputs"] - SIZES["values"]
        self.head = self.layer(
            functional.pad(weight * net.scale, (0, 0, 0, spare)), functional.pad(bias, (0, spare))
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
