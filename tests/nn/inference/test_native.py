import dataclasses
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from catan.agent.players import ROSTER, default_checkpoint
from nn.inference.evaluators import evaluator_of
from nn.inference.native import NativeEvaluator, Weights, available_kernels
from nn.inference.torch_evaluator import TorchEvaluator
from nn.model.checkpoint import Checkpoint
from search import games
from search.decide.lookahead import Lookahead
from search.game import CHANCE_TURN, GAME_OVER
from search.mcts import Search
from search.results import Leaf
from tests.nn.helpers import CATAN, EVERY_HEAD, flat, leaves, lively_net, positions

DEFAULT_SIZE = ["net.width=128", "net.depth=2", "net.inner=64", "net.embedding=32"]
NETS = [
    (CATAN, [*DEFAULT_SIZE, *EVERY_HEAD]),
    (
        CATAN,
        ["net.width=203", "net.inner=90", "net.embedding=15", *EVERY_HEAD, "net.policy=optimistic"],
    ),
    ("pig", ["net.depth=0", "net.batch_norm=true"]),
    ("2048", ["net.width=240", "net.depth=3", "net.inner=1"]),
    ("onitama", ["net.kind=mlp"]),
]
MORE_SEATS = [("pig,seats=3,target=20", []), (f"{CATAN},seats=4", [])]


@pytest.mark.parametrize("kernel", available_kernels())
@pytest.mark.parametrize(("spec", "overrides"), NETS + MORE_SEATS)
def test_it_equals_torch(spec, overrides, kernel):
    game, checkpoint = games.load(spec), lively_net(spec, *overrides).checkpoint()
    native = NativeEvaluator(Weights(checkpoint), checkpoint.architecture.encoder(game), kernel)
    batch = leaves(spec)
    expected = TorchEvaluator(checkpoint, game).evaluate_batch(batch)
    found = (
        [native.chances(leaf.game, leaf.viewer) for leaf in batch],
        [native.logits(*leaf) if leaf.actions else [] for leaf in batch],
        expected[2] and [native.estimates([leaf.game], leaf.viewer)[0][1] for leaf in batch],
    )
    assert np.std(expected[0], 0)[0] > 5e-4
    assert flat(found) == pytest.approx(flat(expected), abs=5e-3)
    assert np.array(found[0]) == pytest.approx(np.array(expected[0]), abs=5e-3)


@pytest.mark.parametrize("kernel", available_kernels())
def test_updating_the_first_layer_saves_work_and_is_exact(kernel):
    game, checkpoint = games.load(CATAN), lively_net(CATAN, *DEFAULT_SIZE).checkpoint()
    native = NativeEvaluator(Weights(checkpoint), checkpoint.architecture.encoder(game), kernel)
    played = positions(CATAN, 600)
    values, errors = zip(*native.estimates(played, 0), strict=True)
    updating = native.multiply_adds
    expected = TorchEvaluator(checkpoint, game).evaluate_batch([Leaf(p, 0, []) for p in played])
    np.testing.assert_allclose(values, expected[0], rtol=0, atol=2.5e-3)
    assert set(errors) == {0}, "an error head that was not trained says nothing"
    fresh = [native.clone(game) for _ in played]
    assert [tuple(e.chances(p, 0)) for e, p in zip(fresh, played, strict=True)] == list(values)
    afresh = sum(evaluator.multiply_adds for evaluator in fresh)
    assert updating < 0.8 * afresh < 0.8 * len(played) * native.weights.dense_multiply_adds


@pytest.mark.parametrize(("spec", "overrides"), NETS)
def test_every_kernel_searches_alike_to_the_bit(spec, overrides):
    game, checkpoint = games.load(spec), lively_net(spec, *overrides).checkpoint()
    weights, root = Weights(checkpoint), next(p for p in positions(spec, 60)[::-1] if p.actions())

    def branches(kernel):
        search = Search(NativeEvaluator(weights, checkpoint.architecture.encoder(game), kernel))
        search.set_root(root)
        search.run(800)
        return search.branches()

    assert all(branches(kernel) == branches("portable") for kernel in available_kernels())


@pytest.mark.parametrize("batch", [0, 17])
def test_a_batch_that_the_kernels_cannot_hold_is_refused(batch):
    native = evaluator_of(lively_net(CATAN, *DEFAULT_SIZE).checkpoint(), games.load(CATAN))
    with pytest.raises(ValueError, match=f"1 to 16 positions, not {batch}"):
        NativeEvaluator(native.weights, native.encoder, batch=batch)


def test_a_batch_gives_the_values_of_single_positions():
    game = games.load(CATAN)
    native = evaluator_of(lively_net(CATAN, *DEFAULT_SIZE).checkpoint(), game)
    values = Lookahead(native).chances(game)
    assert len(set(values.values())) > 2 * native.batch_size
    for action, value in values.items():
        (after := game.copy()).play(action)
        assert tuple(native.clone(game).chances(after, 0)) == value


def test_the_shipped_net_keeps_its_values_when_quantised():
    game, checkpoint = games.load(CATAN), Checkpoint.load(default_checkpoint())
    played = []
    for seed in range(6):
        game.reset(seed)
        player, dice = ROSTER.player("nexus:lookahead", game, seed), random.Random(seed)
        while game.turn() != GAME_OVER:
            played.append(game.copy())
            chance = game.turn() == CHANCE_TURN
            game.play(game.sample_outcome(dice.getrandbits(64)) if chance else player.choose(game))
    found = [value for value, _ in evaluator_of(checkpoint, game).estimates(played, 0)]
    expected = TorchEvaluator(checkpoint, game).evaluate_batch([Leaf(p, 0, []) for p in played])
    errors = np.abs(np.subtract(found, expected[0]))
    assert np.quantile(errors, 0.99) < 0.0025


def test_threads_share_weights_and_search_alike():
    game = positions(CATAN, 1)[0]
    first = evaluator_of(lively_net(CATAN).checkpoint(), game)

    def search(evaluator):
        tree = Search(evaluator, seed=1)
        tree.set_root(game)
        tree.run(1500)
        return tree.branches()

    alone, clones = search(first), [first.clone(game) for _ in range(3)]
    assert all(clone.weights is first.weights for clone in clones)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, [first, *clones])) == [alone] * 4


def test_every_tensor_that_it_reads_is_checked_first():
    checkpoint = lively_net(CATAN).checkpoint()
    for name, tensor in checkpoint.tensors.items():
        if ".aux." not in name:
            cut = dataclasses.replace(checkpoint, tensors=checkpoint.tensors | {name: tensor[:-1]})
            with pytest.raises(ValueError, match=f"tensor {name} has shape"):
                Weights(cut)


def test_another_game_encoder_or_kernel_is_refused():
    pig, other = games.load("pig"), games.load("2048")
    weights = Weights(lively_net("pig").checkpoint())
    with pytest.raises(ValueError, match="feature blocks"):
        NativeEvaluator(weights, other.encoder())
    with pytest.raises(ValueError, match="'abacus' is not one of"):
        NativeEvaluator(weights, pig.encoder(), "abacus")
    with pytest.raises(TypeError, match="does not read"):
        NativeEvaluator(weights, pig.encoder()).value(other, 0)


def test_playing_needs_no_torch(tmp_path):
    lively_net("pig").checkpoint().save(tmp_path / "pig.safetensors")
    script = (
        "import sys, nn; from search import games; game = games.load('pig');"
        "nn.load_evaluator(sys.argv[1], game).value(game, 0); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "pig.safetensors"], check=True)
