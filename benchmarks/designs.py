"""python -m benchmarks.designs NET: which design learns most from the same games?

NET plays, on a GPU. Each design is grown from it and goes once through the same rows, whose targets
look far ahead. On later rows it then gets a mean squared error, in points of win chance. Most of
that is the targets' own noise, which is the same for all, so only the differences count.
"""

import dataclasses
import json
import time
from typing import Any

import torch

from catan.swarm.actor import Actor
from catan.swarm.games import FEATURES
from catan.swarm.learner import Learner, swarm_net
from catan.swarm.settings import Learning, Manner, Settings
from catan.swarm.training import started
from nn.model.checkpoint import Checkpoint
from nn.model.net import find_device
from search.support import cli

SMALL = {"width": 256, "inner": 96, "depth": 3}
OLD, FLAT, ALL = 522, FEATURES, 10**6  # how many of the inputs a design is shown
DESIGNS: dict[str, tuple[int, dict[str, Any]]] = {
    "unchanged": (OLD, SMALL | {"learning_rate": 0}),
    "small, old inputs": (OLD, SMALL),
    "small, corners": (ALL, SMALL),
    "old inputs": (OLD, {}),
    "dice and ages": (FLAT, {}),
    "corners": (ALL, {}),
    "corners, AdamW": (ALL, {"muon": False}),
    "corners, rate 3e-3": (ALL, {"learning_rate": 3e-3}),
    "corners, 4 rounds": (ALL, {"rounds": 4}),
    "large, corners": (ALL, {"width": 768, "inner": 384}),
}
LAST_SETUP_TURN = 502  # the input that says so


def compare(start: Checkpoint, settings: Settings, rounds: int, device: torch.device) -> None:
    torch.set_float32_matmul_precision("high")
    player = swarm_net(start, Learning(**SMALL)).to(device)
    swarm, rows = started(Actor(player), settings, seed=1)
    learners, seconds, figures = {}, dict.fromkeys(DESIGNS, 0.0), {}
    for name, (inputs, changes) in DESIGNS.items():
        torch.manual_seed(1)
        learning = dataclasses.replace(settings.learn, ema=0.99, **changes)
        net = swarm_net(start, learning)
        shown = torch.arange(net.architecture.inputs, device=device) < inputs
        learners[name] = Learner(net, learning, rows, shown.float())
    games = 0
    for done in range(rounds):
        games += swarm.fill(rows, settings.steps)
        for name, learner in learners.items():
            if learner.settings.learning_rate:
                began = time.monotonic()
                figures[name] = learner.learn(done / rounds)
                seconds[name] = time.monotonic() - began
        cli.note(f"round {done + 1} of {rounds}: {games:,} games")
    for _ in range(3):  # so that no game is left that the designs have learned from
        swarm.fill(rows, settings.steps)
    swarm.fill(rows, settings.steps)
    early = torch.arange(len(rows.targets) // 2, device=device)  # whose targets look furthest
    kinds = {"all": early[::4], "setup": early[rows.features[early, LAST_SETUP_TURN] > 0]}
    for name, learner in learners.items():
        errors = {
            kind: 2500
            * torch.cat([learner.errors(part) for part in chosen.split(65536)])
            .square()
            .mean()
            .item()
            for kind, chosen in kinds.items()
        }
        print(
            json.dumps(
                {"design": name, **errors, "seconds": seconds[name], **figures.get(name, {})}
            ),
            flush=True,
        )


def main() -> None:
    parser = cli.Parser("benchmarks.designs", __doc__, [("runs/final", "from that run's net")])
    parser.add_argument("net")
    parser.add_argument("--rounds", type=cli.whole(1), default=20)
    parser.add_argument("--games", type=cli.whole(1), default=131072)
    parser.add_argument("--batch", type=cli.whole(16), default=16384)
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()
    settings = Settings(
        games=options.games,
        steps=160,
        record=0.15,
        play=Manner(td_lambda=0.985),
        learn=Learning(batch=options.batch),
    )
    compare(Checkpoint.load(options.net), settings, options.rounds, find_device(options.device))


if __name__ == "__main__":
    cli.run(main)
