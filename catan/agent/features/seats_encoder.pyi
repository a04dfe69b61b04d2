from collections.abc import Sequence
from typing import final

from catan.agent.game import CatanGame
from search.encoder import Encoder

EVERY_BLOCK: tuple[str, ...]
BLOCK_NAMES: tuple[str, ...]

@final
class SeatsEncoder(Encoder):
    def __init__(self, game: CatanGame, blocks: Sequence[str] | None = None) -> None: ...
