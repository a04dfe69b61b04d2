import pytest

from search.decide.lookahead import Lookahead
from search.evaluator import Uniform, as_evaluator
from search.games.pig import Pig
from search.python_game import PythonGame
from tests.search.small_games import Race, council
from tests.search.test_mcts import Level


def test_it_averages_over_chance():
    after = Lookahead(Uniform()).chances(PythonGame(lambda: Race(goal=3)))
    assert after == {0: pytest.approx((0.5, 0.5)), 1: pytest.approx((0.65, 0.35))}


def test_every_seat_gets_its_chance_after_each_move():
    after = Lookahead(Uniform()).chances(council(3, 0, 1, 2, 0))
    assert after == {n: pytest.approx(council(3, 0, 1, 2, 0, n).shares()) for n in range(3)}


@pytest.mark.parametrize("net", [Uniform(), Level()])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_luck_is_zero_on_average_and_among_the_seats(seats, net):
    game = Pig(4, seats)
    game.play(0)
    lucks = [Lookahead(as_evaluator(net)).luck(game, 0, face) for face in range(6)]
    assert lucks[5][0] > 0 > lucks[0][0]
    for row in (*lucks, *zip(*lucks, strict=True)):
        assert sum(row) == pytest.approx(0, abs=1e-6)


def test_luck_needs_an_outcome_that_can_happen():
    game, lookahead = Pig(), Lookahead(Uniform())
    with pytest.raises(ValueError, match="not a chance node"):
        lookahead.luck(game, 0, 0)
    game.play(0)
    with pytest.raises(ValueError, match="cannot happen"):
        lookahead.luck(game, 0, 6)
