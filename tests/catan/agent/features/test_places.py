import random

import numpy as np
import pytest

from catan.agent import CatanGame
from catan.engine import Kind, Move, Phase
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES, PORT_CORNERS
from search.game import CHANCE_TURN


def parts(game, viewer):
    features, side = game.encoder(["places"]).observation(game, viewer)
    assert side == viewer
    hexes, corners, edges, rest = np.split(features, np.cumsum([19 * 9, 54 * 17, 72 * 3]))
    return hexes.reshape(19, 9), corners.reshape(54, 17), edges.reshape(72, 3), rest


def late_game(seed):
    game, rng = CatanGame(), random.Random(seed)
    game.reset(seed)
    while (
        not all(game.state.holdings(seat).cities for seat in (0, 1)) and game.state.winner is None
    ):
        chance = game.turn() == CHANCE_TURN
        game.play(
            game.sample_outcome(rng.getrandbits(32)) if chance else rng.choice(game.actions())
        )
    return game


def test_each_corner_shows_its_yield_and_port_in_the_order_of_the_actions():
    game = CatanGame()
    board, corners = game.state.board, parts(game, 0)[1]
    assert game.state.phase == Phase.SETUP_SETTLEMENT
    for corner, hexes in enumerate(CORNER_HEXES):
        assert game.move(69 + corner) == Move(Kind.SETTLEMENT, corner)
        income = [
            sum(pips(board.numbers[h]) for h in hexes if board.terrain[h] == r) for r in range(5)
        ]
        assert 5 * corners[corner, :6] == pytest.approx([*income, sum(income)])
    for port, ends in zip(board.ports, PORT_CORNERS, strict=True):
        assert corners[list(ends), 6 + (5 if port is None else port)].all()
    assert corners[:, 6:12].sum() == 18


@pytest.mark.parametrize("viewer", [0, 1])
def test_every_piece_is_where_it_stands_with_the_viewers_first(viewer):
    game = late_game(1)
    hexes, corners, edges, _ = parts(game, viewer)
    assert np.flatnonzero(hexes[:, 6]).tolist() == [game.state.robber]
    for side, seat in enumerate((viewer, 1 - viewer)):
        held = game.state.holdings(seat)
        assert set(np.flatnonzero(corners[:, 12 + 2 * side])) == set(held.settlements)
        assert set(np.flatnonzero(corners[:, 13 + 2 * side])) == set(held.cities)
        assert set(np.flatnonzero(edges[:, side])) == set(held.roads)


def test_the_other_seats_cards_do_not_show():
    differing = 0
    for seed in range(20):
        game = late_game(seed)
        dealt = game.copy()
        dealt.redeal(0, seed)
        assert np.array_equal(parts(game, 0)[3], parts(dealt, 0)[3])
        differing += not np.array_equal(parts(game, 1)[3], parts(dealt, 1)[3])
    assert differing
