"""python -m benchmarks.openings: how much of a net's error at the end of setup can be learned?

`play` stores setups that the net's policy draws, each with one long probe. `fit` trains a second
net to predict how far the probes end from the first net's value. It gives the change in the squared
error on setups that were held out, in points of win chance.
"""

import argparse
import copy
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.designs import CORNER_UNIT, FLAT
from catan.agent import CatanGame
from catan.agent.features.encoder import EVERY_BLOCK
from catan.agent.players import ROLLS, SETTINGS
from catan.benchmarks.speed import native_net
from catan.engine.geometry import CORNER_NEIGHBOURS
from nn.training.soap import Soap
from search.game import CHANCE_TURN
from search.mcts import Search
from search.probes import Probes
from search.support import cli

PER_FILE, HELD_OUT = 10000, 40000  # setups
HORIZON = 36
SPANS = ((6, 12), (14, 22), (24, HORIZON))  # of rolls; the last is scored, and the others help
WEIGHTS = torch.tensor([1, 0.6, 0.5])
WIDTH, BATCH, RATE, DECAY = 96, 1024, 3e-3, 0.7


def play(options: argparse.Namespace) -> None:
    net, game, rng = native_net(options.net), CatanGame(), random.Random(options.seed)
    encoder, search = game.encoder(EVERY_BLOCK), Search(net, SETTINGS)
    probes = Probes(net, options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    for number in range(options.setups // PER_FILE):
        observations, values = [], []
        for _ in range(PER_FILE):
            game.reset(rng.getrandbits(48))
            while game.turn() != CHANCE_TURN:
                search.set_root(game)
                search.run(1)
                branches = search.branches()
                game.play(rng.choices(branches, [b.prior**1.5 for b in branches])[0].action)
            observations.append(encoder.observation(game, 0)[0])
            found = probes.run(game, 0, rng.getrandbits(40), HORIZON, ROLLS)
            values.append([net.value(game, 0), *found])
        path = options.folder / f"{options.seed}-{number:03}.npz"
        np.savez(path, obs=np.array(observations, np.float16), y=np.array(values, np.float32))


class Corrector(nn.Module):
    """An MLP over the flat features. With a `width`, a graph net over the corners joins it, in
    which each corner is also told about the whole position."""

    def __init__(self, sample: Tensor, width: int) -> None:
        super().__init__()
        self.mean, self.spread, self.width = sample.mean(0), sample.std(0) + 0.05, width
        self.stem, self.block = nn.Linear(FLAT, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.head = nn.Linear(WIDTH, len(SPANS))
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        if width:
            self.links = torch.zeros(len(CORNER_NEIGHBOURS), len(CORNER_NEIGHBOURS))
            for corner, neighbours in enumerate(CORNER_NEIGHBOURS):
                self.links[corner, list(neighbours)] = 1
            size = CatanGame().encoder(["corners"]).size // len(self.links)
            self.first, self.context = nn.Linear(size, width), nn.Linear(FLAT, width)
            self.rounds = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(3))
            self.last, self.summary = nn.Linear(width, width), nn.Linear(2 * width, WIDTH)

    def forward(self, flat: Tensor, corners: Tensor) -> Tensor:
        flat = (flat.float() - self.mean) / self.spread
        hidden = self.stem(flat)
        if self.width:
            x = self.first(corners.view(len(flat), len(self.links), -1) / CORNER_UNIT)
            x = (x + 0.3 * self.context(flat)[:, None]).relu()
            for layer in self.rounds:
                x = x + layer(torch.cat([x, self.links @ x], 2)).relu()
            x = self.last(x).relu()
            hidden = hidden + self.summary(torch.cat([3 * x.mean(1), x.amax(1)], 1))
        hidden = hidden.relu()
        errors: Tensor = 0.2 * self.head(hidden + self.block(hidden).relu())
        return errors


def load(folder: Path) -> list[Tensor]:
    """The flat features, the corners, and the net's error over each span of rolls."""
    parts = []
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as stored:
            obs, values = torch.from_numpy(stored["obs"]), torch.from_numpy(stored["y"])
        errors = values[:, 1:] - values[:, :1]
        targets = torch.stack([errors[:, first:end].mean(1) for first, end in SPANS], 1)
        parts.append((obs[:, :FLAT].clone(), (obs[:, FLAT:] * CORNER_UNIT).byte(), targets))
    if len(parts) * PER_FILE <= HELD_OUT:
        raise ValueError(f"{folder} holds too few setups: use `play` first")
    return [torch.cat(column) for column in zip(*parts, strict=True)]


def fit(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    flat, corners, targets = load(options.folder)
    net = Corrector(flat[-PER_FILE:].float(), options.width)
    average = copy.deepcopy(net)
    soaps = {weight: Soap(weight) for weight in net.parameters() if weight.ndim > 1}
    adam = torch.optim.Adam([weight for weight in net.parameters() if weight.ndim == 1])
    orders = [HELD_OUT + torch.randperm(len(flat) - HELD_OUT) for _ in range(options.epochs)]
    batches = torch.cat(orders).chunk(options.epochs * len(orders[0]) // BATCH)
    for step, batch in enumerate(batches):
        net.zero_grad()
        for rows in batch.chunk(4):  # which then fit in the processor's cache
            ((net(flat[rows], corners[rows]) - targets[rows]).square() * WEIGHTS).mean().backward()
        rate = adam.param_groups[0]["lr"] = RATE * min((step + 1) / 20, 1 - step / len(batches))
        adam.step()
        with torch.no_grad():
            for weight, soap in soaps.items():
                assert weight.grad is not None
                weight.mul_(1 - rate * DECAY).sub_(soap.direction(weight.grad), alpha=rate)
            for mean, weight in zip(average.parameters(), net.parameters(), strict=True):
                mean.lerp_(weight, min(1, 6 / len(batches)))
    with torch.no_grad():
        held = torch.split(torch.arange(HELD_OUT), 256)
        found = torch.cat([average(flat[rows], corners[rows])[:, -1] for rows in held])
    change = 2500 * ((found - targets[:HELD_OUT, -1]).square() - targets[:HELD_OUT, -1].square())
    half = 1.96 * change.std() / HELD_OUT**0.5
    print(f"{len(flat) - HELD_OUT} setups: {change.mean():+.1f} ± {half:.1f} squared points")


def main() -> None:
    examples = [
        ("play setups", "store setups: about 3 GB"),
        ("fit setups", "learn from their features and their corners"),
        ("fit setups --width 0 --epochs 3", "learn from the features alone"),
    ]
    parser = cli.Parser("benchmarks.openings", __doc__, examples)
    parser.add_argument("task", choices=("play", "fit"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--net", default="nexus", help="the one that plays")
    parser.add_argument("--setups", type=cli.whole(PER_FILE), default=650000, help="to play")
    parser.add_argument("--width", type=cli.whole(0), default=40, help="of the graph net")
    parser.add_argument("--epochs", type=cli.whole(1), default=5)
    parser.add_argument("--seed", type=cli.whole(0), default=0)
    options = parser.parse_args()
    (play if options.task == "play" else fit)(options)


if __name__ == "__main__":
    cli.run(main)
