"""The commands for any game, with three and four seats."""

import io
import json
import sys

import numpy as np
import pytest

from nn import check, match, play, replay, selfplay, train
from nn.env import GameEnv
from nn.inference.native import NativeEvaluator, Weights
from nn.inference.torch_evaluator import TorchEvaluator
from search import games
from search.game import GAME_OVER
from search.matches.logs import read_log
from tests.nn.helpers import CATAN, command, leaves, lively_net

PLAIN = f"{__name__}:Dash"


class Dash:
    """Three seats step one or two squares in turn, and the first to the eighth wins."""

    num_seats, num_actions = 3, 2

    def __init__(self):
        self.squares, self.mover = [0, 0, 0], 0

    def turn(self):
        return GAME_OVER if max(self.squares) >= 8 else self.mover

    def actions(self):
        return [0, 1]

    def play(self, action):
        self.squares[self.mover] += 1 + action
        self.mover = (self.mover + 1) % 3

    def shares(self):
        return [square >= 8 for square in self.squares]

    def observation(self, seat):
        order = [(seat + i) % 3 for i in range(3)]
        return [*(self.squares[s] / 8 for s in order), *(s == self.mover for s in order)]


class FromTheMover(Dash):
    def shares(self):
        return [0, 0, 1]


def result_of(capsys, *words):
    capsys.readouterr()
    assert match.main([*map(str, words), "--workers=1", "--seed=1", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("game", ["pig,seats=3,target=20", "pig,seats=4,target=20", PLAIN])
def test_a_game_is_checked_trained_and_then_beats_a_table_of_random_play(game, tmp_path, capsys):
    assert check.main([game, "--games=2"]) == 0
    sets = ["selfplay.simulations=20"] * (game == PLAIN)
    train.main(command(tmp_path, "--games", 150 if game == PLAIN else 600, game=game, sets=sets))
    result = result_of(capsys, game, f"{tmp_path}:0", "random", "--games=240")
    assert result["score_interval"][0] > 1 / result["seats"]
    assert sum(result["wins"]) == result["games"] == 240


def test_pig_is_measured_against_an_opponent_that_can_play_it(capsys):
    train.main(["pig,seats=4", "--show-config"])
    assert "rollout:200" in capsys.readouterr().out


def test_shares_that_are_counted_from_the_mover_are_found(capsys):
    assert check.main([f"{__name__}:FromTheMover"]) == 1
    assert "shares() must list the seats from seat 0" in capsys.readouterr().out


@pytest.mark.parametrize("spec", ["pig,seats=3,target=20", f"{CATAN},seats=4"])
def test_a_net_gives_the_same_chances_and_policy_natively_and_in_torch(spec):
    game, checkpoint, batch = games.load(spec), lively_net(spec).checkpoint(), leaves(spec)
    native = NativeEvaluator(Weights(checkpoint), checkpoint.architecture.encoder(game))
    chances, logits, _ = TorchEvaluator(checkpoint, game).evaluate_batch(batch)
    assert np.std(chances) > 1e-3
    for leaf, expected, policy in zip(batch, chances, logits, strict=True):
        assert native.chances(leaf.game, leaf.viewer) == pytest.approx(expected, abs=5e-3)
        assert (native.logits(*leaf) if leaf.actions else []) == pytest.approx(policy, abs=5e-3)


def test_equal_players_score_one_in_so_many_and_luck_can_be_subtracted(capsys):
    game = "pig,seats=4,target=10"
    result = result_of(capsys, game, "random", "random", "--games=400", "--judge=uniform")
    for low, high in (result["score_interval"], result["raw_score_interval"]):
        assert low < 0.25 < high
    assert result["elo_interval"][0] < 0 < result["elo_interval"][1]


def test_a_match_is_logged_and_replays_with_each_winner(tmp_path, capsys):
    log = tmp_path / "games.jsonl"
    result = result_of(
        capsys, "pig,seats=3,target=10", "rollout:9", "random", "--games=9", "--log", log
    )
    assert [entry.players.index("rollout:9") for entry in read_log(log)] == [0, 1, 2] * 3
    assert replay.main([str(log), "--check"]) == 0
    shown = capsys.readouterr().out
    assert [shown.count(name) for name in ("rollout:9", "random")] == result["wins"]


def test_a_person_plays_in_the_last_seat_and_gets_a_hint(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\n" + "roll\n" * 500))
    play.main(
        ["pig,seats=4,target=30", "--seat=3", "--opponent=random", "--hints=rollout:50", "--seed=1"]
    )
    shown = capsys.readouterr().out
    assert "person (seat 3): roll" in shown and "% to win" in shown and shown.endswith("wins\n")


def test_the_reward_in_gymnasium_is_that_of_the_agents_own_seat():
    env, rewards = GameEnv(PLAIN, seat=2), set()
    for seed in range(20):
        env.reset(seed=seed)
        while not (step := env.step(1))[2]:
            pass
        assert step[1] == (1 if env.game.position.squares[2] >= 8 else -1)
        rewards.add(step[1])
    assert rewards == {1, -1}


def test_shards_are_refused(tmp_path):
    with pytest.raises(ValueError, match="at most two seats"):
        selfplay.main(["pig,seats=3", "--out", str(tmp_path), "--games=1"])
