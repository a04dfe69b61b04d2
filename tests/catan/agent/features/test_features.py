import random
from dataclasses import replace

import numpy as np
import pytest

from catan.agent import CatanGame
from catan.agent.features.encoder import BLOCK_NAMES, EVERY_BLOCK
from catan.engine import Board, Card, Resource, Rules, State
from catan.engine.geometry import CORNER_POINTS, EDGE_CORNERS, HEX_POINTS, PORT_CORNERS
from catan.engine.terms import CITY_COST, count_up
from tests.catan.engine.setups import ALL_RULES, position, random_game

# Stored checkpoints read these blocks, so a figure here never changes. A new block adds one.
SIGNATURES = {
    "economy": 85.2774,
    "sites": 308.0944,
    "roads": 46.8628,
    "expansion": 249.9720,
    "access": 90.5072,
    "hand": 41.9399,
    "purchases": 37.2331,
    "score": 36.3761,
    "cards": 3.3023,
    "luck": 2.3411,
    "tempo": 7.4386,
    "race": 34.6983,
    "phase": 5.9213,
    "table": 9.3835,
    "numbers": 21.3911,
    "coming": 0.0317,
    "ages": 3.0224,
    "budget": 14.1576,
    "corners": 15619.8186,
}
CITY_SOON, WINS_WITH_CARD = 2, 11  # places in the blocks tempo and race


def block(name, state):
    """The features of the seat to move."""
    game = CatanGame(state)
    features = game.encoder([name]).observation(game, state.turn)[0]
    return features[: len(features) // 2]


def test_no_block_has_changed():
    states = [s for seed in range(4) for s in random_game(seed, ALL_RULES[seed], limit=900)]
    games = [CatanGame(state) for state in states if state.winner is None][::9]
    found = {}
    for name in EVERY_BLOCK:
        encoder = CatanGame().encoder([name])
        rows = [encoder.observation(game, i % 2)[0] for i, game in enumerate(games)]
        found[name] = np.mean(rows, 0, float) @ np.sqrt(np.arange(1, encoder.size + 1))
    assert found == pytest.approx(dict.fromkeys(found, 0.0) | SIGNATURES, abs=2e-4)


def test_a_city_comes_sooner_with_each_card_toward_it():
    hands = [(0, 0, 0, 0, 0), (0, 0, 0, 1, 1), (0, 0, 0, 2, 2), CITY_COST]
    soon = [block("tempo", position({"settlements": (48, 28), "hand": h})) for h in hands]
    soon = [features[CITY_SOON] for features in soon]
    assert 0 < soon[0] < soon[1] < soon[2] < soon[3] == 1


def test_a_win_that_takes_year_of_plenty_is_seen():
    def wins(hand, cards):
        me = {"cities": (0, 2, 4), "settlements": (6, 8, 10), "hand": hand, "cards": cards}
        return block("race", position(me, rules=Rules(points=10)))[WINS_WITH_CARD]

    plenty = count_up(Card.YEAR_OF_PLENTY)
    assert wins((0, 0, 0, 1, 2), plenty)
    assert not wins((0, 0, 0, 1, 2), count_up())
    assert not wins((0, 0, 0, 1, 1), plenty)


def test_features_are_finite_on_an_island_of_one_resource():
    usual = Board.generate(0)
    terrain = tuple(None if kind is None else Resource.ORE for kind in usual.terrain)
    me = {"cities": (0, 2, 4, 6), "settlements": (8, 10, 28, 48, 35)}
    start = replace(position(me).position(), board=replace(usual, terrain=terrain), robber=None)
    for state in (State.from_position(start), State(usual)):
        game = CatanGame(state)
        assert np.isfinite(game.encoder(EVERY_BLOCK).observation(game, 0)[0]).all()


def turned(position):
    """The same position after a third of a turn, which maps ports to ports."""

    def mapping(points):
        return [points.index(((-x - y) // 2, (3 * x - y) // 2)) for x, y in points]

    hexes, corners = mapping(HEX_POINTS), mapping(CORNER_POINTS)
    edges = [EDGE_CORNERS.index(tuple(sorted(corners[c] for c in e))) for e in EDGE_CORNERS]
    ports = [PORT_CORNERS.index(tuple(sorted(corners[c] for c in p))) for p in PORT_CORNERS]

    def moved(items, to):
        return tuple(items[to.index(i)] for i in range(len(to)))

    old = position.board
    board = Board(moved(old.terrain, hexes), moved(old.numbers, hexes), moved(old.ports, ports))
    seats = tuple(
        replace(
            held,
            settlements=tuple(corners[c] for c in held.settlements),
            cities=tuple(corners[c] for c in held.cities),
            roads=tuple(edges[e] for e in held.roads),
        )
        for held in position.seats
    )
    return replace(position, board=board, seats=seats, robber=hexes[position.robber])


def test_features_do_not_depend_on_how_the_board_is_turned():
    # Only a tie between equally good sites, or between chains of road, may fall the other way.
    encoder, same = CatanGame().encoder(), []
    for state in [s for seed in range(6) for s in random_game(seed, limit=600)][::15]:
        if state.winner is None:
            twin = State.from_position(turned(state.position()))
            a, b = (encoder.observation(CatanGame(s), 0)[0] for s in (state, twin))
            same.append(np.isclose(a, b, atol=1e-5).mean())
    assert np.mean(same) > 0.99


def test_a_turned_board_has_the_same_corners_in_another_order():
    encoder = CatanGame().encoder(["corners"])
    for state in list(random_game(1, limit=600))[20::40]:
        games = CatanGame(state), CatanGame(State.from_position(turned(state.position())))
        first, second = (encoder.observation(g, 0)[0].reshape(54, -1).tolist() for g in games)
        assert first != second
        assert np.sum(first, 0) == pytest.approx(np.sum(second, 0), abs=0.1)


def test_blocks_can_be_chosen_in_any_order_and_the_cache_changes_nothing():
    whole = CatanGame().encoder()
    ends = np.cumsum([width for _, width in whole.blocks])[:-1]
    for state in list(random_game(2, limit=500))[::7]:
        game = CatanGame(state)
        parts = dict(zip(BLOCK_NAMES, np.split(whole.observation(game, 1)[0], ends), strict=True))
        names = random.Random(state.turns_done).sample(BLOCK_NAMES, 4)
        fresh = game.encoder(names).observation(game, 1)[0]
        assert fresh.tolist() == np.concatenate([parts[name] for name in names]).tolist()
        assert np.abs(fresh).max() < 12


def test_an_unknown_block_is_named():
    with pytest.raises(ValueError, match="no feature block 'tea leaves'"):
        CatanGame().encoder(["hand", "tea leaves"])
