"""Self-play with search. A batched evaluator gets its leaves from many games at once."""

import dataclasses
import math
import random
from collections.abc import Sequence

from nn.config import Config
from nn.experience.rows import Rows, joined
from nn.experience.trajectory import Trajectory
from search.batch import BatchEvaluator, run_batched
from search.decide.lookahead import Lookahead
from search.decide.thinker import trader_for
from search.encoder import Encoder
from search.evaluator import Evaluator, as_evaluator
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.mcts import Search
from search.results import Branch
from search.trader import Trader


class GameInPlay:
    """A game in progress. Each seat has its own returns, which rest on nothing it cannot see."""

    def __init__(self, game: Game, encoder: Encoder, seed: int) -> None:
        self.game = game.copy()
        self.views = [Trajectory(game, encoder, seat) for seat in range(game.num_seats)]
        self.trader: Trader | None = None
        self.searches: dict[tuple[int, bool], Search] = {}  # by seat, and whether it is a full one
        self.restart(seed)

    def restart(self, seed: int) -> None:
        self.game.reset(seed)
        self.moves = self.choices = 0
        if self.trader:
            self.trader.restart()
        for search in self.searches.values():
            search.clear()

    def play(self, action: int) -> None:
        self.game.play(action)
        self.moves += 1

    @property
    def over(self) -> bool:
        return self.game.turn() == GAME_OVER or self.moves >= self.game.max_moves


class SearchPlay:
    """Games stay in progress from one call to the next, and through a change of weights."""

    def __init__(self, game: Game, encoder: Encoder, games: float = math.inf) -> None:
        self.game, self.encoder, self.games_left = game, encoder, games
        self.playing: list[GameInPlay] = []

    def use(self, evaluator: Evaluator | BatchEvaluator, config: Config, seed: int) -> None:
        self.evaluator, self.config, self.rng = evaluator, config, random.Random(seed)
        self.evaluations = 0  # nearly: simulations, a measure of the work done since
        self.native = evaluator if isinstance(evaluator, Evaluator) else None
        self.judge = Lookahead(as_evaluator(evaluator))
        count = 1 if self.native else config.selfplay.parallel_games
        del self.playing[count:]
        while len(self.playing) < count and self.games_left:
            self.games_left -= 1
            self.playing.append(GameInPlay(self.game, self.encoder, self.new_seed()))
        for current in self.playing:
            current.searches.clear()  # their trees hold the old net's values
            current.trader = trader_for(self.game, evaluator)

    def new_seed(self) -> int:
        return self.rng.getrandbits(63)

    def advance(self, blend: float = 0) -> list[Rows]:
        """Make one searched move in every game. Returns the rows of the games that ended."""
        play, targets = self.config.selfplay, self.config.targets
        finished = []
        for current in list(self.playing):
            self.reach_choice(current)
            if current.over:
                ends = [
                    view.finish(current.game, targets.td_lambda, targets.horizons, blend)
                    for view in current.views
                ]
                finished.append(joined(ends))
                if not self.games_left:
                    self.playing.remove(current)
                    continue
                self.games_left -= 1
                current.restart(self.new_seed())
                self.reach_choice(current)
        unfinished = [current for current in self.playing if not current.over]

        # Playout cap randomisation. One coin serves all the games, which keeps the batch full.
        full = self.rng.random() < play.full_share
        simulations = play.simulations if full else min(play.fast_simulations, play.simulations)
        searches = [self.search_for(current, full) for current in unfinished]
        if isinstance(self.evaluator, Evaluator):
            for search in searches:
                search.run(simulations)
        else:
            run_batched(searches, self.evaluator, simulations, leaves=play.leaves)
        self.evaluations += simulations * len(self.playing)
        for current, search in zip(unfinished, searches, strict=True):
            self.choose(current, search, full)
        return finished

    def search_for(self, current: GameInPlay, full: bool) -> Search:
        seat = current.game.turn()
        if (seat, full) not in current.searches:
            # A fast search only has to play well, so it gets no noise.
            settings = self.config.search
            settings = settings if full else dataclasses.replace(settings, noise=0)
            current.searches[seat, full] = Search(self.native, settings, self.new_seed())
        search = current.searches[seat, full]
        search.set_root(current.game, seat)
        return search

    def reach_choice(self, current: GameInPlay) -> None:
        """Play on through chance and forced moves."""
        game = current.game
        while not current.over:
            if game.turn() == CHANCE_TURN:
                outcome = game.sample_outcome(self.new_seed())
                self.record(current)
                if weight := self.config.targets.luck:
                    for view in current.views:
                        luck = self.judge.luck(game, view.viewer, outcome)
                        view.step(None, [-weight * part for part in luck])
                game.play(outcome)
            elif current.trader and (trade := current.trader.choose(game)) is not None:
                current.play(trade)
            elif len(actions := game.actions()) == 1:
                self.record(current, actions, [1.0])
                current.play(actions[0])
            else:
                return

    def record(
        self,
        current: GameInPlay,
        actions: Sequence[int] = (),
        shares: Sequence[float] = (),
        always: int | None = None,
    ) -> None:
        for view in current.views:
            if view.viewer == always or self.rng.random() < self.config.selfplay.record:
                view.record(current.game, actions, shares)

    def choose(self, current: GameInPlay, search: Search, full: bool) -> None:
        play, targets = self.config.selfplay, self.config.targets
        mover, branches = current.game.turn(), search.branches()
        best = branches[0]
        if full:
            shares = [b.policy if targets.policy == "improved" else b.visits for b in branches]
            self.record(current, [branch.action for branch in branches], shares, always=mover)
        else:
            self.record(current)
        opening = current.choices < play.opening_moves
        temperature = play.opening_temperature if opening else play.visit_temperature
        chosen = by_visits(branches, temperature, self.rng) or best
        pairs = zip(best.chances, chosen.chances, strict=True)
        shift = [targets.exploration * (ideal - made) for ideal, made in pairs]
        for view in current.views:
            view.step(chosen.chances if view.viewer == mover else None, shift)
        current.choices += 1
        current.play(chosen.action)


def by_visits(branches: list[Branch], temperature: float, rng: random.Random) -> Branch | None:
    """A branch drawn in proportion to visits ** (1 / temperature); None at temperature 0."""
    most = max(branch.visits for branch in branches)
    if not temperature or not most:
        return None
    return rng.choices(branches, [(b.visits / most) ** (1 / temperature) for b in branches])[0]
