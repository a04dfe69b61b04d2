"""From a file of weights to something that a search can use."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from nn.inference.native import NativeEvaluator, Weights
from nn.model.checkpoint import Checkpoint
from search.game import Game

if TYPE_CHECKING:
    from nn.inference.batched import BatchedNet


def load_evaluator(
    path: str | os.PathLike[str], game: Game, device: str = "cpu"
) -> "NativeEvaluator | BatchedNet":
    """An evaluator for `game` from a checkpoint or an exported .onnx file.

    An MLP on the CPU runs natively, without torch. Any other net is a search.batch.BatchEvaluator.
    A file that is damaged, or does not fit the game, raises ValueError.

    Args:
        path: The file, or a training run's folder for its best net.
        game: Any position of the game that the net was trained for.
        device: A torch device such as "cuda", for a checkpoint.
    """
    if Path(path).suffix.lower() == ".onnx":
        from nn.inference.onnx_evaluator import OnnxEvaluator

        return OnnxEvaluator(path, game)
    checkpoint = Checkpoint.load(path)
    try:
        return evaluator_of(checkpoint, game, device)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def evaluator_of(
    checkpoint: Checkpoint, game: Game, device: str = "cpu"
) -> "NativeEvaluator | BatchedNet":
    encoder = checkpoint.architecture.encoder(game)
    if checkpoint.architecture.kind == "mlp" and device == "cpu":
        return NativeEvaluator(Weights(checkpoint), encoder)
    from nn.inference.torch_evaluator import TorchEvaluator

    return TorchEvaluator(checkpoint, game, device)
