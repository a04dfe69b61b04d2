"""Small nets, plans and positions for the tests of nn."""

import csv
import random
import time

import torch

from nn.model.net import Net
from nn.training.design import design
from nn.training.plan import read_plan
from search import games
from search.game import CHANCE_TURN, GAME_OVER
from search.results import Leaf

CATAN = "catan.agent:CatanGame"
DASH = "tests.nn.helpers:Dash"
TINY = ["net.width=20", "net.depth=1", "net.inner=12", "net.embedding=8"]
EVERY_HEAD = [
    f"loss.{name}=0.1"
    for name in ("soft_policy", "optimistic_policy", "short_value", "error", "gaps", "activity")
]


def plan_of(game, *overrides):
    return read_plan([], [f'game="{game}"', *TINY, *overrides])


def lively_net(spec, *overrides, seed=0):
    """A net in which every weight matters, unlike a new one with its zeros and quiet heads."""
    torch.manual_seed(seed)
    net = Net(design(games.load(spec), plan_of(spec, *overrides)))
    with torch.no_grad():
        for weight in net.parameters():
            inputs = weight[0].numel() if weight.ndim > 1 else 25
            weight.copy_(torch.randn_like(weight) / inputs**0.5)
    return net


def positions(spec, count, seed=0, stride=1):
    """Decisions and chance nodes of random games, in order of play."""
    game, rng, found = games.load(spec), random.Random(seed), []
    game.reset(seed)
    while len(found) < count * stride:
        if game.turn() == GAME_OVER:
            game.reset(rng.getrandbits(32))
        found.append(game.copy())
        chance = game.turn() == CHANCE_TURN
        game.play(
            game.sample_outcome(rng.getrandbits(32)) if chance else rng.choice(game.actions())
        )
    return found[::stride]


def leaves(spec, count=40, stride=7):
    """Positions from both seats' views."""
    return [
        Leaf(game, i % game.num_seats, game.possible_actions(i % game.num_seats))
        for i, game in enumerate(positions(spec, count, stride=stride))
    ]


def flat(answer):
    """Every number in the answer of evaluate_batch."""
    values, logits, errors = answer
    leads = [2 * chances[0] - 1 for chances in values]
    return [*leads, *(logit for row in logits for logit in row), *(errors or [])]


QUICK = [
    *TINY,
    "selfplay.chunk=3000",
    "replay.minimum=64",
    "optimizer.batch=64",
    "optimizer.warmup_steps=5",
    "progress.opponents=[]",
    "progress.checkpoints=2",
]


def command(folder, *words, game="pig,target=20", sets=()):
    """The arguments of a quick, repeatable nn.train. Later words override earlier ones."""
    settings = [word for key in [*QUICK, *sets] for word in ("--set", key)]
    return [
        game,
        "--run",
        str(folder),
        "--seed",
        "1",
        "--workers",
        "0",
        *settings,
        *map(str, words),
    ]


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return found


class Dash:
    """Three seats step one or two squares in turn, and the first to the eighth wins."""

    num_seats, num_actions = 3, 2

    def __init__(self):
        self.squares, self.mover = [0, 0, 0], 0

    def turn(self):
        return GAME_OVER if max(self.squares) >= 8 else self.mover

    def actions(self):
        return [0, 1]

    def play(self, action):
        self.squares[self.mover] += 1 + action
        self.mover = (self.mover + 1) % 3

    def shares(self):
        return [square >= 8 for square in self.squares]

    def observation(self, seat):
        order = [(seat + i) % 3 for i in range(3)]
        return [*(self.squares[s] / 8 for s in order), *(s == self.mover for s in order)]
