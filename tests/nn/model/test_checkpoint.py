import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from nn import Checkpoint, load_evaluator
from nn.model.checkpoint import METADATA_KEY, describe
from nn.model.shapes import tensor_shapes
from search import games
from tests.nn.helpers import CATAN, EVERY_HEAD, lively_net

SAMPLES = Path(__file__).parents[2] / "samples" / "nn"


@pytest.fixture
def pig():
    return lively_net("pig").checkpoint(games=3)


def rewritten(checkpoint, path, edit):
    description = json.loads(describe(checkpoint.architecture, {})[METADATA_KEY])
    edit(description)
    safetensors.numpy.save_file(checkpoint.tensors, path, {METADATA_KEY: json.dumps(description)})
    return path


def test_it_round_trips(pig, tmp_path):
    pig.save(path := tmp_path / "été 1" / "net.safetensors")
    loaded = Checkpoint.load(path)
    assert (loaded.architecture, loaded.training) == (pig.architecture, {"games": 3})
    np.testing.assert_equal(loaded.tensors, pig.tensors)


def test_a_corrector_is_stored_beside_its_net_as_format_3(pig, tmp_path):
    second = lively_net("pig", "net.width=7", seed=1).checkpoint(rows=5)
    dataclasses.replace(pig, corrector=second).save(path := tmp_path / "net.safetensors")
    loaded = Checkpoint.load(path)
    for found, saved in ((loaded, pig), (loaded.corrector, second)):
        assert (found.architecture, found.training) == (saved.architecture, saved.training)
        np.testing.assert_equal(found.tensors, saved.tensors)
    with safetensors.safe_open(path, "np") as file:
        assert json.loads(file.metadata()[METADATA_KEY])["format"] == 3


def test_a_fault_in_a_corrector_is_said_to_be_there(pig, tmp_path):
    second = dataclasses.replace(pig, tensors={})
    dataclasses.replace(pig, corrector=second).save(path := tmp_path / "odd.safetensors")
    with pytest.raises(ValueError, match=r"odd\.safetensors: in its corrector, .* lacks"):
        Checkpoint.load(path)


def test_the_sample_of_format_1_still_plays():
    game = games.load("pig,target=20")
    evaluator = load_evaluator(SAMPLES / "run" / "best.safetensors", game)
    for step in (0, 5, 0, 5, 0, 5):  # three sixes, two points short of a win
        game.play(step)
    assert evaluator.value(game, 0) > 0.4


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.update(format=4), "version 4, and this release reads up to version 3"),
        (lambda d: d.update(format="1"), "version must be 1 or more, not '1'"),
        (lambda d: d.pop("architecture"), "description is damaged"),
        (lambda d: d["architecture"].update(width=10**9), "width must be 1 to"),
        (lambda d: d["architecture"].update(width=21), r"stem.weight has shape \[20, "),
        (lambda d: d["architecture"].update(depth=2), "lacks the tensor blocks.1"),
        (lambda d: d["architecture"].update(depth=0), "holds a tensor blocks.0.* does not have"),
        (lambda d: d["architecture"].update(horizons=3), "lacks the tensor heads.values.short"),
        (lambda d: d["architecture"].update(batch_norm=True), "lacks the tensor normed_heads"),
        (lambda d: d["architecture"].update(error="no"), "error cannot be 'no'"),
        (lambda d: d["architecture"].update(shape=[0]), r"observations of shape \[0\]"),
        (lambda d: d["architecture"].update(policy="soft"), "policy head 'soft'"),
        (lambda d: d["architecture"].update(game="chess"), "trained for chess, not pig"),
        (lambda d: d["architecture"].update(blocks=[["board", 7]]), "mismatch in feature blocks"),
        (lambda d: d["architecture"].update(actions=3), "knows 3 actions"),
    ],
)
def test_a_mismatch_names_the_file_and_the_cause(pig, tmp_path, edit, message):
    path = rewritten(pig, tmp_path / "odd.safetensors", edit)
    with pytest.raises(ValueError, match=f"odd.safetensors: .*{message}"):
        load_evaluator(path, games.load("pig"))


def test_a_feature_block_that_the_game_lacks_is_named(tmp_path):
    path = rewritten(
        lively_net(CATAN).checkpoint(),
        tmp_path / "net.safetensors",
        lambda d: d["architecture"]["blocks"].append(["horoscope", 12]),
    )
    with pytest.raises(ValueError, match="horoscope"):
        load_evaluator(path, games.load(CATAN))


def test_other_files_are_refused(pig, tmp_path):
    pig.save(path := tmp_path / "net.safetensors")
    whole = path.read_bytes()
    for content in (b"", b"<html>", whole[:100], whole[:-1]):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a checkpoint, or is damaged"):
            Checkpoint.load(path)
    path.write_bytes(safetensors.numpy.save(pig.tensors))
    with pytest.raises(ValueError, match="does not describe its net"):
        Checkpoint.load(path)
    path.write_bytes(safetensors.numpy.save(pig.tensors, {METADATA_KEY: "[" * 5000}))
    with pytest.raises(ValueError, match="nested too deeply"):
        Checkpoint.load(path)
    with pytest.raises(FileNotFoundError):
        Checkpoint.load(tmp_path / "absent.safetensors")


def test_non_finite_weights_never_replace_a_file(pig, tmp_path):
    pig.save(path := tmp_path / "net.safetensors")
    before, tensors = path.read_bytes(), pig.tensors | {"scale": np.float32([np.nan])}
    with pytest.raises(ValueError, match="scale holds non-finite"):
        dataclasses.replace(pig, tensors=tensors).save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("spec", ["pig", CATAN, "gomoku,size=5", "onitama"])
@pytest.mark.parametrize("sets", [[], [*EVERY_HEAD, "net.batch_norm=true", "net.depth=2"]])
def test_the_shapes_worked_out_without_torch_are_the_nets(spec, sets):
    net = lively_net(spec, *sets)
    assert tensor_shapes(net.architecture) == {k: v.shape for k, v in net.tensors().items()}


def test_a_new_checkpoint_is_described_as_the_sample_of_format_1_is():
    with safetensors.safe_open(path := SAMPLES / "run" / "best.safetensors", "np") as file:
        stored = json.loads(file.metadata()[METADATA_KEY])
    loaded = Checkpoint.load(path)
    assert json.loads(describe(loaded.architecture, loaded.training)[METADATA_KEY]) == stored
