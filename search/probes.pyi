from collections.abc import Iterable
from typing import final

from search.evaluator import Evaluator
from search.game import Game

@final
class Probes:
    def __new__(cls, evaluator: Evaluator, seed: int = 0) -> Probes: ...
    @property
    def evaluations(self) -> int: ...
    def run(
        self, game: Game, viewer: int, number: int, horizon: int, clock: Iterable[int] = ()
    ) -> list[float]: ...
