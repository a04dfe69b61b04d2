"""A search's candidate moves, each with its line and the reason for its place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from catan.agent import Candidate, Limit, Thinker
from catan.analysis.records.words import line_words
from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.grades import NOISE, SIMULATIONS
from catan.analysis.review.judge import limit_of
from catan.analysis.review.market import Market
from catan.analysis.review.reasons import best_line, explain, own_run
from catan.engine import Move, Phase, State

SHOWN = 5
_COMPARED = 8
_EFFORT = 5  # one position gets this many times a review's budget


@dataclass(frozen=True)
class Option:
    move: Move
    win_chance: float
    run: tuple[Move, ...]  # `move`, and the seat's own moves up to chance or the turn's end
    line: tuple[Move, ...]  # the run, and in the setup the placements expected after it
    why: str  # the best against the next best, or any other against the best


def advise(
    state: State,
    checkpoint: Path | None = None,
    *,
    simulations: int = SIMULATIONS,
    seed: int = 0,
    names: Sequence[str] = (),
) -> list[Option]:
    """The best moves for the seat that is to move, best first, each with its reason.

    While an offer is open these are the answers to it, or the partners. To make an offer is never
    among them: suggest_offers() gives those.

    Args:
        state: The position. Only what that seat can see is used.
        checkpoint: The net; by default nexus.
        simulations: A review's budget for each search. This one gets five times as many.
        seed: Another seed gives a second opinion.
        names: What the reasons call the seats, if there are more than two.
    """
    if state.to_move is None:
        raise ValueError("nobody has a move to choose in this position")
    thinker = Thinker(checkpoint, seed=seed, seats=state.rules.seats)
    thinker.set_position(state, state.to_move)
    thinker.think(advice_limit(simulations), _COMPARED)
    return explained(thinker, state, thinker.report().candidates, names=names)


def advice_limit(simulations: int) -> Limit:
    """For one position, where a review gives each decision so many."""
    return limit_of(_EFFORT * simulations)


def explained(
    thinker: Thinker,
    state: State,
    candidates: Sequence[Candidate],
    count: int = SHOWN,
    names: Sequence[str] = (),
) -> list[Option]:
    """As options_of(), and for the replies to an open offer too, whose trades `thinker` rates."""
    if state.phase not in OFFER_PHASES or not candidates or candidates[0].win_chance == 1:
        return options_of(state, candidates, count, names)
    market = Market(thinker.trading_chances, state, state.to_move or 0, names)
    choice = candidates[0].move
    return [
        Option(c.move, c.win_chance, (c.move,), (c.move,), market.why(c.move, choice))
        for c in candidates[:count]
    ]


def options_of(
    state: State, candidates: Sequence[Candidate], count: int = SHOWN, names: Sequence[str] = ()
) -> list[Option]:
    """The first `count` candidates of a search of `state` that it has looked at, with reasons."""
    if state.to_move is None or not candidates:
        return []
    view = state.view(state.to_move)
    seen = [candidates[0], *(c for c in candidates[1 : max(count, _COMPARED)] if c.visits)]
    lines = [best_line((c.move, *c.line)) for c in seen]
    best, *others = (
        Option(c.move, c.win_chance, own_run(view, line), line, "")
        for c, line in zip(seen, lines, strict=True)
    )
    rivals = [other for other in others if not _transposes(view, best, other)]
    return [
        replace(best, why=_why_best(view, best, rivals, names)),
        *(replace(other, why=_why_not(view, best, other, names)) for other in others[: count - 1]),
    ]


def contenders(
    state: State, options: Sequence[Option], played: Sequence[Move] = ()
) -> list[tuple[Move, ...]]:
    """The runs worth playing out: the best three that differ, and the one that was played."""
    best = distinct_runs(state, [option.run for option in options])[:3]
    return distinct_runs(state, [*best, tuple(played)])


def distinct_runs(state: State, runs: Sequence[tuple[Move, ...]]) -> list[tuple[Move, ...]]:
    """Without the empty ones, and those that end where an earlier one does."""
    ends = [reduce(State.after, run, state) for run in runs]
    return [run for i, run in enumerate(runs) if run and ends[i] not in ends[:i]]


def _why_best(view: State, best: Option, rivals: Sequence[Option], names: Sequence[str]) -> str:
    """Against the next best, unless the reader would sooner ask why not to score a point."""
    if _end(view, best).winner is not None:
        return "It wins this turn."
    if not rivals:
        return "The search finds no other line worth a look."

    def name(option: Option) -> str:
        return f"“{line_words(view.board, option.run, names)}”"

    def scores(option: Option) -> bool:
        seat = view.to_move or 0
        return _end(view, option).points(seat) > _end(view, best).points(seat)

    worse = [rival for rival in rivals if best.win_chance - rival.win_chance > NOISE]
    equal = [f"It is about equal to {name(rival)}." for rival in rivals if rival not in worse][:1]
    rival = next(filter(scores, worse), None if equal else rivals[0])
    if rival is None:
        return equal[0]
    reason = explain(view, *_compared(view, best, rival), most=2 - len(equal), names=names)
    return " ".join([*equal, reason.words(f"Compared with {name(rival)}, it")])


def _why_not(view: State, best: Option, other: Option, names: Sequence[str]) -> str:
    if _end(view, other).winner is not None:
        return "It wins this turn too."
    if _transposes(view, best, other):
        return "It is equal to the best line: the same moves in another order."
    if best.win_chance - other.win_chance <= NOISE:
        return "It is about equal to the best line: the search cannot tell them apart."
    return explain(view, *_compared(view, best, other), names=names).words("The best line")


def _compared(view: State, best: Option, other: Option) -> tuple[Sequence[Move], Sequence[Move]]:
    """Their runs, each with the next placement if the seat makes two in a row in the setup."""
    end = _end(view, best)
    if end.phase is Phase.SETUP_SETTLEMENT and end.to_move == view.to_move:
        length = len(best.run) + 2  # a settlement and its road
        if min(len(best.line), len(other.line)) >= length:
            return best.line[:length], other.line[:length]
    return best.run, other.run


def _transposes(view: State, best: Option, other: Option) -> bool:
    return _end(view, best) == _end(view, other)


def _end(view: State, option: Option) -> State:
    return reduce(State.after, option.run, view)
