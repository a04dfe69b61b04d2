import random

import numpy as np
import pytest

from search.matches.scores import Sprt, Tally, mean_interval, ratings, score_of


def tally_of(*runs):
    tally = Tally()
    for pair, count in runs:
        for _ in range(count):
            tally.add(*pair)
    return tally


def random_pair(rng, score, board):
    """`board` is the edge that the setup gives to one seat."""
    return [float(rng.random() < score + edge) for edge in (board, -board)]


def test_three_wins_in_four_are_191_elo():
    tally = tally_of(((1, 1), 50), ((1, 0), 25), ((0.5, 0.5), 25))
    assert (tally.wins, tally.losses, tally.draws) == (125, 25, 50)
    assert tally.elo == pytest.approx(190.85, abs=0.01)


@pytest.mark.parametrize(("score", "board"), [(0.5, 0), (0.5, 0.4), (0.7, 0.2), (0.97, 0)])
def test_the_interval_covers_the_truth_95_times_in_100(score, board):
    rng, covered = np.random.default_rng(1), 0
    for _ in range(600):
        tally = tally_of(*[(random_pair(rng, score, board), 1) for _ in range(60)])
        low, high = tally.score_interval
        covered += low <= score <= high
    assert 0.925 < covered / 600 < 0.99


def test_pairs_that_split_say_more_than_pairs_that_sweep():
    split, swept = tally_of(((1, 0), 100)), tally_of(((1, 1), 50), ((0, 0), 50))
    assert 0 < 5 * split.elo_interval[1] < swept.elo_interval[1]


@pytest.mark.parametrize("result", [0, 1])
@pytest.mark.parametrize("pairs", [1, 10, 10_000])
def test_a_clean_sweep_has_finite_figures(result, pairs):
    tally = tally_of(((result, result), pairs))
    low, high = tally.elo_interval
    assert -2000 <= low < tally.elo < high <= 2000


@pytest.mark.parametrize("truth", [0, 80])
def test_the_sprt_keeps_its_error_rate(truth):
    rng, test, right = np.random.default_rng(2), Sprt(0, 80), 0
    for _ in range(300):
        tally = Tally()
        while test.accepted(tally) is None:
            tally.add(*random_pair(rng, score_of(truth), 0.2))
        right += test.accepted(tally) == truth
    assert right / 300 > 0.92


def test_ratings_recover_the_strengths_behind_the_results():
    rng, truth = np.random.default_rng(3), [200, 0, -200]
    tallies = {
        (i, j): tally_of(
            *[(random_pair(rng, score_of(truth[i] - truth[j]), 0), 1) for _ in range(500)]
        )
        for i, j in [(0, 1), (0, 2), (1, 2)]
    }
    for elo, (_, (low, high)) in zip(truth, ratings(tallies, 3), strict=True):
        assert elo - 45 < low < elo < high < elo + 45


def test_an_unbeaten_player_has_a_finite_rating():
    sweep = tally_of(((1, 1), 500))
    elos = [elo for elo, _ in ratings(dict.fromkeys([(0, 1), (0, 2), (1, 2)], sweep), 3)]
    assert 2000 > elos[0] > 500
    assert elos[1:] == pytest.approx([0, -elos[0]], abs=1e-3)


def test_a_mean_has_students_interval():
    assert mean_interval(range(10)) == pytest.approx((2.334, 6.666), abs=0.01)
    assert mean_interval([3]) is None


@pytest.mark.parametrize("score", [0.5, 0.9, 0.99])
def test_an_interval_without_luck_holds_the_true_score_95_times_in_100(score):
    rng, held = random.Random(0), 0
    for _ in range(400):
        tally = Tally()
        for _ in range(50):
            pair = [float(rng.random() < score) for _ in range(2)]
            tally.add(*pair, luck=0.7 * (sum(pair) - 2 * score) + rng.gauss(0, 0.3))
        low, high = tally.score_interval
        held += low <= score <= high
    assert 0.94 <= held / 400 < 1
