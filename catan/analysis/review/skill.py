"""An error rate, and a name for it: that of the level that loses about as much a decision."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple, Self

from catan.engine import Rules

# `python -m benchmarks.skill_bands` writes these two: the loss a decision of each level, weakest
# first, and the decisions from which each is named rightly as often as SURENESS.
LEVEL_RATES = {"beginner": 0.00874, "casual": 0.00539, "strong": 0.00212, "expert": 5e-05}
FEWEST_DECISIONS = 1200
SURENESS = 0.85
BAND_NOTE = "A level is one of our bots, and no rating."


class Rate(NamedTuple):
    """The losses of some decisions."""

    loss: float = 0.0
    moves: int = 0
    squares: float = 0.0  # the sum of the squared losses

    @classmethod
    def of(cls, losses: Iterable[float]) -> Self:
        return cls.total(cls(loss, 1, loss**2) for loss in losses)

    @classmethod
    def total(cls, rates: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*rates, strict=True)))

    @property
    def error_rate(self) -> float:
        """The win chance lost for each decision."""
        return self.loss / self.moves if self.moves else 0.0

    @property
    def margin(self) -> float:
        """Half the width of the error rate's 95% interval."""
        if self.moves < 2:
            return self.error_rate
        spread = max(self.squares - self.loss * self.error_rate, 0) / (self.moves - 1)
        return 1.96 * math.sqrt(spread / self.moves)

    @property
    def with_margin(self) -> str:
        return f"{self} ± {self.margin:.2%}" if self.moves else "-"

    def __str__(self) -> str:
        return f"{self.error_rate:.2%}" if self.moves else "-"


def has_bands(rules: Rules) -> bool:
    """The levels were measured under ranked rules for two seats."""
    return rules == Rules()


def band_limits(rates: Mapping[str, float] = LEVEL_RATES) -> dict[str, float]:
    """The least error rate of each band: the geometric mean of its level's and the next one's.

    It is at least a quarter of its level's, since the best level may lose nothing at all.
    """
    limits = [max(math.sqrt(a * b), a / 4) for a, b in pairwise(rates.values())]
    return dict(zip(rates, [*limits, 0.0], strict=True))


def nearest_level(error_rate: float, rates: Mapping[str, float] = LEVEL_RATES) -> str:
    return next(name for name, least in band_limits(rates).items() if error_rate >= least)


def band_of(rate: Rate, rules: Rules) -> str | None:
    """None unless there are enough decisions to name the level rightly."""
    is_known = has_bands(rules) and rate.moves >= FEWEST_DECISIONS
    return nearest_level(rate.error_rate) if is_known else None
