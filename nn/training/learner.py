"""A net with its optimizer and the moving average of its weights."""

import copy
import math
from collections import defaultdict

import torch
from torch import Tensor, nn

from nn.config import Config, Optimizer
from nn.model.checkpoint import Checkpoint, Tensors
from nn.model.net import Net
from nn.training.losses import total_loss
from nn.training.window import Batch

BETAS = (0.9, 0.99)
EPSILON = 1e-8
SAMPLE_EVERY = 8  # steps between those whose figures are logged


class Diverged(ValueError):
    """The loss or its gradient is no longer a number."""


def learning_rate(optimizer: Optimizer, progress: float, steps: int) -> float:
    progress = min(progress, 1)
    height = {
        "cosine": (1 + math.cos(math.pi * progress)) / 2,
        "linear": 1 - progress,
        "constant": 1,
    }[optimizer.schedule]
    warmth = min(1, (steps + 1) / (optimizer.warmup_steps + 1))
    share = optimizer.final_share + (1 - optimizer.final_share) * height
    return optimizer.learning_rate * share * warmth


def flatten(weights: list[nn.Parameter]) -> Tensor:
    """Move the weights into one vector, of which each becomes a view."""
    flat = nn.utils.parameters_to_vector(weights).detach()
    nn.utils.vector_to_parameters(flat, weights)
    return flat


def by_rank(net: Net) -> list[nn.Parameter]:
    """The matrices, which decay, before the biases."""
    return sorted(net.parameters(), key=lambda weight: weight.ndim == 1)


class Learner:
    """AdamW on one flat vector. For a small net, torch.optim's loops cost a third of a step."""

    def __init__(self, net: Net, device: torch.device) -> None:
        self.net, self.device = net.to(device), device
        self.average = copy.deepcopy(self.net).requires_grad_(False)
        self.parameters = by_rank(self.net)
        self.weights, self.averaged = flatten(self.parameters), flatten(by_rank(self.average))
        self.decaying = self.weights[: sum(p.numel() for p in self.parameters if p.ndim > 1)]
        self.mean, self.square = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.steps = 0
        self.samples: dict[str, list[float]] = defaultdict(list)

    def step(self, batch: Batch, config: Config, progress: float) -> None:
        """One gradient step. Raises Diverged, with the weights untouched, on a non-finite loss."""
        settings = config.optimizer
        head_sets = self.net.every_head(batch.obs, batch.moves)
        loss, parts = total_loss(head_sets, batch, config.loss, self.net.architecture.policies)
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        gradient = torch.cat([part.reshape(-1) for part in gradients])
        total, norm = loss.item(), gradient.dot(gradient).item() ** 0.5
        if not math.isfinite(total + norm):
            raise Diverged(
                f"the loss is not finite at step {self.steps + 1}, so nothing more was saved; "
                "lower optimizer.learning_rate, or look for huge or NaN features"
            )
        if 0 < settings.clip < norm:
            gradient *= settings.clip / norm
        rate = learning_rate(settings, progress, self.steps)
        self.descend(gradient, rate, settings)
        if not self.samples or self.steps % SAMPLE_EVERY == 0:
            figures = {"loss": total, "gradient_norm": norm, "learning_rate": rate}
            figures |= {f"{name}_loss": part.item() for name, part in parts.items()}
            for name, figure in (figures | fit(head_sets[0].value.detach(), batch)).items():
                self.samples[name].append(figure)

    def descend(self, gradient: Tensor, rate: float, settings: Optimizer) -> None:
        self.steps += 1
        self.mean.lerp_(gradient, 1 - BETAS[0])
        self.square.lerp_(gradient * gradient, 1 - BETAS[1])
        mean_bias, square_bias = (1 - beta**self.steps for beta in BETAS)
        self.decaying *= 1 - rate * settings.weight_decay
        spread = self.square.sqrt().add_(EPSILON * square_bias**0.5)
        self.weights.addcdiv_(self.mean, spread, value=-rate * square_bias**0.5 / mean_bias)
        keep = min(settings.ema, self.steps / (self.steps + 10))  # soon forget the random start
        self.averaged.lerp_(self.weights, 1 - keep)

    def figures(self) -> dict[str, float]:
        """The mean of each figure since the last call."""
        means = {name: sum(numbers) / len(numbers) for name, numbers in self.samples.items()}
        self.samples.clear()
        return means

    def vectors(self) -> dict[str, Tensor]:
        return {"adam.weights": self.weights, "adam.mean": self.mean, "adam.square": self.square}

    def state(self) -> Tensors:
        """The averaged weights under their own names, and all else that a resumed run needs."""
        vectors = {name: vector.cpu().numpy().copy() for name, vector in self.vectors().items()}
        return self.average.tensors() | vectors

    def restore(self, state: Checkpoint, steps: int) -> None:
        self.average.load(state)
        self.net.load(state)  # for the scales, which are not among the vectors
        for name, vector in self.vectors().items():
            vector.copy_(torch.tensor(state.tensor(name, len(vector))))
        self.steps = steps


def fit(logit: Tensor, batch: Batch) -> dict[str, float]:
    value = torch.tanh(logit / 2)
    return {
        "target_mse": (value - batch.value).square().mean().item(),
        "outcome_mse": (value - batch.outcome).square().mean().item(),
        "mean_outcome": batch.outcome.mean().item(),
        "policy_entropy": -torch.xlogy(batch.policy, batch.policy).sum().item() / len(value),
    }
