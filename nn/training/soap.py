"""SOAP (Vyas et al. 2024): Adam, along the axes in which a layer's gradients are uncorrelated.

Features that are made by hand repeat each other a great deal. Adam then learns what they share
quickly, and their small differences hardly at all.
"""

import torch
from torch import Tensor

MEAN_DECAY, SQUARE_DECAY, SPREAD_DECAY = 0.9, 0.99, 0.98
OBSERVE_EVERY, TURN_EVERY = 2, 40  # steps between updates of the covariances, and of the axes
WARM_UP = 20  # steps, in which the moments say little
TINY = 1e-12


class Soap:
    """The steps of one matrix. `mean` and `square` are kept along the axes."""

    def __init__(self, matrix: Tensor) -> None:
        self.mean, self.square = torch.zeros_like(matrix), torch.zeros_like(matrix)
        self.spreads = [matrix.new_zeros(size, size) for size in matrix.shape]
        self.axes = [torch.eye(size, device=matrix.device) for size in matrix.shape]
        self.steps = 0

    def direction(self, gradient: Tensor) -> Tensor:
        """What to subtract from the matrix, at a learning rate of 1."""
        if self.steps % OBSERVE_EVERY == 0:
            for spread, rows in zip(self.spreads, (gradient, gradient.T), strict=True):
                spread.addmm_(rows, rows.T, beta=SPREAD_DECAY, alpha=1 - SPREAD_DECAY)
        if self.steps % TURN_EVERY == 0 or self.steps in (4, 12):
            self.turn()
        self.steps += 1
        left, right = self.axes
        turned = left.T @ gradient @ right
        self.mean.lerp_(turned, 1 - MEAN_DECAY)
        self.square.lerp_(turned.square_(), 1 - SQUARE_DECAY)
        unbiased = (1 - SQUARE_DECAY**self.steps) ** 0.5 / (1 - MEAN_DECAY**self.steps)
        size = unbiased * min(1, self.steps / WARM_UP)
        return left @ (self.mean / self.square.sqrt().add_(TINY)).mul_(size) @ right.T

    def turn(self) -> None:
        """Find the axes anew, and carry the moments over to them."""
        axes = [eigenvectors(spread) for spread in self.spreads]
        left, right = (old.T @ new for old, new in zip(self.axes, axes, strict=True))
        self.mean = left.T @ self.mean @ right
        self.square = left.T.square() @ self.square @ right.square()
        self.axes = axes


def eigenvectors(spread: Tensor) -> Tensor:
    """Idle units give many eigenvalues of 0, on which the solver can fail unless they differ."""
    scaled = spread / spread.diagonal().mean().clamp(min=1e-30)
    scaled.diagonal().add_(torch.linspace(1e-6, 2e-6, len(spread), device=spread.device))
    vectors: Tensor = torch.linalg.eigh(scaled).eigenvectors
    return vectors
