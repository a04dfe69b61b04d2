"""How fair a board is: each seat's win chance once all have opened well."""

from collections.abc import Sequence
from functools import partial, reduce
from statistics import fmean
from typing import NamedTuple

from catan.agent import CatanGame
from catan.agent.players import load_native
from catan.agent.profile import ROLLOUTS
from catan.analysis.review.coach import Coach
from catan.analysis.review.judge import Judge
from catan.analysis.review.panel import Progress
from catan.engine import Move, State
from search.decide.rollouts import Rollouts
from search.results import Chances
from search.support.errands import errand

FAIR = 0.05  # the most by which the best seat may lead the worst
HORIZON = 24  # rolls
_BATCH = 32  # rollouts in one task
# A board goes on to the next, larger round of rollouts while its seats are this close.
_ROUNDS = ((0.10, range(96)), (0.06, range(96, 96 + 512)))


class Rating(NamedTuple):
    opening: Sequence[Move]
    chances: Chances
    rollouts: int  # behind the chances; 0 if the net alone gave them

    @property
    def is_fair(self) -> bool:
        return self.rollouts == len(_ROUNDS[-1][1]) and spread(self.chances) <= FAIR


@errand
def rate(coach: Coach, start: State, progress: Progress | None = None) -> Rating:
    """Each round has new dice, so the luck that got a board this far is not in its figures."""
    with coach.panel() as panel:
        (rating,) = panel.run([partial(_opened, start=start)], progress)
        state = reduce(State.after, rating.opening, start)
        for widest, numbers in _ROUNDS:
            if spread(rating.chances) > widest:
                break
            batches = (range(first, first + _BATCH) for first in numbers[::_BATCH])
            tasks = [partial(_played, coach=coach, state=state, numbers=each) for each in batches]
            rating = Rating(rating.opening, _mean(panel.run(tasks, progress)), len(numbers))
    return rating


def spread(chances: Chances) -> float:
    return max(chances) - min(chances)


def _opened(judge: Judge, start: State) -> Rating:
    opening = judge.rest_of_setup(start)
    return Rating(opening, judge.estimate(reduce(State.after, opening, start), 0), 0)


def _played(judge: Judge, coach: Coach, state: State, numbers: range) -> Chances:
    judge.check_stop()
    net = load_native(coach.checkpoint, state.rules.seats)
    rollouts = Rollouts(net, ROLLOUTS.settings, ROLLOUTS.simulations, coach.seed)
    return _mean([game[-1] for game in rollouts.run(CatanGame(state), 0, numbers, HORIZON)])


def _mean(samples: Sequence[Chances]) -> Chances:
    return tuple(map(fmean, zip(*samples, strict=True)))
