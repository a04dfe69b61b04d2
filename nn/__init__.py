"""Residual nets, their inference and their training by self-play, for any search.Game.

This folder holds the commands, the Gymnasium environment, the players and a run's config. It may
import `search`, and knows nothing of Catan.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
    from nn.inference.evaluators import load_evaluator
    from nn.inference.native import NativeEvaluator
    from nn.model.checkpoint import Checkpoint

__all__ = ["Checkpoint", "NativeEvaluator", "load_evaluator"]

__getattr__ = lazy.exports(
    __name__,
    {
        "Checkpoint": "model.checkpoint",
        "NativeEvaluator": "inference.native",
        "load_evaluator": "inference.evaluators",
    },
)
