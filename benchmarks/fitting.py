"""The optimiser of the benchmarks that train a net on stored positions."""

import copy

import torch

from nn.model.net import Net
from nn.training.soap import Soap

WARM_UP = 30  # steps
AVERAGED = 0.1  # the share of the steps that the average of the weights reaches back over


class Fitter:
    """Moves a net's value down its gradients, at a rate that falls to nothing over the `steps`.

    With `soap`, Adam moves only the biases. `average` is the moving average of the weights.
    """

    def __init__(
        self, net: Net, steps: int, rate: float, *, soap: bool = True, decay: float = 0
    ) -> None:
        self.net, self.average = net, copy.deepcopy(net)
        self.steps, self.rate, self.decay, self.taken = steps, rate, decay, 0
        weights = [
            weight
            for name, weight in net.named_parameters()
            if name.startswith(("stem", "blocks", "places", "heads.values"))
        ]
        self.soaps = {each: Soap(each.flatten(0, -2)) for each in weights if soap and each.ndim > 1}
        others = [weight for weight in weights if weight not in self.soaps]
        self.adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)

    @torch.no_grad()
    def step(self) -> None:
        """Use up the gradients."""
        rate = self.rate * min((self.taken + 1) / WARM_UP, 1 - self.taken / self.steps)
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()
        for matrix, soap in self.soaps.items():
            if matrix.grad is not None:
                direction = soap.direction(matrix.grad.flatten(0, -2)).view_as(matrix)
                matrix.mul_(1 - rate * self.decay).sub_(direction, alpha=rate)
        for mean, weight in zip(self.average.parameters(), self.net.parameters(), strict=True):
            mean.lerp_(weight, min(1, 1 / AVERAGED / self.steps))
        self.net.zero_grad()
        self.taken += 1
