"""The search behind the board, for any Game."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from search.batch import run_batched
from search.evaluator import Evaluator
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.mcts import Search
from search.players import Roster
from search.results import Leaf, chance_of
from search.settings import Settings
from search.web.view import Candidate, Figure, Report

LEVELS = {"quick": 20, "steady": 200, "strong": 2000}  # simulations for a move, with a net
NATIVE_LEVELS = LEVELS | {"strong": 20_000}  # a net that runs natively is that much faster
WITHOUT_NET = 50  # times as many: a rollout is cheap, and says little
LONGEST_MOVE = 5  # seconds, for games that are slow to play
ROLLOUTS, ROLLOUT_SECONDS = 200, 0.05  # for an estimate: one rollout says only who won it
LEAVES = 8
MOST_LINES = 16


@dataclass(frozen=True)
class Position:
    spec: str  # as search.games.load takes it
    seed: int  # for reset()
    game: Game
    actions: tuple[int, ...] = ()  # and chance outcomes
    moves: int = 0  # how many of those were decisions
    mover: int = 0  # the seat that made the last of them

    @property
    def is_over(self) -> bool:
        return self.game.turn() == GAME_OVER or self.moves >= self.game.max_moves

    def after(self, step: int) -> "Position":
        if self.is_over:
            raise ValueError("the game is over")
        game, turn = self.game.copy(), self.game.turn()
        game.play(step)
        moves, mover = (self.moves, self.mover) if turn == CHANCE_TURN else (self.moves + 1, turn)
        return Position(self.spec, self.seed, game, (*self.actions, step), moves, mover)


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
        self._seat, self._many = 0, game.num_seats > 2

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
        search = self._search
        candidates = [
            Candidate(
                branch.action,
                branch.visits,
                branch.prior,
                self._chance([*path, branch.action], branch.value),
                search.line([*path, branch.action]) if branch.visits and rank < MOST_LINES else (),
            )
            for rank, branch in enumerate(search.branches(path))
        ]
        visits = round(sum(candidate.visits for candidate in candidates))
        return Report(self._chance([], search.value), visits, candidates)

    def _chance(self, path: Sequence[int], value: float) -> Figure:
        return self._search.chances(path) if self._many else chance_of(value, self._seat)

    def estimate(self, state: Position, seat: int) -> Figure:
        game, evaluator = state.game, self._evaluator
        if not isinstance(evaluator, Evaluator):
            (value,), _, _ = evaluator.evaluate_batch([Leaf(game, seat, game.actions())])
            return [*map(float, value)] if self._many else chance_of(float(value), seat)
        tries: list[list[float]] = []
        deadline = time.monotonic() + ROLLOUT_SECONDS
        while len(tries) < (1 if self._has_net else ROLLOUTS):
            dealt = game.copy()
            dealt.redeal(seat, self._seed + len(tries))  # a rollout would use the secrets
            tries.append(evaluator.chances(dealt, seat))
            if time.monotonic() > deadline:
                break
        chances = [fmean(column) for column in zip(*tries, strict=True)]
        return chances if self._many else chances[seat]

    def choose(self, state: Position, level: str) -> int:
        self._seed += 1
        levels = NATIVE_LEVELS if isinstance(self._evaluator, Evaluator) else LEVELS
        simulations = levels[level] if self._has_net else LEVELS[level] * WITHOUT_NET
        spec = f"{self._name}:{simulations},{LONGEST_MOVE}s"
        return self._roster.player(spec, state.game, self._seed).choose(state.game)
