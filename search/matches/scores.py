"""What a run of results shows. Every interval is at 95%, and counts a pair as one sample."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

Z = 1.959964
ELO_PER_LOGIT = 400 / math.log(10)
ELO_LIMIT = 2000.0  # stands for an unbounded end, which JSON cannot hold
DOUBT = 2.0  # squared error added to what was seen, so that a short, uniform run proves little

Interval = tuple[float, float]


def elo_of(score: float, rivals: int = 1) -> float:
    if not 0 < score < 1:
        return math.copysign(ELO_LIMIT, score - 0.5)
    return max(-ELO_LIMIT, min(ELO_LIMIT, ELO_PER_LOGIT * math.log(rivals * score / (1 - score))))


def score_of(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


def wilson(share: float, samples: float) -> Interval:
    """Wilson's interval, which keeps a width at 0% and 100%."""
    pull = Z * Z / samples
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return 0.0 if share == 0 else centre - half, 1.0 if share == 1 else centre + half


def mean_interval(samples: Sequence[float]) -> Interval | None:
    """Student's interval for a mean; None for a single sample."""
    count, mean = len(samples), statistics.fmean(samples)
    if count < 2:
        return None
    free = count - 1  # past two degrees of freedom, a short series gives Student's t within 4%
    t = {1: 12.71, 2: 4.30}.get(free, Z + 2.372 / free + 2.823 / free**2)
    half = t * statistics.stdev(samples) / math.sqrt(count)
    return mean - half, mean + half


class Tally:
    """One player's results against another. A win scores 1, a draw 0.5 and a loss 0.

    `wins`, `losses` and `draws` count games. `score` and `elo` each have a 95% interval, in
    `score_interval` and `elo_interval`, and leave out whatever luck was given to add().

    Args:
        rivals: How many seats the other player fills. Against three, an equal player scores 0.25.
    """

    def __init__(self, rivals: int = 1) -> None:
        self.rivals = rivals
        self.pairs = Counter[tuple[int, float]]()  # (games, their summed score): how many
        self.wins = self.losses = self.draws = 0
        self.total, self.adjusted = 0.0, False

    def add(self, *scores: float, luck: float = 0.0) -> None:
        """Count one pair's games, or a last one alone. `luck` is taken off their summed score."""
        total = round(sum(scores) - luck, 3)  # so that a long match has few kinds of pair
        self.pairs[len(scores), total] += 1
        self.total += total
        self.adjusted |= luck != 0
        self.wins += scores.count(1)
        self.losses += scores.count(0)
        self.draws += sum(0 < score < 1 for score in scores)

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def mean(self) -> float:
        """With luck subtracted, this can stray outside the range of a score."""
        return self.total / self.games if self.games else 1 / (1 + self.rivals)

    @property
    def score(self) -> float:
        return max(0.0, min(1.0, self.mean))

    @property
    def squared_error(self) -> float:
        """The variance of the summed score."""
        mean = self.mean
        errors = (n * (total - size * mean) ** 2 for (size, total), n in self.pairs.items())
        return DOUBT + sum(errors)

    @property
    def score_interval(self) -> Interval:
        """Wilson's, for as many independent games as would vary as little as these pairs do."""
        if not self.games:
            return 0.0, 1.0
        if self.adjusted:  # the judge's noise does not shrink near 0 and 1, as Wilson's assumes
            half = Z * math.sqrt(self.squared_error) / self.games
            return max(0.0, self.score - half), min(1.0, self.score + half)
        independent = DOUBT + self.games * self.score * (1 - self.score)
        return wilson(self.score, self.games * independent / self.squared_error)

    @property
    def elo(self) -> float:
        """A clean sweep is rated as if one more game had been drawn."""
        margin = 0.5 / (self.games + 1)
        return elo_of(max(margin, min(1 - margin, self.score)), self.rivals)

    @property
    def elo_interval(self) -> Interval:
        low, high = self.score_interval
        return elo_of(low, self.rivals), elo_of(high, self.rivals)


@dataclass(frozen=True)
class Sprt:
    """A sequential test of "the gain is `elo0`" against "it is `elo1`", wrong at rate `error`."""

    elo0: float
    elo1: float
    error: float = 0.05

    def __post_init__(self) -> None:
        if not -ELO_LIMIT <= self.elo0 < self.elo1 <= ELO_LIMIT:
            raise ValueError("an SPRT takes two Elo gains within 2000 of 0, the lower one first")
        if not 0 < self.error < 0.5:
            raise ValueError("an SPRT's error rate must be between 0 and 0.5")

    @property
    def bound(self) -> float:
        return math.log((1 - self.error) / self.error)

    def llr(self, tally: Tally) -> float:
        """The log-likelihood ratio, taking the mean score to be normal."""
        low, high = score_of(self.elo0), score_of(self.elo1)
        lead = tally.mean - (low + high) / 2
        return (high - low) * lead * tally.games**2 / tally.squared_error

    def accepted(self, tally: Tally) -> float | None:
        """The gain that the results have decided for, or None while they have not."""
        llr = self.llr(tally)
        return None if abs(llr) < self.bound else self.elo1 if llr > 0 else self.elo0


def ratings(tallies: Mapping[tuple[int, int], Tally], count: int) -> list[tuple[float, Interval]]:
    """Bradley-Terry Elo around a mean of 0, with intervals from a Bayesian bootstrap of pairs."""
    rng, draws = np.random.default_rng(0), 2000
    points = np.zeros((1 + draws, count, count))  # [draw, i, j]: what i scored against j
    for (i, j), tally in tallies.items():
        # Half a pair swept by each side keeps the rating of an unbeaten player finite.
        pairs = {(2, 0.0): 0.5, (2, 2.0): 0.5}
        pairs |= {kind: n + pairs.get(kind, 0) for kind, n in tally.pairs.items()}
        counts, (sizes, totals) = list(pairs.values()), np.array(list(pairs)).T
        weights = np.vstack([counts, sum(counts) * rng.dirichlet(counts, draws)])
        # Subtracting luck can take a side below the points of its sweeps, and even below zero.
        played = weights @ sizes
        scored = (weights @ totals).clip(2 * weights[:, 1], played - 2 * weights[:, 0])
        points[:, i, j], points[:, j, i] = scored, played - scored
    games, logits = points + points.swapaxes(1, 2), np.zeros((1 + draws, count))
    for _ in range(30):  # Newton's method, with short steps
        expected = 1 / (1 + np.exp(logits[:, None, :] - logits[:, :, None]))
        slope = (points - games * expected).sum(2)
        weight = games * expected * (1 - expected)
        curve = (weight.sum(2) + 1e-9)[:, :, None] * np.eye(count) - weight + 1
        logits += np.linalg.solve(curve, slope[:, :, None])[:, :, 0].clip(-1, 1)
    elos = ELO_PER_LOGIT * (logits - logits.mean(1, keepdims=True))
    lows, highs = np.percentile(elos[1:], [2.5, 97.5], axis=0).tolist()
    return [(elo, (lows[i], highs[i])) for i, elo in enumerate(elos[0].tolist())]
