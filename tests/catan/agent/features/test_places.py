import random

import numpy as np
import pytest

from catan.agent import CatanGame
from catan.engine import Holdings, Kind, Move, Phase, Position, Rules, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES, PORT_CORNERS
from search.game import CHANCE_TURN


def parts(game, viewer):
    features, side = game.encoder(["places"]).observation(game, viewer)
    assert side == viewer
    n = game.num_seats
    sizes = [19 * (7 + n), 54 * (13 + 2 * n), 72 * (n + 1)]
    hexes, corners, edges, rest = np.split(features, np.cumsum(sizes))
    return hexes.reshape(19, -1), corners.reshape(54, -1), edges.reshape(72, -1), rest


def late_game(seed, seats):
    game, rng = CatanGame(seats=seats), random.Random(seed)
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


@pytest.mark.parametrize(("seats", "viewer"), [(2, 0), (2, 1), (3, 2), (4, 1)])
def test_every_piece_is_where_it_stands_with_the_viewers_first(seats, viewer):
    game = late_game(1, seats)
    hexes, corners, edges, _ = parts(game, viewer)
    assert np.flatnonzero(hexes[:, 6]).tolist() == [game.state.robber]
    for side in range(seats):
        held = game.state.holdings((viewer + side) % seats)
        assert set(np.flatnonzero(corners[:, 12 + 2 * side])) == set(held.settlements)
        assert set(np.flatnonzero(corners[:, 13 + 2 * side])) == set(held.cities)
        assert set(np.flatnonzero(edges[:, side])) == set(held.roads)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_other_seats_cards_do_not_show(seats):
    differing = 0
    for seed in range(20):
        game = late_game(seed, seats)
        dealt = game.copy()
        dealt.redeal(0, seed)
        assert np.array_equal(parts(game, 0)[3], parts(dealt, 0)[3])
        if seats > 2:
            sides = (each.encoder(["places"]).sides(each, 0) for each in (game, dealt))
            assert np.array_equal(*sides)
        differing += not np.array_equal(parts(game, 1)[3], parts(dealt, 1)[3])
    assert differing


def test_an_open_offer_shows_with_its_answers():
    seats, board = (Holdings(hand=(2, 0, 0, 0, 0)), Holdings(), Holdings()), CatanGame().state.board
    start = Position(board=board, rules=Rules(seats=3), seats=seats, phase=Phase.MAIN, turns_done=6)
    state = State.from_position(start)
    state.apply(Move(Kind.OFFER, give=(2, 0, 0, 0, 0), take=(0, 0, 0, 0, 1), seat=0))
    state.apply(Move(Kind.DECLINE, seat=1))
    trading = parts(CatanGame(state), 2)[3][3 * 29 + 26 :]
    assert trading[:3].tolist() == [0, 1, 0]
    assert trading[3:].reshape(3, 12).tolist() == [
        [0] * 12,
        [1, 0, 0, 0, 0, 0, 0, 0, 0, 0.5, 0, 1],
        [0] * 10 + [1, 0],
    ]
