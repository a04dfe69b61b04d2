from collections.abc import Sequence

from nn.experience.rows import Rows
from search.encoder import Encoder
from search.game import Game

class Trajectory:
    def __init__(
        self, game: Game, encoder: Encoder, viewer: int, side: int | None = None
    ) -> None: ...
    @property
    def viewer(self) -> int: ...
    @property
    def side(self) -> int: ...
    def record(
        self, game: Game, actions: Sequence[int] = (), shares: Sequence[float] = ()
    ) -> None: ...
    def step(self, value: float | None, shift: float = 0.0) -> None: ...
    def finish(
        self,
        game: Game,
        td_lambda: float,
        horizons: Sequence[float] = (),
        blend: float = 0.0,
        estimate: float | None = None,
    ) -> Rows: ...
