import re
from pathlib import Path

import pytest

from catan.agent.levels import LEVELS
from catan.analysis.review.skill import LEVEL_RATES, band_of

MANUAL = Path(__file__).resolve().parents[4] / "docs/review.md"


def test_each_level_lies_in_the_band_of_its_name():
    assert [band_of(rate, 100) for rate in LEVEL_RATES.values()] == list(LEVELS)
    assert (band_of(1, 100), band_of(0, 100), band_of(0, 19)) == ("beginner", "expert", None)


def test_the_bands_are_those_of_the_calibration_in_the_manual():
    rows = re.findall(r"^\| (\w+) \| ([\d.]+)% ± ", MANUAL.read_text("utf-8"), re.MULTILINE)
    assert {level: float(rate) / 100 for level, rate in rows} == pytest.approx(LEVEL_RATES)
