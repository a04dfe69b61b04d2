"""Self-play for a corrector, which learns how far a net is wrong where the opening ends."""

import random

from nn.config import Config
from nn.experience.rows import Rows
from nn.experience.trajectory import Trajectory
from search.decide.race import openness
from search.decide.rollouts import Rollouts
from search.encoder import Encoder
from search.evaluator import Evaluator
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.mcts import Search

POWERS = {1.5: 80, 0.7: 16, 0.2: 4}  # of the policy, and how often: a search tries poor moves too


class OpeningPlay:
    """Draws moves from the policy of `net` until chance first acts, and rolls the game out.

    `encoder` is the corrector's.
    """

    def __init__(
        self, game: Game, encoder: Encoder, net: Evaluator, config: Config, seed: int
    ) -> None:
        self.game, self.net, self.config, self.rng = game.copy(), net, config, random.Random(seed)
        self.search = Search(net, config.search)
        self.rollouts = Rollouts(net, config.search, config.labels.plan, self.rng.getrandbits(63))
        self.view = Trajectory(game, encoder, 0)

    @property
    def evaluations(self) -> int:
        return self.rollouts.evaluations

    def open(self) -> None:
        game, rng = self.game, self.rng
        game.reset(rng.getrandbits(48))
        (power,) = rng.choices(list(POWERS), list(POWERS.values()))
        while game.turn() != CHANCE_TURN:
            if game.turn() == GAME_OVER:
                raise ValueError(f"a corrector needs a game of chance, and {game.name} is none")
            self.search.set_root(game)
            self.search.run(1)
            branches = self.search.branches()
            game.play(rng.choices(branches, [each.prior**power for each in branches])[0].action)

    def play(self) -> Rows:
        """One row. Its targets are the net's errors, as shares of how open it thinks the game."""
        self.open()
        game, targets, horizon = self.game, self.config.targets, self.config.labels.opening_horizon
        (rolls,) = self.rollouts.run(game, 0, [self.rng.getrandbits(40)], horizon)
        self.view.record(game)
        for chances in rolls:
            self.view.step(chances)
        rows = self.view.finish(game, targets.td_lambda, targets.horizons, estimate=rolls[-1])
        own = self.net.value(game, 0) * (-1 if rows.turned[0] else 1)
        unit = max(openness((1 + own) / 2), 0.1)
        errors = {name: (getattr(rows, name) - own) / unit for name in ("value", "short")}
        return rows._replace(**errors, outcome=errors["value"])
