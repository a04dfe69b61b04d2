from dataclasses import replace

import pytest

from catan.agent.levels import LEVELS
from catan.analysis.reports.summary import outing_of, seat_of, summarise, usual_player
from catan.analysis.review import review_game
from catan.analysis.review.skill import LEVEL_RATES, band_of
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
    assert outing.overall == pytest.approx((player.loss, player.moves))


def test_each_level_lies_in_its_own_band():
    assert [band_of(rate, 100) for rate in LEVEL_RATES.values()] == list(LEVELS)
    assert (band_of(1, 100), band_of(0, 100), band_of(0, 3)) == ("beginner", "expert", None)


def test_two_seats_with_one_name_are_two_players():
    twins = missed_win(("nexus", "nexus"))
    assert usual_player([twins]) is None
    assert [seat_of(twins, name) for name in ("nexus 1", "NEXUS 2", "Eve")] == [0, 1, None]
    assert seat_of(replace(twins, info={"seat": "1"}), "nexus") == 1
