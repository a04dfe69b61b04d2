import random

import numpy as np
import pytest

from search.game import GAME_OVER
from search.games.gomoku import Gomoku


def after(actions, size=15):
    game = Gomoku(size)
    for action in actions:
        game.play(action)
    return game


def has_five(stones, size):
    points = {divmod(square, size) for square in stones}
    return any(
        all((row + n * down, column + n * right) in points for n in range(5))
        for row, column in points
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
    )


def test_wins_and_draws_match_a_scan_of_the_whole_board():
    results = set()
    for seed in range(150):
        game, order = Gomoku(6), random.Random(seed).sample(range(36), 36)
        for count, action in enumerate(order):
            game.play(action)
            won = has_five(order[count % 2 : count + 1 : 2], 6)
            assert (game.turn() == GAME_OVER) == (won or count == 35)
            assert game.value() == won * (1 - 2 * (count % 2))
            if won:
                break
        results.add(game.value())
    assert results == {-1, 0, 1}


def test_six_in_a_row_win():
    assert after([0, 30, 1, 32, 2, 34, 4, 36, 5, 38, 3]).value() == 1


def test_the_observation_is_from_the_movers_side():
    game = after([7 * 15 + 8, 0, 224])
    planes, seat = game.encoder().observation(game, 1)
    assert (planes.shape, seat, game.action_name(7 * 15 + 8)) == ((3, 15, 15), 1, "i8")
    assert np.argwhere(planes[:2]).tolist() == [[0, 0, 0], [1, 7, 8], [1, 14, 14]]
    assert planes[2].all()
    with pytest.raises(TypeError, match="size 15"):
        game.encoder().observation(Gomoku(19), 0)


def test_each_symmetry_is_the_game_played_on_a_turned_board():
    moves, encoder = [3, 50, 17], Gomoku().encoder()
    planes = encoder.observation(after(moves), 1)[0].ravel()
    assert len({tuple(actions) for _, actions in encoder.symmetries()}) == 8
    for features, actions in encoder.symmetries():
        turned = after(np.argsort(actions)[moves])
        assert (encoder.observation(turned, 1)[0].ravel() == planes[features]).all()
