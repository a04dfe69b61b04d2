"""Batched inference in ONNX Runtime, from a file that nn.export wrote."""

import os
from typing import Any

import numpy as np
import onnxruntime

from nn.inference.batched import BatchedNet, Floats, Inputs
from nn.model.checkpoint import read_description
from search.game import Game
from search.support.reading import read_bytes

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
            metadata = self.session.get_modelmeta().custom_metadata_map
            super().__init__(read_description(metadata)[0], game)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error

    def forward(self, inputs: Inputs) -> tuple[Floats, Floats, Floats]:
        feed: dict[str, Any] = {"obs": inputs.obs}
        columns = inputs.slots
        if not self.architecture.plain_moves:
            columns = np.arange(len(inputs.rows)) - np.searchsorted(inputs.rows, inputs.rows)
            shape = len(inputs.obs), int(columns.max(initial=0)) + 1
            feed["move_slots"] = np.zeros(shape, np.int64)
            feed["move_slots"][inputs.rows, columns] = inputs.slots
            if size := self.architecture.move_size:
                feed["move_features"] = np.zeros((*shape, size), np.float32)
                feed["move_features"][inputs.rows, columns] = inputs.features
        try:
            value, logits, errors = self.session.run(["value", "policy_logits", "error"], feed)
            return value[:, 0], logits[inputs.rows, columns], errors[:, 0]
        except Exception as error:
            raise ValueError(f"{self.path} does not fit its description ({error})") from None
