from collections.abc import Sequence
from typing import Final, final

from catan.agent.game import CatanGame
from search.encoder import Encoder

BLOCK_NAMES: Final[tuple[str, ...]]
EVERY_BLOCK: Final[tuple[str, ...]]

@final
class CatanEncoder(Encoder):
    def __init__(self, game: CatanGame, blocks: Sequence[str] | None = None) -> None: ...

def encode_many(encoder: CatanEncoder, games: Sequence[CatanGame]) -> None: ...
