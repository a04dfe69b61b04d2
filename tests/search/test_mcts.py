import math
import signal
import threading

import pytest

from search.batch import run_batched
from search.core.noise import concentrations
from search.evaluator import RandomPlayout, Uniform
from search.games.gomoku import Gomoku
from search.games.pig import Pig
from search.mcts import Search
from search.python_game import PythonGame
from search.results import value_of
from search.settings import Settings
from tests.search.small_games import (
    Ambush,
    Council,
    Race,
    Sleeper,
    Urn,
    council,
    endless_race_value,
    expectimax,
    max_n,
)

# Any settings converge in the end. These spend more on refuting moves, and so get there sooner.
THOROUGH = {"explore": 4, "focus": 30}
EVEN = (0.5, 0.5)


def searched(game, simulations, evaluator=None, seed=0, **settings):
    search = Search(evaluator or Uniform(), Settings(**settings), seed)
    search.set_root(game)
    search.run(simulations)
    return search


class Level:
    """A batch evaluator with no opinions."""

    def __init__(self):
        self.sizes = []

    def evaluate_batch(self, leaves):
        self.sizes.append(len(leaves))
        even = [[1 / leaf.game.num_seats] * leaf.game.num_seats for leaf in leaves]
        return even, [[0] * len(leaf.actions) for leaf in leaves], None


@pytest.mark.parametrize("transpositions", [True, False])
@pytest.mark.parametrize(("goal", "turns"), [(3, 4), (4, 5), (4, 6)])
def test_the_root_value_converges_to_expectimax(goal, turns, transpositions):
    game = PythonGame(lambda: Race(goal, turns))
    search = searched(game, 12_000, transpositions=transpositions, **THOROUGH)
    assert value_of(search.chances()) == pytest.approx(expectimax(Race(goal, turns)), abs=0.01)


@pytest.mark.parametrize("settings", [{"path_bounds": True}, {"uncertainty": 0.1}, {"noise": 0.3}])
def test_each_option_keeps_convergence(settings):
    search = searched(PythonGame(Race), 8000, **settings, **THOROUGH)
    assert value_of(search.chances()) == pytest.approx(expectimax(Race()), abs=0.02)


def test_rollouts_converge_too():
    search = searched(PythonGame(Race), 12_000, RandomPlayout(1))
    assert value_of(search.chances()) == pytest.approx(expectimax(Race()), abs=0.03)


def test_transpositions_share_nodes():
    graph, tree = (searched(Pig(20), 5000, transpositions=on) for on in (True, False))
    assert graph.nodes < tree.nodes / 2


def test_positions_that_repeat_converge_to_the_fixed_point():
    search = searched(PythonGame(lambda: Race(4, None)), 15_000)
    assert value_of(search.chances()) == pytest.approx(endless_race_value(4), abs=0.02)


@pytest.mark.parametrize("transpositions", [True, False])
@pytest.mark.parametrize(
    ("odds", "value"),
    [
        # Building is worth -0.4 + 0.6, and seat 1 strikes instead whenever it can. A node cannot
        # tell the deals apart, so the builds that are left lack the sword: -0.4 + 0.35 in all.
        ((0.4, 0.25, 0.35), 0.25 * -0.6 - 0.4 + 0.35),
        ((0.7, 0.0, 0.3), -0.7 + 0.3),
        ((0.1, 0.1, 0.8), 0.1 * -0.6 + 0.9 * 0.5),
    ],
)
def test_a_hidden_card_that_decides_the_win(odds, value, transpositions):
    game = PythonGame(lambda: Ambush(odds))
    search = Search(Uniform(), Settings(transpositions=transpositions), 3)
    search.set_root(game, only=[Ambush.GO_ON])
    search.run(12_000)
    assert value_of(search.chances()) == pytest.approx(value, abs=0.03)
    best = searched(game, 4000, transpositions=transpositions).best_action()
    assert best == (Ambush.GO_ON if value > 0.2 else Ambush.SETTLE)


def test_the_true_hidden_card_changes_nothing():
    found = [searched(PythonGame(lambda c=c: Ambush(card=c)), 500).branches() for c in range(3)]
    assert found[0] == found[1] == found[2]


def test_odds_that_depend_on_the_deal_are_averaged():
    search = searched(PythonGame(Urn), 3000)
    assert search.branches()[0][::3] == (1, pytest.approx((0.75 * 0.9 + 0.025,), abs=0.02))


def test_forced_moves_cost_no_evaluation():
    search = searched(Pig(100), 1)  # a turn's first roll is forced
    assert (search.evaluations, search.line()) == (2, [0])
    search.run(200)
    assert search.nodes > search.evaluations


def test_a_tree_is_kept_and_compacted():
    game = Gomoku()
    search = searched(game, 3000, RandomPlayout(0), transpositions=True)
    best, before = search.best_action(), search.nodes
    below = search.branches([best])
    game.play(best)
    search.set_root(game, viewer=0)
    assert (search.branches(), search.nodes < before) == (below, True)
    assert sum(branch.visits for branch in below) > 5


def test_a_tree_without_keys_is_kept_by_advance():
    search = searched(PythonGame(Race), 500, transpositions=False)
    below = search.branches([1, 3])
    search.advance(1)
    search.advance(3)
    assert search.branches() == below != []


def test_without_reuse_a_search_starts_afresh():
    search = searched(Pig(20), 500, reuse=False)
    search.set_root(Pig(20))
    assert search.nodes == 1


def test_a_long_search_stays_under_its_memory_cap():
    search = searched(Gomoku(), 1, memory_mb=2)
    for _ in range(30):
        search.run(1000)
        assert search.tree_bytes < 2 * 2**20
    assert sum(branch.visits for branch in search.branches()) == 30_001


def test_virtual_loss_spreads_a_batch():
    search, level = Search(), Level()
    search.set_root(Gomoku())
    run_batched([search], level, 64, leaves=16)
    assert level.sizes == [1, 16, 16, 16, 16]
    assert [branch.visits for branch in search.branches()[:65]] == [1] * 64 + [0]


def test_batches_converge_like_single_descents():
    searches = [Search(None, Settings(**THOROUGH), seed) for seed in range(2)]
    for search in searches:
        search.set_root(PythonGame(Race))
    run_batched(searches, Level(), 8000, leaves=8)
    assert [value_of(s.chances()) for s in searches] == pytest.approx(
        [expectimax(Race())] * 2, abs=0.01
    )


def test_a_sure_playout_outweighs_a_doubtful_one():
    search = Search(settings=Settings(uncertainty=0.1))
    search.set_root(Gomoku())
    search.select()
    search.backup([EVEN], [[0] * 225], [0.075])
    search.select(2)
    search.backup([EVEN, EVEN], [[0] * 224] * 2, [0.025, 0.175])
    assert [branch.visits for branch in search.branches()[:2]] == [2, 0.5]


@pytest.mark.parametrize("sharpen", [0, 0.9])
def test_sharpening_makes_more_of_a_gap_in_a_decided_game(sharpen):
    search = Search(settings=Settings(sharpen=sharpen))
    search.set_root(Gomoku())
    search.select()
    search.backup([(0.95, 0.05)], [[0] * 225])
    search.select(2)
    search.backup([(0.955, 0.045), (0.945, 0.055)], [[0] * 224] * 2)
    better, worse = search.branches()[:2]
    sigma = (250 + 1) * 0.02 / (0.2 * (1 - sharpen * 0.9**2))
    assert math.log(better.policy / worse.policy) == pytest.approx(sigma * 0.02, rel=0.01)


def test_a_bad_backup_is_refused_and_can_be_made_again():
    search = Search()
    search.set_root(Gomoku())
    search.select()
    for values, logits in [([], []), ([EVEN], [[0]]), ([(float("nan"), 0)], [[0] * 225])]:
        with pytest.raises(ValueError, match=r"leaf|leaves"):
            search.backup(values, logits)
    search.backup([(0.625, 0.375)], [[0] * 225])
    assert value_of(search.chances()) == 0.25


def test_noise_moves_visits_but_not_the_reported_prior():
    quiet, noisy = (searched(Gomoku(), 50, noise=share).branches() for share in (0, 0.5))
    assert {b.action for b in quiet[:50]} != {b.action for b in noisy[:50]}
    assert {b.prior for b in quiet} == {b.prior for b in noisy}


def test_shaped_noise_favours_moves_that_are_not_absurd():
    priors = [0.9, 0.09, 0.009, 1e-5, 1e-5]
    assert concentrations(priors, Settings()) == pytest.approx([2] * 5)
    shaped = concentrations(priors, Settings(shaped_noise=True))
    assert shaped[0] == shaped[1] > shaped[2] > shaped[3] == pytest.approx(1)
    assert sum(shaped) == pytest.approx(10)


@pytest.mark.parametrize("threads", [1, 2])
def test_an_endless_search_ends_on_stop_and_on_ctrl_c(threads):
    search = Search(Uniform(), Settings(memory_mb=32), helpers=[Uniform()] * (threads - 1))
    search.set_root(Pig(100))

    def once_running(act):
        def watch(start=search.simulations):
            while search.simulations < start + 100:
                threading.Event().wait(0.01)
            act()

        threading.Thread(target=watch, daemon=True).start()

    once_running(search.stop)
    assert search.run() >= 100
    once_running(lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        search.run()
    assert search.run(10) == 10


def test_a_time_budget_ends():
    assert searched(Pig(100), 0).run(seconds=0.02) >= 1


def test_misuse_is_an_error():
    with pytest.raises(RuntimeError, match="set_root"):
        Search(Uniform()).run(1)
    with pytest.raises(ValueError, match="no seat 2"):
        Search(Uniform()).set_root(Pig(), viewer=2)
    with pytest.raises(ValueError, match="negative"):
        searched(Pig(), -1)
    with pytest.raises(ValueError, match="c_puct"):
        Settings(c_puct=float("nan"))


def exact(game):
    return max_n(game.position)[0]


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
    run_batched([batched], Level(), 8000)
    threaded.run(8000, seconds=60)
    for search in (batched, threaded, searched(game, 8000, RandomPlayout(1), **THOROUGH)):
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
