import gzip
import json
from pathlib import Path

import pytest

from search.matches import logs

SAMPLE = Path(__file__).parents[2] / "samples" / "game-log-v1.jsonl"
ROWS = [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]


def test_the_sample_of_version_1_replays_in_every_game():
    entries = logs.read_log(SAMPLE)
    assert [entry.positions()[-1].name for entry in entries] == ["pig", "2048", "gomoku", "onitama"]
    assert "".join(entry.line() for entry in entries) == SAMPLE.read_text(encoding="utf-8")


def test_a_log_opens_however_it_was_saved(tmp_path):
    pretty = json.dumps(
        [row | {"extra": 1, "version": 1.0} for row in ROWS], indent=2, sort_keys=True
    )
    (tmp_path / "log").write_bytes(gzip.compress(pretty.encode("utf-16")))
    assert logs.read_log(tmp_path / "log") == logs.read_log(SAMPLE)


def test_a_cut_off_log_keeps_its_whole_games():
    with pytest.warns(UserWarning, match="line 4 is cut off"):
        assert len(logs.parse_log(SAMPLE.read_text(encoding="utf-8")[:-20])) == 3


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"version": 2}, ValueError, "line 1: the log has format version 2"),
        ({"format": "other"}, ValueError, "not a game log"),
        ({"steps": [2**40]}, ValueError, '"steps" must be'),
        ({"players": []}, ValueError, "2 seats, not 0"),
        ({"game": "this:Zen"}, ValueError, "code to import"),
        ({"steps": [0, 0, 1]}, logs.BrokenRules, "step 3: action 1 is not legal"),
        ({"steps": [0]}, logs.BrokenRules, "not over"),
        ({"value": 0}, logs.BrokenRules, "not 0 as logged"),
    ],
)
def test_a_bad_log_names_the_cause(change, error, message):
    with pytest.raises(error, match=message):
        logs.parse_log(json.dumps(ROWS[0] | change))[0].positions()
