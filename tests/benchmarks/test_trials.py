import json

from benchmarks.trials import Trials, play_out
from benchmarks.validate import update_pages
from catan.agent import Player
from catan.engine import Rules
from tests.catan.terminal.terminal import piped


def test_a_game_between_levels_repeats_with_its_seed():
    games = [
        play_out([Player("beginner", 1), Player("strong", 2)], 3, Rules(points=5)) for _ in range(2)
    ]
    assert games[0] == games[1] and games[0].winner is not None


def test_a_weakened_player_shows_more_loss():
    result = Trials(None, 60, 0).weakened(2, "strong", "beginner")
    assert result["weakened"]["mean"] > result["expert"]["mean"]


def test_the_validation_command(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("a\n<!-- luck -->\nstale\n<!-- end -->\nb\n")
    trials = ("calibration", "luck", "planted")
    done = piped(
        "benchmarks.validate",
        *trials,
        "--games",
        2,
        "--sims",
        30,
        "--json",
        "--update",
        tmp_path,
    )
    result = json.loads(done.stdout)
    assert tuple(result) == trials
    text = page.read_text(encoding="utf-8")
    assert text.startswith("a\n<!-- luck -->\n\nOver 2 games") and text.endswith("end -->\nb\n")
    assert "stale" not in text
    assert sum(row["positions"] for row in result["calibration"]["deciles"]) > 40
    assert result["planted"]["the poorest corner as first settlement"]["planted"] == 2


def test_figures_go_into_an_empty_block_and_leave_the_rest_of_the_page(tmp_path):
    page, rest = tmp_path / "page.md", "<!-- end -->\nprose\n<!-- luck -->\n1\n<!-- end -->\n"
    page.write_text(f"<!-- bands -->\n{rest}")
    update_pages(tmp_path, "bands", "2")
    assert page.read_text() == f"<!-- bands -->\n\n2\n\n{rest}"
