"""What a run of one seat's moves cost, by where it ends against where the best run would.

The search that picks the best run visits the played one too seldom to measure the gap. So each end
is searched until both have the same number of visits: a quarter of the budget, and the whole of it
if that shows a gap. What a search has already seen of an end counts towards that number.
"""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from catan.agent import CatanGame
from catan.agent.players import for_any_seats, load_native
from catan.agent.profile import SETTINGS
from catan.analysis.review.deals import ready_to_answer
from catan.analysis.review.grades import NOISE, SETUP
from catan.engine import IllegalMove, Kind, Move, Phase, State
from search.evaluator import Evaluator
from search.mcts import Search
from search.results import Branch

_SETUP_EFFORT = 4  # the setup has fifty choices and weighs the most
_GLANCE = 32  # a glance gets this part of the budget, since a roll needs eleven
_SHARP = 3  # within this many points of the win, a glance looks four times as long
_LOOKS = 16  # how often a search is asked whether its choice is settled
_PRUNING = 1.33  # Leela Chess Zero's smart pruning: the runner-up never gets all the visits left
_DEPTHS = (4, 2, 1)  # a gap must show at each of these parts of the budget
_BRIEF = 8  # a plan that only looks for a win in this turn gets this part of the budget
_LONGEST_RUN = 60
_CROWDED = 2  # with more than two seats a simulation costs more, and a search gets this part


class Stopped(Exception):
    """The judge was told to stop."""


@dataclass(frozen=True)
class Plan:
    moves: tuple[Move, ...]  # to the end of the run
    sequel: tuple[Move, ...]  # the likeliest play after that
    end: State
    win_chance: float | None = None  # by the last search that the plan needed, if any
    search: Search | None = field(default=None, compare=False)  # that search


@dataclass(frozen=True)
class Finding:
    """What is found for one move of a run."""

    best: Plan  # from before it
    win_chance: float
    loss: float


class Judge:
    """Each task starts from nothing with a fixed seed, so equal tasks get equal results."""

    def __init__(self, checkpoint: Path | None, simulations: int, seed: int) -> None:
        self._load, self.simulations = partial(load_native, checkpoint), simulations
        self._nets = dict([for_any_seats(self._load)])
        self.seed = operator.index(seed)
        self._running: Search | None = None
        self._stopped = False

    def net(self, state: State) -> Evaluator:
        """The evaluator for so many seats as `state` has."""
        if (seats := state.rules.seats) not in self._nets:
            self._nets[seats] = self._load(seats)
        return self._nets[seats]

    def stop(self) -> None:
        """From another thread: make the work in hand, and any after it, raise Stopped."""
        self._stopped = True
        if running := self._running:
            running.stop()

    def check_stop(self) -> None:
        if self._stopped:
            raise Stopped

    def grade(self, states: Sequence[State], moves: Sequence[Move], seat: int) -> list[Finding]:
        """`states` are the seat's views: the one before each move, and one after the last."""
        turn = states[0].turns_done
        best = self.plan(states[0], seat, turn)
        played = self.plan(states[-1], seat, turn)  # the game may stop in mid-run
        end = played.end
        if best.moves == tuple(moves) or best.end == end:
            # There is nothing to compare, so the plan's own value will do for the ledger.
            level = floor = self._value_of(best, seat)
        elif _buys_early_or_late(moves, best):
            level = floor = self._value(played, seat, _DEPTHS[0])
        else:
            played = replace(played, search=self._search(end, 2))
            for part in _DEPTHS:
                level, floor = (self._value(plan, seat, part) for plan in (best, played))
                if level - floor <= NOISE:
                    break
        if level - floor <= NOISE:
            sequel = best.sequel if best.moves == tuple(moves) else ()
            return [
                Finding(Plan(tuple(moves[i:]), sequel, end), floor, 0.0) for i in range(len(moves))
            ]

        # Each part of the loss falls on the move after which it could no longer be avoided.
        findings = []
        for i, move in enumerate(moves):
            after, rest = level, _reordered(best, move, states[i + 1])
            if level == floor or (rest is None and i + 1 == len(moves)):
                after, rest = floor, Plan(tuple(moves[i + 1 :]), (), end)
            elif rest is None:
                rest = self.plan(states[i + 1], seat, turn)
                value = floor if rest.end == end else self._value(rest, seat)
                if value - floor <= NOISE:
                    after = floor
                elif level - value > NOISE:
                    after = value
            if after == level:
                best = replace(rest, moves=(move, *rest.moves))
            findings.append(Finding(best, level, level - after))
            best, level = rest, after
        return findings

    def value(self, end: State, seat: int) -> float:
        """The win chance of `seat` where a run ends, on the scale of a Finding's."""
        return self._value(Plan((), (), end), seat)

    def glance(self, state: State, seat: int, effort: int | None = None) -> float:
        """The win chance of `seat` by a short search, enough to see what a roll lets it build."""
        return self.outlook(state, seat, effort)[seat]

    def outlook(self, state: State, viewer: int, effort: int | None = None) -> tuple[float, ...]:
        """Every seat's win chance by a glance, from the view of `viewer`."""
        effort = effort or (4 if is_sharp(state, viewer) else 1)
        visits = self.allowance(state) * effort // _GLANCE
        return self._searched(self._search(state, 1), state, viewer, visits)

    def estimate(self, state: State, viewer: int) -> tuple[float, ...]:
        """Every seat's win chance by the net alone, from the view of `viewer`."""
        return tuple(self.net(state).chances(CatanGame(state), viewer))

    def allowance(self, state: State) -> int:
        """The simulations of a full search, after the setup."""
        return self.simulations if state.rules.seats == 2 else -(-self.simulations // _CROWDED)

    def plan(self, state: State, seat: int, turn: int, part: int = 1) -> Plan:
        """The best way for `seat` to finish its run, in the turn whose `turns_done` is `turn`."""
        search, budget = self._search(state, 0), self._budget(state) // part
        moves: list[Move] = []
        sequel: tuple[Move, ...] = ()
        chance = None
        while run_goes_on(state, seat, turn) and len(moves) < _LONGEST_RUN:
            state = ready_for(state, seat)
            game = CatanGame(state)
            action, *others = game.actions()
            move, sequel = game.move(action), sequel[1:]
            if others:
                search.set_root(game, seat)
                action, _, _, chances, _ = self._choose(search, budget // (2 if moves else 1))
                chance = chances[seat]
                move, *rest = game.moves_along([action, *search.line([action])])
                sequel = tuple(rest)
            moves.append(move)
            state = state.after(move)
        return Plan(tuple(moves), sequel, state, chance, search)

    def winning_odds(self, state: State, seat: int, turn: int) -> float:
        """How often the plans of `seat` win in this turn, over all its rolls, draws and steals."""
        end = self.plan(state, seat, turn, _BRIEF).end
        if not end.is_chance or end.turns_done != turn:
            return float(end.winner == seat)
        return sum(p * self.winning_odds(end.after(move), seat, turn) for move, p in end.outcomes())

    def _choose(self, search: Search, budget: int) -> Branch:
        """The most visited move. The search ends once the budget left is unlikely to change it."""
        budget = max(budget, 1)
        step = -(-budget // _LOOKS)
        for left in range(budget, 0, -step):
            self._run(search, min(step, left))
            first, second, *_ = search.branches()
            if search.proven or _PRUNING * (first.visits - second.visits) > left - step:
                break
        return first

    def _run(self, search: Search, simulations: int) -> None:
        self._running = search
        self.check_stop()
        search.run(simulations)
        self.check_stop()

    def _search(self, state: State, salt: int) -> Search:
        return Search(self.net(state), SETTINGS, (3 * self.seed + salt) % 2**63)

    def _budget(self, state: State) -> int:
        return self.allowance(state) * (_SETUP_EFFORT if state.phase in SETUP else 1)

    def _value_of(self, plan: Plan, seat: int) -> float:
        if plan.win_chance is None or plan.end.winner is not None:
            return self.glance(plan.end, seat, 1 if plan.end.is_chance else 4)
        return plan.win_chance

    def _value(self, plan: Plan, seat: int, part: int = 1) -> float:
        search = plan.search or self._search(plan.end, 2)
        return self._searched(search, plan.end, seat, self._budget(plan.end) // part)[seat]

    def _searched(self, search: Search, state: State, seat: int, visits: int) -> tuple[float, ...]:
        """The win chances as `seat` sees them, once `state` has had so many visits in all."""
        if state.winner is not None:
            return tuple(float(state.winner == each) for each in range(state.rules.seats))
        if self.net(state).firm(game := CatanGame(state)):
            return self.estimate(state, seat)
        search.set_root(game, seat)
        seen = round(sum(branch.visits for branch in search.branches()))
        self._run(search, max(visits - seen, 1))
        return search.chances()


def is_sharp(state: State, seat: int) -> bool:
    """Whether `seat` is near enough to the win for one turn to bring it."""
    return state.points(seat) + _SHARP >= state.rules.points


def ready_for(state: State, seat: int) -> State:
    """When several seats owe a discard or an answer, any of them may go first."""
    if state.phase is Phase.ANSWER:
        own = state.holdings(seat)
        return state if own.offer or own.declined else ready_to_answer(state, seat)
    waiting = state.phase is Phase.DISCARD and state.holdings(seat).discards_owed
    return state.with_discarder(seat) if waiting and state.to_move != seat else state


def run_goes_on(state: State, seat: int, turn: int) -> bool:
    return state.turns_done == turn and ready_for(state, seat).to_move == seat


def _reordered(plan: Plan, move: Move, after: State) -> Plan | None:
    """The rest of `plan`, if it still reaches its end once `move` has been made first."""
    if move not in plan.moves:
        return None
    rest = list(plan.moves)
    rest.remove(move)
    try:
        for later in rest:
            after = after.after(later)
    except IllegalMove:
        return None
    return Plan(tuple(rest), plan.sequel, plan.end) if after == plan.end else None


def _buys_early_or_late(moves: Sequence[Move], best: Plan) -> bool:
    """Whether the run ends in a purchase, and holds only what the best turn holds too."""
    if moves[-1].kind is not Kind.BUY_CARD:
        return False
    turn = takewhile(lambda move: move.kind is not Kind.END_TURN, (*best.moves, *best.sequel))
    return Counter(moves) <= Counter(turn)
