"""The search with a value for each of three or four seats."""

import pytest

from search.batch import run_batched
from search.conformance import check
from search.evaluator import Rollout, Uniform
from search.games.pig import Pig
from search.lookahead import Lookahead
from search.luck import seat_luck
from search.mcts import Search
from search.python_game import GameError, PythonGame
from search.settings import Settings
from tests.search.small_games import Council, Sleeper, max_n
from tests.search.test_mcts import THOROUGH, searched


def council(seats, seed=0, *steps):
    game = PythonGame(lambda: Council(seats, seed))
    for step in steps:
        game.play(step)
    return game


def exact(game):
    return max_n(game.position)[0]


class Even:
    """A batch evaluator with no opinions."""

    def evaluate_batch(self, leaves):
        values = [[1 / leaf.game.num_seats] * leaf.game.num_seats for leaf in leaves]
        return values, [[0] * len(leaf.actions) for leaf in leaves], None


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("number", range(4))
def test_every_seats_chance_converges_to_max_n(seats, number):
    # A seat's close call may be worth much to the others, so there the search takes far longer.
    seed = [seed for seed in range(20) if max_n(Council(seats, seed))[1] > 0.03][number]
    game = council(seats, seed)
    search = searched(game, 20_000, **THOROUGH)
    assert search.chances() == pytest.approx(exact(game), abs=0.02)
    best = search.best_action()
    after = exact(council(seats, seed, best))
    assert after == exact(game)
    assert search.chances([best]) == pytest.approx(after, abs=0.02)
    assert search.value == pytest.approx(2 * search.chances()[0] - 1, abs=1e-6)


@pytest.mark.parametrize("steps", [(1,), (1, 2), (1, 2, 0), (1, 2, 0, 1)])
def test_any_seat_or_chance_may_be_at_the_root_and_the_tree_is_kept(steps):
    game, search = council(4), searched(council(4), 2000, **THOROUGH)
    for step in steps:
        game.play(step)
        search.advance(step)
    assert search.nodes > 1
    search.run(8000)
    assert search.chances() == pytest.approx(exact(game), abs=0.02)


def test_rollouts_batches_and_threads_converge_too():
    game, settings = council(3, 1), Settings(**THOROUGH)
    batched, threaded = Search(None, settings), Search(Uniform(), settings, 0, [Uniform()])
    for search in (batched, threaded):
        search.set_root(game)
    run_batched([batched], Even(), 8000)
    threaded.run(8000, seconds=60)
    for search in (batched, threaded, searched(game, 8000, Rollout(1), **THOROUGH)):
        assert search.chances() == pytest.approx(exact(game), abs=0.03)


def test_one_search_serves_games_of_any_number_of_seats():
    search = Search(Uniform())
    for seats in (2, 4, 3, 2, 4):
        search.set_root(Pig(6, seats))
        search.run(300)
        assert (len(search.chances()), sum(search.chances())) == (seats, pytest.approx(1, abs=0.02))


def test_chances_are_read_past_a_step_that_ends_the_game_in_some_deals():
    search = Search(Uniform(), Settings(**THOROUGH))
    search.set_root(PythonGame(Sleeper), only=[0])
    search.run(6000)
    assert search.chances([0, 0]) == pytest.approx([0, Sleeper.ODDS, 1 - Sleeper.ODDS], abs=0.03)
    assert search.chances([0, 0, 0]) == pytest.approx([1, 0, 0], abs=1e-6)
    assert search.chances([0, 0, 1]) == pytest.approx([0, 0, 1], abs=1e-6)


@pytest.mark.parametrize("chances", [0.5, [0.5, 0.5], [0.5] * 3, [2, -1, 0], [float("nan"), 1, 0]])
def test_a_leaf_needs_a_chance_for_each_seat(chances):
    search = Search(None)
    search.set_root(council(3))
    search.select()
    with pytest.raises(ValueError, match="a chance for each seat"):
        search.backup([chances], [[0, 0, 0]])


def test_a_lookahead_values_moves_for_the_mover():
    expected = {step: council(3, 0, 1, 2, 0, step).shares()[2] for step in range(3)}
    assert Lookahead(Uniform()).own_chances(council(3, 0, 1, 2, 0)) == pytest.approx(expected)


def test_luck_is_zero_on_average_and_among_the_seats():
    game = Pig(4, 3)
    game.play(0)
    lucks = [seat_luck(Uniform(), game, 0, face) for face in range(6)]
    assert lucks[5][0] > 0 > lucks[0][0]
    for row in (*lucks, *zip(*lucks, strict=True)):
        assert sum(row) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("shares", [[1, 0], [1, 1, 0], [2, -1, 0], [0, 0, 0, 1], None, "100"])
def test_wrong_shares_are_an_error_that_names_the_method(shares):
    kind = type("Broken", (Sleeper,), {"shares": lambda _: shares})
    with pytest.raises(GameError, match=r"broken: shares\(\) gave"):
        Rollout().chances(PythonGame(kind), 0)


@pytest.mark.parametrize(("seats", "message"), [(3, "no shares"), (5, "num_seats")])
def test_a_class_is_told_what_more_seats_need(seats, message):
    names = ("num_actions", "turn", "actions", "play")
    kind = type("Bare", (), {name: getattr(Sleeper, name) for name in names} | {"num_seats": seats})
    with pytest.raises(GameError, match=message):
        PythonGame(kind)


@pytest.mark.parametrize("seats", [3, 4])
def test_pig_conforms(seats):
    found = check(Pig(20, seats), games=3)
    assert found.faults == {}
    assert min(found.positions[name] for name in ("moves", "keys", "encoder", "result")) > 20
