"""Evaluators that take a batch of leaves at a time. This much needs neither torch nor ONNX."""

import abc
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nn.model.architecture import Architecture
from search.game import Game
from search.results import Leaf

Floats = NDArray[np.float32]


class Inputs(NamedTuple):
    obs: Floats  # [B, *shape]
    rows: NDArray[np.int64]  # [M] the leaf that each move belongs to, ascending
    slots: NDArray[np.int64]  # [M]
    features: Floats  # [M, move_size]
    actions: NDArray[np.int64]  # [M]


class BatchedNet(abc.ABC):
    """A search.batch.BatchEvaluator over a net."""

    def __init__(self, architecture: Architecture, game: Game) -> None:
        self.architecture = architecture
        self.encoder = architecture.encoder(game)

    @abc.abstractmethod
    def forward(self, inputs: Inputs) -> tuple[Floats, Floats, Floats]:
        """Values [B] from the observations' sides, logits [M] and errors [B]."""

    def evaluate_batch(
        self, leaves: Sequence[Leaf]
    ) -> tuple[list[list[float]], list[list[float]], list[float] | None]:
        if not leaves:
            return [], [], None
        seats = leaves[0].game.num_seats
        if seats > 2:  # a row for each side, and the moves go with the mover's
            obs = np.concatenate([self.encoder.sides(leaf.game, leaf.viewer) for leaf in leaves])
            rows = [i * seats + leaf.game.turn() for i, leaf in enumerate(leaves)]
        else:
            seen = [self.encoder.observation(leaf.game, leaf.viewer) for leaf in leaves]
            obs, rows = np.stack([features for features, _ in seen]), list(range(len(leaves)))
        moves = [self.encoder.moves(leaf.game, leaf.viewer, leaf.actions) for leaf in leaves]
        counts = [len(leaf.actions) for leaf in leaves]
        slots = np.concatenate([slots for slots, _ in moves]).astype(np.int64)
        if len(slots) and not 0 <= slots.min() <= slots.max() < self.architecture.slots:
            raise ValueError("the encoder gave a move a slot that is out of range")
        values, logits, errors = self.forward(
            Inputs(
                obs,
                np.repeat(np.array(rows, np.int64), counts),
                slots,
                np.concatenate([features for _, features in moves]),
                np.array([action for leaf in leaves for action in leaf.actions], np.int64),
            )
        )
        policies = [p.tolist() for p in np.split(logits, np.cumsum(counts[:-1], dtype=np.intp))]
        if seats > 2:
            ratings = (values.reshape(-1, seats) + 1).clip(1e-6)
            return (ratings / ratings.sum(1, keepdims=True)).tolist(), policies, None
        leads = values.astype(float) * [1 - 2 * side for _, side in seen]
        return (
            ((1 + np.outer(leads, (1, -1)[:seats])) / 2).tolist(),
            policies,
            errors.tolist() if self.architecture.error else None,
        )
