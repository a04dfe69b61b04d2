"""Settles a close decision by rollouts, which look past the errors that a tree shares with its net.

Rollouts move a value away from the search's, and further the more there are. All moves get the same
seeds, so only their differences matter. A move is played out for as long as the gain that is
expected of more rollouts, their knowledge gradient (Frazier et al. 2008), is worth their price.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import NormalDist, fmean

from search.game import GAME_OVER, Game
from search.mcts import Search
from search.rollouts import Rollouts

NORMAL = NormalDist()
RELIANCE = 0.55  # on what rollouts find; the rest comes of their own poor moves
GUESS_WEIGHT = 3  # the rollouts that the first guess of their spread counts as
MOST_ROUNDS = 500
DECIDED = 0.9  # beyond this value, the noise of rollouts would only pick wasteful moves


@dataclass(frozen=True)
class Terms:
    """How one sort of decision is played off.

    Args:
        horizon: The outcomes of chance after which a rollout stops.
        trust: How many rollouts the search's value counts as.
        spread: A first guess at how far two moves' rollouts differ, in an even game.
        moves: The most moves that take part.
    """

    horizon: int = 4
    trust: float = 6
    spread: float = 0.14
    moves: int = 3


TermsFor = Callable[[Game], Terms]
Results = dict[int, list[float]]  # the rollouts of each position, by its key


@dataclass
class Contender:
    action: int
    end: Game  # where the search's line leaves the mover's hands
    prior: float  # the search's value, for the mover
    results: list[float] = field(default_factory=list)


def end_of_line(game: Game, actions: list[int]) -> Game:
    """A rollout sees one move ahead, so it could not be left to finish a plan of several."""
    end = game.copy()
    for action in actions:
        if end.turn() != game.turn() or action not in end.actions():
            break
        end.play(action)
    return end


class Playoff:
    """Among the best moves of a `search` whose root is `game`, which has two seats and keys.

    `known` holds rollouts from earlier decisions of the same seat, and gains the new ones.
    """

    def __init__(
        self, search: Search, game: Game, rollouts: Rollouts, terms: Terms, known: Results
    ) -> None:
        self.rollouts, self.terms, self.mover = rollouts, terms, game.turn()
        self.rounds, self.played = 0, 0
        self.alive: list[Contender] = []
        self.dropped: dict[int, float] = {}  # how far each was behind
        branches, sign, keys = search.branches(), 1 - 2 * self.mover, set()
        self.guess = terms.spread * (1 - branches[0].value ** 2)
        is_decided = search.proven or abs(branches[0].value) > DECIDED
        for branch in branches[: 1 if is_decided else 2 * terms.moves]:
            if self.alive and (not branch.visits or len(self.alive) == terms.moves):
                break
            end = end_of_line(game, [branch.action, *search.line([branch.action])])
            key = end.position_key(self.mover)
            if key not in keys:  # or it is the same moves in another order
                keys.add(key)
                # A move with few visits has had less chance to be refuted.
                prior = min([sign * branch.value, *(first.prior for first in self.alive[:1])])
                self.alive.append(Contender(branch.action, end, prior, known.setdefault(key, [])))

    def value(self, contender: Contender) -> float:
        surplus = sum(contender.results[: self.rounds]) - self.rounds * contender.prior
        return contender.prior + RELIANCE * surplus / (self.terms.trust + self.rounds)

    @property
    def leader(self) -> Contender:
        return max(self.alive, key=self.value)

    def values(self) -> dict[int, float]:
        """The mover's value after each move that took part, the best first."""
        found = {contender.action: self.value(contender) for contender in self.alive}
        best = max(found.values())
        found |= {action: best - behind for action, behind in self.dropped.items()}
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def promise(self, rival: Contender, leader: Contender) -> float:
        """The most that a further pair of rollouts is expected to gain, in a run of any length."""
        gaps = [leader.results[i] - rival.results[i] for i in range(self.rounds)]
        mean = fmean(gaps or [0])
        squares = GUESS_WEIGHT * self.guess**2 + sum((gap - mean) ** 2 for gap in gaps)
        weight, lead = self.terms.trust + self.rounds, self.value(leader) - self.value(rival)
        doubt = squares / (GUESS_WEIGHT + max(self.rounds - 1, 0)) / weight
        gains: list[float] = []
        for more in (1, 4, 16, 64, 256):
            shift = RELIANCE * (doubt * more / (weight + more)) ** 0.5 + 1e-9
            gain = shift * NORMAL.pdf(lead / shift) - lead * NORMAL.cdf(-lead / shift)
            gains.append(gain / more)
        return max(gains)

    def advance(self, price: float) -> bool:
        """Give one more rollout to each move for which that is worth `price`, in value for each
        outcome of chance that it plays. Returns False once the decision is settled."""
        leader, least = self.leader, 2 * price * self.terms.horizon
        for rival in [contender for contender in self.alive if contender is not leader]:
            if self.rounds >= MOST_ROUNDS or self.promise(rival, leader) < least:
                self.dropped[rival.action] = self.value(leader) - self.value(rival)
                self.alive = [contender for contender in self.alive if contender is not rival]
        if len(self.alive) == 1:
            return False
        for contender in self.alive:
            if len(contender.results) == self.rounds:
                contender.results.append(self.play_out(contender.end))
        self.rounds += 1
        return True

    def play_out(self, end: Game) -> float:
        if end.turn() == GAME_OVER:
            return (1 - 2 * self.mover) * end.value()
        self.played += self.terms.horizon
        return 2 * self.rollouts.win_chance(end, self.mover, self.rounds, self.terms.horizon) - 1
