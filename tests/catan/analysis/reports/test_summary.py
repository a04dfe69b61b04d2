from dataclasses import replace
from datetime import datetime

import pytest

from catan.analysis.reports.html_report import summary_html
from catan.analysis.reports.pictures import progress_svg
from catan.analysis.reports.summary import Outing, outing_of, seat_of, summarise, usual_player
from catan.analysis.review import review_game
from catan.analysis.review.grades import Stage
from catan.analysis.review.skill import FEWEST_DECISIONS, LEVEL_RATES, Rate
from catan.engine import Rules
from tests.catan.analysis.games import missed_win, random_game


def test_games_are_in_order_of_time_and_an_unfinished_one_is_no_loss():
    lost = replace(missed_win(), info={"started": "2025-03-02T10:00:00+09:00"})
    left = replace(lost, events=lost.events[:1], ending=None, info={"started": "2025-03-02T02:00Z"})
    undated = replace(lost, info={"started": "last week"})
    games = {"a": left, "b": lost, "c": undated}
    summary = summarise(
        "Ann", [outing_of(file, r, review_game(r, simulations=50), 0) for file, r in games.items()]
    )
    assert summary.title == "Ann: 3 games, 0 won, 2 lost, 1 unfinished"
    assert [row[1:3] for row in summary.history_rows()[:3]] == [
        ("c", "lost"),
        ("b", "lost"),
        ("a", "unfinished"),
    ]


def test_the_phases_share_out_a_games_decisions():
    record = random_game(3)
    review = review_game(record, simulations=10)
    outing, player = outing_of("", record, review, record.winner), review.players[record.winner]
    assert outing.stages["opening"].moves == 4 and all(r.moves for r in outing.stages.values())
    assert outing.overall == pytest.approx(player.rate)


def outing(day, loss, decisions=100, **changes):
    stages = dict.fromkeys(Stage, Rate()) | {Stage.EARLY: Rate.of([loss] * decisions)}
    started = datetime(2025, 3, day, 12).timestamp()
    return Outing(f"game {day}", started, "won", 0.0, stages, (), **changes)


def test_forfeits_and_games_under_other_rules_stay_out_of_the_trend():
    usual = [outing(1, 0.004), outing(4, 0.002)]
    others = [outing(2, 0.5, is_forfeit=True), outing(3, 0.5, rules=Rules(seats=4))]
    summary = summarise("Ann", usual + others)
    assert summary.trend == tuple(usual) and summary.overall.error_rate == pytest.approx(0.003)
    assert [row[2] for row in summary.history_rows()[1:3]] == ["won, forfeit", "won, other rules"]
    assert "in the last game, from 2025-03-04 on" in summary.averages
    assert "leave out 1 game that ended by forfeit and 1 game under other rules" in summary.averages
    chart = progress_svg(summary)
    assert "2025-03-01" in chart and "2025-03-04" in chart and "2025-03-02" not in chart
    assert "leave out 1 game" in summary_html(summarise("Ann", others[:1]))


def test_a_level_is_named_only_from_enough_decisions_and_is_no_rating():
    few = summarise("Ann", [outing(1, LEVEL_RATES["casual"])])
    assert few.band is None and f"takes {FEWEST_DECISIONS} decisions" in few.averages
    enough = summarise("Ann", [outing(1, LEVEL_RATES["casual"], FEWEST_DECISIONS)])
    assert "level casual. A level is one of our bots, and no rating." in enough.averages


def test_two_seats_with_one_name_are_two_players():
    twins = missed_win(("nexus", "nexus"))
    assert usual_player([twins]) is None
    assert [seat_of(twins, name) for name in ("nexus 1", "NEXUS 2", "Eve")] == [0, 1, None]
    assert seat_of(replace(twins, info={"seat": "1"}), "nexus") == 1
