"""Search for a Game that has two seats, no chance and no secrets."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from search.batch import run_batched
from search.evaluator import Evaluator
from search.game import GAME_OVER, Game
from search.mcts import Search
from search.players import Roster
from search.results import Leaf, chance_of
from search.settings import Settings
from search.web.view import Candidate, Report

LEVELS = {"quick": 20, "steady": 200, "strong": 2000}  # simulations for a move, with a net
WITHOUT_NET = 50  # times as many: a rollout is cheap, and says little
LEAVES = 8
MOST_LINES = 16


@dataclass(frozen=True)
class Position:
    spec: str  # as search.games.load takes it
    seed: int  # for reset()
    game: Game
    actions: tuple[int, ...] = ()

    @property
    def is_over(self) -> bool:
        return self.game.turn() == GAME_OVER or len(self.actions) >= self.game.max_moves


class GameAnalyst:
    def __init__(self, roster: Roster, name: str, game: Game, seed: int) -> None:
        self._roster, self._name, self._seed = roster, name, seed
        self._evaluator = evaluator = roster.evaluator(name, game)
        self._has_net = name not in ("rollout", "uniform")
        # With no policy to spread it, a search would stay on the first move that looks good.
        settings = roster.settings if self._has_net else Settings(c_puct=10)
        self._search = Search(
            evaluator if isinstance(evaluator, Evaluator) else None, settings, seed
        )
        self._seat = 0

    def set_position(self, state: Position, seat: int) -> None:
        self._seat = seat
        self._search.set_root(state.game, seat)

    def run(self, seconds: float) -> None:
        if isinstance(self._evaluator, Evaluator):
            self._search.run(seconds=seconds)
            return
        deadline = time.monotonic() + seconds
        while True:
            run_batched([self._search], self._evaluator, LEAVES, LEAVES)
            if time.monotonic() >= deadline:
                return

    def stop(self) -> None:
        self._search.stop()

    def report(self, path: Sequence[int]) -> Report[int]:
        search, seat = self._search, self._seat
        candidates = [
            Candidate(
                branch.action,
                branch.visits,
                branch.prior,
                chance_of(branch.value, seat),
                search.line([*path, branch.action]) if branch.visits and rank < MOST_LINES else (),
            )
            for rank, branch in enumerate(search.branches(path))
        ]
        visits = round(sum(candidate.visits for candidate in candidates))
        return Report(chance_of(search.value, seat), visits, candidates)

    def estimate(self, state: Position, seat: int) -> float:
        game, evaluator = state.game, self._evaluator
        if not isinstance(evaluator, Evaluator):
            (value,), _, _ = evaluator.evaluate_batch([Leaf(game, seat, game.actions())])
            return chance_of(float(value), seat)
        samples = 1 if self._has_net else 200  # one rollout says only who won it
        return chance_of(sum(evaluator.value(game, seat) for _ in range(samples)) / samples, seat)

    def choose(self, state: Position, level: str) -> int:
        self._seed += 1
        simulations = LEVELS[level] * (1 if self._has_net else WITHOUT_NET)
        player = self._roster.player(f"{self._name}:{simulations}", state.game, self._seed)
        return player.choose(state.game)
