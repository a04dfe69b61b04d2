"""Self-play that learns from the choices that it faces.

Ordinary self-play shows a net the one end that each turn reached. A decision compares that end with
its siblings, and the search prefers whichever the net overrates. Here the siblings get targets too,
from short rollouts with the same dice, and stand side by side so that their gaps can be learned.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nn.config import Config
from nn.experience.rows import Rows, joined
from nn.experience.search_play import by_visits
from nn.experience.trajectory import Trajectory
from search.decide.race import Finalist, finalists
from search.decide.rollouts import Rollouts
from search.encoder import Encoder
from search.evaluator import Evaluator
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.mcts import Search


class RolloutPlay:
    """Plays games like `game` with a small search, and labels some of their decisions."""

    def __init__(
        self, game: Game, encoder: Encoder, evaluator: Evaluator, config: Config, seed: int
    ) -> None:
        self.game, self.config, self.rng = game.copy(), config, random.Random(seed)
        settings = replace(config.search, noise=0)
        # More exploration at the root, so that the second and third best get lines of their own.
        wide = replace(settings, c_puct=config.labels.c_puct)
        self.searches = [
            Search(evaluator, wide, self.rng.getrandbits(63)) for _ in range(game.num_seats)
        ]
        self.rollouts = Rollouts(evaluator, settings, config.labels.plan, self.rng.getrandbits(63))
        self.trader = game.trader(evaluator)
        self.views = [Trajectory(game, encoder, seat) for seat in range(game.num_seats)]
        self.siblings: list[list[int]] = [[] for _ in self.views]  # for each position of a view
        self.numbers, self.simulations = itertools.count(), 0

    @property
    def evaluations(self) -> int:
        return self.simulations + self.rollouts.evaluations

    def play(self) -> Rows:
        """The rows of one new game. They have no auxiliary targets, which stand as NaN."""
        labels = self.config.labels
        for search, opening in self.decisions():
            if self.rng.random() < (labels.opening_share if opening else labels.share):
                self.label(search, labels.opening_horizon if opening else labels.horizon)
        # Each row is followed by a step with its label, so the label is its return at lambda 0.
        horizons = [0.01] * len(self.config.targets.horizons)
        rows = joined([view.finish(self.game, 0, horizons) for view in self.views])
        steps = np.array([step for own in self.siblings for step in own], np.int32)
        self.siblings, sides = [[] for _ in self.views], len(rows.obs) // max(len(steps), 1)
        siblings = np.repeat(steps * sides, sides)
        return rows._replace(aux=np.full_like(rows.aux, np.nan), siblings=siblings)

    def decisions(self) -> Iterator[tuple[Search, bool]]:
        """Play a new game. At each choice, give its search and whether it is in the opening."""
        game, rng, play, labels = self.game, self.rng, self.config.selfplay, self.config.labels
        self.seed, self.steps = rng.getrandbits(48), list[int]()
        game.reset(self.seed)
        if self.trader:
            self.trader.restart()
        # Reviews meet the positions of weak players too.
        is_careless = [rng.random() < labels.careless for _ in range(game.num_seats)]
        moves = choices = 0
        while (turn := game.turn()) != GAME_OVER and moves < game.max_moves:
            if turn == CHANCE_TURN:
                self.make(game.sample_outcome(rng.getrandbits(63)))
                continue
            moves, actions = moves + 1, game.actions()
            trade = self.trader.choose(game) if self.trader else None
            if trade is not None or len(actions) == 1:
                self.make(actions[0] if trade is None else trade)
                continue
            search, opening = self.searches[turn], choices < play.opening_moves
            search.set_root(game)
            self.simulations += search.run(labels.simulations * (4 if opening else 1))
            branches = search.branches()
            if max(branches[0].chances) < (1 + play.decided) / 2 or game.num_seats == 1:
                yield search, opening
            elif rng.random() < play.give_up:
                return
            heat = play.opening_temperature if opening else play.visit_temperature
            chosen = by_visits(branches, 2 if is_careless[turn] else heat, rng) or branches[0]
            self.make(chosen.action)
            choices += 1

    def make(self, step: int) -> None:
        self.game.play(step)
        self.steps.append(step)

    def finalists(self, search: Search) -> list[Finalist]:
        """The mover's best lines, in a deal of what it cannot see."""
        view = self.game.copy()
        view.redeal(view.turn(), self.rng.getrandbits(63))
        return finalists(search, view, search.branches(), self.config.labels.moves)

    def played_out(
        self, ends: Sequence[Game], viewer: int, count: int, horizon: int
    ) -> NDArray[np.float64]:
        """[end, rollout, seat]: the chances that `count` new sets of dice give each end."""
        numbers = list(itertools.islice(self.numbers, count))
        rolls = np.array([self.rollouts.run(end, viewer, numbers, horizon) for end in ends])
        found: NDArray[np.float64] = rolls[:, :, -max(2, horizon // 3) :].mean(2)
        return found

    def label(self, search: Search, horizon: int) -> None:
        labels, mover, best = self.config.labels, self.game.turn(), self.finalists(search)
        if len(best) < 2:
            return
        ends, view = [finalist.end for finalist in best], self.views[mover]
        own = np.array([finalist.branch.chances[mover] for finalist in best])
        batches = [self.played_out(ends, mover, labels.rollouts, horizon).mean(1)]
        # The first batch stays as rows of its own. To dilute only those that disagree with the net
        # would pull the targets towards it.
        surprise = batches[0][:, mover] - own
        if surprise.max() - surprise[0] > labels.surprise and labels.more_rollouts:
            batches.append(self.played_out(ends, mover, labels.more_rollouts, horizon).mean(1))
        going_on = [place for place, end in enumerate(ends) if end.turn() != GAME_OVER]
        for batch in batches:
            for place in going_on:
                view.record(ends[place])
                view.step(batch[place].tolist())
                # Each end is compared with the next, and the last with the first.
                self.siblings[mover].append(1 - len(going_on) * (place == going_on[-1]))

        # The policy is the search's, moved by as much of the surprise as so few rollouts earn.
        count = labels.rollouts + labels.more_rollouts * (len(batches) - 1)
        weights = (labels.rollouts, labels.more_rollouts)[: len(batches)]
        surprise = np.average(batches, 0, weights)[:, mover] - own
        shifts = (surprise - surprise[0]) * count / (count + labels.trust)
        factors = np.exp(np.clip(2 * shifts / self.config.targets.policy_temperature, -4, 4))
        boost = {a: factor for f, factor in zip(best, factors, strict=True) for a in f.actions}
        branches = search.branches()
        shares = [branch.policy * boost.get(branch.action, 1) for branch in branches]
        view.record(self.game, [branch.action for branch in branches], shares)
        view.step(batches[0][0].tolist())
        self.siblings[mover].append(0)
