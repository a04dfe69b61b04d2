"""The swarm's kernels run here on the CPU. With a GPU, each test runs there too."""

import dataclasses
import json
import random
import re
import shutil
import subprocess

import numpy as np
import pytest
import torch

from catan.agent import CatanGame, Player, default_checkpoint
from catan.agent.features.encoder import EVERY_BLOCK
from catan.engine import Board, State
from catan.swarm import transcribe
from catan.swarm.actor import Actor, linear_of
from catan.swarm.games import FEATURES, TABLES, Rows, Swarm
from catan.swarm.kernels import SIZES
from catan.swarm.learner import Learner, swarm_net
from catan.swarm.settings import GREEDY, Learning, Manner
from catan.train_gpu import main
from nn.inference.evaluators import evaluator_of
from nn.model.checkpoint import Checkpoint
from search.game import CHANCE_TURN, GAME_OVER
from search.rollouts import Rollouts

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
everywhere = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
SMALL = Learning(width=1, inner=1, depth=0, batch=256)


def shipped(device):
    torch.manual_seed(0)
    return swarm_net(Checkpoint.load(default_checkpoint()), SMALL).to(device)


def positions(seed, every):
    rng, game, player = random.Random(seed), CatanGame(variety=0.5), Player("nexus:0", seed)
    game.reset(seed)
    while game.turn() != GAME_OVER:
        if rng.random() < 1 / every:
            yield game.copy()
        if game.turn() == CHANCE_TURN:
            game.play(game.sample_outcome(rng.getrandbits(64)))
        else:
            game.play(game.action(player.choose(game.state)))


def test_python_lays_the_tables_out_as_the_kernels_do():
    source = (transcribe.ROOT / "catan/swarm/tables.pxd").read_text()
    tables = source[source.index("cdef struct Tables") :]
    assert tuple(re.findall(r"\* (\w+)", tables)) == TABLES
    assert SIZES["tables"] == 8 * (len(TABLES) + 2)
    manner = source[source.index("cdef struct Manner") : source.index("cdef struct Tables")]
    assert re.findall(r"(?:float|,) (\w+)", manner) == [f.name for f in dataclasses.fields(Manner)]


@everywhere
def test_rows_are_what_the_encoder_writes_and_values_what_the_net_gives(device):
    games = [game for seed in range(4) for game in positions(seed, 4)]
    starts = [(game, i % 2, i) for i, game in enumerate(games)]
    net, rows = shipped(device), Rows.empty(len(games), torch.device(device))
    native = evaluator_of(net.checkpoint(), games[0])
    swarm = Swarm.of(starts, GREEDY, Actor(net))
    order, sides = swarm.record(rows)
    encoder, close = games[0].encoder(EVERY_BLOCK), 1e-6 if device == "cpu" else 4e-3
    unlike = policies = 0
    for row, index in enumerate(order.tolist()):
        game, viewer, _ = starts[index]
        features, side = encoder.observation(game, viewer)
        corners = rows.corners[row].flatten() / SIZES["corner_unit"]
        found = torch.cat([rows.features[row].float(), corners]).cpu().numpy()
        assert side == sides[row]
        if not np.allclose(found, features, atol=close):
            unlike += 1
            continue
        value = swarm.tables["values"][index, 0].item()
        assert value == pytest.approx(native.estimates([game], viewer)[0][0], abs=0.015)
        listed = rows.logits[row] > -1e8
        actions = game.actions() if game.turn() != CHANCE_TURN else []
        assert listed.sum() == (min(len(actions), SIZES["row_moves"]) if len(actions) > 1 else 0)
        if listed.any():
            policies += 1
            slots, moves = encoder.moves(game, game.turn(), actions)
            same = np.flatnonzero(slots == rows.slots[row, 0].item())
            assert np.abs(moves[same] - rows.moves[row, 0].cpu().numpy()).max(1).min() <= close
    assert policies > 50
    assert unlike <= (0 if device == "cpu" else len(games) // 20)  # a GPU breaks ties its own way
    assert rows.features.shape[1] == FEATURES


@everywhere
def test_games_played_out_agree_with_the_search_package(device):
    net = shipped(device)
    native = evaluator_of(net.checkpoint(), CatanGame())
    open_games = (g for g in positions(1, 1) if abs(native.estimates([g], 0)[0][0]) < 0.8)
    game = [g for g in open_games if not any(g.state.holdings(1).cards)][-1]  # nothing to deal
    results = Swarm.of([(game, 0, i) for i in range(150)], GREEDY, Actor(net)).play_out().cpu()
    others = torch.tensor([Rollouts(native).play(game, 0, i) for i in range(150)])
    assert results.std() < 0.45  # a bare result would have 0.6 or more
    assert results.mean().item() == pytest.approx(others.mean().item(), abs=0.12)


@everywhere
def test_new_games_have_standard_boards_and_targets_near_their_values(device):
    net = shipped(device)
    swarm = Swarm.new(48, 0, Manner(cut=0.02), Actor(net))
    swarm.stagger(40)
    rows = Rows.empty(60 * 16, torch.device(device))
    assert swarm.fill(rows, 60) > 20
    incomes = rows.corners[:, :, 3:8].sum((1, 2), dtype=torch.int32) // 6
    assert (incomes == 6 * 58).all()  # each hex pays six corners, and the tokens have 58 pips
    assert (rows.corners[:, :, 8:14].sum((1, 2)) == 18 * SIZES["corner_unit"]).all()
    assert len(rows.corners[:, :, 3:8].flatten(1).unique(dim=0)) > 60
    learner = Learner(net, SMALL, rows)
    trunk = learner.trunk(learner.average, torch.arange(len(rows.targets), device=device))[-1]
    logits = torch.nn.functional.linear(trunk, *linear_of(learner.average, "heads.values.main"))
    errors = logits[:, 0].div(2).tanh() - rows.targets[:, 0]
    assert errors.std() < 0.5 * rows.targets[:, 0].std()


@everywhere
def test_the_command_trains_a_net_that_plays(device, tmp_path, capsys):
    out = tmp_path / "net.safetensors"
    small = ["games=32", "steps=32", "learn.batch=64", "learn.width=1", "learn.inner=1"]
    arguments = [str(out), "--minutes", "0.001", "--device", device, "--json", "--seed", "1"]
    main([*arguments, *(f"--set={key}" for key in small)])
    assert json.loads(capsys.readouterr().out)["steps"] == 6
    net, start = Checkpoint.load(out), Checkpoint.load(default_checkpoint())
    assert net.architecture.links and net.architecture.margin
    assert (net.tensors["stem.bias"][:8] != start.tensors["stem.bias"][:8]).any()
    state = State(Board.generate(0))
    assert Player(f"{out}:16").choose(state) in state.legal_moves()
    with pytest.raises(ValueError, match="exists"):
        main(arguments)


@pytest.mark.parametrize("key", ["gamse=3", "games=0", "learn.batch=many", "play.td_lambda=2"])
def test_a_bad_setting_is_named(key, tmp_path):
    with pytest.raises(ValueError, match=key.partition("=")[0]):
        main([str(tmp_path / "net.safetensors"), "--set", key])


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_the_cuda_source_needs_nothing_of_python(tmp_path):
    stand_ins = """
        #define __device__
        #define __global__
        extern "C" void *memcpy(void *, const void *, unsigned long);
        extern "C" void *memset(void *, int, unsigned long);
        struct { int x; } blockIdx, blockDim, threadIdx;
        int __popcll(unsigned long long), __ffsll(long long);
        float sqrtf(float), logf(float), tanhf(float), fabsf(float);
    """
    (tmp_path / "swarm.cpp").write_text(stand_ins + transcribe.cuda_source())
    done = subprocess.run(["g++", "-fsyntax-only", tmp_path / "swarm.cpp"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()[:2000]


@needs_gpu
def test_the_fused_graph_net_has_the_values_and_gradients_of_the_plain_one():
    from catan.swarm.fused import summarise

    places = shipped("cuda").places
    encoder = CatanGame().encoder(["corners"])
    plain = torch.tensor(np.stack([encoder.observation(g, 0)[0] for g in positions(0, 1)] * 8))
    plain = plain.view(len(plain), len(places.links), -1).cuda()
    pull = torch.randn_like(places(plain))
    found = []
    for summary in (places(plain), summarise(places, (plain * 32).byte(), torch.float16)):
        gradients = torch.autograd.grad((summary * pull).sum(), list(places.parameters()))
        found.append([summary, *gradients])
    for expected, fused in zip(*found, strict=True):
        assert (fused - expected).norm() < 0.08 * expected.norm()
