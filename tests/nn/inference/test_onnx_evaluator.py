"""Models that nn.export did not write."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from catan.agent import Player, default_checkpoint
from catan.commands import replay
from catan.engine import Board, Kind, Move, State
from nn import Checkpoint, load_evaluator
from nn.inference.onnx_export import to_onnx
from search import games
from tests.nn.helpers import flat, leaves

SAMPLES = Path(__file__).parents[2] / "samples"


def plain_model(path, size, logits, value=0.5, batch="B", names=("obs", "policy_logits"), **notes):
    """The same logits and value in every position."""
    nodes, constants = [], []
    for name, row in [(names[1], logits), ("value", [value])]:
        arrays = {f"{name}_w": np.zeros((size, len(row))), f"{name}_b": np.array(row)}
        constants += [numpy_helper.from_array(a.astype(np.float32), n) for n, a in arrays.items()]
        nodes.append(helper.make_node("Gemm", [names[0], *arrays], [name]))
    shapes = {names[0]: size, names[1]: len(logits), "value": 1}
    obs, *outputs = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [batch, width])
        for name, width in shapes.items()
    )
    graph = helper.make_graph(nodes, "plain", [obs], outputs, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, notes)
    onnx.save(model, path := path / "plain.onnx")
    return path


@pytest.mark.parametrize("seats", [2, 4])
def test_an_export_plays_alike_without_its_metadata(seats, tmp_path):
    model, spec = to_onnx(Checkpoint.load(default_checkpoint(seats))), f"catan,seats={seats}"
    onnx.save(model, tmp_path / "ours.onnx")
    del model.metadata_props[:]
    onnx.save(model, tmp_path / "bare.onnx")
    ours, bare = (
        load_evaluator(tmp_path / name, games.load(spec)).evaluate_batch(leaves(spec, 5))[:2]
        for name in ("ours.onnx", "bare.onnx")
    )
    assert flat((*bare, None)) == pytest.approx(flat((*ours, None)), abs=1e-4)


@pytest.mark.parametrize("batch", ["B", 1])
@pytest.mark.parametrize("blocks", [None, ["places"], ["hand", "score"]])
def test_a_policy_by_action_plays_from_any_observation(blocks, batch, tmp_path):
    game = games.load("catan")
    notes = {"blocks": "hand, score"} if blocks and len(blocks) > 1 else {}
    logits = np.arange(249) == 69 + 20
    path = plain_model(tmp_path, game.encoder(blocks).size, logits, batch=batch, **notes)
    assert Player(f"{path}:0").choose(State(Board.generate(1))) == Move(Kind.SETTLEMENT, 20)
    chances = load_evaluator(path, game).evaluate_batch(leaves("catan", 3))[0]
    assert [sorted(each) for each in chances] == [[0.25, 0.75]] * 3


def test_it_reviews_a_game(tmp_path, monkeypatch, capsys):
    path, record = plain_model(tmp_path, 522, np.zeros(249), value=0), tmp_path / "game.jsonl"
    lines = (SAMPLES / "record-v1.jsonl").read_text("utf-8").splitlines(keepends=True)
    record.write_text("".join(lines[:14]), "utf-8")
    words = [record, "--review", "--json", "--sims=4", "--threads=1", "--checkpoint", path]
    monkeypatch.setattr("sys.argv", ["replay", *map(str, words)])
    assert replay.main() == 0
    assert {move["win_chance"] for move in json.loads(capsys.readouterr().out)["moves"]} == {0.5}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"size": 7}, r"its obs has the shape \[7\], and that of catan has \[522\] or"),
        ({"names": ("input", "policy_logits")}, "it takes input, and must take obs"),
        ({"names": ("obs", "policy")}, "must have the outputs policy_logits and value"),
        ({"logits": np.zeros(10)}, r"must give policy_logits \[B, 249\]"),
        ({"value": 3.0}, "not from -1 to 1"),
        ({"blocks": "hnad"}, "hnad"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_with_the_cause(change, cause, tmp_path):
    path = plain_model(tmp_path, **{"size": 522, "logits": np.zeros(249)} | change)
    with pytest.raises(ValueError, match=cause):
        load_evaluator(path, games.load("catan")).evaluate_batch(leaves("catan", 2))
