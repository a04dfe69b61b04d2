"""Dirichlet noise for the root's prior, as in AlphaZero (Silver et al. 2018)."""

import math
import random
from collections.abc import Sequence

from search.settings import Settings


def concentrations(priors: Sequence[float], settings: Settings) -> list[float]:
    """One Dirichlet parameter per move; they sum to noise_alpha.

    The shaping of KataGo's methods page spreads half evenly, and half over the moves whose log
    prior, capped at log 0.01, is above the mean. That favours the unlikely but not the absurd.
    """
    even = 1 / len(priors)
    logs = [math.log(min(prior, 0.01) + 1e-20) for prior in priors]
    mean = sum(logs) * even
    above = [max(0.0, log - mean) for log in logs]
    total = sum(above)
    if not settings.shaped_noise or total < 1e-9:
        return [settings.noise_alpha * even] * len(priors)
    return [settings.noise_alpha * (even + part / total) / 2 for part in above]


def with_noise(priors: Sequence[float], settings: Settings, seed: int) -> list[float]:
    rng = random.Random(seed)
    draws = [rng.gammavariate(alpha, 1) + 1e-12 for alpha in concentrations(priors, settings)]
    scale = settings.noise * sum(priors) / sum(draws)
    return [(1 - settings.noise) * p + scale * d for p, d in zip(priors, draws, strict=True)]
