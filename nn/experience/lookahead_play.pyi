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
    def play(self, blend: float = 0.0) -> Rows: ...
