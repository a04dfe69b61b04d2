import itertools
import random

import numpy as np
import pytest

from search.game import CHANCE_TURN, GAME_OVER
from search.games.twenty48 import Twenty48

TURNS = [0, 2, 1, 3]  # the quarter turns that make left, right, up or down point left


def slide(board, direction):
    rows, gain = [], 0
    for row in np.rot90(np.reshape(board, (4, 4)), TURNS[direction]):
        merged = []
        for tile, run in itertools.groupby(row[row > 0]):
            pairs, odd = divmod(len(list(run)), 2)
            merged += [2 * tile] * pairs + [tile] * odd
            gain += 2 * tile * pairs
        rows.append(merged + [0] * (4 - len(merged)))
    return tuple(np.rot90(rows, -TURNS[direction]).ravel()), gain


@pytest.mark.parametrize("seed", range(4))
def test_moves_and_scores_match_a_plain_reference(seed):
    game, rng = Twenty48(), random.Random(seed)
    while game.turn() != GAME_OVER:
        if game.turn() == CHANCE_TURN:
            empty = [square for square, tile in enumerate(game.board) if not tile]
            odds = {2 * s + four: (0.9, 0.1)[four] / len(empty) for s in empty for four in (0, 1)}
            assert dict(game.outcomes()) == pytest.approx(odds)
            game.play(game.sample_outcome(rng.getrandbits(32)))
            continue
        slides, score = [slide(game.board, direction) for direction in range(4)], game.score
        assert game.actions() == [n for n in range(4) if slides[n][0] != game.board]
        game.play(action := rng.choice(game.actions()))
        assert (game.board, game.score - score) == slides[action]
    assert all(slide(game.board, direction)[0] == game.board for direction in range(4))
    assert game.value() == pytest.approx((game.score - 20000) / (game.score + 20000))


def test_two_orders_of_the_first_tiles_transpose():
    one, other = Twenty48(), Twenty48()
    for first, second in [(0, 7), (7, 0)]:
        one.play(first)
        other.play(second)
    assert one.position_key(0) == other.position_key(0)


@pytest.mark.parametrize("index", range(8))
def test_each_symmetry_is_the_game_played_on_a_turned_board(index):
    game, turned, rng = Twenty48(), Twenty48(), random.Random(index)
    encoder = game.encoder()
    features, actions = encoder.symmetries()[index]
    while game.turn() != GAME_OVER:
        if game.turn() == CHANCE_TURN:
            step = game.sample_outcome(rng.getrandbits(32))
            turned.play(2 * list(features[:16]).index(step // 2) + step % 2)
        else:
            step = rng.choice(game.actions())
            turned.play(list(actions).index(step))
        game.play(step)
        expected = encoder.observation(game, 0)[0][features]
        assert np.allclose(encoder.observation(turned, 0)[0], expected)
