import statistics

import pytest

from catan.agent import ROSTER, CatanGame
from search import games
from search.matches import play_game


def rout(spec, seed):
    """Each decision of a game against a random player, and the turns that it took to win."""
    game, seen = CatanGame(), []
    seats = [ROSTER.player(name, game) for name in (spec, "random")]
    played = play_game(game, seats, seed, watch=lambda *_: seen.append(game.copy()))
    assert played.shares[0] == 1
    return [position for position in seen if position.actions()], game.state.position().turns_done


@pytest.mark.parametrize(("simulations", "most"), [(24, 110), (0, 130)])
def test_a_won_game_is_soon_finished(simulations, most):
    assert statistics.median(rout(f"nexus:{simulations}", seed)[1] for seed in range(11)) < most


def test_only_decided_games_are_valued_differently_and_only_slightly():
    finisher, changed, kept = ROSTER.evaluator("nexus", CatanGame()), 0, 0
    for game in rout("nexus:24", 0)[0]:
        bare, value = finisher.net.value(game, 0), finisher.value(game, 0)
        logits = [judge.logits(game, 0, game.actions()) for judge in (finisher.net, finisher)]
        if abs(bare) < 0.9:
            assert (value, logits[1]) == (bare, logits[0])
            kept += 1
        else:
            assert abs(value) < 1 and value == pytest.approx(bare, abs=0.03)
            changed += value != bare
    assert kept and changed


def test_the_other_seats_cards_make_no_difference():
    finisher, checked = ROSTER.evaluator("nexus", CatanGame()), 0
    for game in rout("nexus:24", 1)[0]:
        view, actions = CatanGame(game.state.view(1)), game.possible_actions(1)
        assert finisher.value(game, 1) == finisher.value(view, 1)
        assert finisher.logits(game, 1, actions) == finisher.logits(view, 1, actions)
        checked += any(game.state.position().seats[0].cards) and finisher.value(game, 1) > 0.9
    assert checked


def test_another_game_is_refused():
    with pytest.raises(TypeError, match="only Catan"):
        ROSTER.evaluator("nexus", CatanGame()).value(games.load("pig"), 0)
