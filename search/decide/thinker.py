"""The one procedure that says what to play. Its callers differ only in their Limit and lines."""

import math
import operator
import random
import time
from collections.abc import Collection, Generator, Iterator, Sequence

from search.batch import BatchEvaluator, run_batched
from search.decide.crew import Crew
from search.decide.limit import Account, Limit, TimeBank, trading_effort
from search.decide.profile import Profile, RaceTerms, RolloutProfile
from search.decide.race import Race, Results, openness
from search.decide.ranking import in_order, ranked
from search.decide.turn_search import TurnSearch
from search.evaluator import Evaluator, RandomPlayout
from search.game import CHANCE_TURN, Game
from search.mcts import Search
from search.results import Branch, Chances
from search.settings import Settings
from search.trader import Trader

AnyEvaluator = Evaluator | BatchEvaluator
Steps = Iterator[None]  # work that yields now and then, so that its caller can do other things

STEP_SIMULATIONS, STEP_SECONDS = 4096, 0.02  # the most that the tree gets in one step
FIRST_LOOK = 32  # simulations, which also show how fast the machine is
LEAST_VISITS = 4  # for a move that is asked for as one of the lines
MOST_KNOWN = 4096  # positions whose rollouts are kept


def trader_for(game: Game, evaluator: AnyEvaluator | None) -> Trader | None:
    """Trades hang on small differences, so with a noisy or batched evaluator none is made."""
    return game.trader(
        evaluator if isinstance(evaluator, Evaluator) and not evaluator.noisy else None
    )


class Thinker:
    """Thinks about one position at a time, for one seat, and keeps what the next can use.

    It takes a certain win within the turn. Otherwise its trader may have the word. Otherwise it
    grows the tree, and plays the best moves out while they are close. In a lost game a turn search
    chooses among those that are as good.

    Args:
        game: Any position of the game.
        evaluators: One for each thread. One that works in batches must be alone.
        profile: The game's tuned constants.
        seed: Decides every random choice.
        leaves: The positions in each batch, for an evaluator that takes batches.
    """

    def __init__(
        self,
        game: Game,
        evaluators: Sequence[AnyEvaluator],
        profile: Profile,
        seed: int = 0,
        leaves: int = 8,
    ) -> None:
        self.evaluators, self.profile, self._leaves = list(evaluators), profile, leaves
        self.trader = trader_for(game, evaluators[0])
        self._start = game
        self.restart(seed)

    def restart(self, seed: int) -> None:
        """Forget everything, as for a new game."""
        rng = self._rng = random.Random(operator.index(seed))
        self._native = [
            RandomPlayout(rng.getrandbits(64)) if type(each) is RandomPlayout else each
            for each in self.evaluators
            if isinstance(each, Evaluator)
        ]
        self._search_seed, self._rollout_seed = rng.getrandbits(64), rng.getrandbits(64)
        self._searches: dict[Settings, Search] = {}
        self.bank = TimeBank()
        self._crew: Crew | None = None
        self._known: Results = {}
        self.game, self.seat, self._stopped = self._start, 0, False
        self._forget(None)
        if self.trader:
            self.trader.restart()

    def set_position(
        self, game: Game, seat: int | None = None, only: Collection[int] | None = None
    ) -> None:
        """Turn to `game` as `seat`, by default the mover, sees it. The rest is dealt again.

        `only` limits the seat's present choice to these actions.
        """
        seat = game.turn() % CHANCE_TURN if seat is None else seat
        if only is not None and (game.turn() != seat or set(only).isdisjoint(game.actions())):
            raise ValueError("`only` must hold one of the viewer's own moves")
        view = game.copy()
        view.redeal(seat, self._rng.getrandbits(64))
        if seat != self.seat or len(self._known) > MOST_KNOWN:
            self._known = {}
        self.game, self.seat = view, seat
        self._forget(only)

    def _use(self, settings: Settings) -> None:
        """Turn to the tree that has these settings."""
        if settings not in self._searches:
            first = self._native[0] if self._native else None
            self._searches[settings] = Search(first, settings, self._search_seed, self._native[1:])
        self._search, self._is_rooted = self._searches[settings], False

    def _forget(self, only: Collection[int] | None) -> None:
        self._use(self.profile.settings)
        self._only, self._tie_break = only, self._rng.getrandbits(32)
        self._steps: Steps = iter(())
        self._race: Race | None = None
        self._ranking: list[Branch] | None = None  # of the last decision
        self._trade: int | None = None
        self._is_replying = False  # the ranking is the trader's
        self.win = self.game.winning_action() if self._is_choosing else None
        if only is not None and self.win not in only:
            self.win = None

    @property
    def _is_choosing(self) -> bool:
        return self.game.turn() == self.seat

    @property
    def _has_net(self) -> bool:
        return bool(self._native and self._native[0].embedding_size)

    @property
    def search(self) -> Search:
        """The tree, whose root is the position."""
        if not self._is_rooted:
            self._search.set_root(self.game, self.seat, self._only)
            self._is_rooted = True
        return self._search

    # Thinking

    def think(self, limit: Limit, lines: int = 1, offers: bool = False) -> None:
        """Decide within `limit`, or until stop().

        Args:
            limit: How much it may take.
            lines: How many of the best moves need a figure. Those after the first are searched on
                top of the limit, and change no decision.
            offers: Whether the decision may be a new offer to other seats.
        """
        self.start(limit, lines, offers)
        self.step(math.inf)

    def start(self, limit: Limit, lines: int = 1, offers: bool = False) -> None:
        """As think(), but step() does the work. An earlier decision stands until this one ends."""
        self._trade = self._traded(limit, offers)
        self._steps = self._decide(Account(limit, self.bank), lines)

    def step(self, seconds: float) -> bool:
        """Go on for about so many `seconds`, or until stop(). Returns whether work is left."""
        self._stopped, deadline = False, time.perf_counter() + seconds
        return any(self._stopped or time.perf_counter() >= deadline for _ in self._steps)

    def run(self, simulations: int | None = None, seconds: float | None = None) -> int:
        """Grow the tree alone, and return the simulations made. A decision is then open again."""
        self._ranking, self._is_replying, self._stopped = None, False, False
        return self._simulate(simulations, seconds)

    def stop(self) -> None:
        """End the think(), step() or run() that another thread is in."""
        self._stopped = True
        self._search.stop()

    def _simulate(self, simulations: int | None, seconds: float | None) -> int:
        search, net = self.search, self.evaluators[0]
        if isinstance(net, Evaluator):
            return search.run(simulations, seconds)
        deadline = math.inf if seconds is None else time.perf_counter() + seconds
        before, goal = search.simulations, math.inf if simulations is None else simulations
        while True:
            made = search.simulations - before
            run_batched([search], net, int(min(goal - made, self._leaves)), self._leaves)
            if search.simulations - before in (made, goal):
                break
            if self._stopped or time.perf_counter() >= deadline:
                break
        return search.simulations - before

    def _decide(self, account: Account, lines: int) -> Steps:
        limit, profile, self._race = account.limit, self.profile.rollouts, None
        if replies := self._replies():
            self._ranking, self._is_replying = replies, True
            return
        is_open = self._is_choosing and self._settled() is None and not limit.is_endless
        if profile and self._has_net and is_open and limit.rollouts:
            searched = yield from self._deliberate(account, profile)
        else:
            yield from self._grow(account, limit.simulations)
            searched = account.work
        account.close()
        if self._is_choosing:
            yield from self._rank(lines, max(LEAST_VISITS, round(searched / (2 * lines))))

    def _traded(self, limit: Limit, offers: bool) -> int | None:
        if not (self.trader and self._is_choosing and self.win is None):
            return None
        if not (offers or self.trader.is_asked(self.game)):
            return None
        account = Account(limit, self.bank)
        self.trader.effort = trading_effort(limit)
        action = self.trader.suggest(self.game)
        account.charge()
        if action not in self.game.actions():
            return action if offers else None
        return action if self._only is None or action in self._only else None

    def _replies(self) -> list[Branch]:
        """If the trader answers an open offer: all the replies that it has weighed, in order."""
        found = self.trader.replies(self.game) if self.trader and self._trade is not None else {}
        if self._trade not in found:
            return []
        branches = [
            Branch(action, 1, 1 / len(found), chances, 0)
            for action, chances in found.items()
            if action == self._trade or self._only is None or action in self._only
        ]
        first, *others = in_order(branches, [self._trade])
        return ranked([first, *others], self.seat, first.chances[self.seat], {}, len(branches))

    def _settled(self) -> int | None:
        """The action, if it takes no search."""
        if self.win is not None or self._trade is not None:
            return self._trade if self.win is None else self.win
        actions = self.game.actions() if self._is_choosing else []
        actions = [action for action in actions if self._only is None or action in self._only]
        return actions[0] if len(actions) == 1 else None

    def _grow(self, account: Account, work: float | None) -> Steps:
        """Search until the account has done so much `work`, or a cap on its time is reached."""
        limit, goal = account.limit, math.inf if work is None else round(work)
        is_timed = limit.seconds is not None or limit.is_endless
        while True:
            left = math.inf if limit.seconds is None else limit.seconds - account.seconds
            seconds = max(0, min(left, STEP_SECONDS)) if is_timed else None
            made = self._simulate(int(max(0, min(goal - account.work, STEP_SIMULATIONS))), seconds)
            account.work += made
            is_late = limit.seconds is not None and account.seconds >= limit.seconds
            if not made or account.work >= goal or is_late:
                return
            if limit.seconds is not None and self.search.proven:
                return
            yield

    def _deliberate(
        self, account: Account, profile: RolloutProfile
    ) -> Generator[None, None, float]:
        """Search a little, search more unless one move is clearly best, and then race the best.

        Returns the simulations of the first two parts.
        """
        spending, limit, terms = profile.spending, account.limit, profile.terms(self.game)
        if terms.settings and not (self._is_rooted and self._search.simulations):  # as by run()
            self._use(terms.settings)
        yield from self._grow(account, min(FIRST_LOOK, limit.simulations or FIRST_LOOK))
        budget = account.budget() * (terms.weight if limit.average else 1)
        share = spending.tree(budget)
        yield from self._grow(account, share / 4)
        if not (self.search.proven or (limit.average and self._is_obvious(spending.obvious))):
            yield from self._grow(account, share)
        searched, branches = account.work, self.search.branches()
        terms = terms.within(budget, spending)
        account.borrow(terms.loan, spending)
        chance = branches[0].chances[self.seat]
        if self.search.proven or min(chance, 1 - chance) < profile.decided:
            return searched
        if terms.breadth:
            each = min(math.sqrt(budget * share), budget if limit.average else budget / 8)
            branches = yield from self._halve(account, profile, terms, round(each))
        race = self._race = Race(self.search, self.game, branches, profile, terms, self._known)
        crew = self._crew = self._crew or Crew(self._native, profile, self._rollout_seed)
        threads, before = 1 if limit.seconds is None else len(self._native), account.work
        race.correct(crew)
        account.work = before + race.rolls * spending.roll_work
        while price := account.price(budget, terms.credit, spending):
            if not race.advance(price, crew, threads):
                break
            account.work = before + race.rolls * spending.roll_work
            yield
        return searched

    def _is_obvious(self, lead: float) -> bool:
        best, *others = (b.chances[self.seat] for b in self.search.branches() if b.visits)
        return best - max(others, default=-1) >= lead * (openness(best) + 0.1)

    def _halve(
        self, account: Account, profile: RolloutProfile, terms: RaceTerms, simulations: int
    ) -> Generator[None, None, list[Branch]]:
        """Sequential halving (Karnin et al. 2013), where one search would spend nearly all on its
        favourite. Returns the last moves left, best first, which got about `simulations` each."""
        moves, seat = terms.breadth, self.seat
        alive = sorted(self.search.branches(), key=lambda b: (-b.visits, -b.prior))[:moves]
        for share, behind in profile.spending.halving:
            for place, branch in enumerate(alive if len(alive) > 1 else []):
                more = max(1, round(share * simulations - branch.visits))
                for left in range(more, 0, -STEP_SIMULATIONS):
                    part = min(left, STEP_SIMULATIONS)
                    alive[place] = self._search_move(branch.action, part, account.limit)
                    account.work += part
                    yield
            alive.sort(key=lambda branch: -branch.chances[seat])
            moves, least = max(3, moves // 2), alive[0].chances[seat] - behind
            alive = [branch for branch in alive[:moves] if branch.chances[seat] >= least]
        return alive

    def _search_move(self, action: int, simulations: int, limit: Limit | None = None) -> Branch:
        self.search.set_root(self.game, self.seat, [action])
        try:
            # Any time at all lets the other threads join in.
            self._simulate(simulations, None if not limit or limit.seconds is None else math.inf)
            return self._search.branches()[0]
        finally:
            self._is_rooted = False

    def _rank(self, lines: int, visits: int) -> Steps:
        """Fix the decision, and then give each of the next best `lines` so many visits."""
        branches, level, gaps = self._standings()
        for place, branch in enumerate(branches[1:lines], 1):
            if branch.action not in gaps and branch.visits < visits:
                alone = self._search_move(branch.action, round(visits - branch.visits))
                branches[place] = alone._replace(prior=branch.prior, policy=branch.policy)
                yield
        self._ranking = ranked(branches, self.seat, level, gaps, lines)

    # Results

    def _standings(self) -> tuple[list[Branch], float, dict[int, float]]:
        """The moves with the choice first, its win chance, and the gaps that rollouts found."""
        branches = self.search.branches()
        # Without a policy many moves tie, and always taking the first would be a strategy.
        first = branches[0]._replace(action=0)
        tied = [branch.action for branch in branches if branch._replace(action=0) == first]
        gaps = self._race.gaps() if self._race else {}
        choices = (
            self._settled(),
            self._when_lost(branches),
            *gaps,
            tied[self._tie_break % len(tied)],
        )
        order = [action for action in choices if action is not None]
        if all(branch.action != order[0] for branch in branches):  # a pruned move, or an offer
            branches.append(first._replace(action=order[0], visits=0, prior=0, policy=0))
        level = first.chances[self.seat] if self.win is None else 1.0
        return in_order(branches, order), level, gaps

    def _when_lost(self, branches: Sequence[Branch]) -> int | None:
        lost = self.profile.lost if self._has_net and self.game.num_seats == 2 else None
        chances = {branch.action: branch.chances[self.seat] for branch in branches if branch.visits}
        if not (lost and len(chances) > 1 and max(chances.values()) < lost.below):
            return None
        action = TurnSearch(self._native[0], lost.settings).best_action(self.game, lost.simulations)
        is_as_good = action in chances and chances[action] >= max(chances.values()) - lost.slack
        return action if is_as_good else None

    def branches(self, path: Sequence[int] = ()) -> list[Branch]:
        """The moves or outcomes after a path of actions, best first, as far as it has thought."""
        if path or not self._is_choosing:
            return self.search.branches(path)
        if self._ranking is not None:
            return self._ranking
        if not self.search.branches():
            self._simulate(0, None)
        branches, level, gaps = self._standings()
        is_plain = not gaps and self.win is None
        return branches if is_plain else ranked(branches, self.seat, level, gaps, len(gaps))

    def best_action(self) -> int:
        """What the mover should play, as far as it has thought."""
        if not self.game.actions():
            raise ValueError("nobody has a move to choose here")
        settled = self._settled()
        return self.branches()[0].action if settled is None else settled

    @property
    def is_settled(self) -> bool:
        """Whether the decision took no search: a certain win, a trade or the only move."""
        return self._settled() is not None

    def chances(self, path: Sequence[int] = ()) -> Chances:
        """Each seat's chance of winning after a path of actions, as far as it has thought."""
        if self.win is not None and not path:
            return tuple(float(seat == self.seat) for seat in range(self.game.num_seats))
        if self._is_replying and not path:
            return self.branches()[0].chances
        return self.search.chances(path)
