import json

from catan import play
from catan.agent import Player
from catan.agent.levels import LEVELS
from catan.analysis.dealer import Dealer
from catan.benchmarks.trials import Trials, play_out
from catan.benchmarks.trials_command import update_pages
from catan.engine import Kind, Move, Phase, Rules, State
from tests.catan.analysis.games import middle
from tests.catan.terminal.terminal import piped


def test_the_command_offers_the_levels_that_there_are():
    assert tuple(LEVELS) == play.LEVELS


def test_a_game_between_levels_repeats_with_its_seed():
    games = [
        play_out([Player("beginner", 1), Player("strong", 2)], 3, Rules(points=5)) for _ in range(2)
    ]
    assert games[0] == games[1] and games[0].winner is not None


def test_a_roll_does_not_depend_on_what_was_done_before_it():
    states = [middle({"hand": (n, 0, 0, 0, 0)}, phase=Phase.DICE, rolled=False) for n in (0, 1)]
    rolls = [[Dealer(seed).next_event(State.from_position(s)) for s in states] for seed in range(9)]
    assert all(a == b for a, b in rolls) and len({a for a, _ in rolls}) > 2


def test_unknown_cards_are_dealt_without_ending_the_game():
    state = State.from_position(middle({}, {"unknown_cards": 5}, rules=Rules(points=3)))
    for seed in range(20):
        deal = Dealer(seed).next_event(state)
        assert deal == Move(Kind.REVEAL, take=deal.take, seat=1) and sum(deal.take) == 5
        assert state.after(deal).winner is None


def test_a_weakened_player_shows_more_loss():
    result = Trials(None, 60, 0).weakened(2, "strong", "beginner")
    assert result["weakened"]["mean"] > result["expert"]["mean"]


def test_the_validation_command(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("a\n<!-- luck -->\nstale\n<!-- end -->\nb\n")
    trials = ("calibration", "luck", "planted")
    done = piped(
        "catan.analysis.validate",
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
