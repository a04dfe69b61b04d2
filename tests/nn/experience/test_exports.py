"""Shards and ONNX."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import nn.export
import nn.selfplay
import nn.train
from nn import Checkpoint, load_evaluator
from nn.experience.shards import read_shard
from nn.inference.torch_evaluator import TorchEvaluator
from nn.players import ROSTER
from search import games
from search.matches import play_game
from tests.nn.helpers import CATAN, EVERY_HEAD, command, flat, leaves, lively_net, table

SAMPLES = Path(__file__).parents[2] / "samples" / "nn"


def export(spec, folder, count, *words, simulations=4):
    quick = ["--seed", "1", "--workers", "0", "--set", f"selfplay.simulations={simulations}"]
    nn.selfplay.main([spec, "--out", str(folder), "--games", str(count), *quick, *map(str, words)])
    return arrays_in(folder / "shard-00000.npz")


def arrays_in(path):
    with np.load(path) as file:
        return dict(file)


def test_a_gomoku_shard_has_the_promised_arrays(tmp_path):
    arrays = export("gomoku", tmp_path, 1)
    size = len(arrays["obs"])
    assert {name: (array.dtype, array.shape) for name, array in arrays.items()} == {
        "obs": (np.float32, (size, 3, 15, 15)),
        "policy": (np.float32, (size, 225)),
        "value": (np.float32, (size,)),
        "mask": (np.bool_, (size, 225)),
    }
    assert (arrays["policy"] * arrays["mask"]).sum(1) == pytest.approx(1, abs=1e-5)
    stones = arrays["obs"][:, :2].sum(1).reshape(size, 225)
    assert np.array_equal(arrays["mask"], stones == 0)
    in_order = arrays["value"][np.argsort(stones.sum(1))]
    assert in_order[::-1].tolist() == [(-1) ** i for i in range(size)], "the last mover won"
    sidecar = json.loads((tmp_path / "shard-00000.json").read_text(encoding="utf-8"))
    assert sidecar.items() >= {"format": 1, "game": "gomoku", "games": 1, "rows": size}.items()


def test_a_seed_gives_the_same_arrays_and_more_shards_are_new_ones(tmp_path):
    first = export("pig", tmp_path / "a", 3, "--shard-games", 2)
    np.testing.assert_equal(export("pig", tmp_path / "b", 2, "--workers", 1), first)
    np.testing.assert_equal(export("pig", tmp_path / "a", 2), first)
    assert not np.array_equal(arrays_in(tmp_path / "a" / "shard-00002.npz")["obs"], first["obs"])


def test_catan_shards_carry_each_moves_features(tmp_path):
    (checkpoint := lively_net(CATAN).checkpoint()).save(tmp_path / "net.safetensors")
    arrays = export(CATAN, tmp_path, 1, "--net", tmp_path / "net.safetensors", simulations=2)
    assert len(arrays["move_features"]) == len(arrays["move_slots"]) == arrays["mask"].sum()
    rows = read_shard(tmp_path / "shard-00000.npz", checkpoint.architecture)
    # Seat 0's rows come first, and all hold its result, whichever side they are written from.
    assert np.count_nonzero(np.diff(arrays["value"])) == 1
    assert np.array_equal(rows.value != arrays["value"], arrays["turned"])
    game = games.load(CATAN)
    opening = sorted(game.actions())
    assert rows.actions[: rows.counts[0]].tolist() == opening
    assert np.array_equal(rows.slots[: len(opening)], game.encoder().moves(game, 0, opening)[0])


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("obs", lambda a: a[:, 1:], "needs an array obs of float32"),
        ("obs", lambda a: a + np.float32("nan"), "obs holds non-finite"),
        ("mask", lambda a: a.astype(int), "needs an array mask of bool"),
        ("policy", lambda a: a / 2, "policy must sum to 1"),
        ("value", lambda a: a.astype(object), "allow_pickle"),
    ],
)
def test_a_damaged_shard_is_refused_by_name(tmp_path, name, damage, message):
    shutil.copytree(SAMPLES / "shards", tmp_path, dirs_exist_ok=True)
    arrays = arrays_in(path := tmp_path / "shard-00000.npz")
    np.savez(path, **arrays | {name: damage(arrays[name])})
    with pytest.raises(ValueError, match=f"shard-00000.npz: .*{message}"):
        read_shard(path, lively_net("pig").architecture)


def test_shards_from_an_encoder_with_fewer_blocks_still_train(tmp_path):
    export(CATAN, tmp_path / "old", 1, "--set", 'net.blocks=["score", "hand"]', simulations=2)
    nn.train.main(command(tmp_path / "run", "--shards", tmp_path / "old", game=CATAN))
    net = Checkpoint.load(tmp_path / "run" / "best.safetensors")
    assert [name for name, _ in net.architecture.blocks] == ["score", "hand"]
    assert net.training["rows"] > 0


def test_shards_of_the_first_release_train_nexus_even_among_its_own(tmp_path):
    old = export(CATAN, shards := tmp_path / "shards", 1, simulations=2)
    export(CATAN, shards, 1, "--net", "nexus", simulations=2)
    new = arrays_in(shards / "shard-00001.npz")
    assert (old["obs"].shape[1], new["obs"].shape[1]) == (522, 676)
    shipped = Checkpoint.load(ROSTER.checkpoint("nexus", games.load(CATAN)))
    words = command(tmp_path / "run", "--shards", shards, "--from", "nexus", game=CATAN)
    lacking = "numbers, coming, ages, budget, which the shards lack"
    with pytest.raises(ValueError, match=lacking) as refusal:
        nn.train.main(words)
    nn.train.main([*words, "--set", str(refusal.value).split("'")[-2]])
    net = Checkpoint.load(tmp_path / "run" / "best.safetensors")
    assert net.architecture.shape == (522,)
    assert net.training["rows"] >= len(old["obs"]) + len(new["obs"])
    rows = read_shard(shards / "shard-00001.npz", net.architecture)
    assert np.array_equal(rows.obs, new["obs"][:, :522])
    kept = Checkpoint.load(tmp_path / "run" / "start.safetensors").tensors["stem.weight"]
    assert np.array_equal(kept, shipped.tensors["stem.weight"][:, :522])


def test_the_sample_shard_trains_its_own_game_in_its_own_format(tmp_path):
    shutil.copytree(SAMPLES / "shards", shards := tmp_path / "shards")
    nn.train.main(command(tmp_path / "a", "--shards", shards, "--games", 20))
    assert Checkpoint.load(tmp_path / "a" / "best.safetensors").training["steps"] > 0
    with pytest.raises(ValueError, match="it holds pig"):
        nn.train.main(command(tmp_path / "b", "--shards", shards, game="2048"))
    (shards / "shard-00000.json").write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(ValueError, match="format version 2"):
        nn.train.main(command(tmp_path / "c", "--shards", shards))


@pytest.mark.parametrize("spec", [CATAN, "pig", "2048", "gomoku", "onitama"])
def test_onnx_agrees_with_torch(tmp_path, spec):
    game, batch = games.load(spec), leaves(spec, 20)
    checkpoint = lively_net(spec, "net.depth=2", *EVERY_HEAD, "net.policy=optimistic").checkpoint()
    checkpoint.save(tmp_path / "net.safetensors")
    nn.export.main([str(tmp_path / "net.safetensors")])
    found = load_evaluator(tmp_path / "net.onnx", game).evaluate_batch(batch)
    expected = TorchEvaluator(checkpoint, game).evaluate_batch(batch)
    assert flat(found) == pytest.approx(flat(expected), abs=1e-4)
    outputs = onnxruntime.InferenceSession(tmp_path / "net.onnx").get_outputs()
    assert [(output.name, output.shape) for output in outputs[:2]] == [
        ("policy_logits", ["batch", "actions" if spec == CATAN else game.num_actions]),
        ("value", ["batch", 1]),
    ]


def test_the_sample_export_plays_its_own_game_and_no_other(tmp_path):
    game, batch = games.load("pig,target=20"), leaves("pig,target=20")
    floats = TorchEvaluator(Checkpoint.load(SAMPLES / "run" / "best.safetensors"), game)
    values = load_evaluator(SAMPLES / "pig.onnx", game).evaluate_batch(batch)[0]
    assert np.array(values) == pytest.approx(np.array(floats.evaluate_batch(batch)[0]), abs=5e-5)
    with pytest.raises(ValueError, match=r"pig\.onnx: the net was trained for pig"):
        load_evaluator(SAMPLES / "pig.onnx", games.load("2048"))
    (tmp_path / "cut.onnx").write_bytes((SAMPLES / "pig.onnx").read_bytes()[:500])
    with pytest.raises(ValueError, match=r"cut\.onnx: it is not an ONNX model"):
        load_evaluator(tmp_path / "cut.onnx", game)


def test_the_whole_loop_from_self_play_to_search_with_the_export(tmp_path):
    spec, run = "gomoku,size=5", tmp_path / "run"
    sets = ["selfplay.simulations=4", "selfplay.parallel_games=4", "selfplay.chunk=100"]
    nn.train.main(command(tmp_path / "first", "--games", 4, game=spec, sets=sets))
    export(spec, tmp_path / "shards", 6, "--net", tmp_path / "first" / "best.safetensors")
    sets = ["progress.report_seconds=0", "replay.reuse=4"]
    nn.train.main(
        command(run, "--shards", tmp_path / "shards", "--games", 60, game=spec, sets=sets)
    )
    losses = [float(row["value_loss"]) for row in table(run / "metrics.csv")]
    assert losses[-1] < losses[0]
    nn.export.main([str(run / "best.safetensors")])
    game = games.load(spec)
    players = [ROSTER.player(name, game) for name in (f"{run / 'best.onnx'}:16", "random")]
    assert play_game(game, players, seed=0).decisions[0] >= 5


@pytest.mark.parametrize("seats", [3, 4])
def test_shards_of_more_than_two_seats_are_refused(tmp_path, seats):
    with pytest.raises(ValueError, match="at most two seats"):
        export(f"pig,seats={seats}", tmp_path, 1)
