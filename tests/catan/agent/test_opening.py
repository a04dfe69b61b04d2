import dataclasses
import statistics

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


def test_a_search_a_lookahead_a_rollout_and_a_review_all_keep_the_corrected_value():
    nexus, (*_, last, end) = load_native(), setup(1)
    value, search = pytest.approx(nexus.chances(end, 0), abs=1e-6), Search(nexus, SETTINGS)
    search.set_root(last)
    search.run(500)
    assert search.branches()[0].chances == value
    assert list(Lookahead(nexus).chances(last).values()) == [value]
    assert rollouts_of(nexus).run(end, 0, [0], 3)[0][0] == value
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
