"""The difficulty levels, easiest first. The easy ones make a weak player's mistakes."""

import math
from functools import partial
from typing import NamedTuple

from catan.agent.game import CatanGame
from catan.engine import Kind
from search.decide import Limit
from search.game import Game
from search.players import Roster, ThinkerPlayer
from search.players.spec import PlayerSpec

LINES = 8  # the moves that an easy level weighs
WORST = 0.6  # the most log-odds that a move may lose: 15 points of win chance in an even game
_PURCHASES = (Kind.ROAD, Kind.SETTLEMENT, Kind.CITY, Kind.BUY_CARD)


class Level(NamedTuple):
    limit: Limit
    misjudgement: float  # the spread of its error about a move, in log-odds of winning


_GLANCE = Limit(32, rollouts=False)
LEVELS = {
    "beginner": Level(_GLANCE, 0.9),
    "casual": Level(_GLANCE, 0.23),
    "strong": Level(_GLANCE, 0.09),
    "expert": Level(Limit(4000, average=True), 0.0),
}


class LevelPlayer(ThinkerPlayer):
    """Nexus held to a level. It weighs the moves that are worth a look, and misjudges each.

    The error is in log-odds, so that it does not play nonsense once a game is nearly decided.
    """

    def __init__(self, level: Level, roster: Roster, game: Game) -> None:
        super().__init__(roster.thinker(PlayerSpec("nexus"), game), level.limit)
        self.level, self.lines = level, LINES if level.misjudgement else 1

    def pick(self) -> int:
        view, best, spread = self.thinker.game, self.thinker.best_action(), self.level.misjudgement
        if not spread:
            return best
        branches = self.thinker.branches()[: self.lines]
        worth = {branch.action: _log_odds(branch.chances[view.turn()]) for branch in branches}
        least = worth[best] - min(2 * spread, WORST)
        close = [a for a in worth if a == best or (worth[a] >= least and self._tempts(view, a))]
        return max(close, key=lambda action: self.rng.gauss(worth[action], spread))

    def _tempts(self, view: Game, action: int) -> bool:
        """A weak player spends badly, but does not forget to spend, or trade for nothing."""
        assert isinstance(view, CatanGame)
        kind = view.move(action).kind
        if kind is not Kind.TRADE:
            return kind is not Kind.END_TURN
        line = view.moves_along([action, *self.thinker.search.line([action])])
        return next((m.kind for m in line if m.kind is not Kind.TRADE), None) in _PURCHASES


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


LEVEL_PLAYERS = {name: partial(LevelPlayer, level) for name, level in LEVELS.items()}
