from collections import Counter

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from catan.engine import Kind
from nn.env import aec_env
from search import games

CATAN = [f"catan,seats={seats}" for seats in (2, 3, 4)]


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # of style, such as dicts to observe
@pytest.mark.parametrize("name", [*games.NAMES, *CATAN, "pig,seats=3", "tests.search.bluff:Bluff"])
def test_pettingzoos_checks_pass(name):
    api_test(aec_env(name), num_cycles=100)
    seed_test(lambda: aec_env(name), num_cycles=20)


def play(env, choose):
    rewards = {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, rewards[agent], over, capped, _ = env.last()
        env.step(None if over or capped else choose(np.flatnonzero(seen["action_mask"])))
    return [rewards[agent] for agent in env.possible_agents]


@pytest.mark.parametrize("offers", [True, False])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_agents_trade_and_the_winner_is_rewarded(seats, offers):
    env, rng = aec_env(f"catan,points=4,seats={seats}", offers=offers), np.random.default_rng(0)
    game, kinds = env.unwrapped.game, Counter()

    def choose(actions):
        action = rng.choice(actions if rng.random() < 0.3 else game.actions())
        kinds[game.move(action).kind] += 1
        return action

    assert play(env, choose) == [2 * (seat == game.state.winner) - 1 for seat in range(seats)]
    traded = [kinds[kind] > 0 for kind in (Kind.OFFER, Kind.ACCEPT, Kind.PLAYER_TRADE)]
    assert traded == [offers and seats > 2] * 3


def test_an_illegal_action_costs_only_its_agent():
    assert play(aec_env("gomoku"), lambda actions: 0) == [0, -1]
