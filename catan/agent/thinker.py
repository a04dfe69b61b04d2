"""The search, in Catan's terms: states in, moves and win chances out."""

import functools
import operator
import os
import random
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from catan.agent.game import CatanGame
from catan.agent.players import SETTINGS, for_any_seats, load_native, playoff_terms
from catan.engine import Kind, Move, State
from search.evaluator import Evaluator
from search.hopeless import last_stand
from search.mcts import Search
from search.playoff import Playoff, Results
from search.probes import Probes
from search.results import Branch, chance_of
from search.settings import Settings
from search.support.pool import usable_cores

MOST_THREADS = 8  # by default: every simulation passes the root, which one thread holds at a time
LEAST_GAIN = 1e-8  # in value, for which a playoff goes on with the work of one more simulation


@dataclass(frozen=True)
class Candidate:
    """A move, or an outcome of chance, and what the search makes of it.

    Args:
        move: The move or outcome.
        visits: The simulations that went through it.
        prior: The policy's probability for it before any search, or an outcome's odds.
        win_chance: The chance of winning after it.
        line: The likeliest play after it.
        chances: Every seat's chance of winning after it, as far as it has been searched.
    """

    move: Move
    visits: int
    prior: float
    win_chance: float
    line: tuple[Move, ...]
    chances: tuple[float, ...] = ()


@dataclass(frozen=True)
class Report:
    """What a search has found. Win chances are those of the seat that it is run for.

    Args:
        win_chance: The chance of winning from the position.
        simulations: The simulations behind that figure.
        candidates: The moves or outcomes that can follow, best first.
        chances: Every seat's chance of winning, as far as the position has been searched.
    """

    win_chance: float
    simulations: int
    candidates: tuple[Candidate, ...]
    chances: tuple[float, ...] = ()


def _equip(
    checkpoint: str | os.PathLike[str] | None,
    settings: Settings,
    seed: int,
    threads: int,
    seats: int,
) -> tuple[Evaluator, Search]:
    # One more than the search's, so that win_chance() can be called while it runs.
    judge, first, *helpers = (load_native(checkpoint, seats) for _ in range(threads + 1))
    return judge, Search(first, settings, seed, helpers)


class Thinker:
    """Analyses one position at a time, and shows what it finds.

    It makes no offers to other seats. A Player does.

    Args:
        checkpoint: The net's file, or a training run's folder. The default is nexus.
        seed: Makes the search repeatable. By default it differs from run to run.
        settings: The search's constants. The default is those that nexus plays with.
        threads: How many threads a timed or endless search uses. None is one for each core, up
            to eight. A search for a number of simulations alone uses one, and repeats exactly.
    """

    def __init__(
        self,
        checkpoint: str | os.PathLike[str] | None = None,
        *,
        seed: int | None = None,
        settings: Settings | None = None,
        threads: int | None = 1,
    ) -> None:
        threads = min(usable_cores(), MOST_THREADS) if threads is None else threads
        if threads < 1:
            raise ValueError(f"a search needs at least one thread, not {threads}")
        seed = random.getrandbits(64) if seed is None else operator.index(seed)
        self._game, self._seat = CatanGame(), 0
        self._settings = settings or SETTINGS
        self._equip = functools.partial(_equip, checkpoint, self._settings, seed, threads)
        seats, (self._judge, self._search) = for_any_seats(self._equip)
        self._equipped = {seats: (self._judge, self._search)}
        self._probes = functools.cache(lambda: Probes(load_native(checkpoint), seed))
        self._playoff: Playoff | None = None
        self._known: Results = {}

    def _for(self, state: State) -> tuple[Evaluator, Search]:
        """The net and the search for so many seats as `state` has."""
        if (seats := _checked(state).rules.seats) not in self._equipped:
            self._equipped.setdefault(seats, self._equip(seats))
        return self._equipped[seats]

    def set_position(self, state: State, seat: int, only: Collection[Move] | None = None) -> None:
        """Think about `state` as `seat` sees it, keeping what is known from earlier positions.

        `only` limits that seat's present choice to these moves.
        """
        view = _checked(state).view(seat)
        game, actions = CatanGame(view), None
        if only is not None:
            actions = {game.action(move) for move in only}
            if actions.isdisjoint(game.actions()):
                game = CatanGame(view, pruning=())
        judge, search = self._for(state)
        search.set_root(game, seat, actions)
        if (seat, view.turns_done) != (self._seat, self._game.state.turns_done):
            self._known = {}
        self._game, self._seat, self._judge, self._search = game, seat, judge, search
        self._playoff = None

    def run(self, simulations: int | None = None, seconds: float | None = None) -> int:
        """Search for so many `simulations` or `seconds`, whichever ends first, or until stop().

        Returns the number of simulations made.
        """
        return self._search.run(simulations, seconds)

    def play_off(self, seconds: float) -> bool:
        """After a run(), compare the seat's best moves by rollouts, for about so many `seconds`.

        best_move() and report() take the results in. Returns False once more rollouts are not
        worth making. It needs two seats, and the seat to be the one that is to move.
        """
        if self._game.num_seats > 2 or self._game.turn() != self._seat:
            raise ValueError("a playoff is for the seat that is to move in a game of two")
        if self._playoff is None:
            self._search.run(1)
            terms = playoff_terms(self._game)
            self._playoff = Playoff(self._search, self._game, self._probes(), terms, self._known)
        deadline = time.perf_counter() + seconds
        while (is_open := self._playoff.advance(LEAST_GAIN)) and time.perf_counter() < deadline:
            pass
        return is_open

    def stop(self) -> None:
        """End the run() that another thread is in."""
        self._search.stop()

    def best_move(self) -> Move:
        """The move that the search prefers so far."""
        if stand := self._last_stand():
            return stand
        if self._playoff:
            return self._game.move(self._playoff.leader.action)
        return self._game.move(self._search.best_action())

    def report(self, path: Sequence[Move] = ()) -> Report:
        """The search's view of the position, or of the one that `path` leads to."""
        state, actions = self._game.state, list[int]()
        chance = self._search.chances()[self._seat]
        for move in path:
            action = CatanGame(state).action(self._as_seen(state, move))
            known = [b for b in self._search.branches(actions) if b.action == action and b.visits]
            state.apply(self._as_seen(state, move))
            chance = (
                self._chance(actions, known[0]) if known else self.win_chance(state, self._seat)
            )
            actions.append(action)
        game = CatanGame(state)
        candidates = tuple(
            Candidate(
                game.move(branch.action),
                round(branch.visits),
                branch.prior,
                self._chance(actions, branch),
                self._line(game, [*actions, branch.action]) if branch.visits else (),
                tuple(self._search.chances([*actions, branch.action])),
            )
            for branch in self._search.branches(actions)
        )
        if self._playoff and not path:
            candidates = self._played_off(candidates, self._playoff.values())
        if not path and (stand := self._last_stand()):
            candidates = tuple(sorted(candidates, key=lambda c: c.move != stand))
        visits = sum(c.visits for c in candidates)
        return Report(chance, visits, candidates, tuple(self._search.chances(actions)))

    def win_chance(self, state: State, seat: int) -> float:
        """The chance that `seat` wins from `state`, as the net sees it without any search."""
        return self._for(state)[0].chances(CatanGame(state), seat)[seat]

    def _last_stand(self) -> Move | None:
        if self._game.turn() != self._seat:
            return None
        action = last_stand(self._search, self._game, self._judge, self._settings)
        return None if action is None else self._game.move(action)

    def _played_off(
        self, candidates: Sequence[Candidate], values: dict[int, float]
    ) -> tuple[Candidate, ...]:
        """Those that were played out come first. The best keeps the level that the search gave."""
        others = {self._game.action(candidate.move): candidate for candidate in candidates}
        ranked, top = [], max(values.values())
        for action, value in values.items():
            own = max(0.0, candidates[0].win_chance + (value - top) / 2)
            chances = (1 - own, own) if self._seat else (own, 1 - own)
            ranked.append(replace(others.pop(action), win_chance=own, chances=chances))
        return (*ranked, *others.values())

    def _chance(self, actions: list[int], branch: Branch) -> float:
        if self._game.num_seats > 2:
            return self._search.chances([*actions, branch.action])[self._seat]
        return chance_of(branch.value, self._seat)

    def _as_seen(self, state: State, move: Move) -> Move:
        if state.turn == self._seat or move.kind not in (Kind.DRAW, Kind.STEAL):
            return move
        is_robbed = move.kind is Kind.STEAL and state.position().victim in (None, self._seat)
        return move if is_robbed else Move(move.kind)

    def _line(self, game: CatanGame, actions: list[int]) -> tuple[Move, ...]:
        return tuple(game.moves_along([actions[-1], *self._search.line(actions)])[1:])


def _checked(state: State) -> State:
    """CatanGame would take None for an empty board."""
    if not isinstance(state, State):
        raise TypeError(f"expected a State, not {state!r:.80}")
    return state
