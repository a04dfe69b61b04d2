import multiprocessing
from functools import partial

import pytest

from nn.players import ROSTER
from search import games
from search.games.pig_optimal import Optimal
from search.matches import Sprt, Tally, Tournament, report
from search.matches.scores import ratings


def run(name, players, count, workers=1, **options):
    event, kept = Tournament(partial(games.load, name), players, seed=1, **options), []
    event.run(count, workers, lambda names, game: kept.append((names, game.seed, game.steps)))
    return report.as_json(event), kept


def test_a_seed_gives_the_same_games_on_any_number_of_workers():
    result, alone = run("onitama", ["rollout:30", "random"], 21)
    assert run("onitama", ["rollout:30", "random"], 21, workers=2)[1] == alone
    assert result["games"] == sum(result["wins"]) + result["draws"] == 21
    assert result["elo"] > result["elo_interval"][0] > 0
    assert not multiprocessing.active_children()


def test_a_pair_shares_its_opening_with_the_seats_swapped():
    kept = run("gomoku,size=7", ["uniform:5", "random"], 20)[1]
    for (names, seed, steps), twin in zip(kept[::2], kept[1::2], strict=True):
        assert (names[::-1], seed, steps[:2]) == (twin[0], twin[1], twin[2][:2])
    assert len({tuple(steps[:2]) for _, _, steps in kept}) == 10


def test_each_seat_gets_the_same_dice_in_both_games_of_a_pair():
    dice = []
    for _, _, steps in run("pig", ["rollout:20", "random"], 2)[1]:
        game, rolls, seat = games.load("pig"), ([], []), 0
        for step in steps:
            if game.outcomes():
                rolls[seat].append(step)
            else:
                seat = game.turn()
            game.play(step)
        dice.append(rolls)
    for one, other in zip(*dice, strict=True):
        shared = min(len(one), len(other))
        assert shared > 3 and one[:shared] == other[:shared]
    assert dice[0][0][:4] != dice[0][1][:4]


def test_the_sprt_stops_a_match_and_its_workers():
    result, _ = run("onitama", ["random", "uniform:50"], 10**6, workers=2, sprt=Sprt(0, 50))
    assert (result["sprt"]["accepted"], result["games"] < 100) == (0, True)
    assert "accepts +0" in report.as_text(result)
    assert not multiprocessing.active_children()


def test_a_round_robin_ranks_its_players():
    result, _ = run("onitama", ["random", "rollout:300", "uniform:15"], 20)
    assert (result["games"], len(result["matches"])) == (60, 3)
    assert report.as_text(result).splitlines()[2].startswith("rollout:300")
    assert min(result["ratings"], key=lambda rating: rating["elo"]) is result["ratings"][0]


def test_a_one_seat_game_compares_scores_seed_by_seed():
    result, _ = run("2048", ["random", "uniform:30"], 12)
    first, second = (figures["score"] for figures in result["figures"])
    assert second["gain"]["mean"] == pytest.approx(second["mean"] - first["mean"])
    assert second["gain"]["interval"][0] > 0
    assert "reached 2048: 0.000" in report.as_text(result)


class Endless:
    num_actions, max_moves = 2, 7
    turn = value = lambda self: 1
    actions = lambda self: [0, 1]  # noqa: E731

    def play(self, action):
        pass


def test_the_move_limit_draws():
    result, kept = run(f"{__name__}:Endless", ["random", "random"], 2)
    assert (result["draws"], result["capped"], len(kept[0][2])) == (2, 2, 7)


def test_an_exact_judge_leaves_no_luck_between_perfect_players():
    start, players = partial(games.load, "pig,target=20"), ["optimal:lookahead"] * 2
    event = Tournament(start, players, ROSTER, seed=1, judge="optimal")
    kept = []
    event.run(20, 1, lambda names, game: kept.append(game))
    assert {game.shares for game in kept} == {(0, 1), (1, 0)}
    first_seat = Optimal(20).value(start(), 0)
    adjusted = [2 * (game.shares[0] - game.luck[0]) - 1 for game in kept]
    assert adjusted == pytest.approx([first_seat] * 20, abs=1e-3)
    assert event.tallies[0, 1].score == pytest.approx(0.5, abs=1e-3)
    assert "with luck subtracted, 50.0%" in report.as_text(report.as_json(event))


def test_ratings_stay_finite_when_luck_takes_a_score_past_a_sweep():
    tally = Tally()
    for _ in range(10):
        tally.add(1, 1, luck=-0.4)
    (elo, (low, high)), _ = ratings({(0, 1): tally}, 2)
    assert tally.score == 1 and 0 < low <= elo <= high < 2000


@pytest.mark.parametrize(
    ("name", "judge", "message"),
    [("gomoku", "uniform", "chance and several seats"), ("pig", "rollout", "too noisy")],
)
def test_luck_needs_chance_and_a_steady_judge(name, judge, message):
    with pytest.raises(ValueError, match=message):
        run(name, ["random", "random"], 2, judge=judge)
