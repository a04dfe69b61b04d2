"""From a player's name to the player."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from search.evaluator import Evaluator, Rollout, Uniform
from search.game import Game
from search.players.base import Player, RandomPlayer
from search.players.bots import Bot
from search.players.deliberating import DeliberatingPlayer
from search.players.spec import PlayerSpec
from search.players.thinking import (
    AnyEvaluator,
    LookaheadPlayer,
    PolicyPlayer,
    SearchPlayer,
    Thinking,
    negotiator_for,
)
from search.playoff import TermsFor
from search.settings import Settings

SHIPPED = "nexus"


@dataclass(frozen=True)
class Roster:
    """The players on offer: `random`, `uniform`, `rollout`, `module:Class`, and those added here.

    A game with a `roster()` method brings players of its own, which every roster offers too.
    To reach worker processes, each function given here must be defined in a module.

    Args:
        load: `load(name, game)` gives a new evaluator for a name or path, or raises ValueError.
        simulations: The budget of a player whose spec gives none.
        settings: The search's settings. A game's `search_settings`, if any, amend them.
        shipped: `shipped(game)` gives the checkpoint that `nexus` stands for, or None.
        named: Whole players that take no budget. Each is made by `factory(roster, game)`.
        bot: The class that runs a user's `module:Class`.
        playoffs: If given, a net that plays two seats on one thread takes a time as its average
            for a move, and plays close decisions out on the Terms that `playoffs(game)` gives.
    """

    load: Callable[[str, Game], AnyEvaluator] | None = None
    simulations: int = 200
    settings: Settings = field(default_factory=Settings)
    shipped: Callable[[Game], Path | None] | None = None
    named: Mapping[str, Callable[["Roster", Game], Player]] = field(
        default_factory=dict, hash=False
    )
    bot: type[Bot] = Bot
    playoffs: TermsFor | None = None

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

    def deliberating(self, player: SearchPlayer, game: Game) -> SearchPlayer:
        """A new player that holds playoffs and takes the same budget as an average, or `player`
        itself where that cannot be done."""
        first, *helpers = player.evaluators
        is_net = isinstance(first, Evaluator) and first.embedding_size
        if not self.playoffs or not is_net or helpers or game.num_seats != 2:
            return player
        return DeliberatingPlayer([first], player.spec, player.settings, self.playoffs)

    def checkpoint(self, name: str, game: Game) -> Path:
        """The path that `name` stands for: that of the game's shipped net if it is `nexus`."""
        if name != SHIPPED:
            return Path(name).expanduser()
        for roster in (self, self._games_own(game)):
            if roster and roster.shipped and (path := roster.shipped(game)):
                return path
        raise ValueError(f"no net is shipped for {game.name}, so there is no {SHIPPED} for it")

    def _games_own(self, game: Game) -> "Roster | None":
        own: Roster | None = getattr(game, "roster", lambda: None)()
        return own if own and own.load is not self.load else None

    def _evaluator(self, name: str, game: Game) -> AnyEvaluator:
        if name in ("uniform", "rollout"):
            return Uniform() if name == "uniform" else Rollout()
        if self.load is None:
            raise ValueError(
                f"unknown player {name!r}: use random, uniform, rollout or module:Class"
            )
        shipped = self.shipped(game) if self.shipped and name == SHIPPED else None
        return self.load(str(shipped or name), game)

    def _built_in(self, spec: PlayerSpec, game: Game) -> Player:
        if spec.name != "random" and spec.name not in self.named:
            player = self._thinking(spec, game)
            player.negotiator = negotiator_for(game, player.evaluators[0] if spec.trades else None)
            return player
        if spec != PlayerSpec(spec.name, trades=spec.trades):
            raise ValueError(f"the player {spec.name} takes no budget and no settings")
        plain = RandomPlayer() if spec.name == "random" else self.named[spec.name](self, game)
        if not spec.trades:
            plain.negotiator = game.negotiator(None)
        return plain

    def _thinking(self, spec: PlayerSpec, game: Game) -> Thinking:
        evaluators = [self._evaluator(spec.name, game) for _ in range(spec.threads)]
        if not isinstance(evaluators[0], Evaluator) and (spec.lookahead or spec.threads > 1):
            raise ValueError(f"{spec.name} runs in batches, so it has no lookahead and no threads")
        if spec.lookahead:
            return LookaheadPlayer(evaluators)
        if spec.simulations == 0:
            return PolicyPlayer(evaluators)
        if spec.simulations is None and spec.seconds is None:
            spec = dataclasses.replace(spec, simulations=self.simulations)
        changes = {**getattr(game, "search_settings", {}), **spec.settings}
        player = SearchPlayer(evaluators, spec, dataclasses.replace(self.settings, **changes))
        return self.deliberating(player, game) if spec.seconds and not spec.simulations else player
