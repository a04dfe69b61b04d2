import itertools
import pickle
from collections import Counter
from dataclasses import replace

import pytest

from catan.agent import CatanGame
from catan.engine import Board, Card, Holdings, Kind, Move, Phase, Position, Rules, State
from catan.engine.ages import card_odds
from catan.engine.position_text import format_position, parse_position

MINE, THEIRS = Holdings(settlements=(18,), roads=(30,)), Holdings(settlements=(41,), roads=(49,))


def state_of(mine=MINE, points=15, **theirs):
    seats, rules = (mine, replace(THEIRS, **theirs)), Rules(points=points, balanced_dice=False)
    position = Position(
        board=Board.generate(1), rules=rules, seats=seats, phase=Phase.MAIN, turns_done=4
    )
    return State.from_position(position)


def next_turn(state):
    for move in (Move(Kind.END_TURN), Move(Kind.ROLL), Move(Kind.DICE, 2)):
        state.apply(move)


def test_a_card_ages_in_each_turn_that_its_owner_ends_without_playing_one():
    state = state_of(
        replace(MINE, cards=(0, 1, 2, 0, 0), new_cards=(0, 0, 1, 0, 0), card_ages=(7, 1))
    )
    ages = []
    for plays in (False, False, True, False):
        if plays:
            state.apply(Move(Kind.MONOPOLY, 0))
        next_turn(state)
        next_turn(state)
        ages.append(state.view(1).holdings(0).card_ages)
    assert ages == [(8, 2, 0), (8, 3, 1), (8, 3), (8, 4)]


def test_ages_survive_a_position_and_a_pickle_and_the_text():
    state = state_of(unknown_cards=2, card_ages=(5, 0))
    assert State.from_position(state.position()).holdings(1).card_ages == (5, 0)
    assert pickle.loads(pickle.dumps(state)).holdings(1).card_ages == (5, 0)
    written = State.from_position(parse_position(format_position(state.position())))
    assert written == state and written.holdings(1).card_ages == (5, 0)
    older = format_position(state.position()).replace("catan3", "catan1").replace(",a=5.0", "")
    assert State.from_position(parse_position(older)).holdings(1).card_ages == (2, 2)


@pytest.mark.parametrize(("held", "points"), [(1, 15), (3, 15), (3, 3)])
def test_without_age_the_odds_equal_a_count_of_all_deals(held, points):
    mine = replace(MINE, cards=(2, 1, 0, 0, 1), played=(2, 0, 1, 0, 0))
    state = state_of(mine, points, unknown_cards=held, card_ages=(0,) * held)
    deck = [card for card in Card for _ in range(state.unseen_cards[card])]
    deals = [d for d in itertools.combinations(deck, held) if 1 + d.count(Card.POINT) < points]
    counted = Counter(tuple(map(deal.count, Card)) for deal in deals)
    assert card_odds(state, 1) == pytest.approx({k: n / len(deals) for k, n in counted.items()})


def points_expected(state):
    return sum(odds * cards[Card.POINT] for cards, odds in card_odds(state, 1).items())


def test_an_old_card_is_likely_to_be_a_point():
    odds = [points_expected(state_of(unknown_cards=1, card_ages=(age,))) for age in range(9)]
    assert odds == sorted(odds) and odds[0] == pytest.approx(0.2) and 0.6 < odds[8] < 0.9


@pytest.mark.parametrize("points", [15, 3])
def test_the_search_deals_by_the_same_odds(points):
    state = state_of(points=points, unknown_cards=3, card_ages=(8, 3, 0))
    game, dealt = CatanGame(state), Counter()
    for seed in range(4000):
        game.redeal(0, seed)
        dealt[game.state.holdings(1).cards] += 1 / 4000
    odds = card_odds(state, 1)
    assert dealt.keys() <= odds.keys()
    assert max(abs(dealt[cards] - chance) for cards, chance in odds.items()) < 0.025


def test_the_net_is_shown_the_same_odds():
    state = state_of(unknown_cards=3, card_ages=(8, 3, 0))
    game = CatanGame(state)
    features, side = game.encoder(["ages"]).observation(game, 0)
    assert side == 0 and not features[:13].any()
    assert 3 * 0.2 + features[13 + Card.POINT] == pytest.approx(points_expected(state), abs=0.02)
