"""A small graph net over the places of a board. Its summary joins the other features."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nn.model.architecture import MOST_SUMMARY, SUM_SCALE, Architecture


class Places(nn.Module):
    """Each round adds to a place what a layer makes of it and of the sum of its neighbours.

    The summary is the sum and the maximum over the places. No layer has a bias: an encoder gives
    each place a feature that is always 1.
    """

    links: Tensor

    def __init__(self, net: Architecture) -> None:
        super().__init__()
        width = net.place_width
        links = torch.zeros(len(net.links), len(net.links))
        for place, neighbours in enumerate(net.links):
            links[place, list(neighbours)] = 1
        self.register_buffer("links", links, persistent=False)
        self.first = nn.Parameter(torch.randn(net.place_size, width) / net.place_size**0.5)
        self.rounds = nn.Parameter(torch.randn(net.rounds, 2, width, width) / (8 * width) ** 0.5)
        self.last = nn.Parameter(torch.randn(width, 2 * width) / (4 * width) ** 0.5)

    def forward(self, places: Tensor) -> Tensor:
        """[B, places, place_size] -> [B, 4 * place_width]"""
        # With the places first, one product sums the neighbours in the whole batch.
        x = (places.transpose(0, 1).contiguous() @ self.first).relu()
        for own, near in self.rounds:
            x = x + (x @ own + (self.links @ x.flatten(1)).view_as(x) @ near).relu()
        x = (x @ self.last).relu()
        return torch.cat([x.sum(0) * SUM_SCALE, peaks(x)], 1).clamp(max=MOST_SUMMARY)


def peaks(x: Tensor) -> Tensor:
    """x.amax(0), with a gradient that takes a fraction of the time on a CPU."""
    highest = x.detach().amax(0)
    return highest + functional.threshold(x - highest, -1e-20, 0).sum(0)
