from typing import final

from search.evaluator import Evaluator
from search.game import Game

@final
class Rollouts:
    def __new__(cls, evaluator: Evaluator, seed: int = 0) -> Rollouts: ...
    def play(self, game: Game, viewer: int, seed: int, horizon: int | None = None) -> float: ...
    def win_chance(
        self, game: Game, viewer: int, seed: int, horizon: int | None = None
    ) -> float: ...
