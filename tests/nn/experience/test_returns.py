"""Value targets, by hand and against the exact solution of Pig."""

import math

import numpy as np
import pytest

from nn.experience.lookahead_play import LookaheadPlay
from nn.experience.rows import joined
from nn.experience.search_play import SearchPlay
from nn.experience.trajectory import Trajectory
from nn.inference.evaluators import evaluator_of
from search import games
from search.games.pig_optimal import Optimal
from tests.nn.helpers import CATAN, lively_net, plan_of, positions

PIG = "pig,target=20"


def short_game():
    """Seat 0 loses its turn and seat 1 wins. A row is recorded at the start of each turn."""
    game = games.load("pig,target=2")
    trajectory = Trajectory(game, game.encoder(), 0)
    trajectory.record(game)
    trajectory.step((0.6, 0.4), (0.05, -0.05))
    game.play(0), game.play(0)
    trajectory.record(game)
    trajectory.step(None, (0.15, -0.15))
    trajectory.step((0.2, 0.8))
    game.play(0), game.play(5)
    return game, trajectory


def by_hand(decay):
    second = -0.6 + decay * (-1 + 0.6) + 0.3
    return np.array([0.2 + decay * (second - 0.2) + 0.1, -second])  # each from its mover's side


@pytest.mark.parametrize(("td_lambda", "blend"), [(0, 0), (0.5, 0), (1, 0), (1, 0.75)])
def test_returns_by_hand(td_lambda, blend):
    game, trajectory = short_game()
    rows = trajectory.finish(game, td_lambda, [1, 8], blend)
    assert rows.value == pytest.approx(
        (1 - blend) * by_hand(td_lambda) + blend * by_hand(0), abs=1e-6
    )
    assert rows.short[:, 1] == pytest.approx(by_hand(math.exp(-1 / 8)), abs=1e-6)
    assert rows.outcome.tolist() == [-1, 1]
    assert len(trajectory.finish(game, td_lambda).obs) == 0


def exact_values(rows):
    """Looks each recorded position up among those that random play reaches."""
    optimal, encoder, known = Optimal(20), games.load(PIG).encoder(), {}
    for game in positions(PIG, 6000):
        obs, side = encoder.observation(game, 0)
        known[obs.tobytes()] = optimal.value(game, 0) * (1 - 2 * side)
    return np.array([known.get(obs.tobytes(), np.nan) for obs in rows.obs])


def errors_of(rows):
    errors = rows.value - exact_values(rows)
    assert np.isfinite(errors).sum() > 500
    return errors[np.isfinite(errors)]


def lookahead_errors(*overrides):
    game, config = games.load(PIG), plan_of(PIG, "selfplay.record=1", *overrides).first
    player = LookaheadPlay(game, game.encoder(), Optimal(20), config, 0)
    return errors_of(joined([player.play() for _ in range(300)]))


@pytest.mark.parametrize("td_lambda", [0.5, 1])
def test_with_true_values_luck_and_exploration_leave_no_noise(td_lambda):
    errors = lookahead_errors(f"targets.td_lambda={td_lambda}", "selfplay.epsilon=0.5")
    assert np.abs(errors).max() < 1e-4


def test_planned_moves_leave_no_noise_either():
    keys = ["selfplay.plan=64", "selfplay.epsilon=0.5", "targets.td_lambda=1"]
    errors = lookahead_errors(*keys, "selfplay.record=0.5", "selfplay.opening_moves=0")
    assert np.abs(errors).mean() < 0.003


def test_giving_up_decided_games_leaves_fewer_rows_with_true_targets():
    whole = lookahead_errors("selfplay.decided=0.3")
    cut = lookahead_errors("selfplay.decided=0.3", "selfplay.give_up=0.5")
    assert len(cut) < 0.6 * len(whole)
    assert np.abs(cut).max() < 1e-4


def test_cutting_games_short_leaves_fewer_rows_with_true_targets():
    whole, cut = lookahead_errors(), lookahead_errors("selfplay.cut=0.15")
    assert len(cut) < 0.6 * len(whole)
    assert np.abs(cut).max() < 1e-4


def test_sharpening_cools_the_policy_target_where_the_game_is_decided():
    def log_odds(sharpen):
        game = games.load(PIG)
        keys = ["selfplay.record=1", "selfplay.epsilon=1", "selfplay.opening_epsilon=1"]
        keys += ["targets.policy_temperature=1", f"selfplay.sharpen={sharpen}"]
        player = LookaheadPlay(game, game.encoder(), Optimal(20), plan_of(PIG, *keys).first, 0)
        rows = joined([player.play() for _ in range(20)])
        starts = (np.cumsum(rows.counts) - rows.counts)[rows.counts == 2]
        gaps = np.log(rows.policy[starts] / rows.policy[starts + 1])
        return gaps, exact_values(rows)[rows.counts == 2]

    (plain, values), (sharp, _) = log_odds(0), log_odds(0.9)
    known = np.isfinite(values)
    assert known.sum() > 30
    assert (sharp * (1 - 0.9 * values**2))[known] == pytest.approx(plain[known], abs=1e-4)


def test_each_correction_can_be_switched_off():
    assert lookahead_errors("targets.td_lambda=1", "targets.luck=0").std() > 0.5
    assert lookahead_errors("selfplay.epsilon=0.5", "targets.exploration=0").std() > 0.05


def searched(spec, evaluator, count, *overrides):
    game = games.load(spec)
    player = SearchPlay(game, game.encoder(), count)
    budget = ["selfplay.simulations=16", "selfplay.fast_simulations=4"]
    player.use(evaluator, plan_of(spec, *budget, *overrides).first, 0)
    finished = []
    while player.playing:
        finished += player.advance()
    assert len(finished) == count
    return joined(finished)


def test_search_returns_subtract_luck_too():
    terms = ["selfplay.record=1", "targets.td_lambda=1"]
    calm = errors_of(searched(PIG, Optimal(20), 60, *terms))
    raw = errors_of(searched(PIG, Optimal(20), 60, *terms, "targets.luck=0"))
    assert calm.std() < 0.1 * raw.std()


class Batched:
    def __init__(self):
        self.optimal, self.sizes = Optimal(20), []

    def evaluate_batch(self, leaves):
        self.sizes.append(len(leaves))
        values = [self.optimal.chances(leaf.game, leaf.viewer) for leaf in leaves]
        return values, [self.optimal.logits(*leaf) if leaf.actions else [] for leaf in leaves], None


def test_leaves_are_batched_across_games():
    evaluator = Batched()
    terms = ["selfplay.record=1", "targets.td_lambda=1", "selfplay.parallel_games=20"]
    assert errors_of(searched(PIG, evaluator, 50, *terms)).std() < 0.1
    assert max(evaluator.sizes) == 20


def test_only_full_searches_give_policy_targets():
    def policy_rows(share):
        rows = searched(PIG, Optimal(20), 80, "selfplay.record=0", f"selfplay.full_share={share}")
        assert set(rows.counts) == {2}
        return len(rows.counts)

    assert policy_rows(0.25) / policy_rows(1) == pytest.approx(0.25, abs=0.1)


def test_the_policy_target_is_the_improved_policy_or_the_visits():
    terms = ["selfplay.full_share=1", "search.reuse=false", "search.transpositions=false"]
    for target, counted in [("visits", True), ("improved", False)]:
        policy = searched(PIG, Optimal(20), 5, *terms, f"targets.policy={target}").policy
        assert np.allclose(policy * 16, np.round(policy * 16), atol=1e-4) == counted


def test_the_lookahead_policy_is_a_softmax_of_move_values():
    game, optimal = games.load(PIG), Optimal(20)
    config = plan_of(PIG, "selfplay.record=1", "targets.policy_temperature=0.1").first
    player = LookaheadPlay(game, game.encoder(), optimal, config, 0)
    rows = joined([player.play() for _ in range(40)])
    targets = {
        obs.tobytes(): roll
        for obs, roll in zip(rows.obs[rows.counts > 0], rows.policy[::2], strict=True)
    }
    game.play(0), game.play(5)
    roll, hold = game.copy(), game.copy()
    roll.play(0), hold.play(1)
    gain = optimal.value(roll, 0) - optimal.value(hold, 0)
    found = targets[game.encoder().observation(game, 0)[0].tobytes()]
    assert found == pytest.approx(1 / (1 + math.exp(-gain / 0.1)), abs=1e-4)


@pytest.mark.parametrize("top_moves", [0, 3])
def test_catan_rows_are_whole(top_moves):
    game = games.load(CATAN)
    evaluator = evaluator_of(lively_net(CATAN).checkpoint(), game)
    config = plan_of(CATAN, "selfplay.record=1", f"selfplay.top_moves={top_moves}").first
    rows = LookaheadPlay(game, evaluator.encoder, evaluator, config, 3).play()
    owners = np.repeat(np.arange(len(rows.counts)), rows.counts)
    assert np.bincount(owners, rows.policy, len(rows.counts)) == pytest.approx(
        1.0 * (rows.counts > 0)
    )
    assert rows.features.shape == (len(owners), evaluator.encoder.move_size)
    assert rows.counts[0] == (5 if top_moves else len(game.actions()))
    assert len({aux.tobytes() for aux in rows.aux}) == 2, "one set of targets for each side"
