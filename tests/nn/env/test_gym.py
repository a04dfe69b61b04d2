import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from nn import Checkpoint
from nn.env import GameEnv, VectorGameEnv
from nn.players import ROSTER
from search import games
from tests.nn.helpers import DASH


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


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_catan_takes_its_rules_by_name_and_renders_the_agents_view(seats):
    env = GameEnv(f"catan,points=8,seats={seats}", seat=1, render_mode="ansi", blocks=["places"])
    assert env.reset(seed=0)[0].shape == ({2: 1389, 3: 1656, 4: 1896}[seats],)
    assert (env.game.state.rules.points, env.game.num_seats) == (8, seats)
    assert env.render() == str(env.game.state.view(1))


@pytest.mark.parametrize("name", ["catan", "catan,seats=4", "gomoku"])
def test_the_observation_of_nexus_is_had_by_name(name):
    env = GameEnv(name, blocks="nexus")
    net = Checkpoint.load(ROSTER.checkpoint("nexus", env.game))
    assert env.reset(seed=0)[0].shape == net.architecture.shape


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"game": "catan,pionts=10"}, "no rule 'pionts': its rules are points"),
        ({"game": "catan,points=50"}, "from 3 to 22"),
        ({"game": "catan", "opponent": None}, "aec_env"),
        ({"game": None}, "must be a Game or a name"),
        ({"game": "pig", "blocks": "nexus"}, "no net is shipped"),
    ],
)
def test_a_slip_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        GameEnv(**arguments)


@pytest.mark.parametrize("opponent", ["random", "uniform:2"])
@pytest.mark.parametrize("name", ["pig,target=20", "catan,points=3", "catan,points=3,seats=4"])
def test_a_vector_of_one_plays_the_episode_of_a_single_environment(name, opponent):
    envs = gymnasium.make_vec("nexus/Game-v0", 1, game=name, opponent=opponent)
    env, rng = GameEnv(name, opponent), np.random.default_rng(0)
    (many, _), (one, _), done = envs.reset(seed=3), env.reset(seed=3), False
    while not done:
        assert np.array_equal(many[0], one)
        action = rng.choice(np.flatnonzero(envs.action_masks()[0]))
        (many, *ends, infos), (one, *end, info) = envs.step([action]), env.step(action)
        assert np.concatenate(ends).tolist() == end
        assert np.array_equal(infos["action_mask"][0], info["action_mask"])
        done = end[1] or end[2]
    assert type(envs) is VectorGameEnv


def test_a_vector_starts_a_new_episode_on_the_step_after_an_end():
    envs = gymnasium.make_vec("nexus/Game-v0", 3, game="gomoku,size=5", seat=0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0, 0])
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    first, _ = envs.reset(seed=0)
    seen, rewards, over, _, info = envs.step([0, 99, -1])
    assert (rewards.tolist(), over.tolist()) == ([0, -1, -1], [False, True, True])
    assert info["illegal"].tolist() == info["_episode"].tolist() == over.tolist()
    again, rewards, over, *_ = envs.step([info["action_mask"][0].argmax(), 0, 0])
    assert not (rewards.any() or over.any())
    assert [int(each[0].sum()) for each in (*first, seen[0], *again)] == [0, 0, 0, 1, 2, 0, 0]
    for actions, cause in [([0, 0], "expected 3 actions"), ([0.5, 0, 0], "whole number")]:
        with pytest.raises(ValueError, match=cause):
            envs.step(actions)


def test_the_reward_is_that_of_the_agents_own_seat():
    env, rewards = GameEnv(DASH, seat=2), set()
    for seed in range(20):
        env.reset(seed=seed)
        while not (step := env.step(1))[2]:
            pass
        assert step[1] == (1 if env.game.position.squares[2] >= 8 else -1)
        rewards.add(step[1])
    assert rewards == {1, -1}
