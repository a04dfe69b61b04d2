"""Play for a second with the averaged net, learn from that play, and so on."""

import time
from collections.abc import Iterator

import torch

from catan.swarm.actor import Actor
from catan.swarm.games import Rows, Swarm
from catan.swarm.learner import Learner, swarm_net
from catan.swarm.settings import Settings
from nn.model.checkpoint import Checkpoint

STAGGER = 400  # steps, which is about one game


def started(actor: Actor, settings: Settings, seed: int) -> tuple[Swarm, Rows]:
    """Games at all stages, and room for the rows of one round."""
    swarm = Swarm.new(settings.games, seed, settings.play, actor)
    swarm.stagger(STAGGER)
    rows = settings.steps * max(1, int(settings.record * settings.games))
    if rows < settings.learn.batch:
        raise ValueError(f"a round gives {rows:,} rows, which is less than learn.batch")
    return swarm, Rows.empty(rows, swarm.device)


def train(
    start: Checkpoint, settings: Settings, seconds: float, device: torch.device, seed: int
) -> Iterator[Checkpoint]:
    """The net after each round, with its figures. The learning rate falls over the `seconds`."""
    began, games, playing = time.monotonic(), 0, 0.0
    torch.manual_seed(seed)
    torch.set_float32_matmul_precision("high")
    net = swarm_net(start, settings.learn).to(device)
    swarm, rows = started(Actor(net), settings, seed)
    learner = Learner(net, settings.learn, rows)
    while not learner.steps or time.monotonic() < began + seconds:
        before = time.monotonic()
        games += swarm.fill(rows, settings.steps)
        playing += time.monotonic() - before
        figures = learner.learn((time.monotonic() - began) / seconds)
        swarm.play_with(Actor(learner.average))
        yield learner.average.checkpoint(
            games=games,
            evaluations=swarm.evaluations,
            steps=learner.steps,
            seconds=time.monotonic() - began,
            playing_seconds=playing,
            seed=seed,
            figures=figures,
            **{"from": start.training},
        )
