"""Self-play for a corrector, which learns how far a net is wrong before a roll."""

import random

import numpy as np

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
LEAST_UNIT = 0.1


class CorrectorPlay:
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
        """A row before the first roll, and before some later ones. Their targets are the net's
        errors, as shares of how open it thinks the game."""
        self.open()
        targets, horizon = self.config.targets, self.config.labels.opening_horizon
        positions, rolls = self.rollouts.trace(self.game, 0, self.rng.getrandbits(40), horizon)
        del positions[horizon * 3 // 4 :]  # too little of the rollout comes after these
        bases, units = [], []
        for roll, chances in enumerate(rolls):
            if roll < len(positions):
                own = self.net.chances(positions[roll], 0)[0]
                unit = max(openness(own), LEAST_UNIT)
                if roll == 0 or self.rng.random() < self.config.selfplay.record * unit:
                    self.view.record(positions[roll])
                    # A search stops before the first roll, but it sees past any other by itself.
                    bases.append(2 * (chances[0] if roll else own) - 1)
                    units.append(unit)
            self.view.step(chances)
        rows = self.view.finish(self.game, targets.td_lambda, targets.horizons, estimate=rolls[-1])
        base, scale = np.array([np.where(rows.turned, -1, 1) * bases, units], np.float32)
        # Much of a setup's worth shows late, so its target is the end of the rollout.
        value = (np.r_[rows.outcome[:1], rows.value[1:]] - base) / scale
        return rows._replace(value=value, outcome=value, short=((rows.short.T - base) / scale).T)
