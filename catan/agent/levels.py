"""The difficulty levels, easiest first. The easy ones make a weak player's mistakes."""

import math
from functools import partial
from typing import NamedTuple

from catan.agent.game import CatanGame
from catan.engine import Kind
from search.game import Game
from search.players import Player, Roster, SearchPlayer
from search.results import Branch, chance_of

BREADTH = 8.0  # the c_puct of an easy level, so that the second-best moves get a value too
WORST = 0.6  # the most log-odds that a move may lose: 15 points of win chance in an even game
_PURCHASES = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY, Kind.BUY_CARD)


class Level(NamedTuple):
    simulations: int  # without misjudgement and with two seats, the average work for a move
    misjudgement: float  # the spread of its error about a move, in log-odds of winning


LEVELS = {
    "beginner": Level(48, 0.9),
    "casual": Level(48, 0.23),
    "strong": Level(48, 0.09),
    "expert": Level(4000, 0.0),
}
DEFAULT_LEVEL = "expert"


class LevelPlayer(Player):
    """Nexus held to a level. It weighs the moves that are worth a look, and misjudges each.

    The error is in log-odds, so that it does not play nonsense once a game is nearly decided.
    """

    def __init__(self, level: Level, roster: Roster, game: Game) -> None:
        super().__init__()
        breadth = f",c_puct={BREADTH}" if level.misjudgement else ""
        nexus = roster.player(f"nexus:{level.simulations}{breadth}", game)
        assert isinstance(nexus, SearchPlayer)
        self.level, self.negotiator = level, nexus.negotiator
        self.nexus = nexus if level.misjudgement else roster.deliberating(nexus, game)

    def start(self, seed: int) -> None:
        super().start(seed)
        self.nexus.start(self.rng.getrandbits(64))

    def decide(self, view: Game, actions: list[int]) -> int:
        best, spread = self.nexus.decide(view, actions), self.level.misjudgement
        if not spread:
            return best
        branches = self.nexus.search.branches()
        worth = {b.action: _log_odds(self._chance(view, b)) for b in branches if b.visits}
        least = worth[best] - min(2 * spread, WORST)
        close = [a for a in worth if a == best or (worth[a] >= least and self._tempts(view, a))]
        return max(close, key=lambda action: self.rng.gauss(worth[action], spread))

    def _chance(self, view: Game, branch: Branch) -> float:
        if view.num_seats > 2:
            return self.nexus.search.chances([branch.action])[view.turn()]
        return chance_of(branch.value, view.turn())

    def _tempts(self, view: Game, action: int) -> bool:
        """A weak player spends badly, but does not forget to spend, or trade for nothing."""
        assert isinstance(view, CatanGame)
        kind = view.move(action).kind
        if kind is not Kind.TRADE:
            return kind is not Kind.END_TURN
        line = view.moves_along([action, *self.nexus.search.line([action])])
        return next((m.kind for m in line if m.kind is not Kind.TRADE), None) in _PURCHASES


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


LEVEL_PLAYERS = {name: partial(LevelPlayer, level) for name, level in LEVELS.items()}
