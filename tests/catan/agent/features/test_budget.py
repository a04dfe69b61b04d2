"""The block `budget`, against every way in which the coming rolls can fall."""

import itertools

import numpy as np
import pytest

from catan.agent import CatanGame
from catan.engine import Card, Phase, Rules
from catan.engine.geometry import HEX_CORNERS
from catan.engine.terms import CARD_COST, CITY_COST, count_up
from tests.catan.engine.setups import position, random_game

WIN_NOW, WIN, CARD, CITY, UNTRADED_CITY, CROWDED = 9, 19, 21, 22, 28, 32  # places in the block


def budget(state, seat):
    game = CatanGame(state)
    features, side = game.encoder(["budget"]).observation(game, seat)
    return np.split(features, 2)[seat != side]


def payout(state, seat, total):
    board, held, cards = state.board, state.holdings(seat), np.zeros(5, int)
    for place, corners in enumerate(HEX_CORNERS):
        if board.numbers[place] == total and place != state.robber:
            for corner in corners:
                cards[board.terrain[place]] += (corner in held.settlements) + 2 * (
                    corner in held.cities
                )
    return cards


def pays(hand, cost, rates):
    spare = hand - cost
    return np.where(spare > 0, spare // rates, spare).sum() >= 0


def test_the_odds_are_those_of_the_rolls_before_the_seats_next_turn():
    states = random_game(3, Rules(balanced_dice=False), limit=1500)
    checked = 0
    for state in [state for state in states if state.phase is Phase.MAIN][::7]:
        for seat in range(2):
            held, rates, expected = state.holdings(seat), state.trade_rates(seat), np.zeros(4)
            odds = state.dice_odds()
            paid = {total: payout(state, seat, total) for total in odds}
            for totals in itertools.product(odds, repeat=2 if seat == state.turn else 1):
                hand = state.hand(seat) + sum(paid[total] for total in totals)
                has_town = bool(held.settlements) and len(held.cities) < 4
                expected += np.prod([odds[total] for total in totals]) * np.array([
                    state.deck_size > 0 and pays(hand, CARD_COST, rates),
                    has_town and pays(hand, CITY_COST, rates),
                    has_town and all(hand >= CITY_COST),
                    hand.sum() > state.rules.discard_limit,
                ])  # fmt: skip
            found = budget(state, seat)[[CARD, CITY, UNTRADED_CITY, CROWDED]]
            assert found == pytest.approx(expected, abs=0.02)
            checked += 0.1 < expected[1] < 0.9
    assert checked > 5


def test_a_win_counts_the_points_that_are_needed_and_a_year_of_plenty():
    def odds(hand, points=10, cards=()):
        me = {"cities": (0, 2, 4), "settlements": (6, 8, 10), "hand": hand}
        state = position(me | {"cards": count_up(*cards)}, rules=Rules(points=points))
        return budget(state, 0)[[WIN_NOW, WIN]].tolist()

    assert odds(CITY_COST) == pytest.approx([1, 1])
    assert odds(CITY_COST, points=12) == [0, 0]
    now, later = odds((0, 0, 0, 1, 2))
    assert now == 0 and later < 1
    assert odds((0, 0, 0, 1, 2), cards=[Card.YEAR_OF_PLENTY]) == pytest.approx([1, 1])


@pytest.mark.parametrize("seats", [2, 4])
def test_what_an_encoder_has_kept_never_shows(seats):
    blocks = ["budget", "rivals"][: seats // 2]
    states = random_game(5, Rules(seats=seats, balanced_dice=True), limit=700)
    games = [CatanGame(state) for state in states if state.winner is None]
    used = games[0].encoder(blocks)
    for game, viewer in itertools.product(games, range(2)):
        fresh = game.encoder(blocks)
        assert (used.observation(game, viewer)[0] == fresh.observation(game, viewer)[0]).all()
