"""python -m benchmarks.designs: which design learns most from the same games?

`play` stores a net's games, with every feature block, and with targets that look far ahead. `fit`
grows that net, trains its value on them, and gives its mean squared error on games that were held
out, in points of win chance. Most of that is the targets' own noise, which is the same for all
designs, so it is given as a change from the net that played.
"""

import argparse
import dataclasses
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from benchmarks.fitting import Fitter
from catan.agent import ROSTER, CatanGame
from catan.agent.features.encoder import EVERY_BLOCK, MARGIN
from nn.config import Config, SelfPlay, Targets
from nn.experience.margin_play import MarginPlay
from nn.inference.native import NativeEvaluator, Weights
from nn.model.architecture import Architecture
from nn.model.checkpoint import Checkpoint
from nn.model.growth import grown
from nn.model.net import Net
from nn.training.losses import value_loss
from search.support import cli

PLAY = SelfPlay(top_moves=4, extra_moves=1, sharpen=0.9, give_up=0.06)
GAMES_PER_FILE = 2000
HELD_OUT = 4  # files
FLAT = CatanGame().encoder(EVERY_BLOCK[:-1]).size  # the features before the corners
CORNER_UNIT = 32
EARLY = 502  # the feature that marks the last turn of the setup

Table = dict[str, Tensor]


def packed(obs: Tensor) -> tuple[Tensor, Tensor]:
    """The flat features and the corners, as they are stored."""
    return obs[:, :FLAT].half(), (obs[:, FLAT:] * CORNER_UNIT).byte()


def play(start: Checkpoint, options: argparse.Namespace) -> None:
    game, folder, seed = CatanGame(), options.folder, options.seed
    config = Config(
        selfplay=dataclasses.replace(PLAY, record=options.record),
        targets=Targets(td_lambda=options.td_lambda),
    )
    net = dataclasses.replace(start.architecture, margin=MARGIN)
    weights = Weights(dataclasses.replace(start, architecture=net))
    evaluator = NativeEvaluator(weights, net.encoder(game), forecasts=True)
    player = MarginPlay(game, game.encoder(EVERY_BLOCK), evaluator, config, seed)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(options.games // GAMES_PER_FILE):
        parts = []
        for _ in range(GAMES_PER_FILE):
            rows = player.play()
            targets = torch.from_numpy(np.column_stack([rows.value, rows.aux]))
            parts.append((*packed(torch.from_numpy(rows.obs)), targets))
        columns = map(torch.cat, zip(*parts, strict=True))
        table = dict(zip(("flat", "corners", "targets"), columns, strict=True))
        torch.save(table, folder / f"{seed}-{number:03}.pt")


def predict(net: Net, table: Table, rows: Tensor | slice) -> tuple[Tensor, Tensor]:
    """The value's logit and the auxiliary outputs."""
    obs = table["flat"][rows][:, : net.architecture.rest].float()
    if net.architecture.links:
        obs = torch.cat([obs, table["corners"][rows] / CORNER_UNIT], 1)
    trunk = net.trunk(obs).relu() * net.scale
    return net.heads.values["main"](trunk)[:, 0], net.heads.values["aux"](trunk)


@torch.no_grad()
def errors(net: Net, tables: list[Table]) -> Tensor:
    found = []
    for table in tables:
        for first in range(0, len(table["targets"]), 256):
            rows = slice(first, first + 256)
            value = predict(net, table, rows)[0].div(2).tanh()
            found.append(2500 * (value - table["targets"][rows, 0]).square())
    return torch.cat(found)


def fit(net: Net, tables: list[Table], options: argparse.Namespace) -> Net:
    """The moving average of the weights, as the learning rate falls to nothing."""
    steps = int(options.epochs * sum(len(table["targets"]) for table in tables)) // options.batch
    fitter = Fitter(net, steps, options.rate, soap=options.soap)
    orders = [torch.randperm(len(table["targets"])) for table in tables]
    each = options.batch // len(tables)
    for step in range(steps):
        picks = [
            order[torch.arange(step * each, (step + 1) * each) % len(order)] for order in orders
        ]
        names = ["flat", "targets", *["corners"] * bool(net.architecture.links)]
        batch = {
            name: torch.cat(
                [t[name].index_select(0, p) for t, p in zip(tables, picks, strict=True)]
            )
            for name in names
        }
        for first in range(0, len(batch["flat"]), 512):
            rows = slice(first, first + 512)
            (logit, aux), targets = predict(net, batch, rows), batch["targets"][rows]
            loss = value_loss(logit, targets[:, 0])
            loss = loss + options.aux * (aux - targets[:, 1:]).square().mean()
            torch.autograd.backward(loss * len(logit) / options.batch)
        fitter.step()
    return fitter.average


def compare(start: Checkpoint, options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    tables = [torch.load(path, mmap=True) for path in sorted(options.folder.glob("*.pt"))]
    if len(tables) <= HELD_OUT:
        raise ValueError(f"{options.folder} holds too few games: use `play` first")
    held, game, old = tables[:HELD_OUT], CatanGame(), start.architecture
    sizes = {
        name: getattr(options, name) or getattr(old, name) for name in ("width", "inner", "depth")
    }
    encoder = game.encoder(EVERY_BLOCK[: max(options.blocks, len(old.blocks))])
    net = grown(start, Architecture.of(game, encoder, **sizes, margin=old.margin))
    began = time.process_time()
    net = fit(net, tables[HELD_OUT:][: options.games // GAMES_PER_FILE], options)
    seconds = time.process_time() - began
    before = errors(Net.from_checkpoint(start), held)
    change = errors(net, held) - before
    early = torch.cat([table["flat"][:, EARLY] > 0 for table in held])
    print(
        f"all rows {before.mean():.1f} {change.mean():+.2f}, "
        f"end of setup {before[early].mean():.1f} {change[early].mean():+.2f}, in {seconds:.0f} s"
    )
    if options.save:
        net.checkpoint().save(options.save)


def main() -> None:
    examples = [
        ("play nexus data", "store games: about 7 GB"),
        ("fit nexus data", "learn from them"),
        ("fit nexus data --soap --blocks 18", "learn from them, with the corners as input"),
    ]
    parser = cli.Parser("benchmarks.designs", __doc__, examples)
    parser.add_argument("task", choices=("play", "fit"))
    parser.add_argument("net")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=cli.whole(GAMES_PER_FILE), default=68000)
    parser.add_argument("--seed", type=cli.whole(0), default=0)
    parser.add_argument("--record", type=float, default=0.12, help="the share of positions kept")
    parser.add_argument("--td-lambda", type=float, default=0.98)
    parser.add_argument("--blocks", type=cli.whole(14), default=14, help="the fewest to read")
    for name in ("width", "inner", "depth"):
        parser.add_argument(f"--{name}", type=cli.whole(1))
    parser.add_argument("--soap", action="store_true", help="in place of Adam")
    parser.add_argument("--rate", type=float, default=3e-4)
    parser.add_argument("--batch", type=cli.whole(64), default=4096)
    parser.add_argument("--epochs", type=float, default=1)
    parser.add_argument("--aux", type=float, default=0.02, help="the auxiliary loss's weight")
    parser.add_argument("--save", type=Path, help="where to keep the net, for the suite")
    options = parser.parse_args()
    start = Checkpoint.load(ROSTER.checkpoint(options.net, CatanGame()))
    if options.task == "play":
        play(start, options)
    else:
        compare(start, options)


if __name__ == "__main__":
    cli.run(main)
