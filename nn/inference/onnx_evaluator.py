"""Batched inference in ONNX Runtime, of any model with the inputs and outputs of nn.export."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import onnxruntime

from nn.inference.batched import BatchedNet, Floats, Inputs
from nn.model.architecture import Architecture
from nn.model.checkpoint import METADATA_KEY, SHIPPED, Checkpoint, read_description
from search.encoder import Encoder
from search.game import Game
from search.support.reading import read_bytes

INPUTS = ("obs", "move_slots", "move_features")
OUTPUTS = ("policy_logits", "value", "error")
FATAL_ONLY = 4  # of ONNX Runtime's log levels; its errors reach us as exceptions


class OnnxEvaluator(BatchedNet):
    def __init__(self, path: str | os.PathLike[str], game: Game) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # as elsewhere, games are what runs in parallel
        options.log_severity_level = FATAL_ONLY
        self.path = path
        try:
            content = read_bytes(path, 2 << 30)
            try:
                self.session = onnxruntime.InferenceSession(
                    content, options, ["CPUExecutionProvider"], enable_fallback=False
                )
            except Exception as error:  # its errors have no narrower base class
                raise ValueError(f"it is not an ONNX model, or is damaged ({error})") from None
            self.inputs = {each.name: each.shape for each in self.session.get_inputs()}
            self.outputs = [out.name for out in self.session.get_outputs() if out.name in OUTPUTS]
            metadata = self.session.get_modelmeta().custom_metadata_map
            self.is_ours = METADATA_KEY in metadata
            net = read_description(metadata)[0] if self.is_ours else self._fitting(game, metadata)
            super().__init__(net, game)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error

    def _fitting(self, game: Game, metadata: Mapping[str, str]) -> Architecture:
        """What a model from elsewhere reads, by its `blocks` or by the shape of its input."""
        if "obs" not in self.inputs or not self.inputs.keys() <= set(INPUTS):
            names = ", ".join(self.inputs)
            raise ValueError(f"it takes {names}, and must take obs, with any of {INPUTS[1:]}")
        if not {"policy_logits", "value"} <= set(self.outputs):
            raise ValueError("it must have the outputs policy_logits and value")
        shape = self.inputs["obs"][1:]
        encoders = list(_observations(game, metadata.get("blocks")))
        for encoder in encoders:
            if list(encoder.shape) == shape:
                return Architecture.of(game, encoder, error="error" in self.outputs)
        known = " or ".join(dict.fromkeys(str(list(encoder.shape)) for encoder in encoders))
        raise ValueError(f"its obs has the shape {shape}, and that of {game.name} has {known}")

    def forward(self, inputs: Inputs) -> tuple[Floats, Floats, Floats]:
        net, size, columns = self.architecture, len(inputs.obs), inputs.actions
        width = net.actions
        if self.is_ours and not net.plain_moves:  # ours can take the legal moves alone
            columns = np.arange(len(inputs.rows)) - np.searchsorted(inputs.rows, inputs.rows)
            width = int(columns.max(initial=0)) + 1
        feed: dict[str, Any] = {"obs": inputs.obs}
        optional: dict[str, Any] = {"move_slots": inputs.slots, "move_features": inputs.features}
        for name, moves in optional.items():
            if name in self.inputs:
                feed[name] = np.zeros((size, width, *moves.shape[1:]), moves.dtype)
                feed[name][inputs.rows, columns] = moves
        step = 1 if self.inputs["obs"][0] == 1 else size  # as torch exports by default
        try:
            answers = [
                self.session.run(self.outputs, {k: v[at : at + step] for k, v in feed.items()})
                for at in range(0, size, step)
            ]
        except Exception as error:
            raise ValueError(f"{self.path} does not fit its description ({error})") from None
        found = {k: np.concatenate([a[i] for a in answers]) for i, k in enumerate(self.outputs)}
        value, logits = found["value"].ravel(), found["policy_logits"]
        if logits.shape != (size, width) or len(value) != size:
            raise ValueError(
                f"{self.path} must give policy_logits [B, {width}] and value [B, 1], "
                f"not {list(logits.shape)} and {list(found['value'].shape)}"
            )
        if not (np.abs(value) <= 1.001).all():
            raise ValueError(f"{self.path} gave a value that is not from -1 to 1")
        errors = found["error"].ravel() if "error" in found else np.zeros_like(value)
        return value.clip(-1, 1), logits[inputs.rows, columns], errors


def _observations(game: Game, named: str | None) -> Iterator[Encoder]:
    """That of the `named` blocks, or else the default one, the shipped net's and the places."""
    if named is not None:
        yield game.encoder([name.strip() for name in named.split(",")])
        return
    yield game.encoder()
    own = game.roster()
    path = own.shipped(game) if own and own.shipped else SHIPPED / f"{game.name}.safetensors"
    shipped = [Checkpoint.load(path).architecture.blocks] if path and path.is_file() else []
    for names in (*([name for name, _ in blocks] for blocks in shipped), ["places"]):
        with contextlib.suppress(ValueError, KeyError):
            yield game.encoder(names)
