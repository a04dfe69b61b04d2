import pytest

from catan.analysis.narration import narrate
from catan.engine import Card, Kind, Move, Phase, Resource, Rules
from catan.web.recap import recap
from tests.catan.analysis.games import FOUR
from tests.catan.engine.setups import RICH, chain, position
from tests.catan.engine.test_trading import LUMBER, MARKET, OFFER, ORE, WITHDRAW, accept, trade


def steps(state, *moves):
    for move in moves:
        after = state.after(move)
        yield state, move, after
        state = after


def told(state, *moves, viewer=0, brief=False):
    passages = narrate(steps(state, *moves), viewer, brief)
    return [(p.seat, p.text(FOUR), *p.results) for p in passages]


def on_the_board(state, *moves, viewer=0):
    *_, (_, _, end) = line = list(steps(state, *moves))
    (turn,) = recap(end.view(viewer), [step[:2] for step in line], viewer, FOUR)
    return [(move["words"], *move["effects"]) for move in turn["moves"]]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_only_the_buyer_is_told_which_card_it_drew(seats):
    state = position({"hand": RICH}, rules=Rules(seats=seats))
    moves = (
        Move(Kind.BUY_CARD),
        Move(Kind.DRAW, Card.MONOPOLY),
        Move(Kind.BUY_CARD),
        Move(Kind.DRAW, Card.KNIGHT),
    )
    assert told(state, *moves) == [(0, "bought a monopoly card"), (0, "bought a knight card")]
    assert on_the_board(state, *moves) == [("bought a monopoly card and a knight card",)]
    assert on_the_board(state, *moves, viewer=1) == [("bought 2 development cards",)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_discard_is_told_whole_and_with_its_owner(seats):
    rules = Rules(seats=seats, discard_limit=3, balanced_dice=False)
    state = position({}, {"hand": (2, 0, 0, 0, 2)}, rules=rules, phase=Phase.DICE)
    moves = Move(Kind.DICE, 7), Move.discard(1, Resource.ORE), Move.discard(1, Resource.LUMBER)
    assert told(state, *moves) == [(0, "rolled 7"), (1, "discarded 1 lumber, 1 ore")]
    assert on_the_board(state, *moves) == [("rolled 7", (1, "discarded 1 lumber, 1 ore"))]


def test_a_knight_and_pieces_are_told_with_the_awards_that_they_take():
    own = {"hand": RICH, "cards": (1, 0, 0, 0, 0), "played": (2, 0, 0, 0, 0)}
    state = position({**own, "roads": chain(5, 4, 9, 8)})
    assert told(state, Move(Kind.KNIGHT)) == [(0, "played a knight", (0, "took the largest army"))]
    roads = [Move(Kind.ROAD, edge) for edge in chain(8, 13, 12)]
    assert on_the_board(state, *roads) == [("built 2 roads", (0, "took the longest road"))]
    assert all(words.startswith("road on the") for _, words, *_ in told(state, *roads))


def test_a_trade_is_told_with_the_counter_offers_that_it_passed_over():
    talk = OFFER, Move(Kind.OFFER, None, ORE, (2, 0, 0, 0, 0), 1), accept(2)
    in_vain = (1, "countered in vain with 1 ore for 2 lumber")
    assert on_the_board(MARKET, *talk, trade(2, LUMBER)) == [
        ("gave Cy 1 lumber for 1 ore", in_vain)
    ]
    assert on_the_board(MARKET, *talk, WITHDRAW, viewer=1) == [
        ("offered 1 lumber for 1 ore, with no trade", in_vain)
    ]
