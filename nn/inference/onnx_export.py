"""Writes a checkpoint as an ONNX graph. It is built from the weights, so torch is not needed."""

import itertools
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from nn.model.architecture import MOST_SUMMARY, SUM_SCALE
from nn.model.checkpoint import Checkpoint, describe
from nn.model.shapes import EMBEDDING

OPSET = 17
IR_VERSION = 8  # the oldest that has this opset, so that older runtimes can load the file


class Graph:
    """Nodes in the making. Values are passed around by name."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.net = checkpoint, checkpoint.architecture
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.names = (f"t{number}" for number in itertools.count())

    def op(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        name = name or next(self.names)
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        self.constants.append(numpy_helper.from_array(array, next(self.names)))
        return str(self.constants[-1].name)

    def linear(self, x: str, name: str, outputs: int, inputs: int) -> str:
        weight, bias = self.checkpoint.linear(name, outputs, inputs)
        return self.op("Add", self.op("MatMul", x, weight.T), bias)

    def layer(self, x: str, name: str, outputs: int, inputs: int) -> str:
        if self.net.kind == "mlp":
            return self.linear(x, name, outputs, inputs)
        weight = self.checkpoint.tensor(f"{name}.weight", outputs, inputs, 3, 3)
        bias = self.checkpoint.tensor(f"{name}.bias", outputs)
        return self.op("Conv", x, weight, bias, pads=[1] * 4)

    def rectified(self, x: str, scale: str) -> str:
        return self.op("Mul", self.op("Relu", x), self.checkpoint.tensor(scale, 1))

    def with_summary(self, obs: str) -> str:
        """The features, with the places replaced by what nn.model.places makes of them."""
        net, tensors = self.net, self.checkpoint.tensors

        def layer(x: str, weight: Any) -> str:
            return self.op("Relu", self.op("MatMul", x, weight))

        places = self.op("Slice", obs, [net.rest], [net.size], [1])
        places = self.op("Reshape", places, [-1, len(net.links), net.place_size])
        links = np.array([np.isin(range(len(net.links)), near) for near in net.links], np.float32)
        x = layer(places, tensors["places.first"])
        for own, near in tensors["places.rounds"]:
            both = self.op("Concat", x, self.op("MatMul", links, x), axis=2)
            x = self.op("Add", x, layer(both, np.vstack([own, near])))
        x = layer(x, tensors["places.last"])
        total = self.op("Mul", self.op("ReduceSum", x, [1], keepdims=0), SUM_SCALE)
        summary = self.op("Concat", total, self.op("ReduceMax", x, axes=[1], keepdims=0), axis=1)
        rest = self.op("Slice", obs, [0], [net.rest], [1])
        return self.op("Concat", rest, self.op("Min", summary, float(MOST_SUMMARY)), axis=1)

    def trunk(self) -> str:
        net = self.net
        if net.kind == "mlp":
            x = self.op("Flatten", "obs")
            x = self.layer(self.with_summary(x) if net.links else x, "stem", net.width, net.inputs)
        else:
            x = self.layer("obs", "stem", net.width, net.shape[0])
        for block in (f"blocks.{i}" for i in range(net.depth)):
            inner = self.rectified(x, f"{block}.scale")
            inner = self.op("Relu", self.layer(inner, f"{block}.first", net.inner, net.width))
            x = self.op("Add", x, self.layer(inner, f"{block}.second", net.width, net.inner))
        return self.rectified(x, "scale")

    def mlp_heads(self, trunk: str) -> tuple[str, str, str | None]:
        """The value head's outputs, the logits by slot, and what each move's features add."""
        net, tensor = self.net, self.checkpoint.tensor
        embedding = self.linear(trunk, f"heads.{EMBEDDING}", net.embedding, net.width)
        table = self.linear(embedding, f"heads.direct.{net.policy}", net.slots, net.embedding)
        values = self.linear(trunk, "heads.values.main", 2, net.width)
        if not net.move_size:
            return values, table, None

        def by_slot(rows: Any) -> str:
            return self.op("Gather", rows, "move_slots")

        count = max(net.scorers) + 1
        scorers = tensor("heads.scorers", net.embedding, count, net.move_size).reshape(
            net.embedding, -1
        )
        chosen = np.eye(count)[list(net.scorers)].repeat(net.move_size, 1)
        placed = self.op("Mul", self.op("Tile", "move_features", [1, 1, count]), by_slot(chosen))
        hidden = self.op(
            "Sum",
            self.op("MatMul", placed, scorers.T),
            by_slot(tensor("heads.slot_bias", net.slots, net.embedding)),
            self.op("Unsqueeze", embedding, [1]),
        )
        readout = by_slot(tensor(f"heads.readout.{net.policy}", net.slots, net.embedding))
        products = self.op("Mul", self.op("Relu", hidden), readout)
        return values, table, self.op("ReduceSum", products, [2], keepdims=0)

    def conv_heads(self, trunk: str) -> tuple[str, str, None]:
        net = self.net
        pooled = [
            self.linear(self.op("Flatten", self.op(pool, trunk)), name, net.embedding, net.width)
            for pool, name in [
                ("GlobalAveragePool", "heads.from_mean"),
                ("GlobalMaxPool", "heads.from_max"),
            ]
        ]
        summary = self.op("Relu", self.op("Add", *pooled))
        squares = net.shape[1] * net.shape[2]
        planes, extras = divmod(net.slots, squares)
        parts = []
        if planes:
            last = self.op("Transpose", trunk, perm=[0, 2, 3, 1])
            logits = self.linear(last, f"heads.squares.{net.policy}", planes, net.width)
            parts.append(self.op("Flatten", logits))
        if extras:
            flat = self.op("Flatten", trunk)
            parts.append(
                self.linear(flat, f"heads.extras.{net.policy}", extras, net.width * squares)
            )
        values = self.linear(summary, "heads.values.main", 2, net.embedding)
        return values, self.op("Concat", *parts, axis=1), None


def to_onnx(checkpoint: Checkpoint) -> onnx.ModelProto:
    """obs -> policy_logits [B, actions], value [B, 1] and error [B, 1].

    If the game's moves share slots, move_slots [B, actions] and move_features say what each
    column of the policy stands for, so a caller may pass all the actions or only the legal ones.
    """
    graph, net = Graph(checkpoint), checkpoint.architecture
    if net.is_own:
        raise ValueError(f"only torch can run {net.kind}, so export it with torch.onnx.export")
    heads = graph.mlp_heads if net.kind == "mlp" else graph.conv_heads
    values, logits, scored = heads(graph.trunk())
    info = helper.make_tensor_value_info
    inputs = [info("obs", TensorProto.FLOAT, ["batch", *net.shape])]
    if not net.plain_moves:
        inputs.append(info("move_slots", TensorProto.INT64, ["batch", "actions"]))
        logits = graph.op("GatherElements", logits, "move_slots", axis=1)
    if scored is not None:
        inputs.append(info("move_features", TensorProto.FLOAT, ["batch", "actions", net.move_size]))
        logits = graph.op("Add", logits, scored)
    graph.op("Identity", logits, name="policy_logits")
    value, error = (graph.op("Gather", values, [column], axis=1) for column in (0, 1))
    graph.op("Tanh", graph.op("Mul", value, 0.5), name="value")
    graph.op("Mul", graph.op("Softplus", error), 0.5 * net.error, name="error")
    widths = {
        "policy_logits": net.actions if net.plain_moves else "actions",
        "value": 1,
        "error": 1,
    }
    outputs = [info(name, TensorProto.FLOAT, ["batch", width]) for name, width in widths.items()]
    model = helper.make_model(
        helper.make_graph(graph.nodes, net.game, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="catan-nexus",
    )
    helper.set_model_props(model, describe(net, checkpoint.training))
    onnx.checker.check_model(model, full_check=True)
    return model
