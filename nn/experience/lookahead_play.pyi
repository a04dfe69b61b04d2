from typing import Any

from nn.config import Config
from nn.experience.rows import Rows
from search.encoder import Encoder
from search.evaluator import Evaluator
from search.game import Game

class LookaheadPlay:
    def __init__(
        self, game: Game, encoder: Encoder, evaluator: Evaluator, config: Config, seed: int
    ) -> None: ...
    @property
    def evaluations(self) -> int: ...
    def trajectories_for(self, game: Game, encoder: Encoder) -> list[Any]: ...
    def play(self, blend: float = 0.0) -> Rows: ...
    def luck(self, game: Game, viewer: int, outcome: int) -> float: ...
