import dataclasses
import statistics
from functools import cache

import numpy as np
import pytest

from catan.agent import ROSTER, CatanGame, default_checkpoint
from catan.agent.players import load_native
from catan.agent.profile import SETTINGS
from catan.analysis.review.judge import Judge
from nn import Checkpoint
from search.decide.lookahead import Lookahead
from search.game import CHANCE_TURN
from search.mcts import Search
from tests.catan.agent.test_thinker import rollouts_of
from tests.nn.helpers import CATAN, positions


def setup(seed):
    """Each position of a setup, with the one before the first roll last."""
    game, seen = CatanGame(), []
    game.reset(seed)
    player = ROSTER.player("nexus:0", game)
    while game.turn() != CHANCE_TURN:
        seen.append(game.copy())
        game.play(player.choose(game))
    return [*seen, game]


def saved(path, **changes):
    dataclasses.replace(Checkpoint.load(default_checkpoint()), **changes).save(path)
    return path


def test_only_the_end_of_the_setup_gets_another_value():
    nexus, games = load_native().net, positions(CATAN, 600)
    changed = [game for game in games if nexus.value(game, 0) != nexus.net.value(game, 0)]
    assert changed == [game for game in games if nexus.firm(game)]
    assert changed[0] is next(game for game in games if game.turn() == CHANCE_TURN)
    assert {game.state.turns_done for game in changed} == {4}


def test_the_correction_foretells_what_rollouts_find():
    nexus, ends = load_native().net, [setup(seed)[-1] for seed in range(600)]
    rollouts = rollouts_of(nexus.net)
    corrections = [nexus.value(end, 0) - nexus.net.value(end, 0) for end in ends]
    found = [rollouts.run(end, 0, [0], 4)[0][-1][0] - nexus.net.chances(end, 0)[0] for end in ends]
    assert statistics.correlation(corrections, found) > 0.3


@cache
def before_rolls():
    """Before the sixth and the sixteenth roll of many games."""
    rollouts = rollouts_of(load_native())
    trails = [rollouts.trace(setup(seed)[-1], 0, seed, 16)[0] for seed in range(1000)]
    return [position for trail in trails for position in trail[5::10]]


def test_a_later_correction_foretells_what_rollouts_find_after_that_roll():
    rollouts, games = rollouts_of(load_native()), before_rolls()
    corrections = [rollouts.correction(game, 0)[0] for game in games]
    played = [rollouts.run(game, 0, [number], 8)[0] for number, game in enumerate(games)]
    found = [rolls[-1][0] - rolls[0][0] for rolls in played]
    assert statistics.correlation(corrections, found) > 0.15


@pytest.mark.parametrize("viewer", [0, 1])
def test_a_rollout_is_corrected_from_the_given_roll_on(viewer):
    rollouts, game = rollouts_of(load_native()), before_rolls()[0]
    positions, plain = rollouts.trace(game, viewer, 3, 6)
    shift = rollouts.correction(positions[4], viewer)
    added = np.subtract(rollouts.run(game, viewer, [3], 6, 4)[0], plain)
    assert shift[0] == -shift[1] != 0
    np.testing.assert_allclose(added, [(0, 0)] * 4 + [shift] * 2, atol=1e-6)


def test_a_correction_does_not_see_the_cards_of_the_other_seat():
    rollouts = rollouts_of(load_native())
    games = [game for game in before_rolls() if any(game.state.holdings(1).cards)][:20]
    for game in games:
        other = game.copy()
        other.redeal(0, 1)
        assert rollouts.correction(other, 0) == rollouts.correction(game, 0)
    assert len(games) == 20


def test_a_corrector_that_has_seen_only_setups_corrects_nothing_else(tmp_path):
    corrector = dataclasses.replace(Checkpoint.load(default_checkpoint()).corrector, training={})
    net, end = load_native(saved(tmp_path / "net", corrector=corrector)), setup(1)[-1]
    assert net.value(end, 0) == load_native().value(end, 0)
    assert not net.corrects
    assert rollouts_of(net).correction(before_rolls()[0], 0) == (0, 0)


def test_a_search_a_lookahead_a_rollout_and_a_review_all_keep_the_corrected_value():
    nexus, (*_, last, end) = load_native(), setup(1)
    value, search = pytest.approx(nexus.chances(end, 0), abs=1e-6), Search(nexus, SETTINGS)
    search.set_root(last)
    search.run(500)
    assert search.branches()[0].chances == value
    assert list(Lookahead(nexus).chances(last).values()) == [value]
    assert rollouts_of(nexus).run(end, 0, [0], 3, corrected=0)[0][0] == value
    assert Judge(None, 200, 0).outlook(end.state, 0) == value


def test_the_first_roll_can_still_be_searched():
    search = Search(load_native(), SETTINGS)
    search.set_root(setup(1)[-1], 0)
    assert search.run(500) == 500
    assert [branch.visits > 0 for branch in search.branches()] == [True] * 11


def test_a_net_without_a_corrector_is_searched_past_the_setup(tmp_path):
    net, (*_, last, end) = load_native(saved(tmp_path / "net", corrector=None)), setup(1)
    search = Search(net, SETTINGS)
    search.set_root(last)
    search.run(500)
    assert not net.firm(end)
    assert search.evaluations > 400
