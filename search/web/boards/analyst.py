"""The search behind the board, for any Game."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from search.evaluator import as_evaluator
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.players import Player, Roster
from search.players.spec import PlayerSpec
from search.web.view import BySeat, Candidate, Report

LEVELS = {"quick": 20, "steady": 200, "strong": 2000}  # simulations for a move, with a net
NATIVE_LEVELS = LEVELS | {"strong": 20_000}  # a net that runs natively is that much faster
WITHOUT_NET = 50  # times as many: a rollout is cheap, and says little
LONGEST_MOVE = 5  # seconds, for games that are slow to play
ROLLOUTS, ROLLOUT_SECONDS = 200, 0.05  # for an estimate: one rollout says only who won it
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
    """Each seat that nexus plays has a thinker of its own, so no advice rests on its secrets."""

    def __init__(self, roster: Roster, name: str, game: Game, seed: int) -> None:
        self._roster, self._name, self._seed = roster, name, seed
        self._has_net = name not in ("rollout", "uniform")
        # With no policy to spread it, a search would stay on the first move that looks good.
        spec = PlayerSpec(name, settings={} if self._has_net else {"c_puct": 10})
        self._thinker = roster.thinker(spec, game, seed)
        self._judge = as_evaluator(self._thinker.evaluators[0])
        self._players: dict[tuple[int, str], Player] = {}  # by seat and level

    def set_position(self, state: Position, seat: int) -> None:
        self._thinker.set_position(state.game, seat)

    def run(self, seconds: float) -> None:
        self._thinker.run(seconds=seconds)

    def stop(self) -> None:
        self._thinker.stop()

    def report(self, path: Sequence[int]) -> Report[int]:
        thinker = self._thinker
        candidates = [
            Candidate(
                b.action,
                b.visits,
                b.prior,
                b.chances,
                thinker.search.line([*path, b.action]) if b.visits and rank < MOST_LINES else (),
            )
            for rank, b in enumerate(thinker.branches(path))
        ]
        visits = round(sum(candidate.visits for candidate in candidates))
        return Report(thinker.chances(), visits, candidates)

    def estimate(self, state: Position, seat: int) -> BySeat:
        tries: list[list[float]] = []
        deadline = time.monotonic() + ROLLOUT_SECONDS
        while len(tries) < (1 if self._has_net else ROLLOUTS):
            dealt = state.game.copy()
            dealt.redeal(seat, self._seed + len(tries))  # a rollout would use the secrets
            tries.append(self._judge.chances(dealt, seat))
            if time.monotonic() > deadline:
                break
        return [fmean(column) for column in zip(*tries, strict=True)]

    def choose(self, state: Position, level: str) -> int:
        if (key := (state.game.turn(), level)) not in self._players:
            levels = NATIVE_LEVELS if self._judge is self._thinker.evaluators[0] else LEVELS
            simulations = levels[level] if self._has_net else LEVELS[level] * WITHOUT_NET
            spec = f"{self._name}:{simulations},{LONGEST_MOVE}s"
            self._players[key] = self._roster.player(spec, state.game, self._seed + 1 + key[0])
        return self._players[key].choose(state.game)
