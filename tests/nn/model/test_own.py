"""A user's torch module in place of the trunk."""

import re
from pathlib import Path

import pytest
import torch
from torch import nn

import catan.train
from catan.agent import Limit, Thinker
from catan.engine import Board, Kind, State
from nn import Checkpoint, export, load_evaluator
from nn.train import main
from search import games
from tests.nn.helpers import command, leaves, table


class Planes(nn.Module):
    def __init__(self, net):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(net.shape[0], net.width, 1), nn.BatchNorm2d(net.width)
        self.frozen = nn.Parameter(torch.ones(1), requires_grad=False)

    def forward(self, obs):
        return nn.functional.dropout(self.norm(self.conv(obs)), 0.1, self.training) * self.frozen


class Narrow(nn.Flatten):
    def __init__(self, net):
        super().__init__()


@pytest.fixture
def mine(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/training.md").read_text("utf-8")
    (tmp_path / "mynet.py").write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    return "net.kind=mynet:MyNet"


def test_the_manuals_module_learns_resumes_and_is_started_from(mine, tmp_path):
    sets = [mine, "progress.report_seconds=0"]
    for total in (100, 200):
        main(command(tmp_path / "run", "--games", total, sets=sets))
    losses = [float(row["value_loss"]) for row in table(tmp_path / "run/metrics.csv")]
    assert losses[-1] < losses[0]
    main(command(tmp_path / "next", "--games", 5, "--from", tmp_path / "run"))
    assert "own.layers.1.weight" in Checkpoint.load(tmp_path / "next").tensors
    with pytest.raises(ValueError, match=r"torch\.onnx\.export"):
        export.main([str(tmp_path / "run")])


def test_it_trains_on_catan_and_thinks(mine, tmp_path):
    catan.train.main(command(tmp_path / "run", "--games", 1, sets=[mine])[1:])
    thinker = Thinker(tmp_path / "run", seed=1)
    thinker.set_position(State(Board.generate(1)), 0)
    thinker.think(Limit(20))
    assert thinker.best_move().kind is Kind.SETTLEMENT


def test_planes_with_a_batch_norm_keep_their_statistics_and_play_without_dropout(tmp_path):
    sets = [f"net.kind={__name__}:Planes", "selfplay.simulations=4", "selfplay.parallel_games=4"]
    main(command(tmp_path, "--games", 8, game=(spec := "gomoku,size=5"), sets=sets))
    tensors, net = Checkpoint.load(tmp_path).tensors, load_evaluator(tmp_path, games.load(spec))
    assert tensors["own.norm.running_mean"].any()
    assert (tensors["own.frozen"], "heads.squares.main.weight" in tensors) == (1, True)
    assert net.evaluate_batch(leaves(spec, 3)) == net.evaluate_batch(leaves(spec, 3))


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("mpl", "use mlp, conv or module:Class"),
        ("nowhere:Net", "no module 'nowhere'"),
        ("pathlib:Path", "not a torch.nn.Module"),
        ("torch.nn:Linear", "must take one argument"),
        (f"{__name__}:Narrow", r"must return net.width = 20 numbers for each position, not \["),
    ],
)
def test_a_module_that_breaks_the_contract_is_refused(kind, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        main(command(tmp_path, "--games", 1, sets=[f"net.kind={kind}"]))
