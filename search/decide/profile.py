"""What a thinker needs tuned for each game. The numbers belong to the game: none is set here.

A gap or a gain is in win chance, from 0 to 1. Work is in simulations.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from search.game import Game
from search.settings import Settings


@dataclass(frozen=True, kw_only=True)
class RaceTerms:
    """How one sort of decision is played out.

    Args:
        horizon: The rolls after which a rollout stops, if its length is 1 and the budget usual.
        trust: How many rollouts the search's values count as, where they are close.
        spread: A first guess at the standard deviation of the gap in one pair of rollouts, in an
            even game.
        moves: The most moves that take part.
        credit: The price of rollouts is e times higher for each so many budgets that are owed.
        length: A factor on the horizon. The trust and the spread grow with it.
        doubt: In an even game, the trust is divided by 1 plus this times the gap that they show.
        correction: The share of the evaluator's correction that is added to a first estimate.
        corrects_ends: Whether its rollouts are corrected where they end, which takes time.
        breadth: For a decision that is many moves before any chance, where a tree sees more than
            a rollout. So many moves first get a search each. Rollouts then follow the tree's lines,
            and only what they find after the first roll is added to its values.
        weight: Under a limit that is an average, it is thought about as if that were so many times
            as large.
        loan: The budgets of later moves that it may borrow from the time bank.
        settings: Those of its tree, if they are not the usual ones.
    """

    horizon: int
    trust: float
    spread: float
    moves: int
    credit: float
    length: float = 1
    doubt: float = 0
    correction: float = 0
    corrects_ends: bool = False
    breadth: int = 0
    weight: float = 1
    loan: float = 0
    settings: Settings | None = None

    def within(self, budget: float, spending: "Spending") -> Self:
        """With the horizon that suits `budget`. A longer one finds more and is noisier."""
        horizon = max(2, round(self.horizon * self.length * (budget / spending.usual) ** 0.25))
        growth = (horizon / self.horizon) ** spending.noise_power
        return replace(
            self, horizon=horizon, length=1, trust=self.trust * growth, spread=self.spread * growth
        )


@dataclass(frozen=True, kw_only=True)
class Shrinkage:
    """How much of each sort of evidence about a gap comes true.

    Args:
        rollouts: The share of what rollouts find. The rest comes of their own poor moves.
        search: The share of a gap between the search's values.
        policy: The gap, in an even game, that e times the prior or e times the visits foretells.
        guess: How many rollouts the first guess at their spread counts as.
    """

    rollouts: float
    search: float
    policy: float
    guess: float


@dataclass(frozen=True, kw_only=True)
class Spending:
    """How a budget is divided between the tree and rollouts, and between decisions.

    Args:
        tree: `tree(budget)` is the work that goes to the tree.
        obvious: A lead, in an even game, at which the tree stops after a quarter of that.
        halving: For each round of sequential halving, a move's share of its search, and the
            gap beyond which it drops out.
        roll_work: The work that takes as long as one roll of a rollout.
        usual: The budget that the horizons are meant for. They grow as its fourth root.
        noise_power: A rollout's noise grows as this power of its horizon.
        price: The gain asked of each unit of work while nothing is owed, at a budget of 1.
        capped_discount: A factor on the price where nothing can be saved for later.
        repayment: The part of each budget that pays back a loan.
        most: The most budgets that one decision takes.
    """

    tree: Callable[[float], float]
    obvious: float
    halving: tuple[tuple[float, float], ...]
    roll_work: float
    usual: float
    noise_power: float
    price: float
    capped_discount: float
    repayment: float
    most: float


@dataclass(frozen=True, kw_only=True)
class RolloutProfile:
    """How a net plays out close decisions.

    Args:
        terms: `terms(game)` gives those of a decision. It may read only what the mover knows.
        settings: Those of the turn search within a rollout.
        simulations: The most that this search makes for one move.
        decided: With a win chance this near to 0 or 1, noise would only pick wasteful moves.
    """

    terms: Callable[[Game], RaceTerms]
    settings: Settings
    simulations: int
    decided: float
    shrinkage: Shrinkage
    spending: Spending


@dataclass(frozen=True, kw_only=True)
class LostGames:
    """When a net for two seats stops looking past its own turn.

    An evaluator may rank hopeless positions by how well each seat stands, but the end of a game is
    only a loss. A tree that reaches it prefers whatever pushes the loss out of its sight, such as
    idle trades. A turn search stops at the next chance, and does not see it.

    Args:
        below: The win chance under which a game counts as lost.
        slack: The most win chance, by the tree, that the turn search's move may cost.
    """

    below: float
    slack: float
    settings: Settings
    simulations: int


@dataclass(frozen=True)
class Profile:
    """With only `settings`, a thinker is a plain tree search."""

    settings: Settings = field(default_factory=Settings)
    rollouts: RolloutProfile | None = None
    lost: LostGames | None = None
