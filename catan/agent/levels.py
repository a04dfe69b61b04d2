"""The difficulty levels, easiest first."""

from functools import partial
from typing import NamedTuple

from search.game import Game
from search.players import Player, Roster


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

    def __init__(self, level: Level, roster: Roster, game: Game) -> None:
        super().__init__()
        self.level, self.nexus = level, roster.player(f"nexus:{level.simulations}", game)

    def start(self, seed: int) -> None:
        super().start(seed)
        self.nexus.start(self.rng.getrandbits(64))

    def decide(self, view: Game, actions: list[int]) -> int:
        if self.rng.random() < self.level.lapses:
            return self.rng.choice(actions)
        return self.nexus.decide(view, actions)


LEVEL_PLAYERS = {name: partial(LevelPlayer, level) for name, level in LEVELS.items()}
