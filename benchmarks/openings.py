"""python -m benchmarks.openings: teach a second net the first one's error at the end of setup.

`play` stores setups that the net's policy draws, each with one rollout. `fit` trains a corrector to
predict how far the rollouts end from the net's value, and saves the two in one checkpoint. It gives
the change in the squared error on setups that were held out, in points of win chance.
"""

import argparse
import dataclasses
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from catan.agent import ROSTER, CatanGame
from catan.agent.features.encoder import EVERY_BLOCK
from catan.agent.profile import ROLLOUTS, SETTINGS
from catan.benchmarks.speed import native_net
from nn.config import Optimizer
from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint
from nn.model.net import Net
from nn.training.learner import Learner
from search.decide.rollouts import Rollouts
from search.game import CHANCE_TURN
from search.mcts import Search
from search.results import value_of
from search.support import cli

PER_FILE = 10000  # setups
POWERS = {1.5: 80, 0.7: 16, 0.2: 4}  # of the policy, and how often: a search tries poor moves too
# What a rollout finds between one of these rolls and the next is learned apart. Early parts have
# little noise and teach the net what to look at, which then serves for the late ones.
MARKS = (4, 8, 14, 24, 36)
UNIT = 0.1  # the value that an output of 1 stands for
BATCH = 1024
AVERAGED = 0.1  # the share of the steps that the average of the weights reaches back over
FLAT = CatanGame().encoder(EVERY_BLOCK[:-1]).size  # the features before the corners
CORNER_UNIT = 32  # a corner's features are stored as bytes, in steps of its inverse


def play(options: argparse.Namespace) -> None:
    net, game, rng = native_net(options.net), CatanGame(variety=0.2), random.Random(options.seed)
    encoder, search = game.encoder(EVERY_BLOCK), Search(net, SETTINGS)
    rollouts = Rollouts(net, ROLLOUTS.settings, ROLLOUTS.simulations, options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    for number in range(options.setups // PER_FILE):
        observations, values = [], []
        for power in rng.choices(list(POWERS), list(POWERS.values()), k=PER_FILE):
            game.reset(rng.getrandbits(48))
            while game.turn() != CHANCE_TURN:
                search.set_root(game)
                search.run(1)
                branches = search.branches()
                game.play(rng.choices(branches, [b.prior**power for b in branches])[0].action)
            observations.append(encoder.observation(game, 0)[0])
            (found,) = rollouts.run(game, 0, [rng.getrandbits(40)], options.rolls)
            values.append([net.value(game, 0), *map(value_of, found)])
        obs = torch.tensor(np.array(observations))
        table = obs[:, :FLAT].half(), (obs[:, FLAT:] * CORNER_UNIT).byte(), torch.tensor(values)
        torch.save(table, options.folder / f"{options.seed}-{number:03}.pt")


class Setups:
    """`found` is what a rollout adds up to each of the MARKS, or NaN if it has stopped before."""

    def __init__(self, paths: list[Path]) -> None:
        flat, corners, values = zip(*(torch.load(path, mmap=True) for path in paths), strict=True)
        self.flat, self.corners = torch.cat(flat), torch.cat(corners)
        levels = torch.full((len(self.flat), 1 + len(MARKS)), torch.nan)
        for rows, each in zip(levels.split(PER_FILE), values, strict=True):
            rows[:, 0] = each[:, 0]
            for place, mark in enumerate([mark for mark in MARKS if mark < each.shape[1]], 1):
                rows[:, place] = each[:, mark - 1 : mark + 1].mean(1)  # a roll of each seat
        self.found, self.openness = levels.diff(), 1 - levels[:, :1].square()

    def __len__(self) -> int:
        return len(self.flat)


class Pupil:
    """A net with an output for each of the MARKS, which reads standardised features."""

    def __init__(self, setups: Setups, options: argparse.Namespace) -> None:
        game, sample = CatanGame(), setups.flat[:: len(setups) // PER_FILE].float()
        self.mean, spread = sample.mean(0), sample.std(0)
        self.gain = (spread > 0.01) * 0.5 / (spread + 0.05)
        sizes = {name: getattr(options, name) for name in ("width", "place_width", "rounds")}
        sizes |= {"inner": options.width, "depth": 2, "embedding": 1, "horizons": len(MARKS)}
        self.net = Net(Architecture.of(game, game.encoder(EVERY_BLOCK), **sizes))

    def predict(self, setups: Setups, rows: Tensor) -> Tensor:
        flat = (setups.flat[rows] - self.mean) * self.gain
        trunk = self.net.trunk(torch.cat([flat, setups.corners[rows] / CORNER_UNIT], 1))
        found: Tensor = self.net.heads.values["short"](trunk.relu() * self.net.scale)
        return UNIT * setups.openness[rows] * found

    def learn(self, setups: Setups, options: argparse.Namespace) -> None:
        weights = setups.found.square().nanmean(0) ** -0.6
        orders = torch.cat([torch.randperm(len(setups)) for _ in range(options.epochs)])
        batches = orders.split(BATCH)
        learner = Learner(self.net, torch.device("cpu"))
        settings = Optimizer(
            method="soap",
            learning_rate=options.rate,
            schedule="linear",
            final_share=0,
            warmup_steps=30,
            weight_decay=options.decay,
            clip=0,
            ema=max(0, 1 - 1 / AVERAGED / len(batches)),
        )
        for done, rows in enumerate(batches):
            misses = (self.predict(setups, rows) - setups.found[rows]).nan_to_num()
            learner.minimise((misses.square() * weights).mean(), settings, done / len(batches))
        self.net = learner.average

    def corrector(self, **training: int) -> Checkpoint:
        """The same net for plain features, with the sum of its outputs as its value."""
        tensors = self.net.tensors()
        stem = tensors["stem.weight"][:, :FLAT]
        stem *= self.gain.numpy()
        tensors["stem.bias"] -= stem @ self.mean.numpy()
        # A value is about half of its logit. Before seat 0's roll, a net gives that of seat 1.
        for part in ("weight", "bias"):
            outputs = tensors.pop(f"heads.values.short.{part}")
            tensors[f"heads.values.main.{part}"][0] = -2 * UNIT * outputs.sum(0)
        return Checkpoint(dataclasses.replace(self.net.architecture, horizons=0), tensors, training)


def fit(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    start = Checkpoint.load(ROSTER.checkpoint(options.net, CatanGame()))
    paths = sorted(options.folder.glob("*.pt"))
    if len(paths) <= options.held_out // PER_FILE:
        raise ValueError(f"{options.folder} holds too few setups: use `play` first")
    held = Setups(paths[: options.held_out // PER_FILE])
    setups = Setups(paths[options.held_out // PER_FILE :])
    if setups.found[:, -1].isnan().all():
        raise ValueError(
            f"no setup left to learn from has a rollout of {MARKS[-1]} rolls: play some"
        )
    pupil = Pupil(setups, options)
    pupil.learn(setups, options)
    if options.save:
        corrector = pupil.corrector(rows=len(setups), epochs=options.epochs, seed=options.seed)
        dataclasses.replace(start, corrector=corrector).save(options.save)
    with torch.no_grad():
        parts = torch.split(torch.arange(len(held)), BATCH)
        misses = torch.cat([pupil.predict(held, rows) for rows in parts]) - held.found
    changes = 2500 * (misses.cumsum(1).square() - held.found.cumsum(1).square())
    for mark, change in zip(MARKS, changes.T, strict=True):
        if len(change := change[~change.isnan()]):
            half = 1.96 * change.std() / len(change) ** 0.5
            print(f"after {mark} rolls: {change.mean():+.2f} ± {half:.2f} squared points")


def main() -> None:
    examples = [
        ("play nexus setups", "store setups: about 3 GB"),
        ("fit nexus setups --save both.safetensors", "learn from them"),
    ]
    parser = cli.Parser("benchmarks.openings", __doc__, examples)
    parser.add_argument("task", choices=("play", "fit"))
    parser.add_argument("net")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--setups", type=cli.whole(PER_FILE), default=1000000, help="to play")
    parser.add_argument("--rolls", type=cli.whole(MARKS[0]), default=MARKS[-1], help="of a rollout")
    parser.add_argument("--held-out", type=cli.whole(PER_FILE), default=60000, help="the first")
    parser.add_argument("--width", type=cli.whole(1), default=160)
    parser.add_argument("--place-width", type=cli.whole(16), default=48)
    parser.add_argument("--rounds", type=cli.whole(1), default=2)
    parser.add_argument("--epochs", type=cli.whole(1), default=7)
    parser.add_argument("--rate", type=float, default=3e-3)
    parser.add_argument("--decay", type=float, default=0.15, help="of the weights")
    parser.add_argument("--seed", type=cli.whole(0), default=0)
    parser.add_argument("--save", type=Path, help="where to keep the net with its corrector")
    options = parser.parse_args()
    (play if options.task == "play" else fit)(options)


if __name__ == "__main__":
    cli.run(main)
