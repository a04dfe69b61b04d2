"""Players with an evaluator: by its policy, by one move of lookahead, or with a Thinker."""

import math

from search.decide import Limit, Thinker
from search.decide.lookahead import Lookahead
from search.decide.thinker import AnyEvaluator, trader_for
from search.evaluator import RandomPlayout, as_evaluator
from search.game import Game
from search.players.base import Player


class PolicyPlayer(Player):
    """Makes the policy's favourite move."""

    def __init__(self, game: Game, evaluator: AnyEvaluator) -> None:
        super().__init__()
        self.evaluator, self.trader = as_evaluator(evaluator), trader_for(game, evaluator)

    def decide(self, view: Game, actions: list[int]) -> int:
        return self.best(actions, self.evaluator.logits(view, view.turn(), actions))


class LookaheadPlayer(PolicyPlayer):
    """Makes the move after which its chance is highest."""

    def start(self, seed: int) -> None:
        super().start(seed)
        if type(self.evaluator) is RandomPlayout:
            self.evaluator = RandomPlayout(self.rng.getrandbits(64))
        self.lookahead = Lookahead(self.evaluator, self.rng.getrandbits(64))

    def decide(self, view: Game, actions: list[int]) -> int:
        after = self.lookahead.chances(view)
        return self.best(after, [chances[view.turn()] for chances in after.values()])


class ThinkerPlayer(Player):
    """Plays what its thinker decides within `limit`."""

    lines = 1  # the moves that need a figure

    def __init__(self, thinker: Thinker, limit: Limit) -> None:
        super().__init__()
        self.thinker, self.limit, self.trader = thinker, limit, thinker.trader

    def start(self, seed: int) -> None:
        super().start(seed)
        self.thinker.trader = self.trader
        self.thinker.restart(seed)

    def choose(self, game: Game) -> int:
        if not game.actions():
            raise ValueError("nobody has a move to choose here")
        with self.exclusive():
            action = self._think(game, offers=True)
            if self.trader:
                self.trader.note(game, action)
            return action

    def decide(self, view: Game, actions: list[int]) -> int:
        return self._think(view, offers=False)

    def _think(self, game: Game, offers: bool) -> int:
        self.thinker.set_position(game)
        self.thinker.start(self.limit, self.lines, offers)
        if self.thinker.is_settled:
            return self.thinker.best_action()
        self.thinker.step(math.inf)
        return self.pick()

    def pick(self) -> int:
        """The move, once the thinker has searched."""
        return self.thinker.best_action()
