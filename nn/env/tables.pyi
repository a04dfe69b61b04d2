from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from search.encoder import Encoder
from search.game import Game
from search.players import Player

@final
class Table:
    def __init__(self, game: Game, opponent: Player | None, seat: int | None) -> None: ...
    def seed(self, seed: int) -> None: ...
    @property
    def game(self) -> Game: ...
    @property
    def seat(self) -> int: ...
    @property
    def is_running(self) -> bool: ...

def step(
    tables: list[Table], encoder: Encoder, actions: NDArray[np.int64] | None
) -> tuple[
    NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]
]: ...
