"""Training, continuing and exporting the second net of a checkpoint."""

import json

import numpy as np
import pytest
import torch

import catan.train
from catan.agent import CatanGame, default_checkpoint
from catan.agent.players import load_native
from nn import Checkpoint, export, load_evaluator
from nn.config import Config, Labels, SelfPlay, Targets
from nn.experience.corrector_play import CorrectorPlay
from nn.experience.rows import joined
from nn.inference.evaluators import evaluator_of
from nn.model.heads import Moves
from nn.model.net import Net
from search import games
from tests.catan.agent.test_correction import saved, setup

NEXUS = Checkpoint.load(default_checkpoint())
NO_MOVES = Moves(torch.zeros(0, dtype=int), torch.zeros(0, dtype=int), torch.zeros(0, 24))


def train(run, *words, count=8):
    words = ["--run", run, "--preset", "corrector", "--games", count, "--workers=0", *words]
    catan.train.main([*map(str, words), "--set", "optimizer.batch=16"])
    return Checkpoint.load(run)


def test_the_targets_are_in_the_terms_of_the_shipped_corrector():
    game = CatanGame()
    config = Config(labels=Labels(opening_horizon=16), selfplay=SelfPlay(record=0.4))
    encoder = NEXUS.corrector.architecture.encoder(game)
    player = CorrectorPlay(game, encoder, evaluator_of(NEXUS, game), config, seed=1)
    parts = [player.play() for _ in range(1500)]
    rows, is_first = joined(parts), np.concatenate([np.arange(len(p.obs)) == 0 for p in parts])
    with torch.no_grad():
        said = Net.from_checkpoint(NEXUS.corrector)(torch.tensor(rows.obs), NO_MOVES).value
    said = torch.tanh(said / 2).numpy()
    for part, least in ((is_first, 0.3), (~is_first & rows.turned, 0.15), (~rows.turned, 0.15)):
        assert np.corrcoef(said[part], rows.value[part])[0, 1] > least
        assert np.corrcoef(rows.short[part, -1], rows.value[part])[0, 1] > 0.9
        assert abs(rows.value[part].mean()) < 0.03
    assert 3 < len(rows.obs) / len(parts) < 1 + 0.4 * 11


def test_the_target_of_a_setup_is_the_end_of_its_rollout_whatever_lambda_is():
    game, values = CatanGame(), []
    encoder = NEXUS.corrector.architecture.encoder(game)
    for td_lambda in (0.5, 1.0):
        config = Config(selfplay=SelfPlay(record=1.0), targets=Targets(td_lambda=td_lambda))
        player = CorrectorPlay(game, encoder, evaluator_of(NEXUS, game), config, seed=1)
        values.append(player.play().value)
    short, whole = values
    assert short[0] == pytest.approx(whole[0], abs=1e-5)
    assert np.abs(short[1:] - whole[1:]).mean() > 0.01


def test_a_net_gets_a_corrector_and_stays_as_it_was(tmp_path):
    trained = train(tmp_path / "run", "--from", saved(tmp_path / "bare", corrector=None))
    np.testing.assert_equal(trained.tensors, NEXUS.tensors)
    assert trained.corrector.training["steps"] > 0
    assert load_native(tmp_path / "run").firm(setup(1)[-1])
    assert load_native(tmp_path / "run").corrects
    resumed = train(tmp_path / "run", count=16)
    np.testing.assert_equal(resumed.tensors, NEXUS.tensors)
    assert resumed.corrector.training["games"] == 16


def test_a_corrector_goes_on_from_the_one_that_is_there(tmp_path):
    corrector = train(tmp_path, "--from", "nexus").corrector
    assert corrector.training["from"] == NEXUS.corrector.training
    change = corrector.tensors["places.last"] - NEXUS.corrector.tensors["places.last"]
    assert 0 < np.abs(change).max() < 0.01


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "a net after --from"),
        (["--from", "nexus", "--seats", "4"], "two seats"),
        (["--from", "nexus", "--set", "gate.games=10"], "a corrector plays no games"),
    ],
)
def test_a_corrector_that_cannot_be_trained_is_refused(words, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        train(tmp_path, *words)


def test_an_export_has_the_corrector_beside_it(tmp_path, capsys):
    export.main(["nexus", "--game", "catan", "--out", str(tmp_path / "n.onnx"), "--json"])
    assert json.loads(capsys.readouterr().out)["corrector"] == str(tmp_path / "n.corrector.onnx")
    import onnxruntime

    session = onnxruntime.InferenceSession(tmp_path / "n.corrector.onnx")
    net, whole = load_evaluator(default_checkpoint(), games.load("catan")), load_native()
    for end in (setup(seed)[-1] for seed in range(5)):
        obs, side = NEXUS.corrector.architecture.encoder(end).observation(end, 0)
        moves = {"move_slots": np.zeros((1, 1), int), "move_features": np.zeros((1, 1, 24), "f")}
        shift = session.run(["value"], {"obs": obs[None], **moves})[0].item() * (-1) ** side
        value = net.value(end, 0)
        assert value + shift * (1 - value**2) == pytest.approx(whole.value(end, 0), abs=0.003)
