"""Settles a close decision by probes, which look past the errors that a tree shares with its net.

Probes move a value away from the search's, and further the more there are. All moves get the same
dice, so only their differences matter. A move is played out for as long as the gain that is
expected of more probes, their knowledge gradient (Frazier et al. 2008), is worth their price.
"""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from statistics import NormalDist, fmean
from typing import Self

from search.game import CHANCE_TURN, GAME_OVER, Game
from search.halving import halve
from search.mcts import Search
from search.probes import Probes
from search.results import Branch

NORMAL = NormalDist()
RELIANCE = 0.9  # on what probes find; the rest comes of their own poor moves
HEED = 0.65  # the share of a gap between the search's values that comes true
FAVOUR = 0.005  # the value, in an even game, of e times the prior or e times the visits
GUESS_WEIGHT = 4  # the probes that the first guess of their spread counts as
MOST_ROUNDS = 512
DECIDED = 0.9  # beyond this value, the noise of probes would only pick wasteful moves
TICK_WORK = 17  # about as many simulations take as long as one tick of a probe


@dataclass(frozen=True)
class Terms:
    """How one sort of decision is played off.

    Args:
        horizon: The ticks after which a probe stops.
        clock: The chance streams whose outcomes are ticks. By default all are.
        trust: How many probes the search's value counts as.
        spread: A first guess at how far two moves' probes differ, in an even game.
        moves: The most moves that take part.
        breadth: For a decision that is many moves before any chance, where a tree sees more than
            a probe. So many moves first get a search each. Probes then follow the tree's lines,
            and only what they find after the first tick is added to its values.
        loan: The budgets of later moves that a player may spend on it.
    """

    horizon: int = 5
    clock: tuple[int, ...] = ()
    trust: float = 9
    spread: float = 0.115
    moves: int = 5
    breadth: int = 0
    loan: float = 0

    def stretched(self, factor: float) -> Self:
        """With a horizon so many times as long, which finds more and is noisier."""
        horizon = max(2, round(self.horizon * factor))
        growth = (horizon / self.horizon) ** 0.75
        return replace(
            self, horizon=horizon, trust=self.trust * growth, spread=self.spread * growth
        )


TermsFor = Callable[[Game], Terms]
Results = dict[int, list[float]]  # the probes of each position, by its key


@dataclass
class Contender:
    line: list[int]  # the search's, as far as the mover alone decides it
    end: Game
    prior: float  # the search's value, for the mover
    results: list[float] = field(default_factory=list)

    @property
    def action(self) -> int:
        return self.line[0]


def own_part(game: Game, actions: list[int]) -> tuple[list[int], Game]:
    """The start of a line up to where it leaves the mover's hands, and the position there."""
    line, end = [], game.copy()
    for action in actions:
        if end.turn() != game.turn() or action not in end.actions():
            break
        end.play(action)
        line.append(action)
    return line, end


def leads(best: Branch, other: Branch, mover: int) -> tuple[float, float]:
    """By how much the search's choice leads another move in value, and in favour."""
    times = (best.prior + 0.003) * (best.visits + 1) / (other.prior + 0.003) / (other.visits + 1)
    return (1 - 2 * mover) * (best.value - other.value), (1 - 0.9 * best.value**2) * math.log(times)


def expected_gap(best: Branch, other: Branch, mover: int) -> float:
    """How far a move is behind the search's choice, before any probes.

    The values hold the net's error on each position, and the policy is a second opinion.
    """
    in_value, in_favour = leads(best, other, mover)
    return max(0, HEED * in_value + FAVOUR * in_favour)


class Playoff:
    """Among the best moves of a `search` whose root is `game`, which has two seats and keys.

    `known` holds probes from earlier decisions of the same seat, and gains the new ones. If the
    terms have a breadth, the best moves are first searched with `simulations` each.
    """

    def __init__(
        self,
        search: Search,
        game: Game,
        probes: Probes,
        terms: Terms,
        known: Results,
        simulations: int = 1000,
    ) -> None:
        self.search, self.probes, self.terms, self.mover = search, probes, terms, game.turn()
        self.rounds = self.work = 0  # the work is in simulations
        self.alive: list[Contender] = []
        self.dropped: dict[int, float] = {}  # how far each was behind
        branches, sign, keys = search.branches(), 1 - 2 * self.mover, set()
        is_decided = search.proven or abs(branches[0].value) > DECIDED
        if terms.breadth and not is_decided:
            branches, self.work = halve(search, game, terms.breadth, simulations)
        best = branches[0]
        self.guess = terms.spread * (1 - best.value**2)
        for branch in branches[: 1 if is_decided else 2 * terms.moves]:
            if self.alive and (not branch.visits or len(self.alive) == terms.moves):
                break
            line, end = own_part(game, [branch.action, *search.line([branch.action])])
            key = end.position_key(self.mover)
            if key not in keys:  # or it is the same moves in another order
                keys.add(key)
                prior = sign * branch.value
                if not terms.breadth:
                    prior = sign * best.value - expected_gap(best, branch, self.mover)
                self.alive.append(Contender(line, end, prior, known.setdefault(key, [])))

    def value(self, contender: Contender) -> float:
        surplus = sum(contender.results[: self.rounds])
        if not self.terms.breadth:
            surplus -= self.rounds * contender.prior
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
        """The most that a further pair of probes is expected to gain, in a run of any length."""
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
        """Give more probes to each move for which they are worth `price`, in value for each
        simulation's work. Returns False once the decision is settled."""
        leader, least = self.leader, 2 * price * TICK_WORK * self.terms.horizon
        for rival in [contender for contender in self.alive if contender is not leader]:
            if self.rounds >= MOST_ROUNDS or self.promise(rival, leader) < least:
                self.dropped[rival.action] = self.value(leader) - self.value(rival)
                self.alive = [contender for contender in self.alive if contender is not rival]
        if len(self.alive) == 1:
            return False
        self.rounds += 2
        for contender in self.alive:
            for number in range(len(contender.results), self.rounds):
                contender.results.append(self.probe(contender, number))
        return True

    def probe(self, contender: Contender, number: int) -> float:
        terms = self.terms
        start = self.followed(contender, number) if terms.breadth else contender.end
        values = self.probes.run(start, self.mover, number, terms.horizon, terms.clock)
        self.work += TICK_WORK * terms.horizon
        last = values[-max(2, (terms.horizon + 4) // 3) :]  # their mean is steadier than any one
        return fmean(last) - (values[0] if terms.breadth else 0)

    def followed(self, contender: Contender, number: int) -> Game:
        """Where one of the tree's lines leads before chance, with moves drawn by their visits."""
        path, game, rng = contender.line.copy(), contender.end.copy(), random.Random(number)
        while game.turn() not in (CHANCE_TURN, GAME_OVER):
            legal = game.actions()
            branches = [b for b in self.search.branches(path) if b.visits and b.action in legal]
            if not branches:
                break
            path.append(rng.choices(branches, [branch.visits for branch in branches])[0].action)
            game.play(path[-1])
        return game
