"""How much a decision may take, and the bank in which a player saves what it did not need."""

import math
import time
from dataclasses import dataclass

from search.decide.profile import Spending

MOST_EFFORT = 4  # rollouts for one trade
EFFORT_SIMULATIONS, EFFORT_SECONDS = 400, 0.0015  # of a limit pay for each of them


@dataclass(frozen=True)
class Limit:
    """Thinking ends at whichever bound comes first. With neither, the tree grows until stopped.

    Args:
        simulations: The work. Rollouts count as the simulations that take as long. Without
            `seconds`, one thread does it all, and a seed repeats the result.
        seconds: The time, by the clock on the wall.
        rollouts: Whether close decisions are played out, where the game's profile allows it.
        average: Whether the bound is an average over the game, and not a cap on each decision.
            It needs rollouts, which is where the savings go.
    """

    simulations: int | None = None
    seconds: float | None = None
    rollouts: bool = True
    average: bool = False

    def __post_init__(self) -> None:
        if not ((self.simulations or 0) >= 0 and (self.seconds or 0) >= 0):
            raise ValueError("a limit cannot be negative")

    @property
    def is_endless(self) -> bool:
        return self.simulations is None and self.seconds is None


def trading_effort(limit: Limit) -> int:
    """A Trader's, so that what it spends grows with the limit."""
    by_work = math.inf if limit.simulations is None else limit.simulations / EFFORT_SIMULATIONS
    by_time = math.inf if limit.seconds is None else limit.seconds / EFFORT_SECONDS
    return round(min(by_work, by_time, MOST_EFFORT))


@dataclass
class TimeBank:
    """What lasts from one decision to the next. Savings and debts are in budgets of one move."""

    saved: float = 0.0
    lent: float = 0.0
    seconds: float = 0.0  # with `work`, this tells how fast the machine is
    work: float = 0.0


class Account:
    """One decision's spending, which starts now. Its owner adds to `work`, in simulations."""

    def __init__(self, limit: Limit, bank: TimeBank) -> None:
        self.limit, self.bank, self.work = limit, bank, 0.0
        self.began = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.began

    def budget(self) -> float:
        """The limit in simulations, at the speed that has been seen so far."""
        if self.limit.seconds is None:
            return self.limit.simulations or 1
        speed = (self.bank.work + self.work) / (self.bank.seconds + self.seconds + 1e-9)
        return min(1 + self.limit.seconds * speed, self.limit.simulations or math.inf)

    def spent(self) -> float:
        """In budgets."""
        limit = self.limit
        by_work = 0.0 if limit.simulations is None else self.work / max(limit.simulations, 1)
        by_time = 0.0 if limit.seconds is None else self.seconds / max(limit.seconds, 1e-9)
        return max(by_work, by_time)

    def borrow(self, budgets: float, spending: Spending) -> None:
        if self.limit.average:
            self.bank.lent = max(0, self.bank.lent - spending.repayment) + budgets

    def price(self, budget: float, credit: float, spending: Spending) -> float | None:
        """The win chance that the work of one more simulation must gain, or None if it is over."""
        if self.spent() >= (spending.most if self.limit.average else 1):
            return None
        # Rollouts gain less and less, so four times the budget must ask an eighth as much of them.
        price = spending.price / math.pow(budget, 1.5)
        if not self.limit.average:
            return price * spending.capped_discount
        owed = (self.spent() - self.bank.saved - self.bank.lent) / credit
        return price * math.exp(max(-20, min(owed, 20)))

    def charge(self) -> None:
        """Take what was spent from the savings, for work that has no budget of its own."""
        if self.limit.average:
            self.bank.saved -= self.spent()

    def close(self) -> None:
        if self.limit.average:
            self.bank.saved += 1 - self.spent()
        self.bank.seconds += self.seconds
        self.bank.work += self.work
