import re
from pathlib import Path

import pytest

from catan.agent.levels import LEVELS
from catan.analysis.review.skill import FEWEST_DECISIONS, LEVEL_RATES, Rate, band_of, nearest_level
from catan.engine import Rules

MANUAL = Path(__file__).resolve().parents[4] / "docs/review.md"


def test_each_level_lies_in_the_band_of_its_name():
    rates = [Rate.of([rate] * FEWEST_DECISIONS) for rate in LEVEL_RATES.values()]
    assert [band_of(rate, Rules()) for rate in rates] == list(LEVELS)


def test_a_level_that_loses_nothing_still_has_a_band():
    assert nearest_level(0.0001, {"strong": 0.002, "expert": 0.0}) == "expert"


def test_no_level_is_named_from_few_decisions_or_under_other_rules():
    enough = Rate.of([0.0] * FEWEST_DECISIONS)
    assert band_of(enough._replace(moves=FEWEST_DECISIONS - 1), Rules()) is None
    assert band_of(enough, Rules(seats=4)) is band_of(enough, Rules(points=10)) is None


def test_an_error_rate_comes_with_its_interval():
    halves = Rate.of([0.0] * 50), Rate.of([0.02] * 50)
    assert Rate.total(halves).with_margin == "1.00% ± 0.20%"
    assert Rate.total([]).with_margin == "-"


def test_the_bands_are_those_of_the_calibration_in_the_manual():
    rows = re.findall(r"^\| (\w+) \| ([\d.]+)% ± ", MANUAL.read_text("utf-8"), re.MULTILINE)
    assert {level: float(rate) / 100 for level, rate in rows} == pytest.approx(LEVEL_RATES)
