"""Residual nets, their inference and their training by self-play, for any search.Game."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nn.checkpoint import Checkpoint
    from nn.evaluators import load_evaluator
    from nn.native import NativeEvaluator

__all__ = ["Checkpoint", "NativeEvaluator", "load_evaluator"]

_HOMES = {"Checkpoint": "checkpoint", "NativeEvaluator": "native", "load_evaluator": "evaluators"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a command's --help need not load numpy.
    if name not in _HOMES:
        raise AttributeError(f"module 'nn' has no attribute {name!r}")
    return getattr(importlib.import_module(f"nn.{_HOMES[name]}"), name)
