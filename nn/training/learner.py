"""A net with its optimizer and the moving average of its weights."""

import copy
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel

from nn.config import Config, Optimizer
from nn.model.checkpoint import OPTIMIZER, Checkpoint, Tensors
from nn.model.net import Net, has_bfloat16
from nn.training.losses import total_loss
from nn.training.soap import Soap
from nn.training.window import Batch

BETAS = (0.9, 0.99)
MOMENTS = {"mean": "exp_avg", "square": "exp_avg_sq"}  # their names in a saved state, and in torch
CPU_ROWS = 1024  # at a time: with more, a pass outgrows the caches and asks the system for memory
CPU_ROWS_OF_PLACES = 256  # the same for a net that reads places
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


def by_rank(net: Net) -> list[list[nn.Parameter]]:
    """The matrices, which decay, and then the biases."""
    trained = [weight for weight in net.parameters() if weight.requires_grad]
    return [[each for each in trained if (each.ndim > 1) == decays] for decays in (True, False)]


def squarest(weight: Tensor) -> Tensor:
    """A view of it as a matrix. SOAP's work grows with the cube of the longer side."""
    heights = itertools.accumulate(weight.shape, operator.mul)
    return weight.view(min(heights, key=lambda rows: rows + weight.numel() // rows), -1)


def share_memory(vectors: Iterable[Tensor], net: Net) -> None:
    """Make the net's matrices views of one vector, and its biases of the other."""
    for vector, group in zip(vectors, by_rank(net), strict=True):
        nn.utils.vector_to_parameters(vector.detach(), group)


class Learner:
    """Fused AdamW and a moving average, both over two flat vectors.

    Over the net's own tensors, the same update takes 1.5 to 2 times as long. With SOAP, AdamW moves
    only the biases. SOAP's own state is large and soon found again, so it is not saved.
    """

    def __init__(self, net: Net, device: torch.device) -> None:
        self.net, self.device = net.to(device), device
        # Buffers, such as the statistics of a batch norm in a user's module, are shared.
        self.average = copy.deepcopy(self.net, {id(each): each for each in self.net.buffers()})
        groups = by_rank(self.net)
        self.parameters = [weight for group in groups for weight in group]
        self.vectors = nn.ParameterList(nn.utils.parameters_to_vector(g).detach() for g in groups)
        self.sizes = [len(vector) for vector in self.vectors]
        self.averager = AveragedModel(self.vectors, device, multi_avg_fn=self.blend)
        share_memory(self.vectors, self.net)
        share_memory(self.averager.parameters(), self.average)
        self.average.requires_grad_(False)
        self.optimizer = torch.optim.AdamW(
            [{"params": [vector]} for vector in self.vectors],
            betas=BETAS,
            weight_decay=0,
            fused=True,
        )
        self.matrices = groups[0]
        self.soaps: list[Soap] = []
        self.steps, self.decay = 0, 0.0
        self.load_moments({name: torch.zeros(sum(self.sizes)) for name in MOMENTS})
        self.samples: dict[str, list[float]] = defaultdict(list)

    def step(self, batch: Batch, config: Config, progress: float) -> None:
        """One step on the losses of self-play's rows.

        Raises Diverged, with the weights untouched, if the loss is not finite.
        """
        size, settings, policies = len(batch.obs), config.optimizer, self.net.architecture.policies
        bfloat16 = settings.bfloat16 and has_bfloat16(self.device)
        rows = CPU_ROWS_OF_PLACES if self.net.architecture.links else CPU_ROWS
        pieces = math.ceil(size / rows) if self.device.type == "cpu" else 1
        most = 2 * math.ceil(size / pieces / 2)  # so that no pair is split
        total, gradient = 0.0, self.vectors[0].new_zeros(sum(self.sizes))
        for start in range(0, size, most):
            piece = batch.part(start, start + most)
            head_sets = self.net.every_head(piece.obs, piece.moves, bfloat16)
            loss, parts = total_loss(head_sets, piece, config.loss, policies)
            found = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
            share = len(piece.obs) / size
            gradient.add_(torch.cat([each.reshape(-1) for each in found]), alpha=share)
            total += share * loss.item()
        figures = self.minimise(total, gradient, settings, progress)
        if not self.samples or self.steps % SAMPLE_EVERY == 0:
            figures |= {f"{name}_loss": part.item() for name, part in parts.items()}
            for name, figure in (figures | fit(head_sets[0].value.detach(), piece)).items():
                self.samples[name].append(figure)

    def minimise(
        self, total: float, gradient: Tensor, settings: Optimizer, progress: float
    ) -> dict[str, float]:
        norm = gradient.dot(gradient).item() ** 0.5
        if not math.isfinite(total + norm):
            raise Diverged(
                f"the loss is not finite at step {self.steps + 1}, so nothing more was saved; "
                "lower optimizer.learning_rate, or look for huge or NaN features"
            )
        if 0 < settings.clip < norm:
            gradient *= settings.clip / norm
        rate = learning_rate(settings, progress, self.steps)
        self.descend(gradient, rate, settings)
        return {"loss": total, "gradient_norm": norm, "learning_rate": rate}

    def descend(self, gradient: Tensor, rate: float, settings: Optimizer) -> None:
        self.steps += 1
        matrices, biases = self.optimizer.param_groups
        matrices["lr"] = biases["lr"] = rate
        matrices["weight_decay"] = settings.weight_decay
        for vector, part in zip(self.vectors, torch.split(gradient, self.sizes), strict=True):
            vector.grad = part
        if settings.method == "soap":
            self.descend_matrices(gradient[: self.sizes[0]], rate, settings.weight_decay)
        self.optimizer.step()
        self.decay = min(settings.ema, self.steps / (self.steps + 10))  # soon forget the start
        self.averager.update_parameters(self.vectors)

    @torch.no_grad()
    def descend_matrices(self, gradient: Tensor, rate: float, weight_decay: float) -> None:
        matrices = [squarest(matrix) for matrix in self.matrices]
        self.soaps = self.soaps or [Soap(matrix) for matrix in matrices]
        self.vectors[0].grad = None
        self.vectors[0].mul_(1 - rate * weight_decay)
        parts = torch.split(gradient, [matrix.numel() for matrix in matrices])
        for matrix, soap, part in zip(matrices, self.soaps, parts, strict=True):
            matrix.sub_(soap.direction(part.view_as(matrix)), alpha=rate)

    def blend(self, averaged: Sequence[Tensor], latest: Sequence[Tensor], _: object) -> None:
        for average, vector in zip(averaged, latest, strict=True):
            average.lerp_(vector, 1 - self.decay)

    def figures(self) -> dict[str, float]:
        """The mean of each figure since the last call."""
        means = {name: sum(numbers) / len(numbers) for name, numbers in self.samples.items()}
        self.samples.clear()
        return means

    def state(self) -> Tensors:
        """The averaged weights under their own names, and all else that a resumed run needs."""
        saved = {"weights": [vector.detach() for vector in self.vectors]}
        for name, key in MOMENTS.items():
            saved[name] = [self.optimizer.state[vector][key] for vector in self.vectors]
        flat = {OPTIMIZER + name: torch.cat(parts).cpu().numpy() for name, parts in saved.items()}
        return self.average.tensors() | flat

    def restore(self, state: Checkpoint, steps: int) -> None:
        """Go on from what state() gave after so many `steps`."""
        self.average.load(state)
        self.net.load(state)  # for the scales, which are not among the vectors
        saved = {
            name: torch.tensor(state.tensor(OPTIMIZER + name, sum(self.sizes)))
            for name in ("weights", *MOMENTS)
        }
        for vector, part in zip(
            self.vectors, torch.split(saved["weights"], self.sizes), strict=True
        ):
            vector.detach().copy_(part)
        self.steps = steps
        self.averager.n_averaged.fill_(steps)
        self.load_moments(saved)

    def load_moments(self, flat: dict[str, Tensor]) -> None:
        state = self.optimizer.state_dict()
        state["state"] = {
            index: {
                key: torch.split(flat[name], self.sizes)[index] for name, key in MOMENTS.items()
            }
            | {"step": torch.tensor(float(self.steps))}
            for index in range(len(self.sizes))
        }
        self.optimizer.load_state_dict(state)


def fit(logit: Tensor, batch: Batch) -> dict[str, float]:
    value = torch.tanh(logit / 2)
    return {
        "target_mse": (value - batch.value).square().mean().item(),
        "outcome_mse": (value - batch.outcome).square().mean().item(),
        "mean_outcome": batch.outcome.mean().item(),
        "policy_entropy": -torch.xlogy(batch.policy, batch.policy).sum().item() / len(value),
    }
