import random

import numpy as np
import pytest

from catan.agent import CatanGame
from catan.agent.features.seats_encoder import EVERY_BLOCK
from catan.engine import Rules
from tests.catan.engine.setups import random_game

# Stored checkpoints read these blocks, so a figure here never changes. A new block adds one.
SIGNATURES = {
    "economy": 94.5942,
    "sites": 284.5883,
    "roads": 42.5528,
    "expansion": 242.5388,
    "access": 88.1619,
    "hand": 46.9918,
    "purchases": 41.3799,
    "score": 30.2243,
    "cards": 4.0783,
    "luck": 4.5805,
    "tempo": 8.0999,
    "race": 33.8282,
    "phase": 9.0123,
    "table": 7.1631,
    "numbers": 29.0739,
    "coming": 0.0126,
    "ages": 4.7319,
    "budget": 27.3401,
    "seat": 13.0381,
    "rivals": 14.7996,
}
RULES = [Rules(seats=4), Rules(seats=3), Rules(seats=4, friendly_robber=True, balanced_dice=True)]


def games(every):
    states = [s for seed, rules in enumerate(RULES) for s in random_game(seed, rules, limit=700)]
    return [CatanGame(state) for state in states if state.winner is None][::every]


def encoder(names):
    return CatanGame(seats=4).encoder(list(dict.fromkeys([*names, "rivals"])))


def test_no_block_has_changed():
    sample, found = games(9), {}
    for name in EVERY_BLOCK:
        alone = encoder([name])
        width = alone.blocks[0][1]
        rows = [alone.sides(game, i % 3)[i // 3 % 3, :width] for i, game in enumerate(sample)]
        found[name] = np.mean(rows, 0, float) @ np.sqrt(np.arange(1, width + 1))
    assert found == pytest.approx(dict.fromkeys(found, 0.0) | SIGNATURES, abs=2e-4)


def test_blocks_can_be_chosen_in_any_order_and_the_cache_changes_nothing():
    whole = encoder(EVERY_BLOCK)
    ends = np.cumsum([width for _, width in whole.blocks])[:-1]
    for seed, game in enumerate(games(13)):
        parts = dict(zip(EVERY_BLOCK, np.split(whole.sides(game, 1), ends, axis=1), strict=True))
        fresh = encoder(random.Random(seed).sample(EVERY_BLOCK, 4))
        expected = np.concatenate([parts[name] for name, _ in fresh.blocks], axis=1)
        assert fresh.sides(game, 1).tolist() == expected.tolist()
        assert np.abs(expected).max() < 12


def test_a_net_for_two_seats_is_told_apart_from_one_for_more():
    with pytest.raises(ValueError, match="only if it has the block 'rivals'"):
        CatanGame(seats=3).encoder(["hand"])
    with pytest.raises(ValueError, match="only with three or four seats"):
        CatanGame().encoder(["hand", "rivals"])
