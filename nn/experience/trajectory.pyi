from collections.abc import Sequence

from nn.experience.rows import Rows
from search.encoder import Encoder
from search.game import Game

class Trajectory:
    def __init__(self, game: Game, encoder: Encoder, viewer: int) -> None: ...
    @property
    def viewer(self) -> int: ...
    def record(
        self, game: Game, actions: Sequence[int] = (), shares: Sequence[float] = ()
    ) -> None: ...
    def step(self, chances: Sequence[float] | None, shift: Sequence[float] = ()) -> None: ...
    def finish(
        self,
        game: Game,
        td_lambda: float,
        horizons: Sequence[float] = (),
        blend: float = 0.0,
        estimate: Sequence[float] | None = None,
    ) -> Rows: ...
