from collections.abc import Iterable
from typing import final

from search.evaluator import Evaluator
from search.game import Game
from search.results import Chances
from search.settings import Settings

@final
class Rollouts:
    def __new__(
        cls, evaluator: Evaluator, settings: Settings, simulations: int, seed: int = 0
    ) -> Rollouts: ...
    @property
    def evaluations(self) -> int: ...
    def run(
        self, game: Game, viewer: int, numbers: Iterable[int], horizon: int, corrected: int = -1
    ) -> list[list[Chances]]: ...
    def trace(
        self, game: Game, viewer: int, number: int, horizon: int
    ) -> tuple[list[Game], list[Chances]]: ...
    def correction(self, game: Game, viewer: int) -> Chances: ...
