"""Settling a decision by rollouts: nexus plays each line on many times, with luck subtracted.

A search shares its net's errors, so no move is called an error on its word. The played line and the
better one meet in a contest, and get rollouts with the same dice for as long as it is in doubt.

Most of the net's error shows within ten rolls, with a third of the noise of thirty, so the near
rolls measure the gap. Some shows only later, as when a point ends the friendly robber's shelter. So
the rollouts of a likely error go further, and if the far rolls clearly keep less than half of the
gap, theirs counts. A placement is measured by the far rolls alone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from statistics import fmean

from catan.analysis.records.record import Record
from catan.analysis.review.grades import (
    LEAST_ERROR,
    NOISE,
    SETUP,
    Decision,
    Estimate,
    GameReview,
    PlayedOut,
)
from catan.analysis.review.judge import Judge, ready_for
from catan.analysis.review.panel import Panel, Progress, part_of
from catan.engine import Move, State
from search.matches.scores import mean_interval

_BATCH = 16  # rollouts for each line in one task; so many spread their dice evenly
_NEAR, _FAR = range(2, 10), range(12, 24)  # the rolls whose win chances are averaged
_ASKED = 5  # simulations of the budget for each rollout of play_out()
_ROLLS = 128  # for each simulation of the budget, shared by the seats, in all of a game's contests
_FEWEST, _MOST_FAR, _MOST = 48, 160, 512  # rollouts for each line of an error
_SURE = 1.5  # margins that a gap must clear to end a contest early, as it is looked at many times

Line = tuple[Move, ...]
Games = list[list[list[float]]]  # by line and by rollout, the win chance after each roll
Scores = list[tuple[float, ...]]  # by rollout, then by line


@dataclass(eq=False)
class Contest:
    """Between a better line and a played one, which lead to `ends` as `seat` sees them.

    `estimate` is how far a search puts the played line behind.
    """

    seat: int
    lines: tuple[Line, Line]
    ends: tuple[State, State]
    estimate: float
    is_setup: bool = False
    sequels: tuple[Line, Line] = ((), ())  # between each line and its end: the rest of the setup
    near: Scores = field(default_factory=list)
    far: Scores = field(default_factory=list)  # of those rollouts that went so far
    # The gaps of those two, kept since they are slow to compute and are asked for in every round.
    _near_gap: Estimate = field(init=False)
    _far_gap: Estimate = field(init=False)

    def __post_init__(self) -> None:
        self._near_gap = self._far_gap = Estimate(self.estimate, 1.0)

    @property
    def horizon(self) -> int:
        """The rolls of its next rollouts."""
        is_likely = self.near and _is_error(self._near_gap)
        return _FAR.stop if self.is_setup or is_likely else _NEAR.stop

    def add(self, games: Games) -> None:
        self.near += _scores(games, _FAR if self.is_setup else _NEAR)
        self._near_gap = _gap(self.near)
        if len(games[0][0]) == _FAR.stop:
            self.far += _scores(games, _FAR)
            self._far_gap = _gap(self.far)

    @property
    def scores(self) -> Scores:
        """Those that count."""
        if not self.far:
            return self.near
        near, far = self._near_gap, self._far_gap
        return self.far if far.mean < min(near.mean / 2, near.mean - far.margin) else self.near

    @property
    def gap(self) -> Estimate:
        return self._far_gap if self.scores is self.far else self._near_gap

    @property
    def is_in_doubt(self) -> bool:
        if not self.near:
            return True
        near, count = self._near_gap, len(self.near)
        if count >= _MOST or near.mean + near.margin < LEAST_ERROR:
            return False
        is_clear = near.mean > _SURE * near.margin and near.mean - near.margin / 2 >= LEAST_ERROR
        if not (is_clear and count >= _FEWEST and self.far):
            return True
        far = self._far_gap
        is_known = self.scores is self.far or far.mean - far.margin / 2 > near.mean / 2
        return len(self.far) < _MOST_FAR and not is_known

    @property
    def loss(self) -> float:
        """An error is the rollouts' gap, if it is beyond their margin. Else the smaller estimate
        counts, and nothing if even that would be an error."""
        gap = self.gap
        if _is_error(gap):
            return min(gap.mean, 1.0)
        least = min(gap.mean, self.estimate)
        return least if NOISE < least < LEAST_ERROR else 0.0

    def verdict_on(self, found: Decision) -> Decision:
        """`found` with its loss, which is a fine move's if there is none."""
        if not (loss := self.loss):
            return replace(found, better=found.played, topic="", why="", facts=())
        found = replace(found, better=self.lines[0], sequels=self.sequels)
        if loss < LEAST_ERROR:
            return replace(found, loss=loss, win_chance=min(found.win_chance + loss, 1.0))
        result = _summed_up(self.lines, self.scores)
        chance = max(result.win_chances[0].mean, loss)
        return replace(found, loss=loss, win_chance=chance, played_out=result)


def decide(panel: Panel, contests: Sequence[Contest], progress: Progress | None = None) -> None:
    """Give rollouts to those in doubt, a round at a time. If the budget cannot pay for a whole
    round, the likeliest errors come first."""
    if not contests:
        return
    least = 4 * _FEWEST * _FAR.stop
    left = budget = max(_ROLLS * panel.simulations // contests[0].ends[0].rules.seats, least)
    while True:
        chosen, spent = [], budget - left
        for contest in sorted(contests, key=lambda contest: -contest.gap.mean):
            if contest.is_in_doubt and (cost := 2 * _BATCH * contest.horizon) <= left:
                chosen.append(contest)
                left -= cost
        if not chosen:
            return
        tasks = [partial(_batch, c.ends, c.seat, len(c.near), c.horizon) for c in chosen]
        found = panel.run(tasks, part_of(progress, spent / budget, 1 - left / budget))
        for contest, games in zip(chosen, found, strict=True):
            contest.add(games)


def contest_of(
    judge: Judge, view: State, seat: int, better: Line, played: Line, estimate: float
) -> Contest:
    """Between two runs from `view`."""
    (ours, our_end), (theirs, their_end) = (_followed(view, m, judge) for m in (better, played))
    ends, is_setup = (our_end, their_end), view.phase in SETUP
    return Contest(seat, (better, played), ends, estimate, is_setup, (ours, theirs))


def _followed(view: State, line: Sequence[Move], judge: Judge) -> tuple[Line, State]:
    """The rest of the setup after `line`, and the position from which rollouts start."""
    end = reduce(State.after, line, view)
    sequel = judge.rest_of_setup(end)
    return sequel, reduce(State.after, sequel, end)


def play_out(
    panel: Panel, state: State, lines: Sequence[Sequence[Move]], progress: Progress | None = None
) -> PlayedOut:
    """Rollouts after each of `lines`, which are runs of the seat that is to move in `state`."""
    seat = state.turn if state.to_move is None else state.to_move
    ends = [end for _, end in panel.run([partial(_followed, state.view(seat), m) for m in lines])]
    firsts = range(0, max(panel.simulations // _ASKED, 1), _BATCH)
    tasks = [partial(_batch, ends, seat, first, _FAR.stop) for first in firsts]
    return _summed_up(
        lines, [s for games in panel.run(tasks, progress) for s in _scores(games, _FAR)]
    )


def play_out_worst(
    panel: Panel, record: Record, review: GameReview, seats: Iterable[int], progress: Progress
) -> GameReview:
    """The review, with more and longer rollouts of the costliest errors of `seats`.

    The grades stay as they are, and so do errors in trading, whose lines stop at an open offer.
    """
    states, settled = record.states(), {}
    errors = [
        error for seat in seats for error in review.players[seat].worst if not error.is_trading
    ]
    for done, error in enumerate(errors):
        state = ready_for(states[error.index], error.seat)
        step = part_of(progress, done / len(errors), (done + 1) / len(errors))
        found = play_out(panel, state, (error.better, error.played), step)
        settled[error.index, error.seat] = replace(error, played_out=found)

    def renewed(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
        return tuple(settled.get((d.index, d.seat), d) for d in decisions)

    players = tuple(replace(player, worst=renewed(player.worst)) for player in review.players)
    return replace(review, decisions=renewed(review.decisions), players=players)


def _batch(ends: Sequence[State], seat: int, first: int, horizon: int, judge: Judge) -> Games:
    return judge.rollouts(ends, seat, range(first, first + _BATCH), horizon)


def _scores(games: Games, rolls: range) -> Scores:
    by_line = ([fmean(game[rolls.start : rolls.stop]) for game in line] for line in games)
    return list(zip(*by_line, strict=True))


def _is_error(gap: Estimate) -> bool:
    return gap.mean >= LEAST_ERROR and gap.mean > gap.margin


def _gap(scores: Scores, line: int = 1) -> Estimate:
    return _estimate([game[0] - game[line] for game in scores])


def _summed_up(lines: Sequence[Sequence[Move]], scores: Scores) -> PlayedOut:
    chances = (_estimate([game[i] for game in scores]) for i in range(len(lines)))
    return PlayedOut(
        lines=tuple(map(tuple, lines)),
        games=len(scores),
        # With luck subtracted, a mean can stray past certainty.
        win_chances=tuple(replace(e, mean=min(max(e.mean, 0.0), 1.0)) for e in chances),
        gaps=tuple(_gap(scores, i) for i in range(len(lines))),
    )


def _estimate(samples: Sequence[float]) -> Estimate:
    low, high = mean_interval(samples) or (-1.0, 1.0)
    return Estimate(fmean(samples), (high - low) / 2)
