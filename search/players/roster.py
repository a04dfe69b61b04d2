"""From a player's name to the player."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from search.decide import Limit, Profile, Thinker
from search.decide.thinker import AnyEvaluator
from search.evaluator import Evaluator, RandomPlayout, Uniform
from search.game import Game
from search.players.base import Player, RandomPlayer
from search.players.bots import Bot
from search.players.spec import PlayerSpec
from search.players.thinking import LookaheadPlayer, PolicyPlayer, ThinkerPlayer

SHIPPED = "nexus"


@dataclass(frozen=True)
class Roster:
    """The players on offer: `random`, `uniform`, `rollout`, `module:Class`, and those added here.

    A game's `roster()` may bring players of its own, which every roster offers too.
    To reach worker processes, each function given here must be defined in a module.

    Args:
        load: `load(name, game)` gives a new evaluator for a name or path, or raises ValueError.
        simulations: The budget of a player whose spec gives none.
        profile: The constants of its thinkers. A game's `search_settings` amend them.
        shipped: `shipped(game)` gives the checkpoint that `nexus` stands for, or None.
        named: Whole players that take no budget. Each is made by `factory(roster, game)`.
        bot: The class that runs a user's `module:Class`.
    """

    load: Callable[[str, Game], AnyEvaluator] | None = None
    simulations: int = 200
    profile: Profile = field(default_factory=Profile)
    shipped: Callable[[Game], Path | None] | None = None
    named: Mapping[str, Callable[["Roster", Game], Player]] = field(
        default_factory=dict, hash=False
    )
    bot: type[Bot] = Bot

    def player(self, text: str, game: Game, seed: int = 0) -> Player:
        """The player that the spec `text` describes, ready for a first game of `game`."""
        spec, own = PlayerSpec.parse(text), self._games_own(game)
        try:
            player = (own or self).bot(spec) if spec.is_class else self._built_in(spec, game)
        except ValueError:
            if own is None or spec.is_class:
                raise
            player = own._built_in(spec, game)
        player.start(seed)
        return player

    def evaluator(self, name: str, game: Game) -> AnyEvaluator:
        """A new evaluator of `game`, by a name without a budget, such as `nexus` or a path."""
        try:
            return self._evaluator(name, game)
        except ValueError:
            if own := self._games_own(game):
                return own._evaluator(name, game)
            raise

    def thinker(self, spec: PlayerSpec, game: Game, seed: int = 0) -> Thinker:
        """A new thinker with the evaluator, the threads and the settings of `spec`."""
        evaluators = [self._evaluator(spec.name, game) for _ in range(spec.threads)]
        if not isinstance(evaluators[0], Evaluator) and spec.threads > 1:
            raise ValueError(f"{spec.name} runs in batches, so it has no threads")
        changes = {**game.search_settings, **spec.settings}
        settings = dataclasses.replace(self.profile.settings, **changes)
        profile = dataclasses.replace(self.profile, settings=settings)
        return Thinker(game, evaluators, profile, seed, spec.leaves)

    def checkpoint(self, name: str, game: Game) -> Path:
        """The path that `name` stands for: that of the game's shipped net if it is `nexus`."""
        if name != SHIPPED:
            return Path(name).expanduser()
        for roster in (self, self._games_own(game)):
            if roster and roster.shipped and (path := roster.shipped(game)):
                return path
        raise ValueError(f"no net is shipped for {game.name}, so there is no {SHIPPED} for it")

    def _games_own(self, game: Game) -> "Roster | None":
        own = game.roster()
        return own if own and own.load is not self.load else None

    def _evaluator(self, name: str, game: Game) -> AnyEvaluator:
        if name in ("uniform", "rollout"):
            return Uniform() if name == "uniform" else RandomPlayout()
        if self.load is None:
            raise ValueError(
                f"unknown player {name!r}: use random, uniform, rollout or module:Class"
            )
        shipped = self.shipped(game) if self.shipped and name == SHIPPED else None
        return self.load(str(shipped or name), game)

    def _built_in(self, spec: PlayerSpec, game: Game) -> Player:
        if spec.name != "random" and spec.name not in self.named:
            player = self._thinking(spec, game)
        elif spec != PlayerSpec(spec.name, trades=spec.trades):
            raise ValueError(f"the player {spec.name} takes no budget and no settings")
        else:
            player = RandomPlayer() if spec.name == "random" else self.named[spec.name](self, game)
        if not spec.trades:
            player.trader = game.trader(None)
        return player

    def _thinking(self, spec: PlayerSpec, game: Game) -> Player:
        if spec.lookahead or spec.simulations == 0:
            kind = LookaheadPlayer if spec.lookahead else PolicyPlayer
            return kind(game, self._evaluator(spec.name, game))
        limit = Limit(spec.simulations or self.simulations, spec.seconds, rollouts=False)
        if spec.seconds is not None and spec.simulations is None:
            limit = Limit(seconds=spec.seconds, average=True)
        return ThinkerPlayer(self.thinker(spec, game), limit)
