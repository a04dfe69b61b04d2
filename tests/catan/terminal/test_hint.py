from itertools import product

import pytest

from catan.analysis.review.coach import Coach
from catan.engine import Kind, Move, Rules
from catan.terminal.hints import hint
from tests.catan.analysis.games import FOUR, table
from tests.catan.analysis.review.reviews import BRICK, LUMBER, ORE, WOOL

HANDS = (1, 1, 4, 2, 3), (3, 0, 0, 1, 1), (1, 2, 0, 0, 1), (0, 1, 1, 0, 0)


def figures(state):
    menu, _ = hint(Coach(simulations=40), state, FOUR)
    assert menu.chosen == menu.choices[0].result
    return [float(choice.words.split("%")[0]) for choice in menu.choices]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_moves_are_in_the_order_of_their_figures(seats):
    found = figures(table(*HANDS[:seats]))
    assert len(found) > 2 and found == sorted(found, reverse=True)


def test_so_are_the_answers_to_an_offer():
    for give, take in product((WOOL, (0, 0, 2, 0, 0), BRICK), (LUMBER, ORE)):
        found = figures(table(*HANDS).after(Move(Kind.OFFER, None, give, take, 0)))
        assert len(found) > 1 and found == sorted(found, reverse=True)


def test_a_certain_win_comes_first_and_with_no_offer():
    menu, why = hint(Coach(simulations=40), table(*HANDS, rules=Rules(seats=4, points=3)), FOUR)
    assert menu.choices[0].words.startswith("100.0% city") and "wins this turn" in why.plain
    assert all(choice.result.kind is not Kind.OFFER for choice in menu.choices)
