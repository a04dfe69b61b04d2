"""What a run of one seat's moves cost, by where it ends against where the best run would.

A run is a seat's consecutive moves, up to the next chance event or the end of its turn. The search
that picks the best run does not value it, since the best of many noisy values is too high. Both
ends are valued afresh, alike, and a gap is measured a second time before it is believed.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from catan.agent import CatanGame
from catan.agent.players import SETTINGS, load_native
from catan.engine import IllegalMove, Kind, Move, Phase, State
from search.mcts import Search
from search.results import chance_of

NOISE = 0.005  # a smaller gap between two searches counts as none
_SETUP_EFFORT = 4  # the setup has fifty choices and weighs the most
_GLANCE = 32  # a glance gets this part of the budget, since a roll needs eleven
_LONGEST_RUN = 60


@dataclass(frozen=True)
class Plan:
    moves: tuple[Move, ...]  # to the end of the run
    sequel: tuple[Move, ...]  # the likeliest play after that
    end: State


@dataclass(frozen=True)
class Finding:
    """What is found for one move of a run."""

    best: Plan  # from before it
    win_chance: float
    loss: float


class Judge:
    """Every search starts from nothing with a fixed seed, so equal positions get equal values."""

    def __init__(self, checkpoint: Path | None, simulations: int, seed: int) -> None:
        self._evaluator, self._simulations, self._seed = load_native(checkpoint), simulations, seed

    def grade(self, states: Sequence[State], moves: Sequence[Move], seat: int) -> list[Finding]:
        """`states` are the seat's views: the one before each move, and one after the last."""
        turn = states[0].turns_done
        best = self._plan(states[0], seat, turn)
        end = self._plan(states[-1], seat, turn).end  # the game may stop in mid-run
        floor = self._value(end, seat, again=False)
        level = floor
        differs = best.end != end and not _buys_early_or_late(moves, best)
        if differs and self._value(best.end, seat, again=False) - floor > NOISE:
            floor = self._value(end, seat, again=True)
            level = self._value(best.end, seat, again=True)
        if level - floor <= NOISE:
            sequel = best.sequel if best.end == end else ()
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
                rest = self._plan(states[i + 1], seat, turn)
                value = self._value(rest.end, seat, again=True)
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
        return self._value(end, seat, again=True)

    def glance(self, state: State, seat: int) -> float:
        """The win chance of `seat` by a short search, enough to see what a roll lets it build."""
        return self._searched(state.view(seat), seat, 1, self._simulations // _GLANCE)

    def _search(self, salt: int) -> Search:
        return Search(self._evaluator, SETTINGS, (3 * self._seed + salt) % 2**63)

    def _budget(self, state: State) -> int:
        setup = state.phase in (Phase.SETUP_SETTLEMENT, Phase.SETUP_ROAD)
        return self._simulations * (_SETUP_EFFORT if setup else 1)

    def _plan(self, state: State, seat: int, turn: int) -> Plan:
        search, budget = self._search(0), self._budget(state)
        moves: list[Move] = []
        sequel: tuple[Move, ...] = ()
        while run_goes_on(state, seat, turn) and len(moves) < _LONGEST_RUN:
            state = ready_for(state, seat)
            (move, *others), sequel = state.legal_moves(), sequel[1:]
            if others:
                game = CatanGame(state)
                search.set_root(game, seat)
                search.run(max(budget // 2, 1) if moves else budget)
                action = search.best_action()
                move, *rest = game.moves_along([action, *search.line([action])])
                sequel = tuple(rest)
            moves.append(move)
            state = state.after(move)
        return Plan(tuple(moves), sequel, state)

    def _value(self, state: State, seat: int, again: bool) -> float:
        budget = self._budget(state)
        return self._searched(state, seat, 2 if again else 1, budget if again else budget // 4)

    def _searched(self, state: State, seat: int, salt: int, simulations: int) -> float:
        if state.winner is not None:
            return float(state.winner == seat)
        search = self._search(salt)
        search.set_root(CatanGame(state), seat)
        search.run(max(simulations, 1))
        return chance_of(search.value, seat)


def ready_for(state: State, seat: int) -> State:
    """When both seats owe a discard, either may go first."""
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
