"""What a net reads from its trunk: values, and one logit per move from each policy head."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from nn.model.architecture import Architecture

QUIET = 0.1  # outputs start this much smaller than inputs, so that a new net has no opinions


class Moves(NamedTuple):
    """The moves of a batch, in one flat list."""

    rows: Tensor  # [M] the position that each belongs to
    slots: Tensor  # [M]
    features: Tensor  # [M, move_size]


class Outputs(NamedTuple):
    value: Tensor  # [B] a logit: the value is tanh(logit / 2)
    error: Tensor  # [B] the expected error of the value, as a root mean square
    short: Tensor | None  # [B, horizons] logits
    aux: Tensor | None  # [B, aux_size]
    logits: Tensor  # [policy heads, M]
    active: Sequence[Tensor] = ()  # in training, the rectified inputs of each layer but the first


def row_sums(values: Tensor, rows: Tensor, size: int) -> Tensor:
    """For each move, the sum of `values` [M] over its row."""
    return values.new_zeros(size).index_add(0, rows, values).index_select(0, rows)


def log_policy(logits: Tensor, rows: Tensor, size: int) -> Tensor:
    """log_softmax within each row's moves."""
    peaks = logits.new_zeros(size).scatter_reduce(
        0, rows, logits.detach(), "amax", include_self=False
    )
    shifted = logits - peaks.index_select(0, rows)
    return shifted - row_sums(shifted.exp(), rows, size).log()


def linear(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    """A layer that multiplies the root mean square of its input by `gain`."""
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


class Heads(nn.Module):
    def __init__(self, net: Architecture, inputs: int) -> None:
        super().__init__()
        sizes = {"main": 2, "short": net.horizons, "aux": net.aux_size}
        layers = {name: linear(inputs, size, QUIET) for name, size in sizes.items() if size}
        self.values = nn.ModuleDict(layers)

    def outputs(self, summary: Tensor, logits: Tensor) -> Outputs:
        value, error = self.values["main"](summary).unbind(1)
        short, aux = (
            self.values[name](summary) if name in self.values else None for name in ("short", "aux")
        )
        return Outputs(value, 0.5 * functional.softplus(error), short, aux, logits)


def pick(table: Tensor, moves: Moves) -> Tensor:
    """[B, slots] -> [M]"""
    return table.flatten().index_select(0, moves.rows * table.shape[1] + moves.slots)


class MlpHeads(Heads):
    """logit = direct[slot] . e + bias + readout[slot] . relu(scored + slot_bias[slot] + e),

    where `e` is the position's embedding, and `scored` is the move's features through its slot's
    scorer. All policy heads share both.
    """

    scorer_of: Tensor

    def __init__(self, net: Architecture) -> None:
        super().__init__(net, net.width)
        self.memo = linear(net.width, net.embedding)  # the embedding, by its name in checkpoints
        direct = {name: linear(net.embedding, net.slots, QUIET) for name in net.policies}
        self.direct = nn.ModuleDict(direct)
        self.move_size = net.move_size
        if net.move_size:
            count = max(net.scorers) + 1
            self.register_buffer("scorer_of", torch.eye(count)[list(net.scorers)], persistent=False)
            scorers = torch.randn(net.embedding, count, net.move_size) / net.move_size**0.5
            self.scorers = nn.Parameter(scorers)
            self.slot_bias = nn.Parameter(torch.zeros(net.slots, net.embedding))
            readout = torch.randn(net.embedding).repeat(net.slots, 1) * QUIET / net.embedding**0.5
            self.readout = nn.ParameterDict({name: readout.clone() for name in net.policies})

    def forward(self, trunk: Tensor, moves: Moves, policies: tuple[str, ...]) -> Outputs:
        embedding = self.memo(trunk)
        logits = [pick(self.direct[name](embedding), moves) for name in policies]
        if self.move_size:
            # Each move's features go to its scorer's columns, so one product serves all scorers.
            placed = (
                self.scorer_of.index_select(0, moves.slots)[:, :, None] * moves.features[:, None]
            )
            hidden = self.slot_bias.index_select(0, moves.slots) + embedding.index_select(
                0, moves.rows
            )
            hidden = torch.addmm(hidden, placed.flatten(1), self.scorers.flatten(1).T).relu()
            logits = [
                direct + (self.readout[name].index_select(0, moves.slots) * hidden).sum(1)
                for name, direct in zip(policies, logits, strict=True)
            ]
        return self.outputs(trunk, torch.stack(logits))


class ConvHeads(Heads):
    """Slot (row * columns + column) * planes + plane is read at its square; the rest densely."""

    def __init__(self, net: Architecture) -> None:
        super().__init__(net, net.embedding)
        squares = net.shape[1] * net.shape[2]
        planes, extras = divmod(net.slots, squares)
        self.from_mean = linear(net.width, net.embedding)
        self.from_max = linear(net.width, net.embedding, 0.5)
        self.squares = nn.ModuleDict(
            {name: linear(net.width, planes, QUIET) for name in net.policies if planes}
        )
        self.extras = nn.ModuleDict(
            {name: linear(net.width * squares, extras, QUIET) for name in net.policies if extras}
        )

    def table(self, trunk: Tensor, policy: str) -> Tensor:
        """[B, width, rows, columns] -> [B, slots]"""
        parts = [self.squares[policy](trunk.permute(0, 2, 3, 1)).flatten(1)] if self.squares else []
        parts += [self.extras[policy](trunk.flatten(1))] if self.extras else []
        return torch.cat(parts, 1)

    def forward(self, trunk: Tensor, moves: Moves, policies: tuple[str, ...]) -> Outputs:
        summary = self.from_mean(trunk.mean((2, 3))) + self.from_max(trunk.amax((2, 3)))
        logits = torch.stack([pick(self.table(trunk, name), moves) for name in policies])
        return self.outputs(summary.relu(), logits)
