"""The difficulty levels that both views offer, easiest first."""

import random
from pathlib import Path
from typing import NamedTuple

from catan.agent import Player
from catan.engine import Move, State


class Level(NamedTuple):
    simulations: int
    lapses: float  # the share of its moves that it makes at random


LEVELS = {
    "beginner": Level(24, 0.3),
    "casual": Level(24, 0.1),
    "strong": Level(24, 0.0),
    "expert": Level(2000, 0.0),
}
DEFAULT_LEVEL = "expert"


class LevelPlayer(Player):
    """Nexus held to a level."""

    def __init__(
        self, level: Level, seed: int | None = None, checkpoint: Path | None = None
    ) -> None:
        super().__init__(f"{checkpoint or 'nexus'}:{level.simulations}", seed)
        self._lapses, self._rng = level.lapses, random.Random(seed)

    def choose(self, state: State) -> Move:
        if self._rng.random() < self._lapses:
            return self._rng.choice(state.legal_moves())
        return super().choose(state)


def level_player(name: str, seed: int | None = None, checkpoint: Path | None = None) -> LevelPlayer:
    if name not in LEVELS:
        raise ValueError(f"there is no level {name!r:.40}; choose from {', '.join(LEVELS)}")
    return LevelPlayer(LEVELS[name], seed, checkpoint)
