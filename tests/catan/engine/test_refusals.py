import pickle

import pytest

from catan.engine import IllegalMove, Kind, Move, Rules
from catan.engine.refusals import why_not_any
from tests.catan.engine.setups import RICH, chain, position


def error_of(state, move):
    with pytest.raises(IllegalMove) as caught:
        state.apply(move)
    return caught.value


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (Move(Kind.SETTLEMENT, 8), "that corner is taken"),
        (Move(Kind.SETTLEMENT, 9), "that corner is next to another building"),
        (Move(Kind.SETTLEMENT, 50), "none of your roads reaches that corner"),
        (Move(Kind.SETTLEMENT, 4), "you are short of 1 lumber, 1 brick, 1 wool, 1 grain"),
        (Move(Kind.ROAD, *chain(8, 9)), "that edge is taken"),
        (Move(Kind.ROAD, *chain(48, 53)), "a road must join your own"),
        (Move(Kind.ROAD, *chain(4, 5)), "you are short of 1 lumber, 1 brick"),
        (Move(Kind.CITY, 4), "a city replaces one of your own settlements"),
        (Move(Kind.CITY, 8), "you are short of 2 grain, 3 ore"),
    ],
)
def test_a_place_that_no_cards_could_buy_is_named_before_the_cards(seats, move, cause):
    state = position({"settlements": (8,), "roads": chain(8, 9, 4)}, rules=Rules(seats=seats))
    assert error_of(state, move).refusal.words("you").startswith(cause)


def test_the_cause_has_fields_and_takes_any_name_as_it_is():
    error = pickle.loads(pickle.dumps(error_of(position(turn=1), Move(Kind.BUY_CARD))))
    assert str(error) == "buy card: seat 1 is short of 1 wool, 1 grain, 1 ore"
    assert (error.refusal.seat, error.refusal.cards) == (1, (0, 0, 1, 1, 1))
    assert error.refusal.words("{seat 0}").startswith("{seat 0} is short")


@pytest.mark.parametrize(
    ("own", "other", "kind", "cause"),
    [
        ({"hand": RICH}, {}, Kind.CITY, "you have no settlement to replace"),
        ({}, {}, Kind.ROAD, "you are short of 1 lumber, 1 brick"),
        ({}, {}, Kind.TRADE, "the bank wants 4 cards of one resource"),
        ({}, {}, Kind.MONOPOLY, "you have no monopoly card"),
        ({}, {"unknown_cards": 25}, Kind.BUY_CARD, "the deck is empty"),
        (
            {"hand": (4, 0, 0, 0, 0)},
            {"hand": (0, 19, 19, 19, 19)},
            Kind.TRADE,
            "the bank has no card to give for it",
        ),
    ],
)
def test_a_kind_with_no_legal_move_says_why(own, other, kind, cause):
    assert why_not_any(position(own, other), kind).words("you") == cause
