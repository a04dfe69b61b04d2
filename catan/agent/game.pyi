from collections.abc import Collection, Iterable
from typing import Final, final

from catan.engine import Move, Rules, State
from search.game import Game
from search.players import Roster

DEFAULT_PRUNING: Final[tuple[str, ...]]

@final
class CatanGame(Game):
    def __init__(
        self,
        state: State | None = None,
        rules: Rules | None = None,
        *,
        pruning: Collection[str] = ...,
        variety: float = 0.0,
        seats: int | None = None,
        **changes: int | bool,
    ) -> None: ...
    @property
    def state(self) -> State: ...
    def move(self, action: int) -> Move: ...
    def action(self, move: Move) -> int: ...
    def moves_along(self, actions: Iterable[int]) -> list[Move]: ...
    def variant(self, seed: int) -> CatanGame: ...
    def roster(self) -> Roster: ...
