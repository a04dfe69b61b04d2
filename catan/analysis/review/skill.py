"""A name for an error rate: that of the level that loses about as much a decision."""

import math
from itertools import pairwise

# The loss a decision of each level, weakest first: `python -m catan.analysis.validate bands`.
LEVEL_RATES = {"beginner": 0.012, "casual": 0.006, "strong": 0.002, "expert": 0.0002}
FEWEST_DECISIONS = 20  # with fewer, one slip would decide the band


def band_limits() -> dict[str, float]:
    """The least error rate of each band: the geometric mean of its level's and the next one's."""
    pairs = pairwise([*LEVEL_RATES.values(), 0.0])
    return {name: math.sqrt(a * b) for name, (a, b) in zip(LEVEL_RATES, pairs, strict=True)}


def band_of(error_rate: float, decisions: int) -> str | None:
    if decisions < FEWEST_DECISIONS:
        return None
    return next(name for name, least in band_limits().items() if error_rate >= least)
