import dataclasses
import json
import random

import numpy as np
import pytest
import safetensors
import torch

from catan.agent import CatanGame
from catan.agent.features.encoder import BLOCK_NAMES, EVERY_BLOCK
from nn.inference.native import NativeEvaluator, Weights, available_kernels
from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint
from nn.model.growth import grown
from nn.model.net import Net
from nn.model.places import peaks
from search.game import CHANCE_TURN


def net_of(blocks=EVERY_BLOCK, **choices):
    torch.manual_seed(0)
    game = CatanGame()
    return Net(Architecture.of(game, game.encoder(blocks), width=48, inner=16, **choices))


@pytest.fixture(scope="module")
def games():
    rng, game, found = random.Random(0), CatanGame(), []
    for _ in range(400):
        found.append(game.copy())
        is_chance = game.turn() == CHANCE_TURN
        game.play(
            game.sample_outcome(rng.getrandbits(60)) if is_chance else rng.choice(game.actions())
        )
    return found[::3]


@torch.no_grad()
def outputs(net, games):
    """Seat 0's values."""
    encoder = net.architecture.encoder(games[0])
    features, sides = zip(*(encoder.observation(game, 0) for game in games), strict=True)
    trunk, signs = (
        net.trunk(torch.tensor(np.stack(features))).relu() * net.scale,
        1 - 2 * np.array(sides),
    )
    values = net.heads.values["main"](trunk)[:, 0].div(2).tanh()
    return values.numpy() * signs


def native_values(net, games, **options):
    native = NativeEvaluator(
        Weights(net.checkpoint()), net.architecture.encoder(games[0]), **options
    )
    return np.array([2 * chances[0] - 1 for chances, _ in native.estimates(games, 0)]), native


@pytest.mark.parametrize(("place_width", "rounds"), [(32, 2), (16, 1), (48, 3)])
def test_every_kernel_reads_places_as_torch_does_and_only_when_they_change(
    games, place_width, rounds
):
    net = net_of(place_width=place_width, rounds=rounds)
    with torch.no_grad():
        net.stem.weight[:, net.architecture.rest :] *= 4
    expected, first = outputs(net, games), native_values(net, games)[0]
    for kernel in available_kernels():
        values, native = native_values(net, games, kernel=kernel)
        assert (values == first).all()
        assert 8 < native.summaries_made < len(games) / 2
    assert first == pytest.approx(expected, abs=0.003)


def test_a_net_grows_to_read_places_and_computes_what_it_did(games):
    old = net_of(BLOCK_NAMES)
    new = grown(old.checkpoint(), net_of().architecture)
    assert outputs(new, games) == pytest.approx(outputs(old, games), abs=1e-5)
    wider = grown(net_of().checkpoint(), dataclasses.replace(new.architecture, width=64))
    assert outputs(wider, games) == pytest.approx(outputs(net_of(), games), abs=1e-5)


def test_the_part_that_reads_places_grows_too_and_all_of_it_can_learn(games):
    old = net_of()
    new = grown(old.checkpoint(), net_of(place_width=48, rounds=3).architecture)
    assert outputs(new, games) == pytest.approx(outputs(old, games), abs=1e-4)
    encoder = new.architecture.encoder(games[0])
    features = torch.tensor(np.stack([encoder.observation(game, 0)[0] for game in games]))
    before = new.places.rounds.detach().clone()
    optimizer = torch.optim.Adam(new.parameters())
    for _ in range(2):
        optimizer.zero_grad()
        new.trunk(features).square().mean().backward()
        optimizer.step()
    moved = (new.places.rounds - before).abs() > 1e-5
    assert moved[2].float().mean() > 0.5 and moved[:2, :, :, 32:].float().mean() > 0.5


def test_peaks_have_the_values_and_the_gradient_of_a_maximum():
    x = torch.randn(54, 3, 8, requires_grad=True)
    weights = torch.randn(3, 8)
    assert torch.equal(peaks(x), x.amax(0))
    found, expected = (torch.autograd.grad(y, x, weights)[0] for y in (peaks(x), x.amax(0)))
    assert torch.equal(found, expected)


@pytest.mark.parametrize(("blocks", "version"), [(BLOCK_NAMES, 1), (EVERY_BLOCK, 2)])
def test_only_a_net_that_needs_it_is_written_in_format_2(tmp_path, blocks, version):
    net, path = net_of(blocks), tmp_path / "net.safetensors"
    net.checkpoint().save(path)
    with safetensors.safe_open(path, "np") as file:
        description = json.loads(file.metadata()["nexus"])
    assert description["format"] == version
    assert ("links" in description["architecture"]) == (version == 2)
    assert Checkpoint.load(path).architecture == net.architecture


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"links": ((54,),) * 54}, "links"),
        ({"place_width": 20}, "place_width"),
        ({"rounds": 0}, "rounds"),
    ],
)
def test_an_impossible_architecture_is_refused(change, cause):
    with pytest.raises(ValueError, match=cause):
        dataclasses.replace(net_of().architecture, **change)


def test_the_corners_must_come_last():
    with pytest.raises(ValueError, match="last"):
        CatanGame().encoder(["corners", "hand"])
