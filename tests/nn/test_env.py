import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from nn.env import GameEnv
from search import games


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", [*games.NAMES, "catan.agent:CatanGame", "tests.search.bluff:Bluff"]
)
def test_gymnasiums_checker_passes_and_an_episode_ends_with_the_result(name):
    env = gymnasium.make("nexus/Game-v0", game=name, opponent="uniform:4").unwrapped
    check_env(env)
    (_, info), done, rewards = env.reset(seed=1), False, []
    env.action_space.seed(1)
    while not done:
        assert np.flatnonzero(env.action_masks()).tolist() == sorted(env.game.actions())
        _, reward, over, capped, info = env.step(env.action_space.sample(info["action_mask"]))
        done = over or capped
        rewards.append(reward)
    assert not any(rewards[:-1])
    assert rewards[-1] == env.game.value() * (1 - 2 * info["seat"])


@pytest.mark.filterwarnings("error")
def test_catan_is_played_against_nexus_by_name_and_with_places():
    plain = gymnasium.make("nexus/Game-v0", game="catan", opponent="nexus", seat=1)
    assert plain.reset(seed=0)[0].shape == (522,)
    assert len(plain.unwrapped.game.state.holdings(0).settlements) == 1
    env = gymnasium.make("nexus/Game-v0", game="catan", blocks=["places"]).unwrapped
    check_env(env)
    assert env.observation_space.shape == (1389,)


@pytest.mark.parametrize("name", ["catan", "gomoku"])
def test_an_observation_that_the_game_lacks_is_refused(name):
    with pytest.raises(ValueError, match="plcaes"):
        GameEnv(name, blocks=["plcaes"])


def test_an_illegal_action_loses_the_episode():
    env = GameEnv("gomoku", seat=1, render_mode="ansi")
    planes, _ = env.reset(seed=0)
    assert (planes[1].sum(), env.render().count("X")) == (1, 1)
    *_, reward, over, _, info = env.step(planes[1].argmax())
    assert (reward, over, info["illegal"]) == (-1, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_the_chosen_opponent_plays_from_either_seat():
    env, seats, total = GameEnv("pig,target=50", "optimal:0"), set(), 0
    for seed in range(60):
        (_, info), over = env.reset(seed=seed), False
        seats.add(info["seat"])
        while not over:
            _, reward, over, *_ = env.step(env.game.actions()[-1])  # holds at once
        total += reward
    assert (seats, total < -20) == ({0, 1}, True)
