"""A name for an error rate: that of the level that loses about as much a decision."""

import math
from collections.abc import Mapping
from itertools import pairwise

# The loss a decision of each level, weakest first: `python -m benchmarks.skill_bands` writes it.
LEVEL_RATES = {"beginner": 0.00635, "casual": 0.0038, "strong": 0.00198, "expert": 0.00033}
FEWEST_DECISIONS = 20  # with fewer, one slip would decide the band


def band_limits(rates: Mapping[str, float] = LEVEL_RATES) -> dict[str, float]:
    """The least error rate of each band: the geometric mean of its level's and the next one's."""
    pairs = pairwise([*rates.values(), 0.0])
    return {name: math.sqrt(a * b) for name, (a, b) in zip(rates, pairs, strict=True)}


def band_of(
    error_rate: float, decisions: int, rates: Mapping[str, float] = LEVEL_RATES
) -> str | None:
    if decisions < FEWEST_DECISIONS:
        return None
    return next(name for name, least in band_limits(rates).items() if error_rate >= least)
