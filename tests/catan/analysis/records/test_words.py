import random

import pytest

from catan.analysis.records.words import (
    corner_words,
    edge_words,
    event_words,
    hex_words,
    move_words,
    safe_names,
    safe_text,
)
from catan.engine import Board, Kind, Move, Phase, Resource
from catan.engine.geometry import CORNER_HEXES
from tests.catan.analysis.games import BOARD, FOUR, table


def test_moves_are_in_players_words():
    spoken = {move_words(BOARD, Move(Kind.SETTLEMENT, corner)) for corner in range(54)}
    assert "settlement on 6 ore, 5 wool, 9 lumber" in spoken
    assert "settlement on desert, ore port (north)" in spoken
    assert move_words(BOARD, Move(Kind.ROAD, 0)) == "road on the north-east shore of 12 wool"
    assert move_words(BOARD, Move(Kind.ROAD, 1)) == "road between 11 wool and 12 wool"
    assert move_words(BOARD, Move(Kind.ROBBER, 5)) == "robber to 6 ore (south)"
    trade = Move.trade(Resource.ORE, 4, Resource.WOOL)
    assert move_words(BOARD, trade) == "trade 4 ore for 1 wool"


def test_seats_go_by_their_names():
    ore, wool = (0, 0, 0, 0, 1), (0, 0, 1, 0, 0)
    rob, trade = Move(Kind.VICTIM, 0), Move(Kind.PLAYER_TRADE, 1, ore, wool)
    assert move_words(BOARD, rob) == "rob seat 0"
    assert move_words(BOARD, rob, FOUR) == "rob Ann"
    assert move_words(BOARD, rob, ("You", "Bo", "Cy")) == "rob you"
    assert move_words(BOARD, trade, FOUR) == "give Bo 1 ore for 1 wool"
    hex = CORNER_HEXES[table(ore, wool, wool, wool).holdings(2).settlements[0]][0]
    robbing = table(ore, wool, wool, wool, phase=Phase.STEAL, victim=2, robber=hex)
    assert event_words(robbing, Move(Kind.STEAL), FOUR) == "stole a card from Cy"
    asked = table(ore, wool, wool, wool).after(Move(Kind.OFFER, None, ore, wool, 0))
    assert (
        event_words(asked, Move(Kind.ACCEPT, seat=2), FOUR) == "agree to give Ann 1 wool for 1 ore"
    )
    counter = Move(Kind.OFFER, None, wool, (1, 0, 0, 0, 1), 1)
    assert event_words(asked, counter, FOUR) == "counter with 1 wool for 1 lumber, 1 ore"


def test_every_place_has_a_name_of_its_own_on_any_board():
    for seed in range(200):
        board = Board.generate(seed)
        tiles = list(zip(board.terrain, board.numbers, strict=True))
        random.Random(seed).shuffle(tiles)
        terrain, numbers = zip(*tiles, strict=True)
        if seed % 10 == 0:  # as alike as places can be
            terrain = [kind if kind is None else Resource.ORE for kind in terrain]
        board = Board(terrain, numbers, board.ports)
        for words, count in ((hex_words, 19), (corner_words, 54), (edge_words, 72)):
            assert len({words(board, place) for place in range(count)}) == count


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("Zoë 王", "Zoë 王"),
        ("\x1b[2Jann\x07\x9b", "[2Jann"),
        ("a\r\nb\u202ec\ud800", "a bc"),
        ("x" * 10_000, "x" * 23 + "…"),
        ("", "?"),
    ],
    ids=["plain", "escapes", "lines", "long", "empty"],
)
def test_names_are_made_safe_to_show(given, shown):
    assert safe_text(given) == shown


def test_namesakes_are_told_apart():
    assert safe_names(("Nexus", "Nexus")) == ("Nexus 1", "Nexus 2")
