"""The thinker and the rollouts, as a review asks them."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from catan.agent import CatanGame, Limit, Thinker
from catan.agent.players import load_native
from catan.agent.profile import ROLLOUTS
from catan.analysis.review.appraisal import ready_to_answer
from catan.analysis.review.grades import SETUP
from catan.analysis.review.reasons import outcome_odds
from catan.engine import Move, Phase, State
from search.decide.rollouts import Rollouts
from search.results import Chances

_GLANCE = 32  # a glance gets this part of the budget, since a roll needs eleven
_SHARP = 3  # within this many points of the win, one turn may bring it
_BRIEF = 8  # a run that only looks for a win in this turn gets this part of the budget
_LONGEST_RUN = 60  # moves
_STEP = 0.05  # seconds between looks at whether to stop


class Stopped(Exception):
    """The judge was told to stop."""


@dataclass(frozen=True)
class BestRun:
    moves: tuple[Move, ...]
    sequel: tuple[Move, ...]  # the likeliest play after them
    end: State


def limit_of(simulations: int) -> Limit:
    """That of the coach's decisions, which like a player's spend more on a close one."""
    return Limit(simulations, average=True)


class Judge:
    """Each task starts from nothing with a fixed seed, so equal tasks get equal results."""

    def __init__(self, checkpoint: Path | None, simulations: int, seed: int) -> None:
        self.simulations, self.seed = simulations, operator.index(seed)
        self._thinker = Thinker(checkpoint, seed=seed)
        self._net = cache(partial(load_native, checkpoint))
        self._stopped = False

    def stop(self) -> None:
        """From another thread: make the work in hand, and any after it, raise Stopped."""
        self._stopped = True

    def check_stop(self) -> None:
        if self._stopped:
            raise Stopped

    def best_run(self, state: State, seat: int, limit: Limit | None = None) -> BestRun:
        """What nexus would play for `seat`, from `state` to the end of the run."""
        thinker, start, moves = self._thinker, state, list[Move]()
        sequel: tuple[Move, ...] = ()
        thinker.restart()
        while run_goes_on(start, state, seat) and len(moves) < _LONGEST_RUN:
            state = ready_for(state, seat)
            thinker.set_position(state, seat)
            thinker.start(limit or limit_of(self.simulations))
            if thinker.is_settled:
                sequel = sequel[1:]
            else:
                self._finish()
                sequel = thinker.report().candidates[0].line
            moves.append(thinker.best_move())
            state = state.after(moves[-1])
        return BestRun(tuple(moves), sequel, state)

    def rest_of_setup(self, state: State) -> tuple[Move, ...]:
        """The placements that are expected from `state` on. A rollout's own would be too hasty."""
        moves: list[Move] = []
        while state.phase in SETUP:
            run = self.best_run(state, state.turn, Limit(self.simulations, rollouts=False))
            moves, state = [*moves, *run.moves], run.end
        return tuple(moves)

    def outlook(self, state: State, viewer: int, effort: int = 1) -> Chances:
        """Every seat's win chance as `viewer` sees it, by a search of `effort` glances."""
        if state.is_over or self._net(state.rules.seats).firm(CatanGame(state)):
            return self.estimate(state, viewer)
        self._thinker.restart()
        self._thinker.set_position(state, viewer)
        self._thinker.start(Limit(max(self.simulations * effort // _GLANCE, 1), rollouts=False))
        self._finish()
        return self._thinker.outlook()

    def estimate(self, state: State, viewer: int) -> Chances:
        """The same by the net alone. The seats share a draw evenly."""
        seats = range(state.rules.seats)
        if state.is_over:
            return tuple(
                1 / len(seats) if state.is_drawn else float(s == state.winner) for s in seats
            )
        return self._thinker.chances(state, viewer)

    def trading_chances(self, state: State, viewer: int) -> Chances:
        """The same as nexus rates a position before or after a trade."""
        return self._thinker.trading_chances(state, viewer)

    def winning_odds(self, state: State, seat: int) -> float:
        """How often the best runs of `seat` win in this turn, over its rolls, draws and steals."""
        turn, limit = state.turns_done, Limit(max(self.simulations // _BRIEF, 1), rollouts=False)
        while run_goes_on(state, state, seat) and state.turns_done == turn:
            state = self.best_run(state, seat, limit).end
        if not state.is_chance or state.turns_done != turn:
            return float(state.winner == seat)
        odds = outcome_odds(state).items()
        return sum(p * self.winning_odds(state.after(move), seat) for move, p in odds)

    def rollouts(
        self, ends: Sequence[State], seat: int, numbers: range, horizon: int
    ) -> list[list[list[float]]]:
        """By end and by number, the win chance of `seat` after each roll. A number has its dice."""
        self.check_stop()
        net = self._net(ends[0].rules.seats)
        player = Rollouts(net, ROLLOUTS.settings, ROLLOUTS.simulations, self.seed)
        by_end = (player.run(CatanGame(end), seat, numbers, horizon) for end in ends)
        return [[[chances[seat] for chances in game] for game in games] for games in by_end]

    def _finish(self) -> None:
        self.check_stop()
        while self._thinker.step(_STEP):
            self.check_stop()


def is_sharp(state: State, seat: int) -> bool:
    """Whether `seat` is near enough to the win for one turn to bring it."""
    return state.points(seat) + _SHARP >= state.rules.points


def ready_for(state: State, seat: int) -> State:
    """When several seats owe a discard or an answer, any of them may go first."""
    if state.phase is Phase.ANSWER:
        own = state.holdings(seat)
        return state if own.offer or own.declined else ready_to_answer(state, seat)
    waiting = state.phase is Phase.DISCARD and state.holdings(seat).discards_owed
    return state.with_mover(seat) if waiting and state.to_move != seat else state


def run_goes_on(start: State, state: State, seat: int) -> bool:
    """Whether the run that `seat` began in `start` has another move in `state`."""
    return (
        state.turns_done == start.turns_done
        and (state.phase is Phase.DISCARD) == (start.phase is Phase.DISCARD)
        and not state.is_over
        and ready_for(state, seat).to_move == seat
    )
