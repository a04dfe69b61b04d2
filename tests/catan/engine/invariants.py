"""What must hold of every state, worked out again from its pieces."""

import pytest

from catan.engine import Card, Resource, State
from catan.engine.board import pips
from catan.engine.geometry import CORNER_HEXES
from catan.engine.terms import DECK


def check(state):
    position = state.position()
    rebuilt = State.from_position(position)
    assert (rebuilt.position(), rebuilt.bank) == (position, state.bank)
    seats, board = position.seats, position.board
    for kind in Resource:
        out = position.unseen_resources[kind] + sum(held.hand[kind] for held in seats)
        assert state.bank[kind] + out == 19
    for card in Card:
        out = sum(held.cards[card] + held.played[card] for held in seats)
        assert state.unseen_cards[card] + out == DECK[card]
    assert state.deck_size + sum(held.unknown_cards for held in seats) == sum(state.unseen_cards)
    for seat, held in enumerate(seats):
        awards = [position.longest_road, position.largest_army].count(seat)
        visible = len(held.settlements) + 2 * len(held.cities) + 2 * awards
        assert state.visible_points(seat) == visible
        assert state.points(seat) == visible + held.cards[Card.POINT]
        hexes = [h for corner in held.settlements + 2 * held.cities for h in CORNER_HEXES[corner]]
        assert state.production(seat) == tuple(
            sum(pips(board.numbers[h]) for h in hexes if board.terrain[h] == kind)
            for kind in Resource
        )
        assert state.road_length(seat) == rebuilt.road_length(seat)
        assert state.trade_rates(seat) == rebuilt.trade_rates(seat)
        odds = state.hand_odds(seat)
        assert sum(odds.values()) == pytest.approx(1)
        assert {sum(hand) for hand in odds} == {sum(held.hand) + held.unknown_resources}
        assert all(min(map(int.__sub__, hand, held.hand)) >= 0 for hand in odds)
    assert bool(state.legal_moves()) + state.is_chance + (state.winner is not None) == 1
    if state.is_chance:
        assert sum(odds for _, odds in state.outcomes()) == pytest.approx(1)
