"""Choosing by rollouts, which look past the errors that a tree shares with its net.

Rollouts move a value away from the search's, and further the more there are. All moves get the same
dice, so only their differences matter. A move stays in the race for as long as the gain that is
expected of more rollouts, their knowledge gradient (Frazier et al. 2008), is worth their price.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from search.decide.crew import Crew
from search.decide.profile import RaceTerms, RolloutProfile, Shrinkage
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.mcts import Search
from search.results import Branch

NORMAL = NormalDist()
MOST_ROUNDS = 512
CORRECTION_ROLLS = 1  # of a rollout take about as long as one correction
LEAST_PRIOR = 0.003  # is added to each, so that the policy cannot rule a move out

Results = dict[tuple[int, int], list[float]]  # the rollouts of a position, by its key and horizon


class Finalist(NamedTuple):
    branch: Branch
    line: list[int]  # the search's, as far as the mover alone decides it
    end: Game
    actions: list[int]  # the first of the line, and any that reach its end in another order


@dataclass(eq=False)
class Contender:
    finalist: Finalist
    prior: float  # the mover's chance before any rollouts
    results: list[float]


def openness(chance: float) -> float:
    """1 in an even game and 0 in a decided one. Gaps and their noise shrink with it."""
    return 4 * chance * (1 - chance)


def own_part(game: Game, actions: Sequence[int]) -> tuple[list[int], Game]:
    """The start of a line up to where it leaves the mover's hands, and the position there."""
    line, end = [], game.copy()
    for action in actions:
        if end.turn() != game.turn() or action not in end.actions():
            break
        end.play(action)
        line.append(action)
    return line, end


def finalists(search: Search, game: Game, branches: Sequence[Branch], most: int) -> list[Finalist]:
    """The first of `branches` whose lines have different ends. The search's root is `game`."""
    by_end: dict[int, Finalist] = {}
    for branch in branches[: 2 * most]:
        if by_end and (not branch.visits or len(by_end) == most):
            break
        line, end = own_part(game, [branch.action, *search.line([branch.action])])
        key = end.position_key(game.turn()) or -1 - branch.action
        by_end.setdefault(key, Finalist(branch, line, end, [])).actions.append(branch.action)
    return list(by_end.values())


def expected_gap(best: Branch, other: Branch, mover: int, shrinkage: Shrinkage) -> float:
    """How far a move is behind the search's choice, before any rollouts.

    The values hold the net's error on each position, and the policy is a second opinion.
    """
    liking = [(branch.prior + LEAST_PRIOR) * (branch.visits + 1) for branch in (best, other)]
    in_policy = (0.1 + 0.9 * openness(best.chances[mover])) * math.log(liking[0] / liking[1])
    in_value = best.chances[mover] - other.chances[mover]
    return max(0, shrinkage.search * in_value + shrinkage.policy * in_policy)


class Race:
    """Among the first of `branches`, which are those of a `search` whose root is `game`.

    `known` holds rollouts from earlier decisions of the same seat, and gains the new ones.
    """

    def __init__(
        self,
        search: Search,
        game: Game,
        branches: Sequence[Branch],
        profile: RolloutProfile,
        terms: RaceTerms,
        known: Results,
    ) -> None:
        self.search, self.profile, self.terms, self.mover = search, profile, terms, game.turn()
        self.rounds = self.rolls = 0  # the rolls measure its work
        self.dropped: dict[int, float] = {}  # how far behind each was, if the search cannot say
        best = branches[0]
        self.openness = openness(best.chances[self.mover])
        self.alive: list[Contender] = []
        for finalist in finalists(search, game, branches, terms.moves):
            prior = finalist.branch.chances[self.mover]
            if not terms.breadth:
                gap = expected_gap(best, finalist.branch, self.mover, profile.shrinkage)
                prior = best.chances[self.mover] - gap
            key = finalist.end.position_key(self.mover)
            results = known.setdefault((key, terms.horizon), []) if key else []
            self.alive.append(Contender(finalist, prior, results))
        self.leader = self.favourite = max(self.alive, key=lambda contender: contender.prior)

    def correct(self, crew: Crew) -> None:
        """Move the first estimates by the evaluator's corrections, if it has any."""
        if not (self.terms.correction and crew.corrects and len(self.alive) > 1):
            return
        for contender in self.alive:
            shift = crew.correction(contender.finalist.end, self.mover)[self.mover]
            contender.prior += self.terms.correction * shift
        self.rolls += len(self.alive) * (1 + CORRECTION_ROLLS)
        self.leader = max(self.alive, key=lambda contender: contender.prior)

    def trust(self, rival: Contender) -> float:
        """How many rollouts the first estimate of its gap counts as. A large one is less sure."""
        size = abs(self.leader.prior - rival.prior) / (self.openness + 0.1)
        return self.terms.trust / (1 + self.terms.doubt * size)

    def gap(self, rival: Contender) -> float:
        """How far it is behind the leader."""
        first, rounds = self.leader.prior - rival.prior, self.rounds
        surplus = sum(self.leader.results[:rounds]) - sum(rival.results[:rounds])
        if not self.terms.breadth:
            surplus -= rounds * first
        return first + self.profile.shrinkage.rollouts * surplus / (self.trust(rival) + rounds)

    def gaps(self) -> dict[int, float]:
        """How far each move that was played out is behind the leader, which comes first."""
        alive = sorted(self.alive, key=lambda contender: contender is not self.leader)
        return {a: max(0, self.gap(c)) for c in alive for a in c.finalist.actions} | self.dropped

    def knowledge_gradient(self, rival: Contender) -> float:
        """The most that a further pair of rollouts is expected to gain, in a run of any length."""
        shrinkage, rounds = self.profile.shrinkage, self.rounds
        ours, theirs = self.leader.results[:rounds], rival.results[:rounds]
        squares = math.dist(ours, theirs) ** 2 - (sum(ours) - sum(theirs)) ** 2 / max(rounds, 1)
        squares = shrinkage.guess * (self.terms.spread * self.openness) ** 2 + max(squares, 0)
        weight, lead = self.trust(rival) + rounds, abs(self.gap(rival))
        variance = squares / (shrinkage.guess + max(rounds - 1, 0)) / weight
        gains: list[float] = []
        for more in (1, 4, 16, 64, 256):
            shift = shrinkage.rollouts * (variance * more / (weight + more)) ** 0.5 + 1e-9
            gain = shift * NORMAL.pdf(lead / shift) - lead * NORMAL.cdf(-lead / shift)
            gains.append(gain / more)
        return max(gains)

    def advance(self, price: float, crew: Crew, threads: int) -> bool:
        """Give more rollouts to each move for which they are worth `price`, in win chance for each
        simulation's work. Returns False once the decision is settled."""
        terms, corrects = self.terms, self.terms.corrects_ends and crew.corrects
        cost = terms.horizon + CORRECTION_ROLLS * corrects
        least = 2 * price * self.profile.spending.roll_work * cost
        for rival in [contender for contender in self.alive if contender is not self.leader]:
            if self.rounds >= MOST_ROUNDS or self.knowledge_gradient(rival) < least:
                if self.rounds or terms.breadth or self.leader is not self.favourite:
                    self.dropped |= dict.fromkeys(rival.finalist.actions, max(0, self.gap(rival)))
                self.alive.remove(rival)
        if len(self.alive) == 1:
            return False
        rounds = self.rounds + 2 * threads * min(1 + self.rounds // 32, 4)
        wanted = [(c, number) for c in self.alive for number in range(len(c.results), rounds)]
        starts = [(self.start_of(contender, number), number) for contender, number in wanted]
        tail = max(2, (terms.horizon + 4) // 3)  # the mean of these is steadier than any one
        corrected = terms.horizon - tail if corrects else -1
        found = crew.run(starts, self.mover, terms.horizon, corrected, threads)
        for (contender, _), rolls in zip(wanted, found, strict=True):
            result = sum(chances[self.mover] for chances in rolls[-tail:]) / tail
            contender.results.append(result - (rolls[0][self.mover] if terms.breadth else 0))
        self.rounds, self.rolls = rounds, self.rolls + len(wanted) * cost
        self.leader = min([self.leader, *self.alive], key=self.gap)
        return True

    def start_of(self, contender: Contender, number: int) -> Game:
        """With a breadth, where one of the tree's lines leads, with moves drawn by their visits."""
        if not self.terms.breadth:
            return contender.finalist.end
        _, line, end, _ = contender.finalist
        path, game, rng = line.copy(), end.copy(), random.Random(number)
        while game.turn() not in (CHANCE_TURN, GAME_OVER):
            legal = game.actions()
            branches = [b for b in self.search.branches(path) if b.visits and b.action in legal]
            if not branches:
                break
            path.append(rng.choices(branches, [branch.visits for branch in branches])[0].action)
            game.play(path[-1])
        return game
